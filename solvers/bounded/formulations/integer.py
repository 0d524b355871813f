"""An integer for each variable and for the action at each step, tied together by tables."""

from functools import cached_property
from typing import NamedTuple

from ortools.sat.python.cp_model import Domain, IntVar

from saitan.models.task import Action
from saitan.solvers.bounded.formulations.formulation import Formulation, Literal, Value


class Table(NamedTuple):
    """What the actions do to one variable. Those that treat it alike have the same *role*."""

    role_of: list[int]
    """For each action, idling included."""
    rows: list[tuple[int, int, int]]
    """Each role, with a value that it allows before the step and the value after."""


class Integer(Formulation):
    """`state[t][v]` is the value of variable v in state t, and `step[t]` the action of step t."""

    def encode(self) -> None:
        self.made: dict[tuple[int, int], Literal] = {}
        self.state = [self.one_integer_per_variable() for _ in range(self.horizon + 1)]
        self.step = [self.model.new_int_var(0, self.idle, "") for _ in range(self.horizon)]
        self.start_and_goal()
        for t in range(self.horizon):
            self.transitions(t)
            self.no_move_into_a_forbidden_state(t)
            if t > 0:
                self.idle_after_idle(t)

    def one_integer_per_variable(self) -> list[IntVar]:
        sizes = [len(variable.values) for variable in self.task.variables]
        return [self.model.new_int_var(0, size - 1, "") for size in sizes]

    def start_and_goal(self) -> None:
        for v, x in enumerate(self.task.start):
            self.model.add(self.state[0][v] == x)
        for v, allowed in self.task.goal.items():
            values = Domain.from_values(sorted(allowed))
            self.model.add_linear_expression_in_domain(self.state[-1][v], values)

    @cached_property
    def tables(self) -> list[Table]:
        return [self.table(v) for v in range(len(self.task.variables))]

    def table(self, v: int) -> Table:
        roles: dict[tuple[frozenset[int], int | None], int] = {}
        role_of = []
        for action in (*self.task.actions, Action("idle", {}, {})):
            treatment = self.task.before(action, v), action.effects.get(v)
            role_of.append(roles.setdefault(treatment, len(roles)))
        rows = []
        for (allowed, effect), role in roles.items():
            for before in sorted(allowed):
                after = before if effect is None else effect
                rows.append((role, before, after))
        return Table(role_of, rows)

    def transitions(self, t: int) -> None:
        """Preconditions, effects and the frame, all in one table for each variable."""
        for v, (role_of, rows) in enumerate(self.tables):
            role = self.model.new_int_var(0, max(role_of), "")
            self.model.add_element(self.step[t], role_of, role)
            self.model.add_allowed_assignments([role, self.state[t][v], self.state[t + 1][v]], rows)

    def no_move_into_a_forbidden_state(self, t: int) -> None:
        """Unless step t idles, some part of each forbidden condition fails after it."""
        for condition in self.task.forbidden:
            escapes = []
            for v, allowed in condition.items():
                others = [x for x in self.task.domain(v) if x not in allowed]
                escapes += [self.holds(t + 1, v, x) for x in others]
            self.model.add_bool_or([self.takes(t, self.idle), *escapes])

    def idle_after_idle(self, t: int) -> None:
        self.model.add_implication(self.takes(t - 1, self.idle), self.takes(t, self.idle))

    def equals(self, variable: IntVar, x: int) -> Literal:
        """A literal for `variable == x`, made when it is first asked for."""
        key = variable.index, x
        if key not in self.made:
            literal = self.model.new_bool_var("")
            self.model.add(variable == x).only_enforce_if(literal)
            self.model.add(variable != x).only_enforce_if(~literal)
            self.made[key] = literal
        return self.made[key]

    def takes(self, t: int, a: int) -> Literal:
        return self.equals(self.step[t], a)

    def holds(self, t: int, v: int, x: int) -> Literal:
        return self.equals(self.state[t][v], x)

    def action(self, t: int, value: Value) -> int:
        return value(self.step[t])
