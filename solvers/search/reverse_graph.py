"""A graph on numbered states, stored so that the edges into a state are quick to find."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]


class ReverseGraph:
    """Each edge's origin and label, sorted by the edge's target."""

    def __init__(
        self, origins: NDArray[Any], targets: NDArray[Any], labels: NDArray[Any], end: int
    ) -> None:
        """The states' numbers are below `end`."""
        order = np.sort(targets.astype(np.int64) << 32 | np.arange(len(targets))) & (2**32 - 1)
        self.origins = origins.take(order)
        self.labels = labels.take(order)
        self.counts = np.bincount(targets, minlength=end)
        """Each state's in-degree."""
        self.firsts = np.cumsum(self.counts) - self.counts

    def into(self, numbers: Indices) -> tuple[Indices, Indices]:
        """The in-degrees of one or more states, and the indices of all the edges into them."""
        counts = self.counts.take(numbers)
        ends = np.cumsum(counts)
        shifts = self.firsts.take(numbers) - (ends - counts)
        return counts, np.arange(ends[-1]) + np.repeat(shifts, counts)
