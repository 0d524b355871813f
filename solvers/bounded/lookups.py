"""Read an action's effects on a variable as a function of one variable, where they are one.

A copy, a toggle and a turn of a cube all are. That lets two actions be composed and compared.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from saitan.models.task import Action, ConditionalEffect, Task


class Lookup(NamedTuple):
    """After the action, a variable has the value `table[y]`, where `source` had y before it."""

    source: int
    table: Mapping[int, int]
    """It has every value of `source` that the precondition allows."""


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
    """For each variable that the action may set: None if it depends on several variables."""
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
        return None  # it keeps its value at times, so it depends on itself too
    return Lookup(source, table)
