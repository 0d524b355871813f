"""A Hanoi puzzle: its plain rules, its Task and its pictures, put together."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import permutations
from math import factorial, perm, prod
from typing import Any

from saitan.models.drawing.scene import Scene
from saitan.models.families.hanoi.drawing import diagram, goal_diagram, scene
from saitan.models.families.hanoi.encoding import ByDisc, ByPlace
from saitan.models.families.hanoi.keys import read_rules
from saitan.models.families.hanoi.notation import HanoiNotation
from saitan.models.families.hanoi.outline import outline
from saitan.models.families.hanoi.rules import Rules, Stacks
from saitan.models.outline import Outline
from saitan.models.puzzle import Keys, Puzzle
from saitan.models.task import WITHOUT_LOSING, State, Task, Unreachable


class Hanoi(Puzzle[Stacks]):
    def __init__(self, data: Mapping[str, Any]) -> None:
        self.plain = read_rules(data)
        self.source = dict(data)
        self.start = self.plain.start
        self.discs = self.plain.discs
        self.encoding = ByDisc(self.plain) if ByDisc.suits(self.plain) else ByPlace(self.plain)
        self.rules = _in_words(self.plain)

    def classic(self) -> tuple[int, int] | None:
        """The peg that the tower leaves and the one it reaches, if this is the original puzzle."""
        plain = self.plain
        if len(plain.pegs) != 3 or not plain.any_move or not isinstance(self.encoding, ByDisc):
            return None
        for origin, target in permutations(range(3), 2):
            tower = plain.start[origin]
            if len(tower) == len(self.discs) and plain.goal.get(target) == tower:
                return origin, target
        return None

    def keys_from(self, position: Stacks) -> Keys:
        start = {}
        for peg, stack in zip(self.plain.pegs, position, strict=True):
            start[peg] = [str(disc) if disc.colour else disc.size for disc in stack]
        return {**self.source, "start": start}

    def moves(self, position: Stacks) -> Iterator[tuple[str, Stacks]]:
        return self.plain.moves(position)

    def solved(self, position: Stacks) -> bool:
        return self.plain.solved(position)

    def obstacle(self) -> str | None:
        return self.plain.obstacle()

    def compile(self) -> Task:
        return self.encoding.compile()

    def encode(self, position: Stacks) -> State:
        return self.encoding.encode(position)

    def outline(self) -> Outline:
        return outline(self.plain, self.encoding, self.task)

    def diagram(self, position: Stacks) -> str:
        return diagram(self.plain, position)

    def goal_diagram(self) -> str:
        return goal_diagram(self.plain)

    def scene(self, position: Stacks) -> Scene:
        return scene(self.plain, position)

    def describe_goal(self, variable: int) -> str:
        return self.encoding.describe_goal(variable, self.task.goal[variable])

    def describe_unreachable(self, facts: Unreachable) -> str:
        return f"{self.encoding.describe_failure(facts)} {WITHOUT_LOSING}"

    def estimate(self, live: Sequence[int]) -> int:
        pegs = len(self.plain.pegs)
        if isinstance(self.encoding, ByDisc):
            return int(pegs ** len(live))
        # Write the discs in a row, with a bar between one peg and the next.
        rows = perm(len(self.discs) + pegs - 1, len(self.discs))
        return rows // prod(map(factorial, Counter(self.discs).values()))

    @cached_property
    def notation(self) -> HanoiNotation:
        return HanoiNotation(self.plain)


def _in_words(plain: Rules) -> str:
    size = "larger" if plain.reverse else "smaller"
    words = "One move takes the top disc of a peg to an empty peg, "
    words += f"or onto a disc that is no {size}."
    if not plain.any_move:
        arcs = ", ".join(plain.name(*arc) for arc in plain.arcs)
        words += f" The only moves allowed: {arcs or 'none'}."
    if not plain.goal_places_all:
        words += " A peg that the goal names must hold exactly the discs listed."
    return words
