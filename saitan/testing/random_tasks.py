"""Tiny random Tasks, with all that a Task can say."""

import random
from dataclasses import replace

from saitan.models.task import Action, Condition, State, Task, Variable


def random_task(rng: random.Random) -> Task:
    """A tiny Task. Most have a distant goal, since that is where pruning goes wrong."""
    draw = _Draw(rng)
    start = tuple(rng.randrange(size) for size in draw.sizes)
    forbidden = draw.forbidden(start)
    tries = rng.choice([1, 8, 8])
    candidates = [Task(draw.variables, draw.actions(), start, {}, forbidden) for _ in range(tries)]
    roomiest = max(candidates, key=lambda task: len(reachable(task)))
    if rng.random() < 0.25:
        return replace(roomiest, goal=draw.condition(most=4))
    farthest = reachable(roomiest)[-1]
    return replace(roomiest, goal=draw.goal_around(farthest))


def reachable(task: Task) -> list[State]:
    """The states that the start can reach, the nearest first."""
    queue = [task.start]
    for state in queue:  # it grows as it is read
        successors = {after for _, after in task.successors(state)}
        queue += sorted(successors.difference(queue))
    return queue


class _Draw:
    """Draws some variables, and then the other parts of a Task over them."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.sizes = [rng.randint(2, 3) for _ in range(rng.randint(1, 4))]
        self.variables = tuple(
            Variable(f"v{v}", tuple(map(str, range(size)))) for v, size in enumerate(self.sizes)
        )

    def some_variables(self, most: int, least: int = 0) -> list[int]:
        available = len(self.sizes)
        count = self.rng.randint(min(least, available), min(most, available))
        return self.rng.sample(range(available), count)

    def values(self, v: int) -> frozenset[int]:
        count = self.rng.choice([1, 1, 2])
        return frozenset(self.rng.sample(range(self.sizes[v]), count))

    def condition(self, most: int, least: int = 0) -> Condition:
        return {v: self.values(v) for v in self.some_variables(most, least)}

    def actions(self) -> tuple[Action, ...]:
        return tuple(self.action(f"a{a}") for a in range(self.rng.randint(1, 7)))

    def action(self, name: str) -> Action:
        """It reads most of the variables that it sets, and perhaps one more."""
        written = self.some_variables(most=self.rng.choice([1, 1, 2]), least=1)
        effects = {v: self.rng.randrange(self.sizes[v]) for v in written}
        read = [v for v in written if self.rng.random() < 0.7]
        read += self.some_variables(most=1)
        return Action(name, {v: self.values(v) for v in read}, effects)

    def forbidden(self, start: State) -> tuple[Condition, ...]:
        """A few conditions, and now and then one that holds in the start."""
        conditions = [self.condition(most=3, least=2) for _ in range(self.rng.randint(0, 2))]
        if self.rng.random() < 0.2:
            variables = self.some_variables(most=2, least=1)
            conditions.append({v: frozenset([start[v]]) for v in variables})
        return tuple(conditions)

    def goal_around(self, state: State) -> Condition:
        """A goal that holds in the state, and perhaps in a few others."""
        goal = {}
        for v, x in enumerate(state):
            goal[v] = frozenset([x])
            if self.rng.random() < 0.1:
                goal[v] |= self.values(v)
        return {v: allowed for v, allowed in goal.items() if self.rng.random() < 0.85}
