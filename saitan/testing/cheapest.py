"""The optimum of a tiny Task with positive costs, by Dijkstra's algorithm."""

from heapq import heappop, heappush
from typing import NamedTuple

from saitan.models.task import State, Task


class Optimum(NamedTuple):
    cost: int
    moves: int
    """Those of the longest of the cheapest plans, so that this horizon holds them all."""


def cheapest(task: Task) -> Optimum | None:
    """None if there is no plan."""
    queue = [(0, 0, task.start)]  # moves are negated, so that the longer way comes first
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
