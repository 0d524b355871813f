"""An abstraction: a smaller Task, made by leaving variables out and by merging values.

Each state maps to an *abstract state*, and each goal state to an abstract goal. A move of the Task
either leaves the abstract state unchanged or maps to an abstract move. So the abstract distance to
the goal never exceeds the real one. Actions with the same abstract behaviour share a *label*.

An abstract state may not determine whether a conditional effect fires. The action then becomes
several abstract actions, its *variants*. Whichever effects fire, one variant has the same result.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain, product
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from saitan.models.task import Action, Condition, ConditionalEffect, Task, Variable, any_of
from saitan.solvers.search.copies import possible_effects

Fact = tuple[int, int]
ValueMaps = Mapping[int, tuple[int, ...]]
"""For each variable that is kept, the abstract value of each of its values."""

NO_LABEL = -1
MAX_VARIANTS = 64  # of one action

Effects = tuple[ConditionalEffect, ...]
Use = tuple[frozenset[int] | None, int | None]
"""The values that an action needs of one variable, and the value that it gives it."""


class TooLargeError(Exception):
    """The abstraction has too many transitions or variants, or its states need too many bits."""


class Abstraction(NamedTuple):
    value_maps: ValueMaps
    task: Task
    labels: NDArray[np.intp]
    """Each action's label; NO_LABEL if it never changes the abstract state."""
    variant_labels: NDArray[np.int32]
    """The label of each action of the abstract Task."""


def by_variable(facts: Iterable[Fact]) -> dict[int, list[int]]:
    """The values that some facts give each variable, in the facts' order."""
    values = defaultdict(list)
    for v, x in facts:
        values[v].append(x)
    return dict(sorted(values.items()))


def keeping(task: Task, facts: Iterable[Fact]) -> ValueMaps:
    """Each of these facts keeps an abstract value of its own. Its variable's others are merged."""
    value_maps = {}
    for v, values in by_variable(facts).items():
        numbers = {x: i for i, x in enumerate(values)}
        value_maps[v] = tuple(numbers.get(x, len(values)) for x in task.domain(v))
    return value_maps


class Abstractor:
    """Makes abstractions of one Task."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.conditional: dict[int, dict[int, list[ConditionalEffect]]] = {}
        """For each action that has any, its conditional effects on each variable."""
        setters: list[list[int]] = [[] for _ in task.variables]
        users: list[dict[Use, list[int]]] = [defaultdict(list) for _ in task.variables]
        for a, action in enumerate(task.actions):
            if action.conditional:
                self.conditional[a] = possible_effects(task, action)
            for v in chain(action.effects, self.conditional.get(a, ())):
                setters[v].append(a)
            for v in action.pre.keys() | action.effects.keys():
                users[v][action.pre.get(v), action.effects.get(v)].append(a)
        self.setters = [np.array(actions, np.intp) for actions in setters]
        self.users = [{use: np.array(each) for use, each in uses.items()} for uses in users]
        """For each variable, the actions that make each use of it."""

    def abstract(self, value_maps: ValueMaps) -> Abstraction:
        task = self.task
        projector = _Projector(task, value_maps)
        labels = np.full(len(task.actions), NO_LABEL)
        actions: list[Action] = []
        variant_labels: list[int] = []
        numbers: dict[object, int] = {}
        relevant, representatives = self._representatives(projector)
        for a in np.unique(representatives).tolist():
            pre = projector.of_condition(task.actions[a].pre)
            effects = projector.of_effects(task.actions[a].effects, pre)
            choices = []
            if a in self.conditional:
                choices = projector.of_conditional(task.actions[a], self.conditional[a])
            if not effects and not choices:
                continue
            key = frozenset(pre.items()), frozenset(effects.items()), _hashable(choices)
            if key not in numbers:
                numbers[key] = len(numbers)
                for chosen in product(*choices):
                    actions.append(Action("", pre, effects, conditional=tuple(chain(*chosen))))
                    variant_labels.append(numbers[key])
            labels[a] = numbers[key]
        labels[relevant] = labels[representatives]
        # Forbid an abstract state only if every state that maps to it is forbidden.
        forbidden = [projector.of_condition(c) for c in task.forbidden if projector.is_exact(c, {})]
        sizes = {v: max(value_map) + 1 for v, value_map in value_maps.items()}
        small = Task(
            tuple(Variable(str(v), tuple(map(str, range(size)))) for v, size in sizes.items()),
            tuple(actions),
            tuple(merged[task.start[v]] for v, merged in value_maps.items()),
            any_of(map(projector.of_condition, task.goals)),
            tuple(forbidden),
        )
        return Abstraction(value_maps, small, labels, np.array(variant_labels, np.int32))

    def _representatives(
        self, projector: "_Projector"
    ) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The actions that may set a kept variable, and for each the first equivalent action.

        Two actions are equivalent if they make the same abstract use of each kept variable, and
        neither has conditional effects. Only one action of each such class need be projected.
        """
        count = len(self.task.actions)
        is_relevant = np.zeros(count, bool)
        signatures = np.zeros(count, np.int64)
        signatures[list(self.conditional)] = 1 + np.arange(len(self.conditional))
        bound = 1 + len(self.conditional)  # every signature is below this
        for v in projector.value_maps:
            is_relevant[self.setters[v]] = True
            if bound > 2**32:  # so that the next product cannot overflow
                signatures, bound = np.unique(signatures, return_inverse=True)[1], count
            numbers: dict[Use, int] = {(None, None): 0}
            for use, actions in self.users[v].items():
                number = numbers.setdefault(projector.of_use(v, use), len(numbers))
                signatures[actions] += bound * number
            bound *= len(numbers)
        relevant = np.flatnonzero(is_relevant)
        _, firsts, places = np.unique(signatures[relevant], return_index=True, return_inverse=True)
        return relevant, relevant[firsts[places]]


