"""Find the *copies* among an action's conditional effects, since a table applies those quickly.

A variable is a copy if its new value depends only on the old value of one variable, its *source*.
"""

from collections import defaultdict
from typing import NamedTuple

from ..task import Action, ConditionalEffect, Task


class Copy(NamedTuple):
    source: int
    table: dict[int, int]
    """The new value, for each value that the source can have before the action."""


def copies_and_others(
    task: Task, action: Action
) -> tuple[dict[int, Copy], list[ConditionalEffect]]:
    """The copies by their variables, and the conditional effects on all other variables."""
    effects_on = defaultdict(list)
    for effect in task.possible_effects(action):
        effects_on[effect.variable].append(effect)
    copies = {}
    others = []
    for v, effects in effects_on.items():
        source, *more = {u for effect in effects for u in effect.when if u != v} or [v]
        outcomes = {} if more else _outcomes(task, action, v, source, effects)
        if outcomes and all(len(values) == 1 for values in outcomes.values()):
            copies[v] = Copy(source, {y: min(values) for y, values in outcomes.items()})
        else:
            others += effects
    return copies, others


def _outcomes(
    task: Task, action: Action, v: int, source: int, effects: list[ConditionalEffect]
) -> dict[int, set[int]]:
    """For each old value of the source, each value that `v` may have afterwards."""
    firing = defaultdict(list)
    for effect in effects:
        for y in effect.when.get(source, task.before(action, source)):
            firing[y].append(effect)
    outcomes = {}
    for y in task.before(action, source):
        outcomes[y] = {effect.value for effect in firing[y]}
        if all(v in effect.when for effect in firing[y]):  # so `v` may keep its old value
            old_values = frozenset([y]) if source == v else task.before(action, v)
            outcomes[y] |= old_values.difference(*(effect.when[v] for effect in firing[y]))
    return outcomes
