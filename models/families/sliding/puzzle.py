"""A sliding puzzle: its plain rules, its Task and its pictures, put together."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from math import comb, factorial, prod
from typing import Any

from saitan.models.drawing.scene import Scene
from saitan.models.families.paths import NOTHING
from saitan.models.families.sliding.drawing import diagram, goal_diagram, scene
from saitan.models.families.sliding.encoding import Encoding
from saitan.models.families.sliding.keys import READERS, red_car
from saitan.models.families.sliding.notation import SlidingNotation
from saitan.models.families.sliding.outline import outline
from saitan.models.families.sliding.rules import METRICS, Layout
from saitan.models.families.sliding.writing import keys_from
from saitan.models.outline import Outline
from saitan.models.puzzle import Keys, Puzzle
from saitan.models.task import WITHOUT_LOSING, State, Task, Unreachable


class Sliding(Puzzle[Layout]):
    def __init__(self, data: Mapping[str, Any]) -> None:
        plain = READERS[data["kind"]](data)
        self.plain = plain
        self.source = dict(data)
        self.start = plain.layout(plain.start)
        self.encoding = Encoding(plain)
        self.rules = f'The metric is "{plain.metric}": a move is {METRICS[plain.metric]}.'
        self.red = red_car(data) if data["kind"] == "rush-hour" else None
        if self.red:
            self.rules += f" Cars go only lengthwise, and {self.red} must touch the right edge."
        elif plain.names_repeat:
            self.rules += " Tiles with one number are alike."
        elif len(self.encoding.kinds) < len(plain.blocks):
            self.rules += " Blocks of one shape that the goal does not name are alike."

    def keys_from(self, position: Layout) -> Keys:
        return keys_from(self.source, self.plain, position)

    def moves(self, position: Layout) -> Iterator[tuple[str, Layout]]:
        return self.plain.moves(position)

    def solved(self, position: Layout) -> bool:
        return self.plain.solved(position)

    def obstacle(self) -> str | None:
        return self.plain.obstacle()

    def compile(self) -> Task:
        return self.encoding.compile()

    def encode(self, position: Layout) -> State:
        cells = self.encoding.encode(position)
        return (*cells, NOTHING) if self.moves_in_steps else cells

    @cached_property
    def moves_in_steps(self) -> bool:
        return self.plain.metric == "path" and self.task.moves_in_steps

    def outline(self) -> Outline:
        return outline(self.encoding, self.task)

    def diagram(self, position: Layout) -> str:
        return diagram(self.plain, position)

    def goal_diagram(self) -> str:
        return goal_diagram(self.plain)

    def scene(self, position: Layout) -> Scene:
        return scene(self.plain, position)

    def _in_the_goal(self, variable: int) -> tuple[str, str | None]:
        """A variable's cell in words, and the block that the goal puts there, if any."""
        row, column = list(self.encoding.index)[variable]
        name = self.plain.covering(self.plain.targets).get((row, column))
        return f"row {row + 1}, column {column + 1}", name

    def describe_goal(self, variable: int) -> str:
        cell, name = self._in_the_goal(variable)
        if name is None:
            return f"{cell} is empty"
        return f"{name} is in its place in the goal, at {cell}"

    def describe_unreachable(self, facts: Unreachable) -> str:
        cell, name = self._in_the_goal(facts.variable)
        if name is None:
            return f"{cell} cannot be emptied {WITHOUT_LOSING}"
        return f"{name} cannot reach its place in the goal, at {cell}, {WITHOUT_LOSING}"

    def estimate(self, live: Sequence[int]) -> int:
        """Read the cells in order: each that is not yet covered is a gap or begins a block."""
        blocks = len(self.plain.blocks)
        alike = Counter(block.kind for block in self.plain.blocks)
        orders = factorial(blocks) // prod(map(factorial, alike.values()))
        return orders * comb(blocks + self.encoding.gaps, blocks)

    @cached_property
    def notation(self) -> SlidingNotation:
        return SlidingNotation(self.plain, self.red)
