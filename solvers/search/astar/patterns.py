"""Abstractions that keep a few variables whole: a goal's variable, and some that bear on it."""

import random
from collections import Counter
from collections.abc import Iterator

from saitan.models.task import Task
from saitan.solvers.search.astar.abstraction import Classes

MAX_TRIES = 20  # in a row that find nothing new
COVERED = 0.1  # the pull of a goal's variable that another pattern of the list has
TASTES_FOR_GOALS = (0.05, 0.3, 1, 5)  # the pull of one that none has, drawn for each list


class Patterns:
    """A pattern grows at random, towards the variables that its own depend on most."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.sizes = [len(variable.values) for variable in task.variables]
        self.goals = [v for v, allowed in task.goal.items() if len(allowed) < self.sizes[v]]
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

    def singles(self) -> list[Classes]:
        return [self._classes([v]) for v in self.goals]

    def coverings(self, most_states: int, rng: random.Random) -> Iterator[list[Classes]]:
        """Lists of patterns. Each list has every variable of the goal."""
        found: set[tuple[int, ...]] = set()
        fruitless = 0
        while fruitless < MAX_TRIES:
            patterns = self._covering(most_states, rng)
            fruitless = fruitless + 1 if found.issuperset(patterns) else 0
            if not fruitless:
                found.update(patterns)
                yield [self._classes(list(pattern)) for pattern in patterns]

    def _covering(self, most_states: int, rng: random.Random) -> list[tuple[int, ...]]:
        uncovered = rng.sample(self.goals, len(self.goals))
        taste_for_goals = rng.choice(TASTES_FOR_GOALS)
        patterns = []
        while uncovered:
            pattern = [uncovered.pop()]
            states = self.sizes[pattern[0]]
            while True:
                pulls = self._pulls(pattern, uncovered, taste_for_goals)
                fitting = [v for v in pulls if states * self.sizes[v] <= most_states]
                if not fitting:
                    break
                (chosen,) = rng.choices(fitting, [pulls[v] for v in fitting])
                pattern.append(chosen)
                states *= self.sizes[chosen]
                if chosen in uncovered:
                    uncovered.remove(chosen)
            patterns.append(tuple(sorted(pattern)))
        return patterns

    def _pulls(
        self, pattern: list[int], uncovered: list[int], taste_for_goals: float
    ) -> dict[int, float]:
        """How strongly each other variable is drawn into the pattern."""
        pulls: dict[int, float] = {}
        for v in pattern:
            for other, count in self.needs[v].items():
                pulls[other] = pulls.get(other, 0) + self._share(count, v)
        for goal in uncovered:
            needed = sum(self._share(self.needs[goal][v], goal) for v in pattern)
            pulls[goal] = taste_for_goals * (pulls.get(goal, 0) + needed)
        for goal in set(self.goals).difference(uncovered).intersection(pulls):
            pulls[goal] *= COVERED
        return {v: pull**2 for v, pull in pulls.items() if pull and v not in pattern}

    def _share(self, count: int, v: int) -> float:
        return count / max(self.setters[v], 1)

    def _classes(self, pattern: list[int]) -> Classes:
        return {v: tuple(self.task.domain(v)) for v in pattern}
