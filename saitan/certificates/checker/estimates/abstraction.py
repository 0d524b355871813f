"""Build an abstraction from the Task, so that it is one whatever the certificate's classes are.

Some variables are kept, and each of their values is put in a *class*. A state's *image* is the
classes of its kept values. A condition's image allows each class that has an allowed value, so it
holds in the image of every state in which the condition holds. Hence a goal's image is a goal, and
each legal move either leaves the image as it is, or is a move of the abstraction between images.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from saitan.certificates.checker.estimates.members import Batch, Numbers, value_type
from saitan.certificates.checker.estimates.space import Space
from saitan.models.task import Action, Condition, Task

Classes = Mapping[int, Sequence[int]]
"""For each variable that is kept, the class of each of its values."""

UNSEEN = -1


class Abstraction:
    def __init__(self, task: Task, classes: Classes) -> None:
        self.task = task
        self.classes = classes
        self.place = {v: place for place, v in enumerate(classes)}
        self.action_images: Numbers = np.full(len(task.actions), UNSEEN)
        """For each action, its number in `space`; UNSEEN if it never changes an image."""
        sizes = [max(its_classes) + 1 for its_classes in classes.values()]
        start = tuple(classes[v][task.start[v]] for v in classes)
        # To forbid any other image would lose the legal moves into some states that have it.
        forbidden = [self._condition(each) for each in task.forbidden if self._is_exact(each)]
        self.space = Space(sizes, self._actions(), start, self._condition(task.goal), forbidden)
        self.value_type = value_type(sizes)
        self.class_arrays = {v: np.array(classes[v], self.value_type) for v in classes}

    def images(self, batch: Batch) -> Batch:
        images = np.empty((len(self.classes), batch.shape[1]), self.value_type)
        for v, place in self.place.items():
            images[place] = self.class_arrays[v].take(batch[v])
        return images

    def _actions(self) -> list[Action]:
        """The actions' images, each once. It fills in `action_images`."""
        images: list[Action] = []
        numbers: dict[object, int] = {}
        for a, action in enumerate(self.task.actions):
            if self.place.keys().isdisjoint(action.effects):
                continue
            pre = self._condition(action.pre)
            effects = self._effects(action.effects)
            changes_nothing = all(pre.get(place) == frozenset([x]) for place, x in effects.items())
            if changes_nothing:
                continue
            key = frozenset(pre.items()), frozenset(effects.items())
            if key not in numbers:
                numbers[key] = len(images)
                images.append(Action(action.name, pre, effects))
            self.action_images[a] = numbers[key]
        return images

    def _effects(self, effects: Mapping[int, int]) -> dict[int, int]:
        return {self.place[v]: self.classes[v][x] for v, x in effects.items() if v in self.place}

    def _condition(self, condition: Condition) -> Condition:
        image = {}
        for v, allowed in condition.items():
            if v in self.place:
                image[self.place[v]] = frozenset(self.classes[v][x] for x in allowed)
        return image

    def _is_exact(self, condition: Condition) -> bool:
        """Whether the condition holds in every state in whose image its own image holds."""
        for v, allowed in condition.items():
            others = set(self.task.domain(v)) - allowed
            if not others:
                continue
            if v not in self.classes:
                return False
            allowed_classes = {self.classes[v][x] for x in allowed}
            if any(self.classes[v][x] in allowed_classes for x in others):
                return False
        return True
