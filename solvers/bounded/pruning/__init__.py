"""Pruning rules, each a switch that combines with any formulation.

Two rules that are each sound can together lose every optimum. So all keep the same plan: among the
shortest plans, the first in dictionary order under one total order of the actions.
"""

from collections.abc import Collection

from saitan.models.task import Task
from saitan.solvers.bounded.formulations.formulation import Formulation
from saitan.solvers.bounded.pruning.neighbours import Neighbours
from saitan.solvers.bounded.pruning.potential import Potential
from saitan.solvers.bounded.pruning.windows import Windows


class Pruning:
    """The Task is analysed once, and the result serves every horizon."""

    def __init__(self, task: Task, rules: Collection[str]) -> None:
        self.rules: list[Neighbours | Windows | Potential] = []
        if "order" in rules or "shortcut" in rules:
            self.rules.append(Neighbours(task, "order" in rules, "shortcut" in rules))
        if "windows" in rules:
            self.rules.append(Windows(task))
        if "potential" in rules:
            self.rules.append(Potential(task))
        self.estimate = max((rule.estimate for rule in self.rules), default=0)
        """A horizon worth trying first. It is never reported as a bound."""

    def apply(self, formulation: Formulation) -> None:
        for rule in self.rules:
            rule.apply(formulation)
