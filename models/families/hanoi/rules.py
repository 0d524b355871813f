"""The plain rules of the Tower of Hanoi and its variants. A position is a stack for each peg."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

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
class Rules:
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

    def name(self, origin: int, target: int) -> str:
        return f"{self.pegs[origin]}>{self.pegs[target]}"

    def fits(self, disc: Disc, below: Disc) -> bool:
        return disc.size >= below.size if self.reverse else disc.size <= below.size

    def moves(self, stacks: Stacks) -> Iterator[tuple[str, Stacks]]:
        for origin, target in self.arcs:
            giver, taker = stacks[origin], stacks[target]
            if giver and (not taker or self.fits(giver[-1], taker[-1])):
                after = list(stacks)
                after[origin] = giver[:-1]
                after[target] = (*taker, giver[-1])
                yield self.name(origin, target), tuple(after)

    def solved(self, stacks: Stacks) -> bool:
        return all(stacks[peg] == stack for peg, stack in self.goal.items())

    def obstacle(self) -> str | None:
        """Why no moves can give the goal, if its discs alone show that."""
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
