"""An integer for each variable and for the action at each step, tied together by tables."""

from functools import cached_property
from typing import NamedTuple

from ortools.sat.python.cp_model import Domain, IntVar

from saitan.models.task import Action
from saitan.solvers.bounded.formulations import names
from saitan.solvers.bounded.formulations.condition_literals import ConditionLiterals
from saitan.solvers.bounded.formulations.conditional import ConditionalEffects
from saitan.solvers.bounded.formulations.formulation import Formulation, Literal, Value


class Table(NamedTuple):
    """What the actions do to one variable.

    Actions with the same precondition and effects on the variable share a *role*. For example, all
    the actions that ignore it have one role, so the table is far smaller than one row an action.
    """

    role_of: list[int]
    """The role of each action, idling included."""
    rows: list[tuple[int, int, int]]
    """The allowed triples of a role, the value before the step and the value after it."""


class Integer(Formulation):
    """`state[t][v]` is the value of variable v in state t, and `step[t]` the action of step t."""

    handles_conditional_effects = True
    handles_alternative_goals = True

    def encode(self) -> None:
        self.equalities: dict[tuple[int, int], Literal] = {}
        self.state = [self.one_integer_per_variable(t) for t in range(self.horizon + 1)]
        self.step = [
            self.model.new_int_var(0, self.idle, f"action@{t}") for t in range(self.horizon)
        ]
        self.start_and_goal()
        for t in range(self.horizon):
            self.transitions(t)
            self.conditional_effects(t)
            self.no_move_into_a_forbidden_state(t)
            if t > 0:
                self.idle_after_idle(t)

    def one_integer_per_variable(self, t: int) -> list[IntVar]:
        state = []
        for name, values in self.task.variables:
            state.append(self.model.new_int_var(0, len(values) - 1, f"{name}@{t}"))
        return state

    def start_and_goal(self) -> None:
        for v, x in enumerate(self.task.start):
            self.model.add(self.state[0][v] == x)
        for v, allowed in self.task.goal.items():
            values = Domain.from_values(sorted(allowed))
            self.model.add_linear_expression_in_domain(self.state[-1][v], values)
        if self.task.has_alternative_goals:
            self.some_alternative_of_the_goal()

    def some_alternative_of_the_goal(self) -> None:
        last_state = ConditionLiterals(self.model, self.task, self.holds, self.horizon)
        self.model.add_bool_or([last_state.met(goal) for goal in self.task.goals])

    @cached_property
    def tables(self) -> list[Table]:
        return [self.table(v) for v in range(len(self.task.variables))]

    def table(self, v: int) -> Table:
        roles: dict[tuple[frozenset[int], int | None, frozenset[int]], int] = {}
        role_of = []
        for action in (*self.task.actions, Action("idle", {}, {})):
            conditional = frozenset(x for _, variable, x in action.conditional if variable == v)
            treatment = self.task.before(action, v), action.effects.get(v), conditional
            role_of.append(roles.setdefault(treatment, len(roles)))
        rows = []
        for (allowed, effect, conditional), role in roles.items():
            for before in sorted(allowed):
                after = before if effect is None else effect
                rows += [(role, before, x) for x in sorted({after, *conditional})]
        return Table(role_of, rows)

    def transitions(self, t: int) -> None:
        """Preconditions, effects and the frame, all in one table for each variable."""
        for v, (role_of, rows) in enumerate(self.tables):
            name = self.task.variables[v].name
            role = self.model.new_int_var(0, max(role_of), f"role of {name}@{t}")
            self.model.add_element(self.step[t], role_of, role)
            self.model.add_allowed_assignments([role, self.state[t][v], self.state[t + 1][v]], rows)

    def conditional_effects(self, t: int) -> None:
        """The tables allow every conditional effect to happen. These clauses say which do."""
        causes = []
        for a, action in enumerate(self.task.actions):
            if action.conditional:
                causes.append((action, self.takes(t, a)))
        ConditionalEffects(self.model, self.task, self.holds, t).encode(causes)

    def no_move_into_a_forbidden_state(self, t: int) -> None:
        """Unless step t idles, some part of each forbidden condition fails after it."""
        for condition in self.task.forbidden:
            violations = []
            for v, allowed in condition.items():
                others = [x for x in self.task.domain(v) if x not in allowed]
                violations += [self.holds(t + 1, v, x) for x in others]
            self.model.add_bool_or([self.takes(t, self.idle), *violations])

    def idle_after_idle(self, t: int) -> None:
        self.model.add_implication(self.takes(t - 1, self.idle), self.takes(t, self.idle))

    def equals(self, variable: IntVar, x: int, name: str) -> Literal:
        """A literal for `variable == x`, made when it is first asked for."""
        key = variable.index, x
        if key not in self.equalities:
            literal = self.model.new_bool_var(name)
            self.model.add(variable == x).only_enforce_if(literal)
            self.model.add(variable != x).only_enforce_if(~literal)
            self.equalities[key] = literal
        return self.equalities[key]

    def takes(self, t: int, a: int) -> Literal:
        return self.equals(self.step[t], a, f"{names.action(self.task, a)}@{t}")

    def holds(self, t: int, v: int, x: int) -> Literal:
        return self.equals(self.state[t][v], x, f"{names.fact(self.task, v, x)}@{t}")

    def action(self, t: int, value: Value) -> int:
        return value(self.step[t])
