"""Projections: abstractions that keep a *pattern*, a few whole variables, and drop the rest."""

import random
from collections import Counter
from collections.abc import Iterator

from saitan.models.task import Task
from saitan.solvers.search.astar.abstraction import ValueMaps

MAX_TRIES = 20  # in a row that find nothing new
COVERED = 0.1  # weight of a goal variable that is already in another pattern of the collection
GOAL_BIASES = (0.05, 0.3, 1, 5)  # weight of one that is in none; drawn for each collection


class Projections:
    """A pattern grows at random from a goal variable, along the causal graph's heaviest arcs."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.sizes = [len(variable.values) for variable in task.variables]
        asked = (test for goal in task.goals for test in goal.items())
        self.goals = list(dict.fromkeys(v for v, allowed in asked if len(allowed) < self.sizes[v]))
        self.needs: list[Counter[int]] = [Counter() for _ in task.variables]
        """For each variable, the others that its actions read or set, and how often."""
        self.setters: Counter[int] = Counter()
        for action in task.actions:
            reads: dict[int, set[int]] = {v: set() for v in action.effects}
            for when, v, _ in action.conditional:
                reads.setdefault(v, set()).update(when)
            for v, read in reads.items():
                self.setters[v] += 1
                self.needs[v].update((action.pre.keys() | reads.keys() | read) - {v})
        for condition in task.forbidden:
            for v in condition:
                self.needs[v].update(condition.keys() - {v})

    def singles(self) -> list[ValueMaps]:
        return [self._value_maps([v]) for v in self.goals]

    def collections(self, most_states: int, rng: random.Random) -> Iterator[list[ValueMaps]]:
        """Pattern collections, each of which covers every goal variable."""
        found: set[tuple[int, ...]] = set()
        fruitless = 0
        while fruitless < MAX_TRIES:
            patterns = self._collection(most_states, rng)
            fruitless = fruitless + 1 if found.issuperset(patterns) else 0
            if not fruitless:
                found.update(patterns)
                yield [self._value_maps(list(pattern)) for pattern in patterns]

    def _collection(self, most_states: int, rng: random.Random) -> list[tuple[int, ...]]:
        uncovered = rng.sample(self.goals, len(self.goals))
        goal_bias = rng.choice(GOAL_BIASES)
        patterns = []
        while uncovered:
            pattern = [uncovered.pop()]
            states = self.sizes[pattern[0]]
            while True:
                attraction = self._attraction(pattern, uncovered, goal_bias)
                fitting = [v for v in attraction if states * self.sizes[v] <= most_states]
                if not fitting:
                    break
                (chosen,) = rng.choices(fitting, [attraction[v] for v in fitting])
                pattern.append(chosen)
                states *= self.sizes[chosen]
                if chosen in uncovered:
                    uncovered.remove(chosen)
            patterns.append(tuple(sorted(pattern)))
        return patterns

    def _attraction(
        self, pattern: list[int], uncovered: list[int], goal_bias: float
    ) -> dict[int, float]:
        """For each other variable, its weight in the random choice of the next one."""
        attraction: dict[int, float] = {}
        for v in pattern:
            for other, count in self.needs[v].items():
                attraction[other] = attraction.get(other, 0) + self._fraction(count, v)
        for goal in uncovered:
            needed = sum(self._fraction(self.needs[goal][v], goal) for v in pattern)
            attraction[goal] = goal_bias * (attraction.get(goal, 0) + needed)
        for goal in set(self.goals).difference(uncovered).intersection(attraction):
            attraction[goal] *= COVERED
        return {v: weight**2 for v, weight in attraction.items() if weight and v not in pattern}

    def _fraction(self, count: int, v: int) -> float:
        return count / max(self.setters[v], 1)

    def _value_maps(self, pattern: list[int]) -> ValueMaps:
        return {v: tuple(self.task.domain(v)) for v in pattern}
