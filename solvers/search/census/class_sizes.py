"""How many states some classes hold. The sum is exact, however large the group is."""

from math import prod

import numpy as np

from saitan.solvers.search.classes import Classes
from saitan.solvers.search.kernels.class_sizes import stabilisers
from saitan.solvers.search.kernels.compiler import Rows
from saitan.solvers.search.kernels.states import BATCH

CHUNK = 2**16


def states_in(classes: Classes, states: Rows) -> int:
    """The total size of the classes of some canonical states."""
    if classes.order == 1:
        return len(states)
    total = 0
    factors = np.empty((min(CHUNK, len(states)), len(classes.symmetries.keys) + 1), np.int64)
    for begin in range(0, len(states), CHUNK):
        chunk = states[begin : begin + CHUNK]
        fixed = stabilisers(classes.symmetries, chunk, factors, np.empty(BATCH, np.int64))
        total += (len(chunk) - fixed) * classes.order
        if fixed:
            rows, counts = np.unique(factors[:fixed], axis=0, return_counts=True)
            for row, count in zip(rows.tolist(), counts.tolist(), strict=True):
                total += count * (classes.order // prod(row))
    return total
