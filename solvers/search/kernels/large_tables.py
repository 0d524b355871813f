"""Fill a large pattern database by searching backwards, with no memory but the table itself."""

from typing import NamedTuple

import numpy as np

from saitan.solvers.search.kernels.compiler import Bytes, Ints, Rows, kernel
from saitan.solvers.search.kernels.estimates import DEAD_BYTE
from saitan.solvers.search.kernels.intrinsics import prefetch
from saitan.solvers.search.kernels.lookups import Lookups, totals
from saitan.solvers.search.kernels.states import copy

AHEAD = 32  # entries that are being loaded at any time


class Digits(NamedTuple):
    """An index is a number in mixed radix, below 2^32. Each value of a digit is one fact."""

    firsts: Ints
    """Digit d has the rows of `facts` from `firsts[d]` up to `firsts[d + 1]`."""
    facts: Rows
    """To make a fact true: a word, the bits to keep of it, and the bits to put in."""
    blank: Rows
    """One state, which gives their values to the variables that no digit sets."""
    weights: Lookups
    """Its one column is a state's index."""


@kernel
def decode(digits: Digits, indices: Ints, states: Rows) -> None:
    """Write the state of each index. The indices are used up."""
    for i in range(len(indices)):
        copy(digits.blank, 0, states, i)
    for digit in range(len(digits.firsts) - 1):
        first = digits.firsts[digit]
        radix = np.uint32(digits.firsts[digit + 1] - first)  # 32 bits divide far sooner than 64
        for i in range(len(indices)):
            rest = np.int64(np.uint32(indices[i]) // radix)
            fact = first + indices[i] - rest * np.int64(radix)
            indices[i] = rest
            word = digits.facts[fact, 0]
            states[i, word] = (states[i, word] & digits.facts[fact, 1]) | digits.facts[fact, 2]


@kernel
def settle(digits: Digits, states: Rows, entries: Bytes, distance: int, indices: Ints) -> int:
    """Give this distance to each state that has none. Lists their indices, and returns how many."""
    totals(digits.weights, 0, states, len(states), indices)
    count = 0
    for i in range(len(states)):
        prefetch(entries, indices[min(i + AHEAD, len(states) - 1)])
        if entries[indices[i]] == DEAD_BYTE:
            entries[indices[i]] = distance
            indices[count] = indices[i]
            count += 1
    return count
