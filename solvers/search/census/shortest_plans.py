"""Count and list the shortest plans. Two plans differ if they pass through different states.

A shortest plan has one state in each layer. So, working back from the goals, a state is on a
shortest plan if it has a move to such a state in the next layer, and its number of ways to finish
is the sum of theirs.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

import numpy as np

from saitan.solvers.search.census.messages import MorePlans, Shortest
from saitan.solvers.search.census.space import START, Moves, Space
from saitan.solvers.search.packed import Indices

PLANS_PER_MESSAGE = 50


def shortest_plans(space: Space, goals: Indices, wanted: int) -> Iterator[Shortest | MorePlans]:
    """The count, and the first `wanted` plans. `goals` are the nearest, in the last layer."""
    space.check(found_goal=True)  # counting would fail on positions that have changed
    layers, count = _count(space, goals)
    plans = map(space.plan_along, islice(_paths(space, layers), wanted))
    first = next(plans)
    space.check(found_goal=True)
    yield Shortest(space.depth, count, first)
    while more := list(islice(plans, PLANS_PER_MESSAGE)):
        yield MorePlans(more)


def _count(space: Space, goals: Indices) -> tuple[list[Indices], int]:
    """The states of each layer that are on a shortest plan, and the number of such plans."""
    on_a_plan = np.zeros(space.end, bool)
    layers = [goals]
    ways = dict.fromkeys(goals.tolist(), 1)
    for depth in reversed(range(space.depth)):
        on_a_plan[layers[-1]] = True
        earlier_ways: defaultdict[int, int] = defaultdict(int)
        for origins, targets, _ in _candidate_moves(space, space.layer(depth), layers[-1]):
            is_useful = on_a_plan[targets]
            edges = zip(origins[is_useful].tolist(), targets[is_useful].tolist(), strict=True)
            for origin, target in set(edges):  # two moves between the same states count once
                earlier_ways[origin] += ways[target]
        ways = earlier_ways
        layers.append(np.array(sorted(ways)))
    return layers[::-1], ways[START]


def _candidate_moves(space: Space, layer: Indices, wanted: Indices) -> Iterator[Moves]:
    """Moves out of a layer. They include all those that lead to the wanted states."""
    moves_into = space.inverse() if len(wanted) < len(layer) else None
    if moves_into is None:
        yield from space.moves_from(layer)
        return
    for origins, targets, costs in moves_into(wanted):
        in_layer = (layer[0] <= origins) & (origins <= layer[-1])
        yield Moves(origins[in_layer], targets[in_layer], costs[in_layer])


def _paths(space: Space, layers: Sequence[Indices]) -> Iterator[list[int]]:
    """Depth first, in the order of each state's moves. Plans can be too long for recursion."""

    @cache
    def successors(state: int, depth: int) -> list[int]:
        following = layers[depth + 1]
        if len(following) == 1:
            return [following.item()]
        targets = np.concatenate([moves.targets for moves in space.moves_from(np.array([state]))])
        nearest = following.take(following.searchsorted(targets), mode="clip")
        return list(dict.fromkeys(targets[nearest == targets].tolist()))

    path: list[int] = []
    stack = [(START, 0)]
    while stack:
        state, depth = stack.pop()
        path[depth:] = [state]
        if len(path) == len(layers):
            yield list(path)
        else:
            stack += [(after, depth + 1) for after in reversed(successors(state, depth))]
