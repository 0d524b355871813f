"""One literal for a whole condition, for any formulation that has a literal for each fact."""

from collections.abc import Callable, Hashable

from ortools.sat.python.cp_model import CpModel

from saitan.models.task import Condition, Task
from saitan.solvers.bounded.formulations import names
from saitan.solvers.bounded.formulations.formulation import Literal

Holds = Callable[[int, int, int], Literal]  # holds(t, v, x) is the literal of a fact


class ConditionLiterals:
    """The conditions on state t. Each literal follows from the facts, so it adds no solutions."""

    def __init__(self, model: CpModel, task: Task, holds: Holds, t: int) -> None:
        self.model = model
        self.task = task
        self.holds = holds
        self.t = t
        self.literals: dict[Hashable, Literal] = {}

    def met(self, condition: Condition) -> Literal:
        """A literal that is true exactly when the condition holds in state t."""
        key = frozenset(condition.items())
        if key not in self.literals:
            self.literals[key] = self.new_literal(condition)
        return self.literals[key]

    def new_literal(self, condition: Condition) -> Literal:
        literals: list[Literal] = []
        for v, allowed in condition.items():
            if len(allowed) == 1:
                literals.append(self.holds(self.t, v, min(allowed)))
            else:
                others = [x for x in self.task.domain(v) if x not in allowed]
                literals += [~self.holds(self.t, v, x) for x in others]
        if len(literals) == 1:
            return literals[0]
        met = self.model.new_bool_var(f"when {names.condition(self.task, condition)}@{self.t}")
        self.model.add_bool_and(literals).only_enforce_if(met)
        self.model.add_bool_or([met, *(~literal for literal in literals)])
        return met
