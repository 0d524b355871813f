"""The loop of A*. `astar.best_first` has the argument, and owns the arrays."""

from typing import NamedTuple

from saitan.solvers.search.kernels.canonical import Symmetries, canonicalise
from saitan.solvers.search.kernels.compiler import Bytes, Ints, Rows, inline, kernel
from saitan.solvers.search.kernels.conditions import Conditions, any_holds
from saitan.solvers.search.kernels.estimates import Estimator, raise_estimates
from saitan.solvers.search.kernels.intrinsics import prefetch
from saitan.solvers.search.kernels.state_set import NUMBER, Store, has_room, insert
from saitan.solvers.search.kernels.states import copy
from saitan.solvers.search.kernels.successors import Actions, Successors, expand

OPEN, EXPANDED, BEST_COST, BEST_GOAL = range(4)
LARGEST_H = 2**31 - 1  # that breaks ties


class Nodes(NamedTuple):
    g: Ints
    is_closed: Bytes
    """Whether a state has been expanded with its current g."""
    heap: Rows
    """The open list, a binary heap. An entry is f, and then h above the complement of the state's
    number. So of two states with one f, the nearer to the goal goes first, and then the newer."""
    counters: Ints
    """The size of the OPEN list, the states EXPANDED, and the BEST_COST of a plan to BEST_GOAL."""
    # Room for the states that are expanded together.
    popped: Ints
    popped_states: Rows


@inline
def comes_before(f: int, tie: int, heap: Rows, place: int) -> bool:
    return bool((f < heap[place, 0]) | ((f == heap[place, 0]) & (tie < heap[place, 1])))


@inline
def sift_up(heap: Rows, place: int, f: int, tie: int) -> None:
    while place and comes_before(f, tie, heap, (place - 1) >> 1):
        parent = (place - 1) >> 1
        heap[place, 0], heap[place, 1] = heap[parent, 0], heap[parent, 1]
        place = parent
    heap[place, 0], heap[place, 1] = f, tie


@inline
def pop(nodes: Nodes) -> int:
    """Remove the first entry, and return its state. The hole sinks to a leaf to be filled."""
    heap = nodes.heap
    number: int = ~heap[0, 1] & NUMBER
    nodes.counters[OPEN] -= 1
    size = nodes.counters[OPEN]
    place = 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        child += comes_before(heap[child + 1, 0], heap[child + 1, 1], heap, child)
        child = min(child, size - 1)
        heap[place, 0], heap[place, 1] = heap[child, 0], heap[child, 1]
        place = child
    sift_up(heap, place, heap[size, 0], heap[size, 1])
    return number


@kernel
def open_states(
    estimator: Estimator,
    goals: Conditions,
    nodes: Nodes,
    states: Rows,
    numbers: Ints,
    count: int,
    h: Ints,
) -> None:
    """Estimate some states, note any goal, and open those that could lead to a cheaper plan."""
    for i in range(count):
        h[i] = 0
    for stage in range(len(estimator.stages)):
        raise_estimates(estimator, stage, states, count, h)
    counters = nodes.counters
    for i in range(count):
        f = nodes.g[numbers[i]] + h[i]
        if f >= counters[BEST_COST]:
            continue
        if h[i] == 0 and any_holds(goals, states, i):
            counters[BEST_COST] = f
            counters[BEST_GOAL] = numbers[i]
        else:
            tie = min(h[i], LARGEST_H) << 32 | (~numbers[i] & NUMBER)
            sift_up(nodes.heap, counters[OPEN], f, tie)
            counters[OPEN] += 1


@inline
def pop_some(store: Store, nodes: Nodes, most: int) -> int:
    """Close a few open states that have the least f. Returns how many."""
    least_f = nodes.heap[0, 0]
    count = 0
    while count < most and nodes.counters[OPEN] and nodes.heap[0, 0] == least_f:
        number = pop(nodes)
        if not nodes.is_closed[number]:
            nodes.is_closed[number] = True
            nodes.popped[count] = number
            copy(store.states, number, nodes.popped_states, count)
            count += 1
    nodes.counters[EXPANDED] += count
    return count


@inline
def keep_improved(actions: Actions, out: Successors, count: int, store: Store, nodes: Nodes) -> int:
    """Record a batch's paths, and keep the successors that are new or cheaper. Returns how many."""
    for i in range(count):
        out.origins[i] = nodes.popped[out.origins[i]]
    next_new = store.end[0]
    insert(store, out.states, count, out.origins, out.numbers)
    for i in range(count):
        prefetch(nodes.g, out.numbers[i])
    kept = 0
    for i in range(count):
        number = out.numbers[i]
        g = nodes.g[out.origins[i]] + actions.costs[out.actions[i]]
        if number == next_new or g < nodes.g[number]:
            next_new += number == next_new
            nodes.g[number] = g
            nodes.is_closed[number] = False
            store.parents[number] = out.origins[i]
            copy(out.states, i, out.states, kept)
            out.numbers[kept] = number
            kept += 1
    return kept


@kernel
def search(
    actions: Actions,
    symmetries: Symmetries,
    out: Successors,
    estimator: Estimator,
    goals: Conditions,
    store: Store,
    nodes: Nodes,
    budget: int,
) -> int:
    """Expand states until the best plan is proved, `budget` is spent, or an array may overflow.

    Returns the number of successors.
    """
    counters = nodes.counters
    most_successors = len(nodes.popped) * len(actions.costs)
    generated = 0
    while counters[OPEN] and nodes.heap[0, 0] < counters[BEST_COST] and generated < budget:
        if counters[OPEN] + most_successors > len(nodes.heap):
            break
        if not has_room(store, most_successors):
            break
        # A small search expands one state at a time, so that ties are broken as well as can be.
        popped = pop_some(store, nodes, min(len(nodes.popped), 1 + counters[EXPANDED] // 64))
        begin = 0
        while begin < popped:
            begin, count = expand(actions, nodes.popped_states, begin, popped, out)
            generated += count
            canonicalise(symmetries, out.states, count)
            count = keep_improved(actions, out, count, store, nodes)
            open_states(estimator, goals, nodes, out.states, out.numbers, count, out.actions)
    return generated
