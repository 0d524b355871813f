"""Trim a Task to one horizon: drop the actions that no plan so short can use, and reduce again.

If a gold must go 5 squares forward in at most 5 moves, then no sideways move *fits*. The rule
`potential` finds the actions that fit, by reduced-cost fixing.

The whole Task has a plan within the horizon exactly when the smaller Task has one. That holds
within any budget too: a plan within the horizon loses only actions that change nothing, and the
others keep their costs. The smaller Task says nothing about a longer horizon, and so nothing about
whether there is a plan at all.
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
    """The indices of the whole Task's actions that the weights do not rule out."""
    traps: Sequence[Facts]
    """The traps that justify the reduction of those actions."""

    def in_whole_task(self, plan: Sequence[int]) -> list[int]:
        return [int(self.smaller.actions[a].name) for a in plan]

    def with_names_of(self, whole: Task) -> Task:
        """The smaller Task as formulations and rules see it, with the actions' own names."""
        named = (a._replace(name=whole.actions[int(a.name)].name) for a in self.smaller.actions)
        return replace(self.smaller, actions=tuple(named))


Justify = Callable[[Task, int, Trim], None]
"""Raises InternalError unless the Trim is right for this Task and horizon."""


def trim(task: Task, weights: Weights, fitting: Sequence[int]) -> Trim:
    numbered = tuple(task.actions[a]._replace(name=str(a)) for a in fitting)
    reduction = reduce(replace(task, actions=numbered))
    return Trim(reduction.task, weights, fitting, reduction.traps)
