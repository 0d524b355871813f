"""Check the invariant that gives the classic Tower of Hanoi its 2^n - 1, for any n.

Read the discs largest first with a target peg. A disc off its target is a binary digit 1, and makes
the third peg the target of the smaller discs. The number so written is 2^n - 1 for a tower on
another peg, and 0 for a tower on the target. The invariant lists what can be seen while reading two
positions one move apart: their targets, the pegs (as bits) where the next disc may be, and the
difference of the two numbers so far. If it is closed, a move changes the number by at most 1.
"""

from itertools import product
from typing import Any

from saitan.certificates.checker.justification import require
from saitan.models.families.hanoi import Hanoi
from saitan.models.puzzle import Puzzle

BEFORE_THE_MOVE = 0b111


def optimum(evidence: dict[str, Any], puzzle: Puzzle[Any]) -> int:
    """The usual recursion takes this many moves, so the bound is met."""
    require(
        isinstance(puzzle, Hanoi) and puzzle.classic(), "this is not the classic Tower of Hanoi"
    )
    states = {tuple(state) for state in evidence["states"]}
    for peg in range(3):
        require((peg, peg, BEFORE_THE_MOVE, 0) in states, "the invariant lacks a first state")
    for target, other, pegs, difference in states:
        require(abs(difference) <= 1, "the invariant lets a move change the measure by more than 1")
        for old, new in product(range(3), repeat=2):
            if pegs >> old & 1 and (old == new or pegs == BEFORE_THE_MOVE):
                after = (
                    target if old == target else 3 - old - target,
                    other if new == other else 3 - new - other,
                    pegs if old == new else 1 << (3 - old - new),
                    2 * difference + (old != target) - (new != other),
                )
                require(after in states, f"the invariant is not closed: it lacks {after}")
    return int(2 ** sum(map(len, puzzle.start)) - 1)
