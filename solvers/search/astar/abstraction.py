"""An abstraction: a smaller Task, made by merging values and by leaving variables out.

Each state has an image, and each move of the Task is a move between the images, or leaves the image
as it is. A goal's image is a goal. So no image is further from the goal than its state is.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from saitan.models.task import Action, Condition, Task, Variable

Classes = Mapping[int, tuple[int, ...]]
"""For each variable that is kept: for each of its values, the class that it is merged into."""

UNSEEN = -1


class Abstraction(NamedTuple):
    classes: Classes
    task: Task
    images: NDArray[np.intp]
    """For each action, its image among the small Task's actions; UNSEEN if it changes nothing."""


class Abstractor:
    """Makes abstractions of one Task."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.setters: defaultdict[int, list[int]] = defaultdict(list)
        for a, action in enumerate(task.actions):
            for v in action.effects:
                self.setters[v].append(a)

    def abstract(self, classes: Classes) -> Abstraction:
        task = self.task
        image = _Image(classes)
        images = np.full(len(task.actions), UNSEEN)
        actions: list[Action] = []
        numbers: dict[object, int] = {}
        for a in sorted({a for v in classes for a in self.setters[v]}):
            pre = image.of_condition(task.actions[a].pre)
            effects = image.of_effects(task.actions[a].effects, pre)
            if not effects:
                continue
            key = frozenset(pre.items()), frozenset(effects.items())
            if key not in numbers:
                numbers[key] = len(actions)
                actions.append(Action("", pre, effects))
            images[a] = numbers[key]
        # A forbidden condition is kept only if every state with a forbidden image is forbidden.
        forbidden = [image.of_condition(c) for c in task.forbidden if image.is_exact(c, task)]
        small = Task(
            tuple(Variable(str(v), tuple(map(str, range(max(classes[v]) + 1)))) for v in classes),
            tuple(actions),
            tuple(merged[task.start[v]] for v, merged in classes.items()),
            image.of_condition(task.goal),
            tuple(forbidden),
        )
        return Abstraction(classes, small, images)


class _Image:
    """Translates parts of the Task into the small Task's variables and values."""

    def __init__(self, classes: Classes) -> None:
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

    def is_exact(self, condition: Condition, task: Task) -> bool:
        """Whether the image of a state says if the condition holds in it."""
        for v, allowed in condition.items():
            others = frozenset(task.domain(v)) - allowed
            if not others:
                continue
            if v not in self.place or self.of_set(v, others) & self.of_set(v, allowed):
                return False
        return True
