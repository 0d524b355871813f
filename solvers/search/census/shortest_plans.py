"""Count and list the shortest plans. Two plans differ if they pass through different positions.

A shortest plan has one position in each layer. So, working back from the goals, a position's number
of ways to finish is the sum of those of its successors in the next layer. Symmetric positions have
equally many, so one position of each node is enough.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain, islice

import numpy as np

from saitan.solvers.search.census.messages import MorePlans, Shortest
from saitan.solvers.search.census.space import START, Space

PLANS_PER_MESSAGE = 50
CHUNK = 2**14  # nodes


def shortest_plans(space: Space, wanted: int) -> Iterator[Shortest | MorePlans]:
    """The count, and the first `wanted` plans. The space's last layer has the nearest goals."""
    space.check(found_goal=True)  # counting would fail on positions that have changed
    count, onward = _count(space)
    plans = islice(chain.from_iterable(map(space.plans_along, _paths(onward))), wanted)
    first = next(plans)
    space.check(found_goal=True)
    yield Shortest(space.depth, count, first)
    while more := list(islice(plans, PLANS_PER_MESSAGE)):
        yield MorePlans(more)


def _count(space: Space) -> tuple[int, dict[int, list[int]]]:
    """The number of shortest plans, and for each node on one, the nodes that can come next."""
    last = space.layer(space.depth)
    firsts = np.array([space.layer(depth).start for depth in range(space.depth + 1)])
    ways = dict.fromkeys(space.goals(last).tolist(), 1)
    onward = defaultdict(list)
    for end in range(last.start, START, -CHUNK):
        steps: list[tuple[int, int]] = []
        for origins, targets in space.successors(np.arange(max(START, end - CHUNK), end)):
            is_deeper = targets >= firsts[firsts.searchsorted(origins, side="right")]
            steps += zip(origins[is_deeper].tolist(), targets[is_deeper].tolist(), strict=True)
        for origin, target in reversed(steps):
            if target in ways:
                ways[origin] = ways.get(origin, 0) + ways[target]
                onward[origin].append(target)
    return ways[START], onward


def _paths(onward: Mapping[int, list[int]]) -> Iterator[list[int]]:
    """Depth first, in the order of each node's moves. Plans can be too long for recursion."""
    path: list[int] = []
    stack = [(START, 0)]
    while stack:
        node, depth = stack.pop()
        path[depth:] = [node]
        if node in onward:
            stack += [(after, depth + 1) for after in dict.fromkeys(onward[node])]
        else:
            yield list(path)
