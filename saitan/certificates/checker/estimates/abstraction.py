"""Build an abstraction from the Task, so that it is one whatever the certificate's classes are.

Some variables are kept, and each of their values is put in a *class*. A state's *image* is the
classes of its kept values. A condition's image allows each class that has an allowed value, so it
holds in the image of every state in which the condition holds. Hence a goal's image is a goal, and
each legal move either leaves the image as it is, or is a move of the abstraction between images.

An action with conditional effects has several *versions* there, if an image does not say which of
them apply. Whichever do, one of the versions changes the image just as the action does.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, product
from math import prod

import numpy as np

from saitan.certificates.checker.estimates.members import Batch, Numbers, value_type
from saitan.certificates.checker.estimates.space import Space
from saitan.certificates.checker.rejection import require
from saitan.models.task import Action, Condition, ConditionalEffect, Task

Classes = Mapping[int, Sequence[int]]
"""For each variable that is kept, the class of each of its values."""

UNSEEN = -1
MOST_VERSIONS = 64  # of one action


class Abstraction:
    def __init__(self, task: Task, classes: Classes) -> None:
        self.task = task
        self.classes = classes
        self.place = {v: place for place, v in enumerate(classes)}
        self.action_images: Numbers = np.full(len(task.actions), UNSEEN)
        """For each action, the number of its image; UNSEEN if it never changes an image."""
        self.version_of: list[int] = []
        """For each action of `space`, the number of the image that it is a version of."""
        sizes = [max(its_classes) + 1 for its_classes in classes.values()]
        start = tuple(classes[v][task.start[v]] for v in classes)
        # To forbid any other image would lose the legal moves into some states that have it.
        forbidden = [self._condition(each) for each in task.forbidden if self._is_exact(each, {})]
        actions = list(self._actions())
        self.space = Space(sizes, actions, start, self._condition(task.goal), forbidden)
        self.value_type = value_type(sizes)
        self.class_arrays = {v: np.array(classes[v], self.value_type) for v in classes}

    def images(self, batch: Batch) -> Batch:
        images = np.empty((len(self.classes), batch.shape[1]), self.value_type)
        for v, place in self.place.items():
            images[place] = self.class_arrays[v].take(batch[v])
        return images

    def _actions(self) -> Iterator[Action]:
        """The versions of the actions' images. It fills in `action_images` and `version_of`."""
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
            # Plain actions with one image are listed once.
            key = a if options else (frozenset(pre.items()), frozenset(effects.items()))
            if key not in numbers:
                numbers[key] = len(numbers)
                versions = prod(map(len, options))
                require(
                    versions <= MOST_VERSIONS, f"{action.name} has too many versions in a table"
                )
                for picked in product(*options):
                    self.version_of.append(numbers[key])
                    yield Action(action.name, pre, effects, conditional=tuple(chain(*picked)))
            self.action_images[a] = numbers[key]

    def _options(self, action: Action) -> list[list[list[ConditionalEffect]]]:
        """For each kept variable that is set conditionally, lists of effects. A version picks one.

        The first list has the effects with exact conditions, and is right if no other one applies.
        Each class has a list of the others that give it, which is right if one of those applies.
        """
        lists: dict[int, dict[int | None, list[ConditionalEffect]]] = {}
        for when, v, its_class in self._cases(action):
            which = None if self._is_exact(when, action.pre) else its_class
            image = ConditionalEffect(self._condition(when), self.place[v], its_class)
            lists.setdefault(v, {None: []}).setdefault(which, []).append(image)
        return [list(its_lists.values()) for its_lists in lists.values()]

    def _cases(self, action: Action) -> Iterator[tuple[Condition, int, int]]:
        """Where the precondition holds: each condition, a kept variable, and the class it gets.

        Effects that differ only in what they allow of their one variable make a single case.
        """
        allowed_by: defaultdict[tuple[int, int, int], frozenset[int]] = defaultdict(frozenset)
        for effect in action.conditional:
            v = effect.variable
            met = {u: xs & self.task.before(action, u) for u, xs in effect.when.items()}
            if v not in self.place or not all(met.values()):
                continue
            when = {u: xs for u, xs in met.items() if xs != self.task.before(action, u)}
            its_class = self.classes[v][effect.value]
            if len(when) == 1:
                (u,) = when
                allowed_by[u, v, its_class] |= when[u]
            else:
                yield when, v, its_class
        for (u, v, its_class), allowed in allowed_by.items():
            yield {u: allowed}, v, its_class

    def _effects(self, effects: Mapping[int, int]) -> dict[int, int]:
        return {self.place[v]: self.classes[v][x] for v, x in effects.items() if v in self.place}

    def _condition(self, condition: Condition) -> Condition:
        image = {}
        for v, allowed in condition.items():
            if v in self.place:
                image[self.place[v]] = frozenset(self.classes[v][x] for x in allowed)
        return image

    def _is_exact(self, condition: Condition, given: Condition) -> bool:
        """Whether, where `given` holds, the condition holds whenever its image does."""
        for v, allowed in condition.items():
            others = set(given.get(v, self.task.domain(v))) - allowed
            if not others:
                continue
            if v not in self.classes:
                return False
            allowed_classes = {self.classes[v][x] for x in allowed}
            if any(self.classes[v][x] in allowed_classes for x in others):
                return False
        return True
