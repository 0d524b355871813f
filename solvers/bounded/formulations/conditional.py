"""Conditional effects as clauses, for any formulation that has a literal for each fact."""

from collections import defaultdict
from collections.abc import Iterable

from ortools.sat.python.cp_model import CpModel

from saitan.models.task import Action, Task
from saitan.solvers.bounded.formulations.condition_literals import ConditionLiterals, Holds
from saitan.solvers.bounded.formulations.formulation import Literal
from saitan.solvers.bounded.lookups import by_variable, lookups

Cause = tuple[Action, Literal]  # an action, or in `split` a part of one, and its literal


class ConditionalEffects:
    """The conditional effects of step t. `holds(t, v, x)` is the literal of a fact.

    The formulation's frame must allow each of a chosen action's conditional effects to happen.
    These clauses then say which of them do.
    """

    def __init__(self, model: CpModel, task: Task, holds: Holds, t: int) -> None:
        self.model = model
        self.task = task
        self.holds = holds
        self.t = t
        self.met = ConditionLiterals(model, task, holds, t).met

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
