"""An integer for each variable and for the action at each step, tied together by tables."""

from functools import cached_property

from ortools.sat.python.cp_model import Domain, IntVar

from saitan.models.task import Action
from saitan.solvers.bounded.formulations.formulation import Formulation, Literal, Value


class Integer(Formulation):
    def encode(self) -> None:
        task, model = self.task, self.model
        self.made: dict[tuple[int, int], Literal] = {}
        self.state = [
            [model.new_int_var(0, len(variable.values) - 1, "") for variable in task.variables]
            for _ in range(self.horizon + 1)
        ]
        self.step = [model.new_int_var(0, self.idle, "") for _ in range(self.horizon)]
        for v, x in enumerate(task.start):
            model.add(self.state[0][v] == x)
        for v, allowed in task.goal.items():
            model.add_linear_expression_in_domain(
                self.state[-1][v], Domain.from_values(sorted(allowed))
            )
        for t in range(self.horizon):
            self.transitions(t)
            self.no_move_into_a_forbidden_state(t)
            if t:
                model.add_implication(self.takes(t - 1, self.idle), self.takes(t, self.idle))

    @cached_property
    def tables(self) -> list[tuple[list[int], list[tuple[int, int, int]]]]:
        """For each variable: each action's role in it, and the rows (role, before, after)."""
        found = []
        for v in range(len(self.task.variables)):
            roles: dict[tuple[frozenset[int], int | None], int] = {}
            role_of = [
                roles.setdefault((self.task.before(action, v), action.effects.get(v)), len(roles))
                for action in (*self.task.actions, Action("idle", {}, {}))
            ]
            rows = [
                (role, x, x if after is None else after)
                for (before, after), role in roles.items()
                for x in sorted(before)
            ]
            found.append((role_of, rows))
        return found

    def transitions(self, t: int) -> None:
        """Preconditions, effects and the frame, all in one table for each variable."""
        for v, (role_of, rows) in enumerate(self.tables):
            role = self.model.new_int_var(0, max(role_of), "")
            self.model.add_element(self.step[t], role_of, role)
            self.model.add_allowed_assignments([role, self.state[t][v], self.state[t + 1][v]], rows)

    def no_move_into_a_forbidden_state(self, t: int) -> None:
        for condition in self.task.forbidden:
            escapes = [
                self.holds(t + 1, v, x)
                for v, allowed in condition.items()
                for x in self.task.domain(v)
                if x not in allowed
            ]
            self.model.add_bool_or([self.takes(t, self.idle), *escapes])

    def equals(self, variable: IntVar, x: int) -> Literal:
        if (variable.index, x) not in self.made:
            literal = self.made[variable.index, x] = self.model.new_bool_var("")
            self.model.add(variable == x).only_enforce_if(literal)
            self.model.add(variable != x).only_enforce_if(~literal)
        return self.made[variable.index, x]

    def takes(self, t: int, a: int) -> Literal:
        return self.equals(self.step[t], a)

    def holds(self, t: int, v: int, x: int) -> Literal:
        return self.equals(self.state[t][v], x)

    def action(self, t: int, value: Value) -> int:
        return value(self.step[t])
