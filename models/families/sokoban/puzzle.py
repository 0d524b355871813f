"""A Sokoban level: its plain rules, its Task and its pictures, put together."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from math import comb
from typing import Any

from saitan.models.drawing.scene import Placed, Scene
from saitan.models.errors import at
from saitan.models.families.sokoban import drawing, rules
from saitan.models.families.sokoban.encoding import PLAYER, Encoding
from saitan.models.families.sokoban.level import Position, place, read_level, rows_of
from saitan.models.families.sokoban.walking import with_less_walking
from saitan.models.formats import fields
from saitan.models.formats.move_lists import Notation
from saitan.models.puzzle import Keys, Puzzle
from saitan.models.task import WITHOUT_LOSING, State, Task, Unreachable

METRICS = {
    "moves": "every step counts, whether or not it pushes a box",
    "pushes": "only the steps that push a box count, and walking is free",
}


class Sokoban(Puzzle[Position]):
    advice_on_costs = "give --metric moves"

    def __init__(self, data: Mapping[str, Any]) -> None:
        fields.keys(data, ("kind", "start"), ("metric",))
        with at("start"):
            self.level = read_level(rows_of(data["start"]))
        with at("metric"):
            metric = fields.choice(data.get("metric", "moves"), "metric", METRICS)
        self.source = dict(data)
        self.start = self.level.start
        self.rules = (
            f'The metric is "{metric}": {METRICS[metric]}. '
            "The player pushes one box at a time, until every box is on a target."
        )
        if metric == "pushes":
            self.has_costs = True
            self.has_free_moves = True
        self.encoding = Encoding(self.level, walk_cost=0 if metric == "pushes" else 1)

    def keys_from(self, position: Position) -> Keys:
        return {**self.source, "start": self.diagram(position).split("\n")}

    def moves(self, position: Position) -> Iterator[tuple[str, Position]]:
        return rules.moves(self.level, position)

    def solved(self, position: Position) -> bool:
        return position.boxes == self.level.targets

    def cost(self, move: str) -> int:
        return 0 if self.has_free_moves and move.islower() else 1

    def tidied(self, moves: list[str]) -> list[str]:
        return with_less_walking(self.level, moves) if self.has_free_moves else moves

    def compile(self) -> Task:
        return self.encoding.compile()

    def encode(self, position: Position) -> State:
        return self.encoding.encode(position)

    def diagram(self, position: Position) -> str:
        return drawing.diagram(self.level, position.boxes, position.player)

    def goal_diagram(self) -> str:
        return drawing.diagram(self.level, self.level.targets, None)

    def scene(self, position: Position) -> Scene:
        return drawing.scene(self.level, self._ground, position)

    @cached_property
    def _ground(self) -> tuple[Placed, ...]:
        return drawing.ground(self.level)

    def spell(self, position: Position, move: str) -> str:
        word = rules.WORDS[move.lower()]
        return f"push {word}" if move.isupper() else word

    def in_one_line(self, moves: Sequence[str]) -> str:
        return "".join(moves)

    def describe_cost(self, cost: int) -> str:
        return "1 push" if cost == 1 else f"{cost} pushes"

    def describe_frozen(self, variables: Sequence[int]) -> str:
        squares = {self.encoding.square_of(v) for v in variables if v != PLAYER}
        stuck = len(squares & self.start.boxes)
        dead = len(squares) - stuck
        parts = []
        if dead:
            parts.append(f"{dead} of {len(self.level.floor)} squares, where no box ever goes")
        if stuck:
            parts.append("1 box that stays put" if stuck == 1 else f"{stuck} boxes that stay put")
        return ", and ".join(parts)

    def describe_goal(self, variable: int) -> str:
        square = self.encoding.square_of(variable)
        if square in self.level.targets:
            return f"a box is on the target at {place(square)}"
        return f"no box is at {place(square)}"

    def describe_unreachable(self, facts: Unreachable) -> str:
        square = self.encoding.square_of(facts.variable)
        if square in self.level.targets:
            return f"no box can be pushed to the target at {place(square)} {WITHOUT_LOSING}"
        return f"the box at {place(square)} is on no target, and cannot be pushed {WITHOUT_LOSING}"

    def estimate(self, live: Sequence[int]) -> int:
        """The boxes that can move on any of the live squares, and the player on any other floor."""
        squares = {self.encoding.square_of(v) for v in live if v != PLAYER}
        arrangements = comb(len(squares), len(squares & self.start.boxes))
        return arrangements * (len(self.level.floor) - len(self.start.boxes))

    def writers(self) -> Mapping[str, Callable[[Sequence[str]], bytes]]:
        own = {".lurd": self._lurd_file, ".txt": self._lurd_file, ".sok": self._sok_file}
        return {**super().writers(), **own}

    def _lurd_file(self, moves: Sequence[str]) -> bytes:
        return f"{self.in_one_line(moves)}\n".encode()

    def _sok_file(self, moves: Sequence[str]) -> bytes:
        """The level, with the solution saved under it."""
        title = f"Title: {self.title}\n" if self.title else ""
        text = f"{self.diagram(self.start)}\n{title}\nSolution\n{self.in_one_line(moves)}\n"
        return text.encode("utf-8" if text.isascii() else "utf-8-sig")

    @cached_property
    def notation(self) -> Notation[Position]:
        # It reads collections as people keep them, which checking a certificate must not load.
        from saitan.models.families.sokoban.notation import LurdNotation

        return LurdNotation(self.level)
