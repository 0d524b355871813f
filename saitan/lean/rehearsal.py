"""Rehearse the search that Lean will run, to learn whether it is small enough and where to meet.

Like Lean's, it is Dijkstra's algorithm from both ends, with no symmetry and no heuristic. A side's
*radius* is a cost below which it has expanded every state. Any plan that costs less than the sum of
the two radii has been seen.

This imports the kernels, so it runs only in a child process.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from saitan.lean.request import Meeting, Request
from saitan.models.task import Action, State, Task
from saitan.solvers.search.bidirectional import Graph, Search
from saitan.solvers.search.classes import Classes
from saitan.solvers.search.expander import Expander
from saitan.solvers.search.inverse_actions import inverse_actions
from saitan.solvers.search.kernels.compiler import Ints, Rows
from saitan.solvers.search.kernels.state_set import ABSENT
from saitan.solvers.search.matching import matcher, matches
from saitan.solvers.search.state_set import StateSet

MAX_ORIGINS = 64  # states that Lean may have to try, to invert an action with conditional effects
UNREACHED = 2**62


def run(request: Request) -> Iterator[Meeting]:
    """Yields nothing if the search is too large. The start must not be a goal state."""
    task, limit = request
    graph = Graph(task)
    if not task.has_costs and _overflows_breadth_first(graph, limit):
        return
    packing = graph.packing
    forward = _Side(Expander(task, packing, task.actions), [task.start], limit)
    backward = _backward_side(graph, limit)
    goals = matcher(task, packing, task.goals)
    best = math.inf
    side = forward  # it goes first, since no inverse action leads into a forbidden start
    while True:
        other = backward if side is forward else forward
        for states, costs in side.grow():
            if other is not None:
                costs = costs + other.costs_of(states)
            else:
                costs = costs[matches(goals, states)]
            if len(costs) and costs.min() < UNREACHED:
                best = min(best, int(costs.min()))
        radius = 0 if backward is None else backward.radius
        if forward.radius + radius >= best:
            if best == math.inf:
                yield Meeting(None, 0 if forward.radius == math.inf else 1)
            else:
                yield Meeting(int(best), int(min(radius, best)))
            return
        with_room = [each for each in (forward, backward) if each and not each.is_full]
        if not with_room:
            return
        side = min(with_room, key=lambda each: each.seen.count)


def _overflows_breadth_first(graph: Graph, limit: int) -> bool:
    """Whether `bfs` goes far past the limit. It is much quicker to tell, if the layers are thin."""
    search = Search(graph, Classes(graph.packing), memory=0)
    while not search.is_over and search.count <= 3 * limit:
        search.step(cores=1)
    return not search.is_over and search.forward.seen.count > limit


class _Side:
    def __init__(self, expander: Expander, roots: list[State], limit: int) -> None:
        self.expander = expander
        self.limit = limit
        self.seen = StateSet(expander.packing)
        self.costs = np.empty(0, np.int64)
        """The least known cost of each state, by its number."""
        self.waiting: dict[int, list[int]] = {}
        """The numbers of the states that are yet to be expanded, by their cost."""
        self.queue: list[int] = []
        """The keys of `waiting`, as a heap."""
        self.cheapest_dropped = math.inf
        self._store(expander.packing.pack(roots), np.zeros(len(roots), np.int64))

    @property
    def radius(self) -> float:
        return min(self.queue[0] if self.queue else math.inf, self.cheapest_dropped)

    @property
    def is_full(self) -> bool:
        return self.seen.count > self.limit

    def costs_of(self, states: Rows) -> Ints:
        numbers = self.seen.find(states)
        return np.where(numbers == ABSENT, UNREACHED, self.costs[numbers])

    def grow(self) -> Iterator[tuple[Rows, Ints]]:
        """Expand the cheapest states. Yields their successors and costs, even if none is stored."""
        cost = heapq.heappop(self.queue)
        numbers = np.array(self.waiting.pop(cost))
        states = self.seen.states[numbers[self.costs[numbers] == cost]]
        for _, actions, successors in self.expander.expand(states):
            if not len(actions):
                continue
            costs = cost + self.expander.actions.costs[actions]
            if self.is_full:
                self.cheapest_dropped = min(self.cheapest_dropped, int(costs.min()))
            else:
                self._store(successors, costs)
            yield successors, costs

    def _store(self, states: Rows, costs: Ints) -> None:
        numbers = self.seen.add(states)
        if self.seen.end > len(self.costs):
            self.costs = np.append(self.costs, np.full(self.seen.end, UNREACHED))
        cheaper = costs < self.costs[numbers]
        numbers, costs = numbers[cheaper], costs[cheaper]
        np.minimum.at(self.costs, numbers, costs)
        for number, cost in set(zip(numbers.tolist(), costs.tolist(), strict=True)):
            if cost not in self.waiting:
                self.waiting[cost] = []
                heapq.heappush(self.queue, cost)
            self.waiting[cost].append(number)


def _backward_side(graph: Graph, limit: int) -> _Side | None:
    """None if there are too many goal states, or if the actions are too hard to invert."""
    task = graph.task
    roots = graph.goal_states()
    if roots is None:
        return None
    if any(_origins(task, action) > MAX_ORIGINS for action in task.actions if action.conditional):
        return None
    inverses = inverse_actions(task)
    if inverses is None:
        return None
    return _Side(Expander(task, graph.packing, inverses), roots, limit)


def _origins(task: Task, action: Action) -> int:
    """The most states that `Inverse.origins` of `graph.lean` tries, for one state after `action`.

    It tries every old value of each variable that may change, unless a copy shows which it was.
    """
    copies: defaultdict[tuple[int, int], dict[int, int]] = defaultdict(dict)
    for when, target, new in action.conditional:
        if len(when) == 1:
            ((source, olds),) = when.items()
            copies[source, target].update(dict.fromkeys(olds & task.before(action, source), new))
    known = {
        source
        for (source, _), table in copies.items()
        if len(set(table.values())) == len(task.before(action, source))
    }
    changed = {*action.effects, *(effect.variable for effect in action.conditional)}
    return math.prod(len(task.before(action, v)) for v in changed - known)
