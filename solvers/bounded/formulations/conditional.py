"""Conditional effects as clauses, for any formulation that has a literal for each fact."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable

from ortools.sat.python.cp_model import CpModel

from saitan.models.task import Action, Condition, Task
from saitan.solvers.bounded.formulations import names
from saitan.solvers.bounded.formulations.formulation import Literal
from saitan.solvers.bounded.lookups import by_variable, lookups

Cause = tuple[Action, Literal]  # an action, or in `split` a part of one, and its literal


class ConditionalEffects:
    """The conditional effects of step t. `holds(t, v, x)` is the literal of a fact.

    The formulation's frame must allow each of a chosen action's conditional effects to happen.
    These clauses then say which of them do.
    """

    def __init__(
        self, model: CpModel, task: Task, holds: Callable[[int, int, int], Literal], t: int
    ) -> None:
        self.model = model
        self.task = task
        self.holds = holds
        self.t = t
        self.condition_literals: dict[Hashable, Literal] = {}

    def encode(self, causes: Iterable[Cause]) -> None:
        for action, chosen in causes:
            if action.conditional:
                self.effect_where_its_condition_holds(action, chosen)
                self.no_new_value_elsewhere(action, chosen)

    def effect_where_its_condition_holds(self, action: Action, chosen: Literal) -> None:
        for when, v, x in action.conditional:
            self.model.add_bool_or([~chosen, ~self.met(when), self.holds(self.t + 1, v, x)])

    def no_new_value_elsewhere(self, action: Action, chosen: Literal) -> None:
        """A value after the action comes from an effect that applied, or was there before."""
        as_lookups = lookups(self.task, action)
        for v, effects in by_variable(action).items():
            lookup = as_lookups[v]
            is_overwritten = lookup is not None and lookup.source != v  # in every state
            reasons = defaultdict(list)
            for effect in effects:
                reasons[effect.value].append(self.met(effect.when))
            for x, given in reasons.items():
                kept = [] if is_overwritten else [self.holds(self.t, v, x)]
                self.model.add_bool_or([~chosen, ~self.holds(self.t + 1, v, x), *given, *kept])

    def met(self, condition: Condition) -> Literal:
        """A literal that is true exactly when the condition holds before the step."""
        key = frozenset(condition.items())
        if key not in self.condition_literals:
            self.condition_literals[key] = self.new_literal(condition)
        return self.condition_literals[key]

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


def may_add(action: Action) -> set[tuple[int, int]]:
    """The facts that the action's conditional effects can make true."""
    return {(v, x) for _, v, x in action.conditional}


def may_remove(task: Task, action: Action) -> set[tuple[int, int]]:
    """The facts that the action's conditional effects can make false."""
    facts: set[tuple[int, int]] = set()
    for when, v, x in action.conditional:
        before = task.before(action, v)
        facts.update((v, old) for old in before & when.get(v, before) if old != x)
    return facts
