"""The plain rules. A move is named by its letter: small for a walk, and a capital for a push."""

from collections.abc import Iterator

from saitan.models.errors import MoveError
from saitan.models.families.sokoban.level import Level, Position, Square, place
from saitan.models.parts.rules import Rules

WORDS = {"l": "left", "u": "up", "r": "right", "d": "down"}
METRICS = {
    "moves": "every step counts, whether or not it pushes a box",
    "pushes": "only the steps that push a box count, and walking is free",
}


def beside(square: Square, way: str) -> Square:
    row, column = square
    if way == "l":
        return row, column - 1
    if way == "r":
        return row, column + 1
    if way == "u":
        return row - 1, column
    return row + 1, column


def step(level: Level, position: Position, way: str) -> tuple[str, Position]:
    """The move that goes one way, and the position after it. Raises MoveError if there is none."""
    ahead = beside(position.player, way)
    if ahead in level.walls:
        raise MoveError(f"there is a wall at {place(ahead)}")
    if ahead not in position.boxes:
        return way, Position(ahead, position.boxes)
    beyond = beside(ahead, way)
    if beyond in level.walls:
        raise MoveError(f"the box at {place(ahead)} has a wall behind it")
    if beyond in position.boxes:
        raise MoveError(f"the box at {place(ahead)} has another box behind it")
    return way.upper(), Position(ahead, position.boxes - {ahead} | {beyond})


class SokobanRules(Rules[Position]):
    def __init__(self, level: Level, metric: str) -> None:
        self.level = level
        self.metric = metric
        self.start = level.start
        self.has_costs = self.has_free_moves = metric == "pushes"

    def moves(self, position: Position) -> Iterator[tuple[str, Position]]:
        for way in WORDS:
            try:
                yield step(self.level, position, way)
            except MoveError:
                continue

    def solved(self, position: Position) -> bool:
        return position.boxes == self.level.targets

    def cost(self, move: str) -> int:
        return 0 if self.has_free_moves and move.islower() else 1

    def describe(self) -> str:
        return (
            f'The metric is "{self.metric}": {METRICS[self.metric]}. '
            "The player pushes one box at a time, until every box is on a target."
        )
