"""A smaller Task for one horizon: leave out the actions that cannot fit, and reduce again.

The Task has a plan within the horizon exactly when the smaller Task has. About any longer horizon,
and so about whether there is a plan at all, the smaller Task says nothing.
No plan within the horizon loses an action that does anything, and actions keep their costs. So the
same holds within any budget.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from saitan.models.reduction import Facts, reduce
from saitan.models.task import Task

Weights = Sequence[Sequence[int]]  # for each value of each variable


class Trim(NamedTuple):
    """A smaller Task, with its justification."""

    smaller: Task
    """Each action is named by its index in the whole Task."""
    weights: Weights
    fitting: Sequence[int]
    """The whole Task's actions, but for those that the weights rule out."""
    traps: Sequence[Facts]
    """Those of the reduction that followed."""

    def in_whole_task(self, plan: Sequence[int]) -> list[int]:
        return [int(self.smaller.actions[a].name) for a in plan]


Justify = Callable[[Task, int, Trim], None]
"""Raises InternalError unless the Trim is right for this Task and horizon."""


def trim(task: Task, weights: Weights, fitting: Sequence[int]) -> Trim:
    numbered = tuple(task.actions[a]._replace(name=str(a)) for a in fitting)
    reduction = reduce(replace(task, actions=numbered))
    return Trim(reduction.task, weights, fitting, reduction.traps)
