"""The Task, which is what a certificate is about, and what it means.

A *state* gives each variable a value. A *fact* is one variable having one value. A *condition*
gives some variables a set of values each, and *holds* in a state whose values all lie in those
sets. A *plan* is a list of actions that `Task.apply` takes from the start to a state where one of
the goals holds. Its *cost* is the sum of theirs. Variables and values are referred to by number.
"""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

State = tuple[int, ...]
Condition = Mapping[int, frozenset[int]]


class Variable(NamedTuple):
    name: str
    values: tuple[str, ...]


class ConditionalEffect(NamedTuple):
    """If `when` holds in the state before the action, the variable gets the value."""

    when: Condition
    variable: int
    value: int


class Action(NamedTuple):
    """Where `pre` holds, give the variables in `effects` their values."""

    name: str
    pre: Condition
    effects: Mapping[int, int]
    cost: int = 1
    conditional: tuple[ConditionalEffect, ...] = ()
    """These set no variable that `effects` sets."""


class Task(NamedTuple):
    variables: tuple[Variable, ...]
    actions: tuple[Action, ...]
    start: State
    goals: tuple[Condition, ...]
    """The goal's alternatives: one or more."""
    forbidden: tuple[Condition, ...]
    """No action may lead to a state where one of these holds. The start may be such a state."""
    at_rest: Condition
    """A *move* ends with each action after which this holds. If it is empty, each action is one."""

    def apply(self, action: Action, state: State) -> State | None:
        """The state after an action, or None where the action is not legal."""
        if not holds(action.pre, state):
            return None
        new_values = dict(action.effects)
        for when, v, x in action.conditional:
            if holds(when, state) and new_values.setdefault(v, x) != x:
                return None  # two of its effects disagree
        after = tuple(new_values.get(v, x) for v, x in enumerate(state))
        return None if self.is_forbidden(after) else after

    def is_goal(self, state: State) -> bool:
        return any(holds(goal, state) for goal in self.goals)

    def is_forbidden(self, state: State) -> bool:
        return any(holds(condition, state) for condition in self.forbidden)

    @property
    def has_costs(self) -> bool:
        return any(action.cost != 1 for action in self.actions)

    @property
    def sizes(self) -> list[int]:
        """How many values each variable has."""
        return [len(variable.values) for variable in self.variables]

    def domain(self, v: int) -> range:
        """The values of `v`."""
        return range(len(self.variables[v].values))

    def before(self, action: Action, v: int) -> frozenset[int]:
        """The values that `v` can have just before an action."""
        return action.pre[v] if v in action.pre else _as_a_set(self.domain(v))

    def possible_effects(self, action: Action) -> list[ConditionalEffect]:
        """The conditional effects that the precondition allows, less the tests that it implies."""
        effects = []
        for when, v, x in action.conditional:
            met = {u: allowed & self.before(action, u) for u, allowed in when.items()}
            if all(met.values()):
                in_doubt = {u: met[u] for u in met if met[u] != self.before(action, u)}
                effects.append(ConditionalEffect(in_doubt, v, x))
        return effects


def holds(condition: Condition, state: State) -> bool:
    return all(state[v] in allowed for v, allowed in condition.items())


@cache
def _as_a_set(values: range) -> frozenset[int]:
    return frozenset(values)
