"""All the shortest plans at once: the moves that lie on them, a layer at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from saitan.solvers.engine import Plan
from saitan.solvers.search.packed import Batch, Indices
from saitan.solvers.search.side import Side
from saitan.solvers.search.stateset import FIRST
from saitan.solvers.search.whole_moves import MoveExpander

Place = TypeVar("Place")
Move = TypeVar("Move")
START = FIRST  # the start's number
PLANS_PER_MESSAGE = 50


class Shortest(NamedTuple):
    """The optimum, how many plans have it, and the first of them."""

    length: int
    solutions: int
    plan: Plan


class MorePlans(NamedTuple):
    """The next few shortest plans. They follow the count, so that a limit cannot lose it."""

    plans: Sequence[Plan]


class Links(NamedTuple):
    """The moves of shortest plans from one layer to the next, sorted by the states they leave.

    Two actions between the same states are one link.
    """

    origins: Indices
    targets: Indices


def links_from(
    side: Side, numbers: Indices, number_if_useful: Callable[[Batch], NDArray[np.int32]]
) -> Links:
    """The moves from some states to those for which the function gives a number other than 0."""
    found = []
    for chunk in side.expander.chunks(0, len(numbers)):
        leaving = numbers[chunk]
        origins, _, after = side.expander.expand(side.seen.states.take(leaving, axis=1))
        targets = number_if_useful(after)
        useful = np.flatnonzero(targets)
        origins = leaving.take(origins.take(useful))
        targets = targets.take(useful)
        _, firsts = np.unique(origins << 32 | targets, return_index=True)
        # Each state's moves stay in the order of its actions, which is that of the listed plans.
        firsts = firsts.take(np.lexsort((firsts, origins.take(firsts))))
        found.append((origins.take(firsts), targets.take(firsts)))
    return Links(*(np.concatenate(parts, dtype=np.intp) for parts in zip(*found, strict=True)))


def links_to(
    side: Side, backwards: MoveExpander | None, depth: int, targets: Indices
) -> list[Links]:
    """The links from the start to some states of the layer at this depth."""
    on_a_plan = np.zeros(side.seen.end, bool)

    def number_if_on_a_plan(batch: Batch) -> NDArray[np.int32]:
        numbers = side.seen.find(batch)
        return numbers * on_a_plan.take(numbers)

    links = []
    for earlier in reversed(range(depth)):
        on_a_plan[targets] = True
        numbers = candidates(side, backwards, earlier, side.seen.states.take(targets, axis=1))
        links.append(links_from(side, numbers, number_if_on_a_plan))
        targets = np.unique(links[-1].origins)
    return links[::-1]


def candidates(side: Side, backwards: MoveExpander | None, depth: int, targets: Batch) -> Indices:
    """The numbers of a layer's states, perhaps less some that lead to none of the targets."""
    layer = side.layer(depth)
    # This covers the start, which may be forbidden, and which no undoing would then lead to.
    is_small = layer.stop - layer.start <= max(side.expander.chunk, targets.shape[1])
    if backwards is None or is_small:
        return np.arange(layer.start, layer.stop)
    is_candidate = np.zeros(layer.stop - layer.start, bool)
    for chunk in backwards.chunks(0, targets.shape[1]):
        _, _, before = backwards.expand(targets[:, chunk])
        numbers = side.seen.find(before)
        in_layer = (layer.start <= numbers) & (numbers < layer.stop)
        is_candidate[numbers[in_layer] - layer.start] = True
    found: Indices = layer.start + np.flatnonzero(is_candidate)
    return found


def along(side: Side, links: Sequence[Links], wanted: int) -> Iterator[Shortest | MorePlans]:
    """The plans that these links make, of which the first `wanted` are listed."""

    def onward(depth: int, number: int) -> dict[int, int]:
        origins, targets = links[depth]
        begin, end = origins.searchsorted([number, number + 1])
        return {target: target for target in targets[begin:end].tolist()}

    plans = (
        side.expander.actions_along(side.seen.states.take([START, *numbers], axis=1))
        for numbers in plans_along(onward, START, len(links))
    )
    return count_then_list(len(links), _count(links), plans, wanted)


def count_then_list(
    length: int, solutions: int, plans: Iterator[Plan], wanted: int
) -> Iterator[Shortest | MorePlans]:
    """The messages for some shortest plans, of which at least one is `wanted`."""
    yield Shortest(length, solutions, next(plans))
    others = islice(plans, wanted - 1)
    while more := list(islice(others, PLANS_PER_MESSAGE)):
        yield MorePlans(more)


def _count(links: Sequence[Links]) -> int:
    """Add up each state's ways to the goal, working back a layer at a time."""
    if not links:
        return 1
    numbers = np.unique(links[-1].targets)
    ways = np.ones(len(numbers), object)  # Python's integers, which do not overflow
    for origins, targets in reversed(links):
        ways_on = ways.take(numbers.searchsorted(targets))
        numbers, firsts = np.unique(origins, return_index=True)
        ways = np.add.reduceat(ways_on, firsts)
    return int(ways.item())


def plans_along(
    onward: Callable[[int, Place], Mapping[Place, Move]], start: Place, length: int
) -> Iterator[list[Move]]:
    """Depth first, with a stack of its own because plans can be very long.

    `onward` gives the next places on shortest plans from a place at some depth, each with a move.
    """
    taken: list[Move] = []
    stack: list[tuple[int, Place, list[Move]]] = [(0, start, [])]  # with the move that led there
    while stack:
        kept, place, last = stack.pop()
        taken[kept:] = last
        if len(taken) == length:
            yield list(taken)
            continue
        for target, move in reversed(list(onward(len(taken), place).items())):
            stack.append((len(taken), target, [move]))
