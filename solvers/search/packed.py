"""States packed into 64-bit words, and actions applied to many of them at once.

A batch of n states is an array of shape (words, n). Which conditions hold in a state is a row of
bits, the AND of one table row for each group of variables. So the work takes the same few NumPy
calls however many actions there are, and a set of values costs no more than one value.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from saitan.models.task import Action, Condition, State, Task

Batch = NDArray[np.uint64]
Indices = NDArray[np.intp]

TABLE_WORDS = 2**15  # a group's table should stay in the cache
CHUNK_WORDS = 2**14


class Field(NamedTuple):
    word: int
    shift: int
    bits: int


class Packing:
    def __init__(self, task: Task) -> None:
        self.fields: list[Field] = []
        word = shift = 0
        for variable in task.variables:
            bits = (len(variable.values) - 1).bit_length()
            if shift + bits > 64:
                word, shift = word + 1, 0
            self.fields.append(Field(word, shift if bits else 0, bits))
            shift += bits
        self.words = word + 1

    def pack(self, states: Sequence[State]) -> Batch:
        values = np.array(states, np.uint64).reshape(len(states), len(self.fields))
        batch = np.zeros((self.words, len(states)), np.uint64)
        for v, (word, shift, _) in enumerate(self.fields):
            batch[word] |= values[:, v] << np.uint64(shift)
        return batch

    def values(self, batch: Batch, v: int) -> Batch:
        word, shift, bits = self.fields[v]
        values: Batch = (batch[word] >> np.uint64(shift)) & np.uint64(2**bits - 1)
        return values


class Matcher:
    """Finds which of some conditions hold in which states."""

    def __init__(self, packing: Packing, conditions: Sequence[Condition]) -> None:
        self.width = max(1, -(-len(conditions) // 64))
        self.everything = self._bits(np.ones((1, len(conditions)), bool))
        askers: defaultdict[int, defaultdict[frozenset[int], list[int]]]
        askers = defaultdict(lambda: defaultdict(list))
        for c, condition in enumerate(conditions):
            for v, allowed in condition.items():
                askers[v][allowed].append(c)
        self.groups: list[tuple[Field, Batch]] = []
        for v in sorted(askers):
            field = packing.fields[v]
            accepts = np.ones((2**field.bits, len(conditions)), bool)
            for allowed, asking in askers[v].items():
                accepts[:, asking] = np.isin(np.arange(len(accepts)), list(allowed))[:, None]
            table = self._bits(accepts)
            if self.groups:
                (word, shift, bits), low = self.groups[-1]
                beside = (word, shift + bits) == (field.word, field.shift)
                if beside and len(low) * table.size <= TABLE_WORDS:
                    self.groups.pop()
                    field = Field(word, shift, bits + field.bits)
                    table = (table[:, None] & low[None, :]).reshape(-1, self.width)
            self.groups.append((field, table))

    def _bits(self, rows: NDArray[np.bool_]) -> Batch:
        padded = np.pad(rows, ((0, 0), (0, 64 * self.width - rows.shape[1])))
        return np.packbits(padded, axis=1, bitorder="little").view("<u8")

    def _rows(self, batch: Batch) -> Batch:
        rows = np.repeat(self.everything, batch.shape[1], axis=0)
        for (word, shift, bits), table in self.groups:
            index = (batch[word] >> np.uint64(shift)) & np.uint64(2**bits - 1)
            rows &= table.take(index.view(np.int64), axis=0)
        return rows

    def any(self, batch: Batch) -> NDArray[np.bool_]:
        return np.asarray(self._rows(batch).any(axis=1))

    def pairs(self, batch: Batch) -> tuple[Indices, Indices]:
        """Every state and condition that match, as two arrays of indices."""
        words = self._rows(batch).ravel()
        where = np.flatnonzero(words != 0)
        words, where = words.take(where), where * 64
        found = [where[:0]]
        while len(words):  # peel off each word's lowest bit
            below = words - np.uint64(1)
            found.append(where + np.bitwise_count(below & ~words))
            words &= below
            more = np.flatnonzero(words != 0)
            words, where = words.take(more), where.take(more)
        bits = np.concatenate(found)
        states = bits // (64 * self.width)
        return states, bits - states * (64 * self.width)


class Expander:
    """Applies actions to batches, and drops the results that are forbidden."""

    def __init__(self, task: Task, packing: Packing, actions: Sequence[Action]) -> None:
        self.applicable = Matcher(packing, [action.pre for action in actions])
        self.forbidden = Matcher(packing, task.forbidden) if task.forbidden else None
        self.chunk = max(16, CHUNK_WORDS // max(self.applicable.width, packing.words, 4))
        keep = [[2**64 - 1] * len(actions) for _ in range(packing.words)]
        put = [[0] * len(actions) for _ in range(packing.words)]
        for a, action in enumerate(actions):
            for v, x in action.effects.items():
                word, shift, bits = packing.fields[v]
                keep[word][a] &= ~((2**bits - 1) << shift)
                put[word][a] |= x << shift
        self.keep, self.put = np.array(keep, np.uint64), np.array(put, np.uint64)

    def chunks(self, begin: int, end: int) -> Iterator[slice]:
        return (slice(i, min(i + self.chunk, end)) for i in range(begin, end, self.chunk))

    def expand(self, batch: Batch) -> tuple[Indices, Indices, Batch]:
        """For each legal move: the state that it leaves, its action, and where it leads."""
        origins, actions = self.applicable.pairs(batch)
        after = batch.take(origins, axis=1)
        after &= self.keep.take(actions, axis=1)
        after |= self.put.take(actions, axis=1)
        if self.forbidden is None:
            return origins, actions, after
        legal = np.flatnonzero(~self.forbidden.any(after))
        return origins.take(legal), actions.take(legal), after.take(legal, axis=1)
