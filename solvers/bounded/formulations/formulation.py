"""The interface between a formulation and the engines and pruning rules that use it."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from ortools.sat.python.cp_model import CpModel
from ortools.sat.python.cp_model_helper import Literal as Literal

from saitan.models.task import Task
from saitan.solvers.bounded.component import Component

Value = Callable[[Literal], int]  # gives a variable's value in the solver's solution


class Formulation(Component, ABC):
    """Constraints whose solutions are the plans of at most `horizon` moves.

    Step t leads from state t to state t + 1. It takes one action, or it idles, which is action
    number `self.idle`. A shorter plan is padded with idle steps at its end.
    """

    def __init__(self, model: CpModel, task: Task, horizon: int) -> None:
        self.model, self.task, self.horizon = model, task, horizon
        self.idle = len(task.actions)

    @abstractmethod
    def encode(self) -> None:
        """Add the variables and constraints to `self.model`."""

    @abstractmethod
    def takes(self, t: int, a: int) -> Literal:
        """A literal that is true exactly when step t takes action a, `self.idle` included."""

    def prune(self) -> None:
        """Add constraints that lose plans but keep a shortest one, or with costs a cheapest one.

        `check_formulation` leaves them out when it compares the model's plans with the true ones.
        """

    def holds(self, t: int, v: int, x: int) -> Literal | None:
        """A literal for "variable v has value x in state t". Some rules prune more with it."""
        return None

    def _fact_literals(self, t: int) -> list[Literal] | None:
        """`holds` for each fact of state t in order, or None if there is no literal for one."""
        literals = []
        for v in range(len(self.task.variables)):
            for x in self.task.domain(v):
                literal = self.holds(t, v, x)
                if literal is None:
                    return None
                literals.append(literal)
        return literals

    def action(self, t: int, value: Value) -> int:
        """Step t's action in a solution. Override this if `takes` makes literals on demand."""
        return next(a for a in range(self.idle + 1) if value(self.takes(t, a)))
