"""After a bidirectional search has met, extend its forward side along the shortest plans only.

When the sides meet, their complete layers go to depths a and b, and the optimum is a + b + 1. Every
shortest plan then has one move from forward layer a into backward layer b, and goes on through the
backward layers b - 1, ..., 0. So the successors of forward layer a that are in backward layer b
serve as forward layer a + 1, and so on. The rest of those forward layers is never generated.
"""

import numpy as np
from numpy.typing import NDArray

from saitan.solvers.search.astar.potential import potential_for
from saitan.solvers.search.astar.transition_system import costs_of
from saitan.solvers.search.astar.weight_sums import WeightSums
from saitan.solvers.search.bfs import Search
from saitan.solvers.search.packed import Batch, Indices
from saitan.solvers.search.side import Side

WIDE = 100_000  # states in a layer; a smaller one is expanded faster than a potential is found


def extend_to_goal(search: Search) -> Indices:
    """Add the forward layers after a. Returns the states of layer a that are on shortest plans."""
    backward = search.backward
    b = 0 if backward is None else backward.depth
    candidates = _within_reach(search, moves_left=b + 1)
    if backward is not None and backward.frontier < len(candidates):
        candidates = _predecessors_of_frontier(search.forward, backward)
    on_a_plan, reached = _add_layer(search, candidates, b)
    for distance in reversed(range(b)):
        _, reached = _add_layer(search, reached, distance)
    return on_a_plan


def _within_reach(search: Search, moves_left: int) -> Indices:
    """Forward layer a, less states that a potential heuristic shows to need more moves than this.

    On an open board, expanding all of that layer would take several times as long as the search so
    far. The heuristic is admissible, so no state of a shortest plan is dropped.
    """
    layer = search.forward.layer(search.forward.depth)
    numbers = np.arange(layer.start, layer.stop)
    is_wide = min(side.frontier for side in search.sides) >= WIDE
    potential = potential_for(search.task, costs_of(search.task)) if is_wide else None
    if potential is None:
        return numbers
    sums = WeightSums(search.packing, [dict(enumerate(potential.weights))])
    (weights,) = sums.of(search.forward.states(layer))
    return numbers[potential.estimates(weights) <= moves_left]


def _predecessors_of_frontier(forward: Side, backward: Side) -> Indices:
    """The states of forward layer a that have a move into backward layer b."""
    frontier = backward.layer(backward.depth)
    layer = forward.layer(forward.depth)
    found = []
    for chunk in backward.expander.chunks(frontier.start, frontier.stop):
        _, _, before = backward.expander.expand(backward.states(chunk))
        numbers = forward.seen.find(before)
        found.append(numbers[(layer.start <= numbers) & (numbers < layer.stop)])
    return np.unique(np.concatenate(found, dtype=np.intp))


def _add_layer(search: Search, numbers: Indices, distance: int) -> tuple[Indices, Indices]:
    """Add those successors of some states that are at this distance from the goal.

    Returns the states that have such a successor, and the successors.
    """
    forward = search.forward
    origins = []
    targets = []
    for chunk in forward.expander.chunks(0, len(numbers)):
        places, _, after = forward.expander.expand(forward.seen.states.take(numbers[chunk], axis=1))
        is_useful = _is_at_distance(search, after, distance)
        origins.append(numbers[chunk].take(places[is_useful]))
        targets.append(forward.seen.add(after.compress(is_useful, axis=1), origins[-1]))
    forward.end_layer()
    return np.unique(np.concatenate(origins)), np.unique(np.concatenate(targets, dtype=np.intp))


def _is_at_distance(search: Search, batch: Batch, distance: int) -> NDArray[np.bool_]:
    if search.backward is None:
        return search.goal.any(batch)
    layer = search.backward.layer(distance)
    found = search.backward.seen.find(batch)
    is_in_layer: NDArray[np.bool_] = (layer.start <= found) & (found < layer.stop)
    return is_in_layer
