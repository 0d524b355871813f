"""The whole space from the start: states by distance, the shortest plans, the farthest states."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from saitan.models.task import Task
from saitan.solvers.search.bfs import Side
from saitan.solvers.search.packed import Expander, Matcher, Packing

FARTHEST_SHOWN = 6
Steps = dict[int, dict[int, int]]  # state -> next state on a shortest plan -> an action between


class Layer(NamedTuple):
    states: int


class Shortest(NamedTuple):
    length: int
    solutions: int
    plans: list[list[int]]


class Farthest(NamedTuple):
    """The last message: the space is exhausted."""

    paths: list[list[int]]


def run(job: tuple[Task, int]) -> Iterator[Layer | Shortest | Farthest]:
    task, wanted = job
    packing = Packing(task)
    side = Side(Expander(task, packing, task.actions), packing.pack([task.start]))
    goal, solved = Matcher(packing, [task.goal]), False
    while side.frontier:
        yield Layer(side.frontier)
        begin, end = side.edges[-2:]
        if not solved and len(goals := np.flatnonzero(goal.any(side.seen.states[:, begin:end]))):
            solved = True
            count, steps = _count(side, [begin + int(i) for i in goals])
            yield Shortest(side.depth, count, list(islice(_plans(steps), wanted)))
        for _ in side.grow():
            pass
    last = range(*side.edges[-3:-1])[:FARTHEST_SHOWN]
    yield Farthest([side.actions_along(side.seen.trail(number)[:, ::-1]) for number in last])


def _count(side: Side, goals: list[int]) -> tuple[int, Steps]:
    """Work back a layer at a time. Two actions between the same states are one step."""
    seen, steps = side.seen, defaultdict[int, dict[int, int]](dict)
    ways = dict.fromkeys(goals, 1)  # Python's integers, which do not overflow
    useful = np.zeros(seen.end, bool)
    for depth in reversed(range(side.depth)):
        useful[list(ways)] = True
        layer: set[int] = set()
        for chunk in side.expander.chunks(*side.edges[depth : depth + 2]):
            origins, actions, after = side.expander.expand(seen.states[:, chunk])
            targets = seen.find(after)
            on = useful[targets]
            found = (origins[on] + chunk.start).tolist(), targets[on].tolist(), actions[on].tolist()
            layer.update(found[0])
            for origin, target, action in zip(*found, strict=True):
                steps[origin].setdefault(target, action)
        ways = {origin: sum(ways[target] for target in steps[origin]) for origin in layer}
    return ways[1], dict(steps)


def _plans(steps: Steps) -> Iterator[list[int]]:
    """Depth first, with a stack of its own because plans can be very long."""
    plan: list[int] = []
    stack = [(0, 1, -1)]
    while stack:
        depth, state, action = stack.pop()
        plan[depth:] = [action]
        if state not in steps:
            yield plan[1:]
        stack += [(depth + 1, *step) for step in reversed(steps.get(state, {}).items())]
