"""Classify an action's conditional effects, variable by variable.

Most are *copies*: the new value depends on the old value of just one variable, possibly the
target itself. They are recognised by what they do, so it does not matter how they were written.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from saitan.models.task import Action, ConditionalEffect, Task


class Copy(NamedTuple):
    source: int
    table: dict[int, int]
    """The new value, for each value that the source can have before the action."""


class Changes(NamedTuple):
    """For each variable that an action may set conditionally, either a copy or its effects."""

    copies: dict[int, Copy]
    others: dict[int, list[ConditionalEffect]]


def changes_of(task: Task, action: Action) -> Changes:
    changes = Changes({}, {})
    for v, effects in possible_effects(task, action).items():
        copy = _as_a_copy(task, action, v, effects)
        if copy is None:
            changes.others[v] = effects
        else:
            changes.copies[v] = copy
    return changes


def possible_effects(task: Task, action: Action) -> dict[int, list[ConditionalEffect]]:
    """Each variable's conditional effects, given that the precondition holds.

    Those that cannot apply are left out, and so are the tests that the precondition implies.
    """
    by_variable = defaultdict(list)
    for when, v, x in action.conditional:
        narrowed = {}
        for u, allowed in when.items():
            before = task.before(action, u)
            if not before <= allowed:
                narrowed[u] = before & allowed
        if all(narrowed.values()):
            by_variable[v].append(ConditionalEffect(narrowed, v, x))
    return dict(by_variable)


def _as_a_copy(
    task: Task, action: Action, v: int, effects: Sequence[ConditionalEffect]
) -> Copy | None:
    read = {u for effect in effects for u in effect.when} - {v}
    if len(read) > 1:
        return None
    source = min(read, default=v)
    sources = task.before(action, source)
    own = task.before(action, v)
    # For each value of the source: what effects give, and the old values that none overwrites.
    given: dict[int, set[int]] = {y: set() for y in sources}
    left = {y: frozenset([y]) if source == v else own for y in sources}
    for when, _, x in effects:
        for y in when.get(source, sources):
            given[y].add(x)
            left[y] = left[y] - when[v] if v in when else frozenset()
    table = {}
    for y in sources:
        outcomes = given[y] | left[y]
        if len(outcomes) != 1:
            return None
        (table[y],) = outcomes
    return Copy(source, table)
