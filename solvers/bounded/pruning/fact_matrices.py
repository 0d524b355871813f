"""A Task as Boolean matrices with a column for each fact, so that analyses are matrix products."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from saitan.models.task import Condition, Task

Matrix = NDArray[np.bool_]


def meets(rows: Matrix, others: Matrix) -> Matrix:
    """Whether row i of one and row j of the other have a column in common."""
    return rows.astype(np.float32) @ others.astype(np.float32).T > 0


class Facts:
    def __init__(self, task: Task) -> None:
        sizes = [len(variable.values) for variable in task.variables]
        self.first = np.cumsum([0, *sizes])
        self.variable = np.repeat(np.arange(len(sizes)), sizes)
        self.allowed = self.matrix([action.pre for action in task.actions])
        """For each action, the facts that its precondition does not rule out."""
        self.written = np.zeros_like(self.allowed)
        """For each action, every fact of the variables that it always sets."""
        self.added = np.zeros_like(self.allowed)
        """For each action, the facts that it may add."""
        for a, action in enumerate(task.actions):
            for v, x in action.effects.items():
                self.written[a, self.of(v)] = True
                self.added[a, self.first[v] + x] = True
        self.touched = self.written.copy()
        """For each action, every fact of the variables that it may set."""
        for a, action in enumerate(task.actions):
            for _, v, x in action.conditional:
                self.touched[a, self.of(v)] = True
                self.added[a, self.first[v] + x] = True
        self.after = (self.allowed & ~self.written) | self.added
        """For each action, the facts that may hold just after it."""

    def of(self, v: int) -> slice:
        return slice(self.first[v], self.first[v + 1])

    def matrix(self, conditions: Sequence[Condition]) -> Matrix:
        """For each condition, the facts that it does not rule out."""
        rows = np.ones((len(conditions), len(self.variable)), bool)
        for row, condition in zip(rows, conditions, strict=True):
            for v, allowed in condition.items():
                row[self.of(v)] = False
                row[[self.first[v] + x for x in allowed]] = True
        return rows
