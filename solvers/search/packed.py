"""States packed into 64-bit words, and conditions tested in many of them at once.

A batch of n states is an array of shape (words, n). To test conditions, each group of variables has
a look-up table. It maps the group's values to a bit mask of the conditions that allow them, and the
AND of a state's masks gives the conditions that hold. So the work takes the same few NumPy calls
however many actions there are, and testing a set of values costs no more than testing one.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from saitan.models.task import Condition, State, Task

Batch = NDArray[np.uint64]
Indices = NDArray[np.intp]
BitRows = NDArray[np.uint64]  # each row has a bit for each condition

WORD = 64  # bits
TABLE_WORDS = 2**15  # a group's table should stay in the cache
VALUES_IN_A_BYTE = 256
FEW_WORDS = 2**10  # up to this, unpacking every bit is quicker than several calls to NumPy


class Field(NamedTuple):
    """Some adjacent bits of one word of a state."""

    word: int
    shift: int
    bits: int

    def read(self, batch: Batch) -> NDArray[np.uint64]:
        """The number in these bits, for each state."""
        shifted = batch[self.word] >> np.uint64(self.shift)
        values: NDArray[np.uint64] = shifted & np.uint64(2**self.bits - 1)
        return values


class Packing:
    """A field for each variable. No field straddles two words."""

    def __init__(self, task: Task) -> None:
        self.fields: list[Field] = []
        word = 0
        shift = 0
        for variable in task.variables:
            bits = (len(variable.values) - 1).bit_length()
            if shift + bits > WORD:
                word += 1
                shift = 0
            # A variable with one value has no bits, and must not ask for a shift by a whole word.
            self.fields.append(Field(word, shift if bits else 0, bits))
            shift += bits
        self.words = word + 1

    def pack(self, states: Sequence[State]) -> Batch:
        values = np.array(states, np.uint64).reshape(len(states), len(self.fields))
        batch = np.zeros((self.words, len(states)), np.uint64)
        for v, field in enumerate(self.fields):
            batch[field.word] |= values[:, v] << np.uint64(field.shift)
        return batch

    def values(self, batch: Batch, v: int) -> NDArray[np.uint64]:
        """The value of variable v in each state."""
        return self.fields[v].read(batch)

    def rows(self, batch: Batch) -> NDArray[np.unsignedinteger]:
        """A row of values for each state, as certificates store them: bytes, if all fit in one."""
        is_wide = any(2**field.bits > VALUES_IN_A_BYTE for field in self.fields)
        rows = np.empty((batch.shape[1], len(self.fields)), ">u4" if is_wide else "u1")
        for v, field in enumerate(self.fields):
            rows[:, v] = field.read(batch)
        return rows


Group = tuple[Field, NDArray[Any]]
"""The bits of one or more variables, and a table with a row for each number that they can hold."""


def grouped(singles: Iterable[Group], combine: np.ufunc, most_entries: int) -> list[Group]:
    """Join variables whose bits are adjacent, while their table stays small.

    An entry of a group's table is `combine` applied to its variables' separate entries.
    """
    groups: list[Group] = []
    for field, table in singles:
        if groups:
            low, low_table = groups[-1]
            adjacent = low.word == field.word and low.shift + low.bits == field.shift
            if adjacent and len(low_table) * table.size <= most_entries:
                joined = Field(low.word, low.shift, low.bits + field.bits)
                every_pair = combine(table[:, None], low_table[None, :])
                groups[-1] = joined, every_pair.reshape(-1, table.shape[1])
                continue
        groups.append((field, table))
    return groups


class Matcher:
    """Finds which of some conditions hold in which states."""

    def __init__(self, packing: Packing, conditions: Sequence[Condition]) -> None:
        self.count = len(conditions)
        self.width = max(1, ceil(self.count / WORD))  # the words in a row of bits
        self.everything = self._as_bits(np.ones((1, self.count), bool))

        askers: defaultdict[int, defaultdict[frozenset[int], list[int]]]
        askers = defaultdict(lambda: defaultdict(list))
        for c, condition in enumerate(conditions):
            for v, allowed in condition.items():
                askers[v][allowed].append(c)
        singles = []
        for v in sorted(askers):
            field = packing.fields[v]
            singles.append((field, self._table(field, askers[v])))
        # For each number that a group's field can hold, its table has the conditions that allow it.
        self.groups = grouped(singles, np.bitwise_and, TABLE_WORDS)

    def _table(self, field: Field, askers: Mapping[frozenset[int], list[int]]) -> BitRows:
        """One variable's table, from the conditions that ask for each set of its values."""
        accepts = np.ones((2**field.bits, self.count), bool)
        accepts[:, [c for asking in askers.values() for c in asking]] = False
        for allowed, asking in askers.items():
            for x in allowed:
                accepts[x, asking] = True
        return self._as_bits(accepts)

    def _as_bits(self, rows: NDArray[np.bool_]) -> BitRows:
        padded = np.zeros((len(rows), WORD * self.width), bool)
        padded[:, : self.count] = rows
        return np.packbits(padded, axis=1, bitorder="little").view("<u8")

    def _holding(self, batch: Batch) -> BitRows:
        """For each state, the conditions that hold in it."""
        rows = np.repeat(self.everything, batch.shape[1], axis=0)
        for field, table in self.groups:
            rows &= table.take(field.read(batch).view(np.int64), axis=0)
        return rows

    def any(self, batch: Batch) -> NDArray[np.bool_]:
        """For each state, whether some condition holds in it."""
        return np.asarray(self._holding(batch).any(axis=1))

    def holds(self, batch: Batch, states: Indices, conditions: Indices) -> NDArray[np.bool_]:
        """For each i, whether condition `conditions[i]` holds in state `states[i]` of the batch."""
        words = self._holding(batch).take(states * self.width + conditions // WORD)
        bits = (words >> (conditions % WORD).astype(np.uint64)) & np.uint64(1)
        return bits.astype(bool)

    def pairs(self, batch: Batch) -> tuple[Indices, Indices]:
        """Every state and condition that match, as two arrays of indices."""
        bits = _set_bits(self._holding(batch).ravel())
        row_bits = WORD * self.width
        states = bits // row_bits
        return states, bits - states * row_bits  # quicker than a second division


def _set_bits(words: NDArray[np.uint64]) -> Indices:
    """The places of the bits that are set, in any order."""
    if len(words) <= FEW_WORDS:
        bits = np.unpackbits(words.view(np.uint8), bitorder="little")
        return np.flatnonzero(bits.view(bool))
    # Each pass finds and clears the lowest set bit of every word.
    left = np.flatnonzero(words != 0)
    words = words.take(left)
    places = left * WORD  # of each word's first bit
    found = [np.empty(0, np.intp)]
    while len(words):
        less_one = words - np.uint64(1)
        trailing_zeros = np.bitwise_count(less_one & ~words)
        found.append(places + trailing_zeros)
        words &= less_one
        left = np.flatnonzero(words != 0)
        words = words.take(left)
        places = places.take(left)
    return np.concatenate(found)


def spans(firsts: Indices, counts: Indices) -> Indices:
    """The concatenation of `range(first, first + count)` for each first and count."""
    ends = np.cumsum(counts)
    numbers: Indices = np.arange(ends[-1]) + np.repeat(firsts - (ends - counts), counts)
    return numbers
