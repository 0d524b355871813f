"""One side of a breadth-first search, and the test of whether it has met its target."""

from typing import NamedTuple

from saitan.solvers.search.kernels.canonical import Symmetries, canonicalise
from saitan.solvers.search.kernels.compiler import Ints, Rows, kernel
from saitan.solvers.search.kernels.conditions import Conditions, any_holds
from saitan.solvers.search.kernels.state_set import (
    ABSENT,
    FIRST,
    PRESENT,
    Store,
    find,
    has_room,
    insert,
)
from saitan.solvers.search.kernels.states import copy
from saitan.solvers.search.kernels.successors import Actions, Successors, expand

DEPTH, CURSOR = range(2)


class Layers(NamedTuple):
    bounds: Ints
    """Layer d is numbered from `bounds[d]` up to `bounds[d + 1]`."""
    progress: Ints
    """The DEPTH of the last complete layer, and the CURSOR: its next state to be expanded."""


class Target(NamedTuple):
    """The states of the other side, and those in which a goal holds. Either may be empty."""

    store: Store
    goals: Conditions


@kernel
def first_hit(target: Target, states: Rows, count: int, hits: Ints) -> int:
    """Mark in `hits` those of the states that the target has. Returns the first, or else -1."""
    has_states = target.store.end[0] > FIRST
    if has_states:
        find(target.store, states, count, hits)
    elif not len(target.goals.keys):
        return -1
    first = -1
    for i in range(count - 1, -1, -1):
        if not has_states:
            hits[i] = PRESENT if any_holds(target.goals, states, i) else ABSENT
        if hits[i] != ABSENT:
            first = i
    return first


@kernel
def keep_unseen(store: Store, states: Rows, origins: Ints, numbers: Ints) -> int:
    """Move the states that a store lacks to the front, with their origins. Returns their count."""
    find(store, states, len(states), numbers)
    count = 0
    for i in range(len(states)):
        copy(states, i, states, count)
        origins[count] = origins[i]
        count += numbers[i] == ABSENT
    return count


@kernel
def grow(
    actions: Actions,
    symmetries: Symmetries,
    out: Successors,
    store: Store,
    layers: Layers,
    target: Target,
    widest: int,
    budget: int,
) -> tuple[int, int, int]:
    """Add layers until one is empty or wider than `widest`, or the target is met.

    It also returns after `budget` successors, or when the store or the bounds are full. Returns the
    number of successors, the number of a state of the target or ABSENT, and the room that it needs.
    """
    progress = layers.progress
    generated = 0
    while generated < budget and progress[DEPTH] + 2 < len(layers.bounds):
        end = layers.bounds[progress[DEPTH] + 1]
        if progress[CURSOR] == end:
            progress[DEPTH] += 1
            layers.bounds[progress[DEPTH] + 1] = store.end[0]
            if not 0 < store.end[0] - end <= widest:
                break
            continue
        cursor, count = expand(actions, store.states, progress[CURSOR], end, out)
        if not has_room(store, count):
            return generated, ABSENT, count
        progress[CURSOR] = cursor
        generated += count
        canonicalise(symmetries, out.states, count)
        first_new = store.end[0]
        insert(store, out.states, count, out.origins, out.numbers)
        hit = first_hit(target, store.states[first_new:], store.end[0] - first_new, out.numbers)
        if hit >= 0:
            return generated, first_new + hit, 0
    return generated, ABSENT, 0