def _hashable(choices: list[list[Effects]]) -> object:
    """Equal for two actions only if they have the same variants."""

    def frozen(effects: Effects) -> object:
        return frozenset((frozenset(when.items()), v, x) for when, v, x in effects)

    return tuple(frozenset(map(frozen, options)) for options in choices)


class _Projector:
    """Translates parts of the Task into the abstract Task's variables and values."""

    def __init__(self, task: Task, value_maps: ValueMaps) -> None:
        self.task = task
        self.value_maps = value_maps
        self.place = {v: i for i, v in enumerate(value_maps)}
        self.sets: dict[tuple[int, frozenset[int]], frozenset[int]] = {}

    def of_set(self, v: int, values: frozenset[int]) -> frozenset[int]:
        if (v, values) not in self.sets:
            self.sets[v, values] = frozenset(self.value_maps[v][x] for x in values)
        return self.sets[v, values]

    def of_use(self, v: int, use: Use) -> Use:
        needed, given = use
        return (
            None if needed is None else self.of_set(v, needed),
            None if given is None else self.value_maps[v][given],
        )

    def of_condition(self, condition: Condition) -> Condition:
        kept = self.place.keys() & condition.keys()
        return {self.place[v]: self.of_set(v, condition[v]) for v in kept}

    def of_effects(self, effects: Mapping[int, int], pre: Condition) -> dict[int, int]:
        """The effects that can change the abstract state, given the abstract precondition."""
        changes = {}
        for v in self.place.keys() & effects.keys():
            merged = self.value_maps[v][effects[v]]
            if pre.get(self.place[v]) != frozenset([merged]):
                changes[self.place[v]] = merged
        return changes

    def of_conditional(
        self, action: Action, effects_on: Mapping[int, list[ConditionalEffect]]
    ) -> list[list[Effects]]:
        """For each kept variable that the effects may set, the groups of effects to choose from."""
        kept = sorted(self.place.keys() & effects_on.keys())
        choices = [self._options(action, v, effects_on[v]) for v in kept]
        if prod(map(len, choices)) > MAX_VARIANTS:
            raise TooLargeError
        return choices

    def _options(self, action: Action, v: int, effects: list[ConditionalEffect]) -> list[Effects]:
        """The effects with exact conditions, and then the others grouped by their abstract value.

        If an inexact effect fires, its group gives the right value. Otherwise the first group does.
        """
        exact = []
        inexact = defaultdict(list)
        for when, merged in self._merged_effects(v, effects):
            effect = ConditionalEffect(self.of_condition(when), self.place[v], merged)
            if self.is_exact(when, action.pre):
                exact.append(effect)
            else:
                inexact[merged].append(effect)
        return [tuple(exact), *map(tuple, inexact.values())]

    def _merged_effects(
        self, v: int, effects: list[ConditionalEffect]
    ) -> list[tuple[Condition, int]]:
        """Each condition, with the abstract value that it gives.

        Effects that test the same single variable and give the same abstract value are merged. A
        copy is then exact if its source and its target have the same value map.
        """
        merged_effects = []
        cases: defaultdict[tuple[int, int], set[int]] = defaultdict(set)
        for when, _, x in effects:
            merged = self.value_maps[v][x]
            if len(when) == 1:
                (source,) = when
                cases[source, merged] |= when[source]
            else:
                merged_effects.append((when, merged))
        for (source, merged), values in cases.items():
            merged_effects.append(({source: frozenset(values)}, merged))
        return merged_effects

    def is_exact(self, condition: Condition, given: Condition) -> bool:
        """Whether the abstract state determines if the condition holds, assuming `given`."""
        for v, allowed in condition.items():
            others = frozenset(given.get(v, self.task.domain(v))) - allowed
            if not others:
                continue
            if v not in self.place or self.of_set(v, others) & self.of_set(v, allowed):
                return False
        return True
