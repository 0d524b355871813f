"""Check the invariant that gives the classic Tower of Hanoi its 2^n - 1, for any n.

Read the discs largest first with a target peg. A disc off its target is a binary digit 1, and makes
the third peg the target of the smaller discs. The number so written, the *measure*, is 2^n - 1 for
a tower on another peg, and 0 for a tower on the target.

An automaton reads two positions that are one move apart, a disc at a time. Its state is their two
targets, the pegs (as bits) where the next disc may be, and the difference of the two measures so
far. The invariant is a set of such states, each with a difference of at most 1. If it has the
initial states and is closed under reading one more disc, then by induction it holds for any number
of discs. So a move changes the measure by at most 1, and 2^n - 1 moves are needed.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from saitan.certificates.checker.rejection import require
from saitan.models.families.hanoi.rules import HanoiRules
from saitan.models.puzzle import Puzzle

PEGS = (0, 1, 2)
BEFORE_THE_MOVE = 0b111  # until the moved disc is read, a disc may be on any peg


def optimum(puzzle: Puzzle[Any], invariant: Iterable[Iterable[int]]) -> int:
    """The lower bound. The usual recursion takes exactly that many moves, so no plan is needed."""
    is_classic = isinstance(puzzle.plain, HanoiRules) and puzzle.plain.classic()
    require(is_classic, "this is not the classic Tower of Hanoi")

    states = {tuple(state) for state in invariant}
    for peg in PEGS:
        require((peg, peg, BEFORE_THE_MOVE, 0) in states, "the invariant lacks a first state")
    for old_target, new_target, pegs, difference in states:
        require(abs(difference) <= 1, "the invariant lets a move change the measure by more than 1")
        for after in _after_one_disc(old_target, new_target, pegs, difference):
            require(after in states, f"the invariant is not closed: it lacks {after}")

    discs = sum(len(stack) for stack in puzzle.plain.start)
    moves: int = 2**discs - 1
    return moves


def _after_one_disc(
    old_target: int, new_target: int, pegs: int, difference: int
) -> Iterator[tuple[int, int, int, int]]:
    """The states after reading a disc that is on peg `old` before the move and `new` after it."""
    for old in PEGS:
        if not pegs & (1 << old):
            continue
        for new in PEGS:
            if old == new:
                next_pegs = pegs
            elif pegs == BEFORE_THE_MOVE:
                # This is the disc that moves, so every smaller one is on the third peg.
                next_pegs = 1 << _third(old, new)
            else:
                continue  # only one disc moves
            old_digit, next_old_target = _read(old, old_target)
            new_digit, next_new_target = _read(new, new_target)
            next_difference = 2 * difference + old_digit - new_digit
            yield next_old_target, next_new_target, next_pegs, next_difference


def _read(peg: int, target: int) -> tuple[int, int]:
    """The digit of a disc on this peg, and the target of the smaller discs."""
    if peg == target:
        return 0, target
    return 1, _third(peg, target)


def _third(peg: int, other: int) -> int:
    return sum(PEGS) - peg - other
