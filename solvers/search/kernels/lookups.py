"""Functions of a packed state that take a few table look-ups.

A *field* is a few adjacent bits of a state, which hold one or more variables. A *column* has some
fields, each with a table, and combines the entries that the state selects. Their sum can be a
state's number, a pattern database's index, or a word of its mirror image. Their AND can say which
of 64 conditions hold.
"""

from typing import NamedTuple

import numpy as np

from saitan.solvers.search.kernels.compiler import Ints, Rows, inline, kernel

WORD, SHIFT, MASK, OFFSET = range(4)


class Lookups(NamedTuple):
    firsts: Ints
    """Column c has the fields from `firsts[c]` up to `firsts[c + 1]`."""
    fields: Rows
    """For each field: its WORD, SHIFT and MASK, and the OFFSET of its table in `entries`."""
    entries: Ints


@inline
def value_of(fields: Rows, field: int, states: Rows, i: int) -> int:
    """The number in a field of a state. An unsigned index spares the test for a negative one."""
    row = np.uint64(field)
    value: int = (states[i, np.uint64(fields[row, WORD])] >> fields[row, SHIFT]) & fields[row, MASK]
    return value


@inline
def entry(lookups: Lookups, field: int, states: Rows, i: int) -> int:
    place = lookups.fields[np.uint64(field), OFFSET] + value_of(lookups.fields, field, states, i)
    found: int = lookups.entries[np.uint64(place)]
    return found


@inline
def total(lookups: Lookups, column: int, states: Rows, i: int) -> int:
    """The sum of a column's entries."""
    result = 0
    for field in range(lookups.firsts[column], lookups.firsts[column + 1]):
        result += entry(lookups, field, states, i)
    return result


@inline
def conjunction(lookups: Lookups, column: int, states: Rows, i: int) -> int:
    """The bitwise AND of a column's entries."""
    result = -1
    for field in range(lookups.firsts[column], lookups.firsts[column + 1]):
        result &= entry(lookups, field, states, i)
    return result


@kernel
def totals(lookups: Lookups, column: int, states: Rows, count: int, results: Ints) -> None:
    """`total` for the first `count` states. One table at a time is quicker than one state."""
    for i in range(count):
        results[i] = 0
    for field in range(lookups.firsts[column], lookups.firsts[column + 1]):
        word = np.uint64(lookups.fields[field, WORD])
        shift = lookups.fields[field, SHIFT]
        mask = lookups.fields[field, MASK]
        offset = lookups.fields[field, OFFSET]
        for i in range(count):
            results[i] += lookups.entries[np.uint64(offset + ((states[i, word] >> shift) & mask))]
