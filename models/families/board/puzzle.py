"""A shogi or chess board as a Puzzle."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from math import factorial, prod
from pathlib import Path
from typing import Any

from saitan.models.drawing.scene import Scene
from saitan.models.families.board import drawing, spelling, words
from saitan.models.families.board.encoding import alphabet, compile_board
from saitan.models.families.board.notation import BoardNotation
from saitan.models.families.board.obstacle import obstacle
from saitan.models.families.board.pieces import ANY, PROMOTED
from saitan.models.families.board.reading import read_boards
from saitan.models.families.board.records.match import fits_a_record
from saitan.models.families.board.records.writer import write_kif
from saitan.models.families.board.rules import ZONE_END, Rules
from saitan.models.puzzle import Puzzle
from saitan.models.task import State, Task, Unreachable


class Board(Puzzle[str]):
    """A puzzle of `kind` "shogi" or "chess". A position has one character for each square."""

    def __init__(self, data: Mapping[str, Any], folder: Path | None) -> None:
        self.game, self.start, self.goal, self.notes = read_boards(data, folder)
        # Moves are named in USI, whose squares mean nothing to a chess player.
        self.shows_names = self.game.shogi
        self.plain = Rules(self.game, self.start)
        self.rules = words.describe_rules(self.game, data.get("pieces", ()))
        self.source = {
            **data,
            "start": self.game.sfen(self.start),
            "goal": self.game.sfen(self.goal),
        }
        self._wanted = {square: symbol for square, symbol in enumerate(self.goal) if symbol != ANY}
        symbols = alphabet(self.game, self.start, self.goal)
        self._values = {ord(symbol): value for value, symbol in enumerate(symbols)}

    def moves(self, position: str) -> Iterator[tuple[str, str]]:
        return self.plain.moves(position)

    def solved(self, position: str) -> bool:
        if ANY not in self.goal:
            return position == self.goal
        return all(position[square] == symbol for square, symbol in self._wanted.items())

    def obstacle(self) -> str | None:
        return obstacle(self.plain, self.start, self.goal)

    def compile(self) -> Task:
        return compile_board(self.game, self.start, self.goal)

    def encode(self, position: str) -> State:
        # Each symbol becomes the byte that is its value, with no loop in Python.
        return tuple(position.translate(self._values).encode("latin-1"))

    def diagram(self, position: str) -> str:
        return drawing.diagram(self.game, position)

    def goal_diagram(self) -> str:
        return drawing.diagram(self.game, self.goal)

    def scene(self, position: str) -> Scene:
        return drawing.scene(self.game, position)

    def spell(self, position: str, move: str) -> str:
        return spelling.spell(self.plain, position, self.game.named_move(move))

    @cached_property
    def notation(self) -> BoardNotation:
        return BoardNotation(self.plain, self.start)

    def describe_frozen(self, variables: Sequence[int]) -> str:
        return words.describe_frozen(self.game, self.start, variables)

    def describe_unreachable(self, facts: Unreachable) -> str:
        square = facts.variable
        return words.describe_unreachable(self.game, square, self.start[square], self.goal[square])

    def estimate(self, live: Sequence[int]) -> int:
        counts = Counter(self.start[square] for square in live)
        placements = factorial(len(live)) // prod(map(factorial, counts.values()))
        zone_is_live = self.game.full_rules and any(square < ZONE_END for square in live)
        if not zone_is_live:
            return placements
        # Each piece that can promote doubles the number.
        promoting = sum(count for symbol, count in counts.items() if symbol in PROMOTED)
        return placements << promoting

    def writers(self) -> Mapping[str, Callable[[Sequence[str]], bytes]]:
        if fits_a_record(self.game, self.start):
            return {**super().writers(), ".kif": partial(write_kif, self.start)}
        return super().writers()
