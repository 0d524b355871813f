"""The Tower of Hanoi, with any pegs, moves, start and goal."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import permutations
from math import factorial, perm, prod
from pathlib import Path
from typing import Any

from saitan.models.drawing.scene import Placed, Scene, Shape, box, label
from saitan.models.families.hanoi.encoding import ByDisc, ByPlace
from saitan.models.families.hanoi.notation import HanoiNotation
from saitan.models.families.hanoi.reading import read_rules
from saitan.models.families.hanoi.rules import Disc, Stacks
from saitan.models.puzzle import Puzzle
from saitan.models.task import State, Task

HUES = {"r": 2, "o": 28, "y": 50, "g": 135, "c": 185, "b": 218, "p": 285, "m": 320}


class Hanoi(Puzzle[Stacks]):
    def __init__(self, data: Mapping[str, Any], folder: Path | None) -> None:
        plain = self.plain = read_rules(data)
        self.source, self.start = dict(data), plain.start
        self.discs = sum(plain.start, ())
        self.encoding = ByDisc(plain) if ByDisc.suits(plain) else ByPlace(plain)
        self.any_move = len(plain.arcs) == perm(len(plain.pegs), 2)
        self.rules = (
            "One move takes the top disc of a peg to an empty peg, or onto a disc that is no "
            + ("larger." if plain.reverse else "smaller.")
        )
        if not self.any_move:
            arcs = ", ".join(plain.name(*arc) for arc in plain.arcs)
            self.rules += f" The only moves allowed: {arcs or 'none'}."
        if sum(map(len, plain.goal.values())) < len(self.discs):
            self.rules += " A peg that the goal names must hold exactly the discs listed."

    def classic(self) -> tuple[int, int] | None:
        """The peg that the tower leaves and the one it reaches, if this is the original puzzle."""
        plain, count = self.plain, len(self.discs)
        if len(plain.pegs) != 3 or not self.any_move or not isinstance(self.encoding, ByDisc):
            return None
        for origin, target in permutations(range(3), 2):
            if len(plain.start[origin]) == count and plain.goal.get(target) == plain.start[origin]:
                return origin, target
        return None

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

    def diagram(self, position: Stacks) -> str:
        rows = zip(self.plain.pegs, position, strict=True)
        return "\n".join(f"{peg} | {' '.join(map(str, stack))}".rstrip() for peg, stack in rows)

    def goal_diagram(self) -> str:
        goal = self.plain.goal
        rest = "?" if sum(map(len, goal.values())) < len(self.discs) else ""
        return "\n".join(
            f"{peg} | {' '.join(map(str, goal[i])) if i in goal else rest}".rstrip()
            for i, peg in enumerate(self.plain.pegs)
        )

    def scene(self, position: Stacks) -> Scene:
        sizes = sorted({disc.size for disc in self.discs})
        colours = sorted({disc.colour for disc in self.discs})
        slot, thick = 3.4, 0.5
        floor = thick * max(len(self.discs), 3) + 0.7
        ground, pieces = [Placed(Shape("dark", box(slot * len(position), 0.25)), 0.1, floor)], []

        def hue(disc: Disc) -> int:
            if not disc.colour:
                return 300 * sizes.index(disc.size) // len(sizes)
            return HUES.get(disc.colour[0], 97 * colours.index(disc.colour) % 360)

        for i, (peg, stack) in enumerate(zip(self.plain.pegs, position, strict=True)):
            middle = 0.1 + slot * (i + 0.5)
            ground.append(Placed(Shape("dark", box(0.16, floor - 0.2)), middle - 0.08, 0.2))
            ground.append(label(peg, middle, floor + 0.6))
            for level, disc in enumerate(stack, 1):
                width = 0.8 + 2.4 * (sizes.index(disc.size) + 1) / len(sizes)
                outline, centre = box(width, thick, 0.03), (width / 2, thick / 2)
                shape = Shape("piece", outline, str(disc), centre, hue(disc))
                pieces.append(Placed(shape, middle - width / 2, floor - thick * level))
        return Scene(slot * len(position) + 0.2, floor + 1, tuple(ground), tuple(pieces))

    def estimate(self, live: Sequence[int]) -> int:
        pegs, count = len(self.plain.pegs), len(self.discs)
        if isinstance(self.encoding, ByDisc):
            return int(pegs ** len(live))
        return perm(count + pegs - 1, count) // prod(map(factorial, Counter(self.discs).values()))

    @cached_property
    def notation(self) -> HanoiNotation:
        return HanoiNotation(self.plain)
