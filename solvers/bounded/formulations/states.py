"""States as Booleans, one for each fact at each time. `basic` and `split` both build on this."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ortools.sat.python.cp_model import IntVar

from saitan.models.task import Condition
from saitan.solvers.bounded.formulations import names
from saitan.solvers.bounded.formulations.condition_literals import ConditionLiterals
from saitan.solvers.bounded.formulations.conditional import (
    Cause,
    ConditionalEffects,
    may_add,
    may_remove,
)
from saitan.solvers.bounded.formulations.formulation import Formulation, Literal


class BooleanStates(Formulation):
    """`facts[t][v][x]` is true when variable v has value x in state t."""

    def states(self) -> None:
        """Each variable has exactly one value; the first state is the start, the last a goal."""
        self.fact_names = names.facts(self.task)
        self.facts = [self.one_value_per_variable(t) for t in range(self.horizon + 1)]
        self.model.add_bool_and([self.holds(0, v, x) for v, x in enumerate(self.task.start)])
        self.model.add_bool_and(self.literals(self.horizon, self.task.goal))
        if self.task.has_alternative_goals:
            self.some_alternative_of_the_goal()

    def some_alternative_of_the_goal(self) -> None:
        last_state = ConditionLiterals(self.model, self.task, self.holds, self.horizon)
        self.model.add_bool_or([last_state.met(goal) for goal in self.task.goals])

    def one_value_per_variable(self, t: int) -> list[list[IntVar]]:
        """The Booleans of state t."""
        state = []
        for facts in self.fact_names:
            values = [self.model.new_bool_var(f"{fact}@{t}") for fact in facts]
            self.model.add_exactly_one(values)
            state.append(values)
        return state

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
                found += [~values[x] for x in _other_values(len(values), allowed)]
        return found

    def preconditions_and_effects(self, t: int, causes: Sequence[Cause]) -> None:
        """Step t's action implies its precondition in state t, and its effects in state t + 1."""
        for action, chosen in causes:
            effects = [self.facts[t + 1][v][x] for v, x in action.effects.items()]
            self.model.add_bool_and(self.literals(t, action.pre) + effects).only_enforce_if(chosen)
        if self.task.has_conditional_effects:
            ConditionalEffects(self.model, self.task, self.holds, t).encode(causes)

    def frame(self, t: int, causes: Iterable[Cause]) -> None:
        """Explanatory frame axioms: if a fact changes, the step takes an action that changes it."""
        adders = defaultdict(list)
        removers = defaultdict(list)
        for action, chosen in causes:
            for v, x in action.effects.items():
                adders[v, x].append(chosen)
                for old in self.task.before(action, v):
                    if old != x:
                        removers[v, old].append(chosen)
            if action.conditional:
                for fact in may_add(action):
                    adders[fact].append(chosen)
                for fact in may_remove(self.task, action):
                    removers[fact].append(chosen)
        for v, values in enumerate(self.facts[t]):
            for x, before in enumerate(values):
                after = self.facts[t + 1][v][x]
                self.model.add_bool_or([before, ~after, *adders[v, x]])
                self.model.add_bool_or([~before, after, *removers[v, x]])

    def no_move_into_a_forbidden_state(self, t: int) -> None:
        """Unless step t idles, some part of each forbidden condition fails after it."""
        for condition in self.task.forbidden:
            violations = [~literal for literal in self.literals(t + 1, condition)]
            self.model.add_bool_or([self.takes(t, self.idle), *violations])

    def idle_only_at_the_end(self) -> None:
        for t in range(self.horizon - 1):
            self.model.add_implication(self.takes(t, self.idle), self.takes(t + 1, self.idle))


@lru_cache(maxsize=2**14)
def _other_values(size: int, allowed: frozenset[int]) -> list[int]:
    return [x for x in range(size) if x not in allowed]
