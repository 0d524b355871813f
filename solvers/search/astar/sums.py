"""Sums over the facts of packed states, many at once."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from saitan.solvers.search.packed import Batch, Field, Packing

Weights = Mapping[int, Sequence[int]]
"""For some variables, a number for each value."""

GROUP_BITS = 12
TABLE_NUMBERS = 2**16  # a group's table should stay in the cache


class Sums:
    """Neighbouring variables are looked up together, in a table of their weights' sums."""

    def __init__(self, packing: Packing, columns: Sequence[Weights]) -> None:
        self.columns = len(columns)
        self.groups: list[tuple[Field, NDArray[np.int64]]] = []
        for v in sorted({v for weights in columns for v in weights}):
            field = packing.fields[v]
            table = np.zeros((2**field.bits, len(columns)), np.int64)
            for column, weights in enumerate(columns):
                if v in weights:
                    table[: len(weights[v]), column] = weights[v]
            self._append(field, table)

    def _append(self, field: Field, table: NDArray[np.int64]) -> None:
        if self.groups:
            last, low = self.groups[-1]
            is_beside = (last.word, last.shift + last.bits) == (field.word, field.shift)
            fits = last.bits + field.bits <= GROUP_BITS and len(low) * table.size <= TABLE_NUMBERS
            if is_beside and fits:
                self.groups.pop()
                field = Field(last.word, last.shift, last.bits + field.bits)
                table = (table[:, None] + low[None, :]).reshape(-1, self.columns)
        self.groups.append((field, table))

    def of(self, batch: Batch) -> NDArray[np.int64]:
        """A row for each column of weights, with its sum in each state."""
        sums = np.zeros((batch.shape[1], self.columns), np.int64)
        for (word, shift, bits), table in self.groups:
            index = (batch[word] >> np.uint64(shift)) & np.uint64(2**bits - 1)
            sums += table.take(index.view(np.int64), axis=0)
        return np.ascontiguousarray(sums.T)
