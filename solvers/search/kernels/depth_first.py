"""The loop of IDA*: a depth-first search that expands a batch of nodes at a time.

The nodes are on a stack, in a *frame* for each depth. A frame holds the children of some nodes of
the frame below. It stays until all its nodes are searched, so every node's ancestors are at hand.
`astar.depth_first` has the argument, and owns the arrays.
"""

from typing import NamedTuple

from saitan.solvers.search.kernels.compiler import Bytes, Ints, Rows, inline, kernel
from saitan.solvers.search.kernels.conditions import Conditions, any_holds
from saitan.solvers.search.kernels.estimates import Estimator, raise_estimates
from saitan.solvers.search.kernels.states import are_equal, copy, hash_of
from saitan.solvers.search.kernels.successors import Actions, Successors, expand, move_row

G, PARENT, ACTION = range(3)
CURSOR, END, WIDTH = range(3)
DEPTH, LEAST_CUT_OFF, PART, PARTS, SPLIT_DEPTH, WINDOW = range(6)
NONE = -1


class Stack(NamedTuple):
    states: Rows
    nodes: Rows
    """For each node: its G, its PARENT, and the ACTION that led to it. The root has NONE."""
    frames: Rows
    """For each depth: the CURSOR at its next node, its END, and the WIDTH: its nodes so far."""
    counters: Ints
    """The DEPTH of the top frame, and the LEAST_CUT_OFF f that passed the threshold. At the
    SPLIT_DEPTH the nodes are dealt by their hashes into PARTS, and this stack keeps one PART.
    Cycles that cost up to the WINDOW are cut."""
    h: Ints
    """Room for a batch's estimates."""


@inline
def repeats_an_ancestor(stack: Stack, parent: int, states: Rows, i: int, g: int) -> bool:
    """Whether a child equals an ancestor, of those whose g is within the WINDOW of its own."""
    ancestor = parent
    while ancestor != NONE and g - stack.nodes[ancestor, G] <= stack.counters[WINDOW]:
        if are_equal(stack.states, ancestor, states, i):
            return True
        ancestor = stack.nodes[ancestor, PARENT]
    return False


@inline
def keep_unpruned(
    actions: Actions, pruned: Bytes, stack: Stack, out: Successors, count: int
) -> int:
    """Drop the children that a pruning rule or the split excludes. Put each g in `out.numbers`."""
    counters = stack.counters
    is_split = counters[DEPTH] + 1 == counters[SPLIT_DEPTH]
    kept = 0
    for i in range(count):
        parent = out.origins[i]
        g = stack.nodes[parent, G] + actions.costs[out.actions[i]]
        is_dropped = repeats_an_ancestor(stack, parent, out.states, i, g)
        if len(pruned) and stack.nodes[parent, ACTION] != NONE:
            is_dropped |= pruned[stack.nodes[parent, ACTION] * len(actions.costs) + out.actions[i]]
        if is_split:
            is_dropped |= (hash_of(out.states, i) >> 32) % counters[PARTS] != counters[PART]
        move_row(out, i, kept)
        out.numbers[kept] = g
        stack.h[kept] = 0
        kept += not is_dropped
    return kept


@inline
def keep_within(threshold: int, stack: Stack, out: Successors, count: int) -> int:
    """Drop the children whose f is above the threshold, and note the least such f."""
    least = stack.counters[LEAST_CUT_OFF]
    kept = 0
    for i in range(count):
        f = out.numbers[i] + stack.h[i]
        least = min(least, f if f > threshold else least)
        move_row(out, i, kept)
        out.numbers[kept] = out.numbers[i]
        stack.h[kept] = stack.h[i]
        kept += f <= threshold
    stack.counters[LEAST_CUT_OFF] = least
    return kept


@inline
def push_frame(goals: Conditions, stack: Stack, out: Successors, count: int) -> int:
    """Make a frame of a batch. Returns its cheapest goal, or NONE."""
    depth = stack.counters[DEPTH]
    first = stack.frames[depth, END]
    goal = NONE
    for i in range(count):
        copy(out.states, i, stack.states, first + i)
        stack.nodes[first + i, G] = out.numbers[i]
        stack.nodes[first + i, PARENT] = out.origins[i]
        stack.nodes[first + i, ACTION] = out.actions[i]
        is_goal = stack.h[i] == 0 and any_holds(goals, out.states, i)
        if is_goal and (goal == NONE or out.numbers[i] < stack.nodes[goal, G]):
            goal = first + i
    stack.frames[depth + 1, CURSOR] = first
    stack.frames[depth + 1, END] = first + count
    stack.frames[depth + 1, WIDTH] += count
    stack.counters[DEPTH] = depth + 1
    return goal


@kernel
def search(
    actions: Actions,
    pruned: Bytes,
    out: Successors,
    estimator: Estimator,
    goals: Conditions,
    stack: Stack,
    threshold: int,
    budget: int,
) -> tuple[int, int]:
    """Search until the stack is empty or may overflow, a goal is found, or `budget` is spent.

    `pruned[a * len(actions) + b]` says that action b need not follow action a. It may be empty.
    Returns the number of successors, and the goal's node or NONE.
    """
    generated = 0
    while stack.counters[DEPTH] != NONE and generated < budget:
        depth = stack.counters[DEPTH]
        cursor, end = stack.frames[depth, CURSOR], stack.frames[depth, END]
        if cursor == end:
            stack.counters[DEPTH] -= 1
            continue
        if end + len(out.states) > len(stack.states) or depth + 1 == len(stack.frames):
            break
        stack.frames[depth, CURSOR], count = expand(actions, stack.states, cursor, end, out)
        generated += count
        count = keep_unpruned(actions, pruned, stack, out, count)
        for stage in range(len(estimator.stages)):
            raise_estimates(estimator, stage, out.states, count, stack.h)
            count = keep_within(threshold, stack, out, count)
        goal = push_frame(goals, stack, out, count)
        if goal != NONE:
            return generated, goal
    return generated, NONE
