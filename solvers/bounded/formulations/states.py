"""States as Booleans, one for each fact at each time. `basic` and `split` both build on this."""

from collections import defaultdict
from collections.abc import Iterable

from saitan.models.task import Action, Condition
from saitan.solvers.bounded.formulations.formulation import Formulation, Literal


class BooleanStates(Formulation):
    def states(self) -> None:
        """Each variable has exactly one value; the first state is the start, the last a goal."""
        task, model = self.task, self.model
        self.facts = [
            [[model.new_bool_var("") for _ in variable.values] for variable in task.variables]
            for _ in range(self.horizon + 1)
        ]
        for state in self.facts:
            for values in state:
                model.add_exactly_one(values)
        model.add_bool_and([self.holds(0, v, x) for v, x in enumerate(task.start)])
        model.add_bool_and(self.literals(self.horizon, task.goal))

    def holds(self, t: int, v: int, x: int) -> Literal:
        return self.facts[t][v][x]

    def literals(self, t: int, condition: Condition) -> list[Literal]:
        """Literals that are all true exactly when the condition holds in state t."""
        found: list[Literal] = []
        for v, allowed in condition.items():
            values = self.facts[t][v]
            if len(allowed) == 1:
                found.append(values[min(allowed)])
            else:
                found += [~fact for x, fact in enumerate(values) if x not in allowed]
        return found

    def preconditions_and_effects(self, t: int, causes: Iterable[tuple[Action, Literal]]) -> None:
        for action, chosen in causes:
            effects = [self.facts[t + 1][v][x] for v, x in action.effects.items()]
            self.model.add_bool_and(self.literals(t, action.pre) + effects).only_enforce_if(chosen)

    def frame(self, t: int, causes: Iterable[tuple[Action, Literal]]) -> None:
        """A fact comes or goes only by an action that can make it do so."""
        adders, removers = defaultdict(list), defaultdict(list)
        for action, chosen in causes:
            for v, x in action.effects.items():
                adders[v, x].append(chosen)
                for old in self.task.before(action, v) - {x}:
                    removers[v, old].append(chosen)
        for v, values in enumerate(self.facts[t]):
            for x, (before, after) in enumerate(zip(values, self.facts[t + 1][v], strict=True)):
                self.model.add_bool_or([before, ~after, *adders[v, x]])
                self.model.add_bool_or([~before, after, *removers[v, x]])

    def no_move_into_a_forbidden_state(self, t: int) -> None:
        for condition in self.task.forbidden:
            escapes = [~literal for literal in self.literals(t + 1, condition)]
            self.model.add_bool_or([self.takes(t, self.idle), *escapes])

    def idle_only_at_the_end(self) -> None:
        for t in range(self.horizon - 1):
            self.model.add_implication(self.takes(t, self.idle), self.takes(t + 1, self.idle))
