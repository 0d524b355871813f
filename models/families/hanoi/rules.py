"""The plain rules of the Tower of Hanoi and its variants. A position is a stack for each peg."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise, permutations
from typing import NamedTuple

from saitan.models.parts.rules import Rules

MAX_DISCS = 256
MAX_PEGS = 26


class Disc(NamedTuple):
    size: int
    colour: str = ""

    def __str__(self) -> str:
        return f"{self.size}{self.colour}"


Stack = tuple[Disc, ...]  # bottom first
Stacks = tuple[Stack, ...]


@dataclass(frozen=True)
class HanoiRules(Rules[Stacks]):
    pegs: tuple[str, ...]
    arcs: tuple[tuple[int, int], ...]
    """The moves allowed, from peg to peg."""
    start: Stacks
    goal: Mapping[int, Stack]
    """What some pegs must hold, exactly. The others may hold anything."""
    reverse: bool = False
    """Whether larger discs go on smaller ones."""

    @property
    def discs(self) -> Stack:
        """All the discs, as they lie at the start."""
        return sum(self.start, ())

    @property
    def any_move(self) -> bool:
        """Whether a disc may go from any peg to any other."""
        return len(self.arcs) == len(self.pegs) * (len(self.pegs) - 1)

    @property
    def goal_places_all(self) -> bool:
        return sum(map(len, self.goal.values())) >= len(self.discs)

    def sizes_fix_the_order(self) -> bool:
        """Whether all sizes differ, all stacks are in order, and the goal's discs all exist.

        A position is then determined by the peg that each disc is on.
        """
        discs = self.discs
        wanted = sum(self.goal.values(), ())
        sizes_differ = len({disc.size for disc in discs}) == len(discs)
        wanted_exist = len(set(wanted) & set(discs)) == len(wanted)
        stacks = (*self.start, *self.goal.values())
        in_order = all(self.fits(top, below) for stack in stacks for below, top in pairwise(stack))
        return sizes_differ and wanted_exist and in_order

    def classic(self) -> tuple[int, int] | None:
        """The peg that the tower leaves and the one it reaches, if this is the original puzzle."""
        if len(self.pegs) != 3 or not self.any_move or not self.sizes_fix_the_order():
            return None
        for origin, target in permutations(range(3), 2):
            tower = self.start[origin]
            if len(tower) == len(self.discs) and self.goal.get(target) == tower:
                return origin, target
        return None

    def name(self, origin: int, target: int) -> str:
        return f"{self.pegs[origin]}>{self.pegs[target]}"

    def fits(self, disc: Disc, below: Disc) -> bool:
        return disc.size >= below.size if self.reverse else disc.size <= below.size

    def moves(self, stacks: Stacks) -> Iterator[tuple[str, Stacks]]:
        for origin, target in self.arcs:
            source, destination = stacks[origin], stacks[target]
            if source and (not destination or self.fits(source[-1], destination[-1])):
                after = list(stacks)
                after[origin] = source[:-1]
                after[target] = (*destination, source[-1])
                yield self.name(origin, target), tuple(after)

    def solved(self, stacks: Stacks) -> bool:
        return all(stacks[peg] == stack for peg, stack in self.goal.items())

    def describe(self) -> str:
        size = "larger" if self.reverse else "smaller"
        words = "One move takes the top disc of a peg to an empty peg, "
        words += f"or onto a disc that is no {size}."
        if not self.any_move:
            arcs = ", ".join(self.name(*arc) for arc in self.arcs)
            words += f" The only moves allowed: {arcs or 'none'}."
        if not self.goal_places_all:
            words += " A peg that the goal names must hold exactly the discs listed."
        return words

    def obstacle(self) -> str | None:
        """Whether the goal has other discs than the start, or stacks them illegally."""
        have = Counter(self.discs)
        want = Counter(disc for stack in self.goal.values() for disc in stack)
        extra = want - have
        if extra:
            return f"the discs differ: the goal has a disc {min(extra)} more than the start"
        left = have - want
        if left and len(self.goal) == len(self.pegs):
            return f"the discs differ: the goal has no place for a disc {min(left)}"
        # No move puts a disc where it does not fit, so such a disc has never moved.
        for peg, stack in self.goal.items():
            for level, (below, disc) in enumerate(pairwise(stack), 2):
                if not self.fits(disc, below) and stack[:level] != self.start[peg][:level]:
                    return f"no move can put disc {disc} on disc {below} (stacks are bottom first)"
        return None
