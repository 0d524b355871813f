"""A Task as Boolean matrices with a column for each fact, so that analyses are matrix products."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from saitan.models.task import Condition, Task

Matrix = NDArray[np.bool_]


def intersects(rows: Matrix, others: Matrix) -> Matrix:
    """Entry (i, j) says whether `rows[i]` and `others[j]` are both true in some column."""
    return rows.astype(np.float32) @ others.astype(np.float32).T > 0


class FactMatrices:
    def __init__(self, task: Task) -> None:
        sizes = [len(variable.values) for variable in task.variables]
        self.offset = np.cumsum([0, *sizes])
        """The column of the fact v = x is `offset[v] + x`."""
        self.variable = np.repeat(np.arange(len(sizes)), sizes)
        """The variable of each column."""
        self.allowed = self.matrix([action.pre for action in task.actions])
        """For each action, the facts that its precondition does not rule out."""
        self.always_set = np.zeros_like(self.allowed)
        """For each action, every fact of the variables that it always sets."""
        self.added = np.zeros_like(self.allowed)
        """For each action, the facts that it may add."""
        for a, action in enumerate(task.actions):
            for v, x in action.effects.items():
                self.always_set[a, self.columns(v)] = True
                self.added[a, self.offset[v] + x] = True
        self.may_set = self.always_set.copy()
        """For each action, every fact of the variables that it may set."""
        for a, action in enumerate(task.actions):
            for _, v, x in action.conditional:
                self.may_set[a, self.columns(v)] = True
                self.added[a, self.offset[v] + x] = True
        self.after = (self.allowed & ~self.always_set) | self.added
        """For each action, the facts that may hold just after it."""

    def columns(self, v: int) -> slice:
        return slice(self.offset[v], self.offset[v + 1])

    def matrix(self, conditions: Sequence[Condition]) -> Matrix:
        """For each condition, the facts that it does not rule out."""
        rows = np.ones((len(conditions), len(self.variable)), bool)
        for row, condition in zip(rows, conditions, strict=True):
            for v, allowed in condition.items():
                row[self.columns(v)] = False
                row[[self.offset[v] + x for x in allowed]] = True
        return rows
