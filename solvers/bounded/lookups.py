"""Conditional effects as lookup tables, so that two actions can be composed and compared.

A toggle, "if v = 0 set v = 1, and if v = 1 set v = 0", is the table {0: 1, 1: 0} on v. In general,
the effects on a variable are a *lookup* if its new value is a function of one variable's old value.
Plain effects, copies and the turns of a cube all are.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from saitan.models.task import Action, ConditionalEffect, Task


class Lookup(NamedTuple):
    """After the action, a variable has the value `table[y]`, where `source` had y before it."""

    source: int
    table: Mapping[int, int]
    """Its keys are all the values of `source` that the precondition allows."""


def by_variable(action: Action) -> dict[int, list[ConditionalEffect]]:
    """The action's conditional effects, for each variable that they set."""
    effects = defaultdict(list)
    for effect in action.conditional:
        effects[effect.variable].append(effect)
    return dict(effects)


def may_set(action: Action) -> list[int]:
    """The variables that the action sets, and then those that it sets under a condition."""
    return [*action.effects, *by_variable(action)]


def lookups(task: Task, action: Action) -> dict[int, Lookup | None]:
    """A Lookup for each variable that the action may set, or None where that needs two sources."""
    found: dict[int, Lookup | None] = {}
    for v, x in action.effects.items():
        found[v] = Lookup(v, dict.fromkeys(task.before(action, v), x))
    for v, effects in by_variable(action).items():
        found[v] = _lookup(task, action, v, effects)
    return found


def _lookup(
    task: Task, action: Action, v: int, effects: Sequence[ConditionalEffect]
) -> Lookup | None:
    sources = {u for effect in effects for u in effect.when} or {v}
    if len(sources) > 1:
        return None
    (source,) = sources
    possible = task.before(action, source)
    table = {y: y for y in possible} if source == v else {}
    for effect in effects:
        for y in possible & effect.when.get(source, possible):
            table[y] = effect.value
    if len(table) < len(possible):
        return None  # sometimes no effect applies and v keeps its value, so v is a second source
    return Lookup(source, table)
