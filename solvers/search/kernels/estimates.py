"""Evaluate a heuristic on a batch of states. `astar.heuristic` says why it is admissible.

The estimate is the largest of several *stages*, so a caller can drop hopeless states between them.
Each sum of large pattern databases is a stage. The cost partitions of the small ones are the last.
"""

from typing import NamedTuple

from saitan.solvers.search.kernels.compiler import Bytes, Ints, NumberRows, Rows, inline, kernel
from saitan.solvers.search.kernels.distances import INFINITE
from saitan.solvers.search.kernels.intrinsics import prefetch
from saitan.solvers.search.kernels.lookups import Lookups, totals
from saitan.solvers.search.kernels.states import mixed

SCALE = 2520  # of a potential's weights; it keeps fractions down to tenths exact
NO_CODE = -1  # in a free slot
NO_POTENTIAL = -1
DEAD_END = -1  # in a small database
UNREACHABLE = -2  # likewise, in the row of an abstract state that the start cannot reach
DEAD_BYTE = 255  # a dead end in a large database


class Estimator(NamedTuple):
    sums: Lookups
    """A column for each database's index or code, and for each potential."""
    stages: Ints
    """Stage k adds up the rows of `large` from `stages[k]` up to `stages[k + 1]`."""
    large: Rows
    """For each look-up in a large database: its column, its first entry, and its unit of cost."""
    large_entries: Bytes
    small: Rows
    """For each small database: its column, its first row or slot, and its slots, or 0 if direct."""
    slots: Rows
    """Hash tables, from an abstract state's code to its row."""
    small_entries: NumberRows
    """A row for each abstract state, with its distance in each partition, in units of 2^shift."""
    shift: int
    potentials: Rows
    """For each partition: its potential's column or NO_POTENTIAL, and the goal's weight in it."""
    # Room to work in, so each thread needs its own.
    codes: Ints
    partial_sums: Rows


@inline
def home_slot(code: int, slots: int) -> int:
    return (mixed(code) >> 32) & (slots - 1)


@inline
def slot_for(slots: Rows, first: int, size: int, code: int) -> int:
    """The slot of one hash table that holds a code, or else the free slot where it belongs."""
    slot = home_slot(code, size)
    while slots[first + slot, 0] != code and slots[first + slot, 0] != NO_CODE:
        slot = (slot + 1) & (size - 1)
    return first + slot


@kernel
def enter_codes(slots: Rows, codes: Ints, first_row: int) -> None:
    """Fill one hash table. The codes have the rows from `first_row` on."""
    for i in range(len(codes)):
        slot = slot_for(slots, 0, len(slots), codes[i])
        slots[slot, 0] = codes[i]
        slots[slot, 1] = first_row + i


@inline
def raise_by_large(estimator: Estimator, stage: int, states: Rows, count: int, h: Ints) -> None:
    codes = estimator.codes
    sums = estimator.partial_sums[0]
    for i in range(count):
        sums[i] = 0
    for lookup in range(estimator.stages[stage], estimator.stages[stage + 1]):
        totals(estimator.sums, estimator.large[lookup, 0], states, count, codes)
        entries = estimator.large_entries[estimator.large[lookup, 1] :]
        unit = estimator.large[lookup, 2]
        for i in range(count):
            entry = entries[codes[i]]
            sums[i] = INFINITE if entry == DEAD_BYTE else sums[i] + entry * unit
    for i in range(count):
        h[i] = max(h[i], min(sums[i], INFINITE))


@inline
def find_rows(estimator: Estimator, database: int, states: Rows, count: int) -> None:
    """Put each state's row of a small database in `codes`, and begin to load it."""
    column, first, size = estimator.small[database]
    codes = estimator.codes
    totals(estimator.sums, column, states, count, codes)
    if size:
        for i in range(count):
            prefetch(estimator.slots, 2 * (first + home_slot(codes[i], size)))
    for i in range(count):
        if size:
            codes[i] = estimator.slots[slot_for(estimator.slots, first, size, codes[i]), 1]
        else:
            codes[i] += first
        prefetch(estimator.small_entries, codes[i] * len(estimator.potentials))


@inline
def raise_by_small(estimator: Estimator, states: Rows, count: int, h: Ints) -> None:
    codes = estimator.codes
    sums = estimator.partial_sums
    entries = estimator.small_entries
    for partition in range(len(estimator.potentials)):
        for i in range(count):
            sums[partition, i] = 0
    for database in range(len(estimator.small)):
        find_rows(estimator, database, states, count)
        for i in range(count):
            if entries[codes[i], 0] < 0:
                if entries[codes[i], 0] == UNREACHABLE:
                    raise LookupError
                h[i] = INFINITE
        for partition in range(len(estimator.potentials)):
            for i in range(count):
                sums[partition, i] += entries[codes[i], partition]
    for partition in range(len(estimator.potentials)):
        column, goal_weight = estimator.potentials[partition]
        if column != NO_POTENTIAL:
            totals(estimator.sums, column, states, count, codes)
        for i in range(count):
            total = sums[partition, i] << estimator.shift
            if column != NO_POTENTIAL:
                total -= (goal_weight - codes[i]) // SCALE
            h[i] = max(h[i], total)


@kernel
def raise_estimates(estimator: Estimator, stage: int, states: Rows, count: int, h: Ints) -> None:
    """Raise each `h[i]` to one stage's estimate. There are `len(estimator.stages)` stages."""
    if stage + 1 < len(estimator.stages):
        raise_by_large(estimator, stage, states, count, h)
    else:
        raise_by_small(estimator, states, count, h)
