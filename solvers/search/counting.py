"""Count the shortest plans with no more states than it takes to find one.

When the sides of a breadth-first search meet, their whole layers go to depths a and b, and the
optimum is a + b + 1. So every shortest plan has one move from the forward side's last whole layer
into the backward side's, and before and after that move it passes each side's layers in turn.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from saitan.models.task import Task
from saitan.solvers.search import shortest
from saitan.solvers.search.astar.graph import costs_of
from saitan.solvers.search.astar.potential import potential_for
from saitan.solvers.search.astar.sums import Sums
from saitan.solvers.search.bfs import Search
from saitan.solvers.search.census import backwards_for
from saitan.solvers.search.packed import Batch, Indices
from saitan.solvers.search.shortest import Links, MorePlans, Shortest

WIDE = 100_000  # states in a layer; a smaller one is expanded sooner than weights are found


class Deeper(NamedTuple):
    """No plan has fewer moves than this."""

    lower_bound: int
    progress: str


class NoPlan(NamedTuple):
    """The search ran out of states."""


def run(job: tuple[Task, int]) -> Iterator[Deeper | Shortest | MorePlans | NoPlan]:
    """The job is a Task, and how many of its shortest plans to list, from 1."""
    task, wanted = job
    if task.is_goal(task.start):
        yield Shortest(0, 1, [])
        return
    search = Search(task, forward_first=0)
    while not search.is_exhausted():
        yield Deeper(search.lower_bound(), search.in_words())
        if search.grow() is not None:
            yield from shortest.along(search.forward, _links(search), wanted)
            return
    yield NoPlan()


def _links(search: Search) -> list[Links]:
    """The links of every shortest plan, once the sides have met."""
    forward = search.forward
    if search.backward is None:
        backwards = backwards_for(search.task, search.packing, forward)
        second_half = _links_onward(search, _hopeful(search, moves_left=1), 0)
    else:
        backwards = search.backward.expander
        depth = search.backward.depth
        numbers = _hopeful(search, moves_left=depth + 1)
        if search.backward.frontier < len(numbers):
            across = search.backward.states(search.backward.layer(depth))
            numbers = shortest.candidates(forward, backwards, forward.depth, across)
        second_half = _links_onward(search, numbers, depth)
    crossing = np.unique(second_half[0].origins)
    return shortest.links_to(forward, backwards, forward.depth, crossing) + second_half


def _hopeful(search: Search, moves_left: int) -> Indices:
    """The forward side's last whole layer, less states that cannot be solved in so few moves.

    Finding one plan needs only a part of that layer, and on an open board all of it is several
    times the rest of the search. The potential is a lower bound, so it drops no state of a plan.
    """
    layer = search.forward.layer(search.forward.depth)
    numbers = np.arange(layer.start, layer.stop)
    is_wide = min(side.frontier for side in search.sides) >= WIDE
    potential = potential_for(search.task, costs_of(search.task)) if is_wide else None
    if potential is None:
        return numbers
    sums = Sums(search.packing, [dict(enumerate(potential.weights))])
    (weights,) = sums.of(search.forward.states(layer))
    return numbers[potential.estimates(weights) <= moves_left]


def _links_onward(search: Search, numbers: Indices, depth: int) -> list[Links]:
    """The links from some states into the backward layer at this depth, and on to the goal."""
    links = []
    for distance in range(depth, -1, -1):
        numbering = partial(_number_if_at, search, distance)
        links.append(shortest.links_from(search.forward, numbers, numbering))
        numbers = np.unique(links[-1].targets)
    return links


def _number_if_at(search: Search, distance: int, batch: Batch) -> NDArray[np.int32]:
    """Give the states at this distance from the goal a number on the forward side; 0 for others."""
    if search.backward is None:
        is_there = search.goal.any(batch)
    else:
        layer = search.backward.layer(distance)
        found = search.backward.seen.find(batch)
        is_there = (layer.start <= found) & (found < layer.stop)
    there = batch.compress(is_there, axis=1)
    no_parents = np.zeros(there.shape[1], np.intp)
    numbers = np.zeros(batch.shape[1], np.int32)
    numbers[is_there] = search.forward.seen.add(there, no_parents)
    return numbers
