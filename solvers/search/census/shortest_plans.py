"""Count and list the shortest plans. Two plans differ if they pass through different positions.

A shortest plan has one position in each layer. So, working back from the goals, a position's number
of ways to finish is the sum of those of its successors in the next layer. Symmetric positions have
equally many, so one position of each node is enough.
"""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import chain, islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from saitan.solvers.search.census.messages import Message, MorePlans, OnShortest, Request, Shortest
from saitan.solvers.search.census.space import START, Nodes, Space

PLANS_PER_MESSAGE = 50


def shortest_plans(space: Space, request: Request[Any]) -> Iterator[Message]:
    """The count, and what else is asked for. The space's last layer has the nearest goals."""
    space.check(found_goal=True)  # counting would fail on positions that have changed
    count, steps = _count(space)
    plans = islice(chain.from_iterable(map(space.plans_along, _paths(steps))), request.plans)
    first = next(plans)
    space.check(found_goal=True)
    yield Shortest(space.depth, count, first)
    if request.most_on_shortest:
        yield _on_shortest(space, steps, request.most_on_shortest)
    while more := list(islice(plans, PLANS_PER_MESSAGE)):
        yield MorePlans(more)


class _Steps(NamedTuple):
    """Moves from one layer to the next, in the order of their origins."""

    origins: Nodes
    targets: Nodes


def _count(space: Space) -> tuple[int, _Steps]:
    """The number of shortest plans, and their moves."""
    firsts = np.array([space.layer(depth).start for depth in range(space.depth + 1)])
    origins, targets = _steps(space, firsts)
    ways = np.zeros(space.end, object)  # Python's integers, which never overflow
    ways[space.goals(space.layer(space.depth))] = 1
    for begin, end in reversed(list(pairwise(origins.searchsorted(firsts)))):
        np.add.at(ways, origins[begin:end], ways[targets[begin:end]])
    is_on_a_plan = (ways != 0)[targets]
    return ways[START], _Steps(origins[is_on_a_plan], targets[is_on_a_plan])


def _on_shortest(space: Space, steps: _Steps, most: int) -> OnShortest:
    nodes = np.union1d([START], steps.targets)
    count = space.positions_in(nodes)
    if count > most:
        return OnShortest(count, None)
    ends = [space.layer(depth).stop for depth in range(space.depth + 1)]
    return OnShortest(count, {state: bisect_right(ends, n) for state, n in space.members(nodes)})


def _steps(space: Space, firsts: Nodes) -> _Steps:
    """`firsts` has the first node of each layer."""
    found = [np.empty((2, 0), np.int64)]
    for origins, targets in space.successors(np.arange(START, firsts[-1])):
        is_deeper = targets >= firsts[firsts.searchsorted(origins, side="right")]
        found.append(np.array([origins[is_deeper], targets[is_deeper]]))
    return _Steps(*np.hstack(found))


def _paths(steps: _Steps) -> Iterator[list[int]]:
    """Depth first, in the order of each node's moves. Plans can be too long for recursion."""

    @cache
    def onward(node: int) -> list[int]:
        begin, end = steps.origins.searchsorted([node, node + 1])
        return list(dict.fromkeys(steps.targets[begin:end].tolist()))

    path: list[int] = []
    stack = [(START, 0)]
    while stack:
        node, depth = stack.pop()
        path[depth:] = [node]
        stack += [(after, depth + 1) for after in reversed(onward(node))]
        if not onward(node):
            yield list(path)
