"""Inverse actions: the moves of a search that starts at the goal.

An action loses the values that it overwrites, so it has one inverse for each choice of those
values. The exception is a value that it copies to one variable through a one-to-one map: that is
simply copied back. So an action that only permutes values has a single inverse. Any other variable
that a conditional effect reads is enumerated too, which makes that effect's result a constant.

Together, an action's inverses lead from a state to exactly its predecessors under that action.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import product
from math import prod

from saitan.models.task import Action, ConditionalEffect, Task
from saitan.solvers.search.copies import changes_of

MAX_INVERSES_PER_ACTION = 8


def inverse_actions(task: Task) -> list[Action] | None:
    """The inverses of every action, or None if there are too many."""
    plain = [action for action in task.actions if not action.conditional]
    conditional = [
        _ConditionalInverses(task, action) for action in task.actions if action.conditional
    ]
    count = sum(each.count for each in conditional)
    for action in plain:
        count += prod(len(task.before(action, v)) for v in action.effects)
    if count > MAX_INVERSES_PER_ACTION * len(task.actions):
        return None
    found = [inverse for action in plain for inverse in _plain_inverses(task, action)]
    return found + [inverse for each in conditional for inverse in each.inverses()]


def _plain_inverses(task: Task, action: Action) -> Iterator[Action]:
    """What _ConditionalInverses would give, but faster: a board has thousands of such actions."""
    afterwards = dict(action.pre)
    for v, x in action.effects.items():
        afterwards[v] = frozenset([x])
    overwritten = [sorted(task.before(action, v)) for v in action.effects]
    for old_values in product(*overwritten):
        restoring = dict(zip(action.effects, old_values, strict=True))
        yield Action(action.name, afterwards, restoring, action.cost)


class _ConditionalInverses:
    """Splits the old values into those that are copied back and those that are enumerated."""

    def __init__(self, task: Task, action: Action) -> None:
        self.action = action
        self.copies, self.others = changes_of(task, action)
        self.changed = {*action.effects, *self.copies, *self.others}
        readers = Counter(copy.source for copy in self.copies.values())
        for v, effects in self.others.items():
            readers.update({v}.union(*(effect.when for effect in effects)))
        self.copied_back = {}
        """The copies that can be inverted, by their targets."""
        for v, copy in self.copies.items():
            loses_nothing = len(set(copy.table.values())) == len(copy.table)
            if loses_nothing and copy.source in self.changed and readers[copy.source] == 1:
                self.copied_back[v] = copy
        recovered = {copy.source for copy in self.copied_back.values()}
        chosen = (self.changed | readers.keys()) - recovered
        self.choices = {v: sorted(task.before(action, v)) for v in chosen}
        self.count = prod(map(len, self.choices.values()))

    def inverses(self) -> Iterator[Action]:
        images = {}
        copying_back = []
        for v, (source, table) in self.copied_back.items():
            images[v] = frozenset(table.values())
            for old, new in table.items():
                copying_back.append(ConditionalEffect({v: frozenset([new])}, source, old))
        for values in product(*self.choices.values()):
            old_values = dict(zip(self.choices, values, strict=True))
            known = old_values | self._results(old_values)
            afterwards = {v: frozenset([x]) for v, x in known.items()}
            restoring = {v: x for v, x in old_values.items() if v in self.changed}
            pre = {**self.action.pre, **afterwards, **images}
            yield Action(self.action.name, pre, restoring, self.action.cost, tuple(copying_back))

    def _results(self, old_values: dict[int, int]) -> dict[int, int]:
        """What the action sets, as far as that follows from the enumerated values."""
        results = dict(self.action.effects)
        for v, (source, table) in self.copies.items():
            if v not in self.copied_back:
                results[v] = table[old_values[source]]
        for effects in self.others.values():
            for when, v, x in effects:
                if all(old_values[u] in allowed for u, allowed in when.items()):
                    results[v] = x
        return results
