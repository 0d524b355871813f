"""Which of many conditions hold in a state.

The conditions are in *blocks* of 64, and a block is tested all at once, as the AND of bit masks
that the state's fields select. Each condition is filed under the values that it allows for one
*key* variable. A state visits only the blocks that are filed under its own values.
"""

from typing import NamedTuple

from saitan.solvers.search.kernels.compiler import Bytes, Ints, Rows, inline, kernel
from saitan.solvers.search.kernels.lookups import OFFSET, Lookups, conjunction, value_of

BLOCK = 64


class Conditions(NamedTuple):
    keys: Rows
    """A field for each key variable. Its OFFSET plus its value is the number of a fact."""
    firsts: Ints
    """Fact f has the rows of `filed` from `firsts[f]` up to `firsts[f + 1]`."""
    filed: Rows
    """A block, and the mask of its conditions that are filed under the fact."""
    tests: Lookups
    """A column for each block."""
    numbers: Ints
    """For each bit of each block, the number of its condition."""


@inline
def filed_under(conditions: Conditions, key: int, states: Rows, i: int) -> tuple[int, int]:
    """The range of the rows of `filed` for a state's value of one key variable."""
    fact = conditions.keys[key, OFFSET] + value_of(conditions.keys, key, states, i)
    return conditions.firsts[fact], conditions.firsts[fact + 1]


@inline
def holding(conditions: Conditions, row: int, states: Rows, i: int) -> int:
    """Those conditions of a row of `filed` that hold, as a mask."""
    block = conditions.filed[row, 0]
    mask: int = conditions.filed[row, 1] & conjunction(conditions.tests, block, states, i)
    return mask


@inline
def any_holds(conditions: Conditions, states: Rows, i: int) -> bool:
    for key in range(len(conditions.keys)):
        begin, end = filed_under(conditions, key, states, i)
        for row in range(begin, end):
            if holding(conditions, row, states, i):
                return True
    return False


@kernel
def match(conditions: Conditions, states: Rows, results: Bytes) -> None:
    """For each state, whether some condition holds."""
    for i in range(len(states)):
        results[i] = any_holds(conditions, states, i)
