"""The whole space from the start: states by distance, the shortest plans, the farthest states."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

import numpy as np

from saitan.models.task import Task
from saitan.solvers.engine import Plan
from saitan.solvers.search.packed import Indices, Matcher, Packing
from saitan.solvers.search.side import Side
from saitan.solvers.search.stateset import FIRST
from saitan.solvers.search.undoing import undoings
from saitan.solvers.search.whole_moves import MoveExpander, move_expander

Place = TypeVar("Place")
Move = TypeVar("Move")
FARTHEST_SHOWN = 6
START = FIRST  # the start's number
Steps = dict[int, dict[int, int]]
"""For each state, the next ones on shortest plans. A move is known by the state that it gives."""


class Layer(NamedTuple):
    """How many states lie at the next distance."""

    states: int


class Shortest(NamedTuple):
    """The optimum, how many plans have it, and the first few of them."""

    length: int
    solutions: int
    plans: Sequence[Plan]


class Farthest(NamedTuple):
    """The last message: the space is exhausted."""

    paths: Sequence[Plan]


def run(job: tuple[Task, int]) -> Iterator[Layer | Shortest | Farthest]:
    """The job is a Task, and how many of its shortest plans to list."""
    task, wanted = job
    packing = Packing(task)
    side = Side(move_expander(task, packing, task.actions), packing.pack([task.start]))
    goal = Matcher(packing, [task.goal])
    nearest_goals: list[int] = []
    while side.frontier:
        yield Layer(side.frontier)
        if not nearest_goals:
            nearest_goals = _goals_in_last_layer(side, goal)
            if nearest_goals:
                count, steps = _count(side, _backwards(task, packing, side), nearest_goals)
                yield Shortest(side.depth, count, _first_plans(side, steps, wanted))
        for _ in side.grow():
            pass
    yield _farthest(side)


def _goals_in_last_layer(side: Side, goal: Matcher) -> list[int]:
    layer = side.layer(side.depth)
    is_goal = goal.any(side.states(layer))
    return [layer.start + int(i) for i in np.flatnonzero(is_goal)]


def _first_plans(side: Side, steps: Steps, wanted: int) -> list[list[int]]:
    plans = []
    for numbers in islice(plans_along(steps, START), wanted):
        path = side.seen.states.take([START, *numbers], axis=1)
        plans.append(side.expander.actions_along(path))
    return plans


def _farthest(side: Side) -> Farthest:
    """Paths to a few states of the last layer that has any."""
    layer = side.layer(side.depth - 1)
    paths = []
    for number in range(layer.start, layer.stop)[:FARTHEST_SHOWN]:
        from_start = side.seen.trail(number)[:, ::-1]
        paths.append(side.expander.actions_along(from_start))
    return Farthest(paths)


def _backwards(task: Task, packing: Packing, side: Side) -> MoveExpander | None:
    """The moves in reverse, if they can be had and there are enough states for them to pay."""
    actions = undoings(task) if side.seen.count > side.expander.chunk else None
    return None if actions is None else move_expander(task, packing, actions)


def _candidates(
    side: Side, backwards: MoveExpander | None, depth: int, targets: list[int]
) -> Indices:
    """The numbers of a layer's states, perhaps less some that lead to none of the targets."""
    layer = side.layer(depth)
    # This covers the start, which may be forbidden, and which no undoing would then lead to.
    is_small = layer.stop - layer.start <= side.expander.chunk
    if backwards is None or is_small:
        return np.arange(layer.start, layer.stop)
    found = []
    for chunk in backwards.chunks(0, len(targets)):
        _, _, before = backwards.expand(side.seen.states.take(targets[chunk], axis=1))
        numbers = side.seen.find(before)
        found.append(numbers[(layer.start <= numbers) & (numbers < layer.stop)])
    return np.unique(np.concatenate(found, dtype=np.intp))


def _count(side: Side, backwards: MoveExpander | None, goals: list[int]) -> tuple[int, Steps]:
    """Count the shortest plans, working back from the goals a layer at a time.

    Two actions between the same states are one step.
    """
    steps: defaultdict[int, dict[int, int]] = defaultdict(dict)
    ways = dict.fromkeys(goals, 1)  # Python's integers, which do not overflow
    on_a_plan = np.zeros(side.seen.end, bool)
    for depth in reversed(range(side.depth)):
        on_a_plan[list(ways)] = True
        candidates = _candidates(side, backwards, depth, list(ways))
        useful: set[int] = set()
        for chunk in side.expander.chunks(0, len(candidates)):
            numbers = candidates[chunk]
            origins, _, after = side.expander.expand(side.seen.states.take(numbers, axis=1))
            targets = side.seen.find(after)
            leads_on = on_a_plan[targets]
            for origin, target in zip(
                numbers[origins[leads_on]].tolist(),
                targets[leads_on].tolist(),
                strict=True,
            ):
                useful.add(origin)
                steps[origin][target] = target
        ways = {origin: sum(ways[target] for target in steps[origin]) for origin in useful}
    return ways[START], dict(steps)


def plans_along(steps: Mapping[Place, dict[Place, Move]], start: Place) -> Iterator[list[Move]]:
    """Depth first, with a stack of its own because plans can be very long."""
    taken: list[Move] = []
    stack: list[tuple[int, Place, list[Move]]] = [(0, start, [])]  # with the move that led there
    while stack:
        kept, place, last = stack.pop()
        taken[kept:] = last
        if place in steps:
            for target, move in reversed(steps[place].items()):
                stack.append((len(taken), target, [move]))
        else:
            yield list(taken)
