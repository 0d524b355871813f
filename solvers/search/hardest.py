"""Each reachable state's distance to the goal, and the states for which that is greatest.

The census finds the states. Whatever a reachable state leads to is reachable, so a search back
from their goals, through them alone, misses no plan. It is Dijkstra's, with a bucket for each cost.
"""

import heapq
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from saitan.models.task import Task
from saitan.solvers.engine import Plan
from saitan.solvers.search.census import (
    POSITIONS_SHOWN,
    Census,
    Farthest,
    Layer,
    Shortest,
    backwards_for,
)
from saitan.solvers.search.incoming import Incoming
from saitan.solvers.search.packed import Indices
from saitan.solvers.search.shortest import START, MorePlans
from saitan.solvers.search.whole_moves import MoveExpander

NO_WAY = 2**62
CHUNK = 2**14  # states whose stored moves are followed at once
MovesBack = Iterator[tuple[int, Indices, Indices]]
"""Batches of moves of one cost: that cost, the states that they leave, and those they reach."""


class Measured(NamedTuple):
    """How many states lie at the next distance from the goal that any has."""

    distance: int
    states: int


class Route(NamedTuple):
    """The path from the start to a state, and the same with a best plan from there after it."""

    path: Plan
    whole: Plan


class AllMeasured(NamedTuple):
    """The last message. With no plan, there is no distance and no route."""

    start_distance: int | None
    hardest: Sequence[Route]


Message = Layer | Shortest | MorePlans | Farthest | Measured | AllMeasured


def run(job: tuple[Task, int]) -> Iterator[Message]:
    """The job is the census's."""
    task, wanted = job
    census = Census(task)
    yield from census.take(wanted)
    goals = np.concatenate([census.goals_at(depth) for depth in range(census.side.depth)])
    if not len(goals):
        yield AllMeasured(None, [])
        return
    search = _SearchBack(census, goals)
    while search.pending:
        measured = search.settle_nearest()
        if measured.states:
            greatest = measured.distance
            yield measured
    routes = []
    for number in np.flatnonzero(search.distances == greatest)[:POSITIONS_SHOWN].tolist():
        path = census.path_to(number)
        routes.append(Route(path, path + search.plan_from(number)))
    yield AllMeasured(search.distances.item(START), routes)


class _SearchBack:
    """The least cost to a goal that is known for each state, and the next state on that way."""

    def __init__(self, census: Census, goals: Indices) -> None:
        self.side = census.side
        self.moves = _moves_back(census)
        self.distances = np.full(self.side.seen.end, NO_WAY)
        self.distances[goals] = 0
        self.onward = np.zeros(self.side.seen.end, np.int32)
        self.buckets = {0: [goals]}
        self.pending = [0]  # a heap of the buckets' distances

    def settle_nearest(self) -> Measured:
        distance = heapq.heappop(self.pending)
        bucket = self.buckets[distance]
        settled = 0
        while bucket:  # free moves fill it again
            numbers = np.concatenate(bucket)
            bucket.clear()
            # Some have been offered a cheaper way since they were put here.
            numbers = numbers[self.distances.take(numbers) == distance]
            settled += len(numbers)
            for cost, origins, targets in self.moves.into(numbers):
                self._offer(distance + cost, origins, targets)
        del self.buckets[distance]
        return Measured(distance, settled)

    def _offer(self, distance: int, origins: Indices, targets: Indices) -> None:
        better = np.flatnonzero(distance < self.distances.take(origins))
        if not len(better):
            return
        lowered, firsts = np.unique(origins.take(better), return_index=True)
        self.distances[lowered] = distance
        self.onward[lowered] = targets.take(better.take(firsts))
        if distance not in self.buckets:
            self.buckets[distance] = []
            heapq.heappush(self.pending, distance)
        self.buckets[distance].append(lowered)

    def plan_from(self, number: int) -> list[int]:
        numbers = []
        while number:
            numbers.append(number)
            number = self.onward.item(number)
        return self.side.expander.actions_along(self.side.seen.states.take(numbers, axis=1))


class _Undone:
    """Moves that cost 1, found by undoing them. That takes no memory."""

    def __init__(self, census: Census, backwards: MoveExpander) -> None:
        self.seen = census.side.seen
        self.backwards = backwards

    def into(self, numbers: Indices) -> MovesBack:
        for chunk in self.backwards.chunks(0, len(numbers)):
            targets = numbers[chunk]
            places, _, before = self.backwards.expand(self.seen.states.take(targets, axis=1))
            origins = self.seen.find(before).astype(np.intp)
            reachable = np.flatnonzero(origins)
            yield 1, origins.take(reachable), targets.take(places.take(reachable))


class _Stored:
    """Moves of any cost, found by writing them all out."""

    def __init__(self, census: Census) -> None:
        side = census.side
        found = []
        for chunk in side.expander.chunks(START, side.seen.end):
            origins, actions, after = side.expander.expand(side.states(chunk))
            if actions is None:
                actions = np.zeros_like(origins)
            found.append(np.array([origins + chunk.start, side.seen.find(after), actions], "i4"))
        origins, targets, actions = np.concatenate(found, axis=1)
        found.clear()
        self.incoming = Incoming(origins, targets, actions, side.seen.end)
        # A move in steps has no one action, and costs 1.
        costs = [1] if census.task.moves_in_steps else [a.cost for a in census.task.actions]
        self.costs = np.array(costs, np.int64)

    def into(self, numbers: Indices) -> MovesBack:
        for begin in range(0, len(numbers), CHUNK):
            chunk = numbers[begin : begin + CHUNK]
            counts, moves = self.incoming.into(chunk)
            origins = self.incoming.origins.take(moves)
            targets = np.repeat(chunk, counts)
            costs = self.costs.take(self.incoming.actions.take(moves))
            for cost in np.unique(costs).tolist():
                yield cost, origins[costs == cost], targets[costs == cost]


def _moves_back(census: Census) -> _Undone | _Stored:
    """Undoings have no costs, and never lead to a forbidden state, as the start may be."""
    task = census.task
    moves_have_costs = task.has_costs and not task.moves_in_steps
    if moves_have_costs or task.is_forbidden(task.start):
        return _Stored(census)
    backwards = backwards_for(task, census.packing, census.side)
    return _Stored(census) if backwards is None else _Undone(census, backwards)
