"""An abstraction: a smaller Task, made by merging values and by leaving variables out.

Each state has an image, and each move of the Task is a move between the images, or leaves the image
as it is. A goal's image is a goal. So no image is further from the goal than its state is.

An image may not say whether a conditional effect applies. Its action then has several *versions* in
the small Task, and whichever effects do apply, one of the versions does the same to the image.
"""

from collections import defaultdict
from collections.abc import Mapping
from itertools import chain, product
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from saitan.models.task import Action, Condition, ConditionalEffect, Task, Variable
from saitan.solvers.search.copies import possible_effects

Classes = Mapping[int, tuple[int, ...]]
"""For each variable that is kept: for each of its values, the class that it is merged into."""

UNSEEN = -1
MAX_VERSIONS = 64  # of one action

Effects = tuple[ConditionalEffect, ...]


class TooLargeError(Exception):
    """The abstraction has more moves than were allowed for it, or states that are too wide."""


class Abstraction(NamedTuple):
    classes: Classes
    task: Task
    images: NDArray[np.intp]
    """For each action, the number of its image; UNSEEN if it changes nothing."""
    versions: NDArray[np.int32]
    """For each of the small Task's actions, the image that it is a version of."""


class Abstractor:
    """Makes abstractions of one Task."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.setters: defaultdict[int, list[int]] = defaultdict(list)
        self.conditional: dict[int, dict[int, list[ConditionalEffect]]] = {}
        """For each action that has any, its conditional effects on each variable."""
        for a, action in enumerate(task.actions):
            if action.conditional:
                self.conditional[a] = possible_effects(task, action)
            for v in chain(action.effects, self.conditional.get(a, ())):
                self.setters[v].append(a)

    def abstract(self, classes: Classes) -> Abstraction:
        task = self.task
        image = _Image(task, classes)
        images = np.full(len(task.actions), UNSEEN)
        actions: list[Action] = []
        versions: list[int] = []
        numbers: dict[object, int] = {}
        for a in sorted({a for v in classes for a in self.setters[v]}):
            pre = image.of_condition(task.actions[a].pre)
            effects = image.of_effects(task.actions[a].effects, pre)
            choices = []
            if a in self.conditional:
                choices = image.of_conditional(task.actions[a], self.conditional[a])
            if not effects and not choices:
                continue
            key = frozenset(pre.items()), frozenset(effects.items()), _hashable(choices)
            if key not in numbers:
                numbers[key] = len(numbers)
                for chosen in product(*choices):
                    actions.append(Action("", pre, effects, conditional=tuple(chain(*chosen))))
                    versions.append(numbers[key])
            images[a] = numbers[key]
        # A forbidden condition is kept only if every state with a forbidden image is forbidden.
        forbidden = [image.of_condition(c) for c in task.forbidden if image.is_exact(c, {})]
        small = Task(
            tuple(Variable(str(v), tuple(map(str, range(max(classes[v]) + 1)))) for v in classes),
            tuple(actions),
            tuple(merged[task.start[v]] for v, merged in classes.items()),
            image.of_condition(task.goal),
            tuple(forbidden),
        )
        return Abstraction(classes, small, images, np.array(versions, np.int32))


def _hashable(choices: list[list[Effects]]) -> object:
    """Equal for two actions only if they have the same versions."""

    def frozen(effects: Effects) -> object:
        return frozenset((frozenset(when.items()), v, x) for when, v, x in effects)

    return tuple(frozenset(map(frozen, options)) for options in choices) if choices else ()


class _Image:
    """Translates parts of the Task into the small Task's variables and values."""

    def __init__(self, task: Task, classes: Classes) -> None:
        self.task = task
        self.classes = classes
        self.place = {v: i for i, v in enumerate(classes)}
        self.sets: dict[tuple[int, frozenset[int]], frozenset[int]] = {}

    def of_set(self, v: int, values: frozenset[int]) -> frozenset[int]:
        if (v, values) not in self.sets:
            self.sets[v, values] = frozenset(self.classes[v][x] for x in values)
        return self.sets[v, values]

    def of_condition(self, condition: Condition) -> Condition:
        kept = self.place.keys() & condition.keys()
        return {self.place[v]: self.of_set(v, condition[v]) for v in kept}

    def of_effects(self, effects: Mapping[int, int], pre: Condition) -> dict[int, int]:
        """Those that can change the image, given the image of the precondition."""
        changes = {}
        for v in self.place.keys() & effects.keys():
            merged = self.classes[v][effects[v]]
            if pre.get(self.place[v]) != frozenset([merged]):
                changes[self.place[v]] = merged
        return changes

    def of_conditional(
        self, action: Action, effects_on: Mapping[int, list[ConditionalEffect]]
    ) -> list[list[Effects]]:
        """For each kept variable that the effects may set, the options that a version has."""
        kept = sorted(self.place.keys() & effects_on.keys())
        choices = [self._options(action, v, effects_on[v]) for v in kept]
        if prod(map(len, choices)) > MAX_VERSIONS:
            raise TooLargeError
        return choices

    def _options(self, action: Action, v: int, effects: list[ConditionalEffect]) -> list[Effects]:
        """The effects with exact conditions, and then for each class the others that give it.

        If one of those others applies, its class's option is right. If none does, the first is.
        """
        exact = []
        inexact = defaultdict(list)
        for when, merged in self._united(v, effects):
            effect = ConditionalEffect(self.of_condition(when), self.place[v], merged)
            if self.is_exact(when, action.pre):
                exact.append(effect)
            else:
                inexact[merged].append(effect)
        return [tuple(exact), *map(tuple, inexact.values())]

    def _united(self, v: int, effects: list[ConditionalEffect]) -> list[tuple[Condition, int]]:
        """Each condition, with the class that it gives.

        Those that ask about one variable and give one class become one, so that a copy between
        variables that are merged alike is exact.
        """
        united = []
        cases: defaultdict[tuple[int, int], set[int]] = defaultdict(set)
        for when, _, x in effects:
            merged = self.classes[v][x]
            if len(when) == 1:
                (source,) = when
                cases[source, merged] |= when[source]
            else:
                united.append((when, merged))
        for (source, merged), values in cases.items():
            united.append(({source: frozenset(values)}, merged))
        return united

    def is_exact(self, condition: Condition, given: Condition) -> bool:
        """Whether the image of a state where `given` holds says if the condition holds in it."""
        for v, allowed in condition.items():
            others = frozenset(given.get(v, self.task.domain(v))) - allowed
            if not others:
                continue
            if v not in self.place or self.of_set(v, others) & self.of_set(v, allowed):
                return False
        return True
