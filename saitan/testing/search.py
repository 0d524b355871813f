"""The true answers for a small Task, by plain searches that share no code with any engine."""

import random
from collections import defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush
from typing import NamedTuple

from saitan.models.task import State, Task

MAX_STATES = 20_000
Plan = tuple[int, ...]


class Optimum(NamedTuple):
    cost: int
    moves: int
    """The length of the longest cheapest plan, so that this horizon holds every cheapest plan."""


def dijkstra(task: Task) -> Optimum | None:
    """The optimum of a Task with positive costs, or None if there is no plan."""
    queue = [(0, 0, task.start)]  # moves are negated, so that ties go to the longer path
    settled: set[State] = set()
    while queue:
        cost, negated_moves, state = heappop(queue)
        if task.is_goal(state):
            return Optimum(cost, -negated_moves)
        if state in settled:
            continue
        settled.add(state)
        for a, after in task.successors(state):
            heappush(queue, (cost + task.actions[a].cost, negated_moves - 1, after))
    return None


class TooManyStatesError(Exception):
    """The Task is too large to list."""


class StateSpace:
    """The reachable states, each with its distance to the goal in moves. Costs are ignored."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.successors = _graph(task)
        predecessors = defaultdict(list)
        for state, moves in self.successors.items():
            for _, after in moves:
                predecessors[after].append(state)
        queue = list(filter(task.is_goal, self.successors))
        self.to_goal = dict.fromkeys(queue, 0)
        for state in queue:  # it grows as it is read
            for predecessor in predecessors[state]:
                if predecessor not in self.to_goal:
                    self.to_goal[predecessor] = self.to_goal[state] + 1
                    queue.append(predecessor)
        self.shortest = self.to_goal.get(task.start)
        """The length of a shortest plan, or None if there is no plan."""

    def plans(self, horizon: int) -> Iterator[Plan]:
        """Every plan of at most `horizon` moves."""
        pending: list[tuple[State, Plan]] = [(self.task.start, ())]
        while pending:
            state, plan = pending.pop()
            if self.task.is_goal(state):
                yield plan
            for a, after in self._moves_within(state, horizon - len(plan)):
                pending.append((after, (*plan, a)))

    def random_plan(self, horizon: int, rng: random.Random) -> Plan:
        """A random plan that uses as many moves as it can. The horizon must have some plan."""
        state = self.task.start
        plan: list[int] = []
        while True:
            moves = self._moves_within(state, horizon - len(plan))
            if not moves:
                return tuple(plan)
            a, state = rng.choice(moves)
            plan.append(a)

    def _moves_within(self, state: State, steps: int) -> list[tuple[int, State]]:
        """The first moves of the paths that reach the goal in at most `steps` moves."""
        moves = self.successors[state]
        return [(a, after) for a, after in moves if self.to_goal.get(after, steps) < steps]


def _graph(task: Task) -> dict[State, list[tuple[int, State]]]:
    successors: dict[State, list[tuple[int, State]]] = {}
    pending = [task.start]
    while pending:
        state = pending.pop()
        if state in successors:
            continue
        if len(successors) == MAX_STATES:
            raise TooManyStatesError
        successors[state] = list(task.successors(state))
        pending += [after for _, after in successors[state]]
    return successors
