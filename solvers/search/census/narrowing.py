"""Cut the layers of a search down to the states that lie on shortest plans.

A shortest plan has one state in each layer. So, given the states of one layer that are on such
plans, those of the layer before are the ones with a move into them.
"""

from collections.abc import Sequence

import numpy as np

from saitan.solvers.search.bidirectional import Graph, Search
from saitan.solvers.search.classes import Classes
from saitan.solvers.search.expander import Expander
from saitan.solvers.search.kernels.breadth_first import Layers
from saitan.solvers.search.kernels.compiler import Rows
from saitan.solvers.search.kernels.state_set import ABSENT, FIRST
from saitan.solvers.search.packing import firsts_of
from saitan.solvers.search.side import Side
from saitan.solvers.search.state_set import StateSet


def layers_before(
    graph: Graph, side: Side, depth: int, wanted: Rows, reverse: Expander | None
) -> list[Rows]:
    """For each layer before `depth`, its states that lead to the wanted ones at `depth`.

    `reverse` undoes the side's moves. It saves expanding the whole of each layer again.
    """
    layers = []
    # One set serves every layer, since no move skips a layer.
    marked = StateSet(graph.packing, needs_numbers=False)
    for earlier in reversed(range(depth)):
        layer = side.states_at(earlier)
        if len(layer) == 1:  # as the start is, which may be forbidden and so have no move into it
            wanted = layer
        elif reverse is None or len(layer) < len(wanted):
            wanted = layer[_having_a_move_into(graph, side, layer, wanted)]
        else:
            for _, _, before in reverse.expand(wanted):
                marked.add(side.classes.canonical(before))
            wanted = layer[marked.find(layer) != ABSENT]
        layers.append(wanted)
    return layers[::-1]


def _having_a_move_into(graph: Graph, side: Side, layer: Rows, wanted: Rows) -> Rows:
    targets = StateSet(graph.packing, needs_numbers=False)
    targets.add(wanted)
    hits = side.hits(layer, graph.target(targets))
    return np.unique(np.concatenate([origins for origins, _ in hits]))


def layers_through_the_meeting(search: Search) -> list[Rows]:
    """The states at each depth that lie on shortest plans, once two sides have met.

    Their complete layers go to depths a and b, and the optimum is a + b + 1. So every shortest plan
    has one move between the two frontiers.
    """
    assert search.meeting
    graph = search.graph
    side = search.meeting.side
    other = search.other(side)
    middle = StateSet(graph.packing)
    for _, reached in side.hits(side.states_at(side.depth), search.target_of(side)):
        middle.add(reached)
    met = middle.states[FIRST:]
    reverse = graph.backwards if side is search.forward else graph.forwards
    layers = [*layers_before(graph, side, side.depth + 1, met, reverse), met]
    if other is not None:
        layers += reversed(layers_before(graph, other, other.depth, met, side.expander))
    return layers if side is search.forward else layers[::-1]


def side_of(graph: Graph, classes: Classes, layers: Sequence[Rows]) -> Side:
    """A side with exactly these layers, whose states can be looked up. They have no parents."""
    side = Side(graph.forwards, classes, StateSet(graph.packing), layers[0])
    side.seen.add(np.vstack(layers))
    bounds = FIRST + firsts_of(map(len, layers))
    side.layers = Layers(bounds, np.array([len(layers) - 1, bounds[-2]]))
    return side
