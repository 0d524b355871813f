"""Build an abstraction from the Task. It is valid whatever value maps the certificate gives.

Some variables are kept, and each of their values is mapped to an *abstract value*. That maps each
state to an *abstract state*. An abstract condition allows the abstract value of each value that the
real condition allows, so it holds wherever the real one does. Hence a goal state maps to an
abstract goal, which is where the abstraction of any alternative of the goal holds. And each legal
move either leaves the abstract state unchanged or maps to an abstract move.

An abstract state may not determine which conditional effects fire. The action then becomes several
abstract actions, its *variants*. Whichever effects fire, one variant has the same result. An
action's variants have one *label*, which it may share with actions that behave alike.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, product
from math import prod

import numpy as np

from ..rejection import require
from ..task import Action, Condition, ConditionalEffect, Task, Variable
from .members import Batch, Numbers
from .space import Space

ValueMaps = Mapping[int, Sequence[int]]
"""For each variable that is kept, the abstract value of each of its values."""

NO_LABEL = -1
MAX_VARIANTS = 64  # of one action


class Abstraction:
    def __init__(self, task: Task, value_maps: ValueMaps) -> None:
        self.task = task
        self.value_maps = value_maps
        self.place = {v: place for place, v in enumerate(value_maps)}
        self.labels: Numbers = np.full(len(task.actions), NO_LABEL)
        """Each action's label; NO_LABEL if it never changes the abstract state."""
        self.variant_labels: list[int] = []
        """The label of each abstract action."""
        counts = [max(value_map) + 1 for value_map in value_maps.values()]
        variables = tuple(Variable("", ("",) * count) for count in counts)
        start = tuple(value_maps[v][task.start[v]] for v in value_maps)
        goals = tuple(map(self._condition, task.goals))
        # Forbid an abstract state only if every state that maps to it is forbidden.
        forbidden = [self._condition(each) for each in task.forbidden if self._is_exact(each, {})]
        actions = tuple(self._actions())
        self.space = Space(Task(variables, actions, start, goals, tuple(forbidden), {}))
        self.value_type = self.space.value_type
        self.map_arrays = {v: np.array(value_maps[v], self.value_type) for v in value_maps}

    def abstract_states(self, batch: Batch) -> Batch:
        abstract_states = np.empty((len(self.value_maps), batch.shape[1]), self.value_type)
        for v, place in self.place.items():
            abstract_states[place] = self.map_arrays[v].take(batch[v])
        return abstract_states

    def _actions(self) -> Iterator[Action]:
        """The abstract actions. This also fills in `labels` and `variant_labels`."""
        numbers: dict[object, int] = {}
        for a, action in enumerate(self.task.actions):
            options = self._options(action)
            if self.place.keys().isdisjoint(action.effects) and not options:
                continue
            pre = self._condition(action.pre)
            effects = self._effects(action.effects)
            changes_nothing = all(pre.get(place) == frozenset([x]) for place, x in effects.items())
            if changes_nothing and not options:
                continue
            # Plain actions with the same abstract precondition and effects share a label.
            key = a if options else (frozenset(pre.items()), frozenset(effects.items()))
            if key not in numbers:
                numbers[key] = len(numbers)
                variants = prod(map(len, options))
                require(
                    variants <= MAX_VARIANTS,
                    f"{action.name} has too many variants in an abstraction",
                )
                for picked in product(*options):
                    self.variant_labels.append(numbers[key])
                    yield Action(action.name, pre, effects, conditional=tuple(chain(*picked)))
            self.labels[a] = numbers[key]

    def _options(self, action: Action) -> list[list[list[ConditionalEffect]]]:
        """For each kept variable that is set conditionally, lists of effects. A variant picks one.

        The first list has the effects with exact conditions. The other effects are grouped by their
        abstract value. If one of them fires, its list gives the right value; if none, the first.
        """
        lists: dict[int, dict[int | None, list[ConditionalEffect]]] = {}
        for when, v, abstract_value in self._cases(action):
            which = None if self._is_exact(when, action.pre) else abstract_value
            abstracted = ConditionalEffect(self._condition(when), self.place[v], abstract_value)
            lists.setdefault(v, {None: []}).setdefault(which, []).append(abstracted)
        return [list(its_lists.values()) for its_lists in lists.values()]

    def _cases(self, action: Action) -> Iterator[tuple[Condition, int, int]]:
        """Each effect on a kept variable, as a condition, that variable and its abstract value.

        The conditions assume the precondition. Effects are merged if they differ only in the values
        that they allow for the single variable that they test.
        """
        allowed_by: defaultdict[tuple[int, int, int], frozenset[int]] = defaultdict(frozenset)
        for when, v, x in self.task.possible_effects(action):
            if v not in self.place:
                continue
            abstract_value = self.value_maps[v][x]
            if len(when) == 1:
                (u,) = when
                allowed_by[u, v, abstract_value] |= when[u]
            else:
                yield when, v, abstract_value
        for (u, v, abstract_value), allowed in allowed_by.items():
            yield {u: allowed}, v, abstract_value

    def _effects(self, effects: Mapping[int, int]) -> dict[int, int]:
        return {self.place[v]: self.value_maps[v][x] for v, x in effects.items() if v in self.place}

    def _condition(self, condition: Condition) -> Condition:
        abstracted = {}
        for v, allowed in condition.items():
            if v in self.place:
                abstracted[self.place[v]] = frozenset(self.value_maps[v][x] for x in allowed)
        return abstracted

    def _is_exact(self, condition: Condition, given: Condition) -> bool:
        """Whether, where `given` holds, the abstract condition implies the real one."""
        for v, allowed in condition.items():
            others = set(given.get(v, self.task.domain(v))) - allowed
            if not others:
                continue
            if v not in self.value_maps:
                return False
            allowed_abstract = {self.value_maps[v][x] for x in allowed}
            if any(self.value_maps[v][x] in allowed_abstract for x in others):
                return False
        return True
