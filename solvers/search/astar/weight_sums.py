"""Add up the weights of a state's facts, for many states and many sets of weights at once."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from saitan.solvers.search.packed import Batch, Packing, grouped

Weights = Mapping[int, Sequence[int]]
"""For some variables, a number for each value."""

GROUP_BITS = 12
TABLE_NUMBERS = 2**16  # a group's table should stay in the cache


class WeightSums:
    """Neighbouring variables are looked up together, in a table of their weights' sums."""

    def __init__(self, packing: Packing, columns: Sequence[Weights]) -> None:
        self.columns = len(columns)
        singles = []
        for v in sorted({v for weights in columns for v in weights}):
            field = packing.fields[v]
            table = np.zeros((2**field.bits, len(columns)), np.int64)
            for column, weights in enumerate(columns):
                if v in weights:
                    table[: len(weights[v]), column] = weights[v]
            singles.append((field, table))
        most_entries = min(2**GROUP_BITS * len(columns), TABLE_NUMBERS)
        self.groups = grouped(singles, np.add, most_entries)

    def of(self, batch: Batch) -> NDArray[np.int64]:
        """A row for each column of weights, with its sum in each state."""
        sums = np.zeros((batch.shape[1], self.columns), np.int64)
        for field, table in self.groups:
            sums += table.take(field.read(batch).view(np.int64), axis=0)
        return np.ascontiguousarray(sums.T)
