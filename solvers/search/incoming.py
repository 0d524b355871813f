"""Moves between numbered states, written out so that they can be followed backwards."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from saitan.solvers.search.packed import Indices, spans


class Incoming:
    """Each move's origin and action, sorted so that the moves into one state lie together."""

    def __init__(
        self, origins: NDArray[Any], targets: NDArray[Any], actions: NDArray[Any], end: int
    ) -> None:
        """The states are numbered up to `end`."""
        order = np.sort(targets.astype(np.int64) << 32 | np.arange(len(targets))) & (2**32 - 1)
        self.origins = origins.take(order)
        self.actions = actions.take(order)
        self.counts = np.bincount(targets, minlength=end)
        """For each state, how many moves lead into it."""
        self.firsts = np.cumsum(self.counts) - self.counts

    def into(self, numbers: Indices) -> tuple[Indices, Indices]:
        """How many moves lead into each of one or more states, and all those moves."""
        counts = self.counts.take(numbers)
        return counts, spans(self.firsts.take(numbers), counts)
