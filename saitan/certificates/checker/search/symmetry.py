"""Check the symmetries, and give each class of symmetric states one key.

A *symmetry* permutes the facts so that each variable's facts become those of one variable. It must
map the goals, the forbidden conditions and the actions, with their costs, onto themselves. It then
maps each path to the goal to another of the same cost.

With the identity, the given symmetries must form a group. Then two states of one class have the
same images, and so the same least image. Without that, the perimeter could miss a state whose class
it lists.
"""

from collections.abc import Iterator
from itertools import accumulate, pairwise

import numpy as np

from ..certificate import Certificate
from ..rejection import require
from ..task import Action, Condition, Task
from .index import Keys, Packing
from .members import Batch, Numbers, distinct

MOST_SYMMETRIES = 48


class Classes:
    """The constructor checks the symmetries. Facts are numbered variable by variable, from 0."""

    def __init__(self, certificate: Certificate) -> None:
        task = certificate.reduction.task
        self.packing = Packing(task.sizes)
        self.firsts = [0, *accumulate(task.sizes)]
        self.variable_of = np.repeat(np.arange(len(task.sizes)), task.sizes)
        facts = self.firsts[-1]
        given = certificate.evidence["symmetries"]
        require(len(given) < MOST_SYMMETRIES, f"there are over {MOST_SYMMETRIES} symmetries")
        symmetries = [distinct(each, facts, "the facts of a symmetry") for each in given]
        require(all(len(each) == facts for each in symmetries), "a symmetry leaves out a fact")

        arrays = [np.array(each, np.int64) for each in symmetries]
        group = {each.tobytes() for each in (np.arange(facts, dtype=np.int64), *arrays)}
        is_closed = all(p[q].tobytes() in group for p in arrays for q in arrays)
        require(is_closed, "the symmetries do not form a group")
        if symmetries:
            rules = _Rules(task, self.firsts, list(range(facts))).all()
            for count, symmetry in enumerate(symmetries):
                certificate.tick("symmetries", count)
                is_kept = _Rules(task, self.firsts, symmetry).all() == rules
                require(is_kept, "a permutation of facts is not a symmetry of the Task")
        self.maps = [list(self._by_variable(symmetry)) for symmetry in arrays]

    def _by_variable(self, symmetry: Numbers) -> Iterator[tuple[int, Numbers]]:
        """For each variable, the variable that it becomes, and what each of its values becomes."""
        for first, end in pairwise(self.firsts):
            target = int(self.variable_of[symmetry[first]])
            yield target, symmetry[first:end] - self.firsts[target]

    def images(self, states: Batch) -> Iterator[Batch]:
        """The states under each symmetry but the identity."""
        for by_variable in self.maps:
            image = np.empty_like(states)
            for v, (target, values) in enumerate(by_variable):
                values.astype(states.dtype).take(states[v], out=image[target], mode="clip")
            yield image

    def keys(self, states: Batch) -> Keys:
        """For each state, the least key of its images, in the order of a dictionary."""
        least = self.packing.keys(states)
        for image in self.images(states):
            keys = self.packing.keys(image)
            is_less = keys[-1] < least[-1]
            for word in reversed(range(len(keys) - 1)):
                is_less = np.where(keys[word] == least[word], is_less, keys[word] < least[word])
            least = np.where(is_less, keys, least)
        return least


class _Rules:
    """The Task after a permutation of its facts, as sets that have no order and no names.

    What never applies, always holds or changes nothing is left out.
    """

    def __init__(self, task: Task, firsts: list[int], image: list[int]) -> None:
        self.task = task
        self.image = [image[first:end] for first, end in pairwise(firsts)]
        self.sets: dict[tuple[int, frozenset[int]], frozenset[int]] = {}

    def all(self) -> tuple[set[object], ...]:
        task = self.task
        return (
            {frozenset(facts) for facts in self.image},
            {self._condition(goal) for goal in task.goals if all(goal.values())},
            {self._condition(each) for each in task.forbidden if all(each.values())},
            {self._action(action) for action in task.actions if all(action.pre.values())},
        )

    def _action(self, action: Action) -> object:
        before = self.task.before
        changes = {
            (self._condition({}), self.image[v][x])
            for v, x in action.effects.items()
            if before(action, v) != {x}
        }
        # An effect that keeps a value matters only if another disagrees with it. `space` ignores it
        # then, so these are symmetries of the moves that are checked.
        for when, v, x in self.task.possible_effects(action):
            if when.get(v, before(action, v)) != {x}:
                changes.add((self._condition(when), self.image[v][x]))
        return action.cost, self._condition(action.pre), frozenset(changes)

    def _condition(self, condition: Condition) -> frozenset[frozenset[int]]:
        """For each variable that it restricts, the facts that it allows."""
        tests = []
        for v, allowed in condition.items():
            if len(allowed) < len(self.image[v]):
                if (v, allowed) not in self.sets:
                    self.sets[v, allowed] = frozenset(self.image[v][x] for x in allowed)
                tests.append(self.sets[v, allowed])
        return frozenset(tests)
