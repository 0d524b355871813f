"""How many moves each state of a small Task is from the goal, and the plans that follow from it."""

import random
from collections import defaultdict
from collections.abc import Iterator

from saitan.models.task import State, Task

MAX_STATES = 20_000
Plan = tuple[int, ...]


class TooManyStatesError(Exception):
    """The Task is too large to list."""


class Distances:
    """Plain breadth-first search, which shares nothing with any engine. It ignores costs."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.onward = _graph(task)
        sources = defaultdict(list)
        for state, moves in self.onward.items():
            for _, after in moves:
                sources[after].append(state)
        queue = list(filter(task.is_goal, self.onward))
        self.to_goal = dict.fromkeys(queue, 0)
        for state in queue:  # it grows as it is read
            for source in sources[state]:
                if source not in self.to_goal:
                    self.to_goal[source] = self.to_goal[state] + 1
                    queue.append(source)
        self.shortest = self.to_goal.get(task.start)
        """The length of a shortest plan, or None if there is no plan."""

    def plans(self, horizon: int) -> Iterator[Plan]:
        """Every plan of at most `horizon` moves."""
        pending: list[tuple[State, Plan]] = [(self.task.start, ())]
        while pending:
            state, plan = pending.pop()
            if self.task.is_goal(state):
                yield plan
            for a, after in self._moves_in_time(state, horizon - len(plan)):
                pending.append((after, (*plan, a)))

    def random_plan(self, horizon: int, rng: random.Random) -> Plan:
        """It wanders for as long as the horizon allows. There must be a plan so short."""
        state = self.task.start
        plan: list[int] = []
        while True:
            moves = self._moves_in_time(state, horizon - len(plan))
            if not moves:
                return tuple(plan)
            a, state = rng.choice(moves)
            plan.append(a)

    def _moves_in_time(self, state: State, steps: int) -> list[tuple[int, State]]:
        """The moves that can begin a way to the goal of at most so many steps."""
        moves = self.onward[state]
        return [(a, after) for a, after in moves if self.to_goal.get(after, steps) < steps]


def _graph(task: Task) -> dict[State, list[tuple[int, State]]]:
    onward: dict[State, list[tuple[int, State]]] = {}
    pending = [task.start]
    while pending:
        state = pending.pop()
        if state in onward:
            continue
        if len(onward) == MAX_STATES:
            raise TooManyStatesError
        onward[state] = list(task.successors(state))
        pending += [after for _, after in onward[state]]
    return onward
