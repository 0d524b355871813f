"""Each reachable state's distance to the goal, and the states for which it is greatest.

Every successor of a reachable state is reachable. So a backward search from the reachable goals
that stays among the reachable states misses no plan. It is Dijkstra's algorithm with buckets.
"""

import heapq
from collections.abc import Iterator

import numpy as np

from saitan.solvers.search.census.messages import Distances, Status
from saitan.solvers.search.census.space import (
    START,
    UNKNOWN,
    MoveFinder,
    Moves,
    Nodes,
    Space,
    routes_through,
)
from saitan.solvers.search.reverse_graph import ReverseGraph

INFINITE = 2**62
CHUNK = 2**14  # states whose stored moves are followed at once


def goal_distances(space: Space) -> Iterator[Status | Distances]:
    """The space must be complete, and have a goal."""
    search = _BackwardSearch(space)
    histogram = []
    while search.pending:
        distance, states = search.settle_nearest()
        if states:
            histogram.append((distance, states))
            yield Status(f"{distance} from the goal")
    greatest, _ = histogram[-1]
    hardest = map(int, np.flatnonzero(search.distances == greatest))
    routes = routes_through(space, hardest, search.path_after)
    space.check(found_goal=True)
    yield Distances(histogram, search.distances.item(START), routes)


class _BackwardSearch:
    """For each state, the least known cost to a goal, and the next state on that path."""

    def __init__(self, space: Space) -> None:
        goals = space.goals(range(START, space.end))
        self.space = space
        self.moves_into = space.inverse() or _stored_inverse(space)
        self.distances = np.full(space.end, INFINITE)
        self.distances[goals] = 0
        self.distances[UNKNOWN] = -1  # so that no move from an unreachable state improves it
        self.next_state = np.full(space.end, UNKNOWN, np.int32)
        self.buckets = {0: [goals]}
        self.pending = [0]  # a heap of the buckets' distances

    def settle_nearest(self) -> tuple[int, int]:
        """Empty the first bucket. Returns its distance, and how many states have that distance."""
        distance = heapq.heappop(self.pending)
        bucket = self.buckets[distance]
        settled = 0
        while bucket:  # free moves refill it
            states = np.concatenate(bucket)
            bucket.clear()
            # A state whose distance has fallen since it was put here is already settled.
            states = states[self.distances.take(states) == distance]
            settled += self.space.positions_in(states)
            for moves in self.moves_into(states):
                self._relax(distance, moves)
        del self.buckets[distance]
        return distance, settled

    def _relax(self, distance: int, moves: Moves) -> None:
        """The moves' targets are at this distance. Lower their origins' distances to match."""
        origins, targets, costs = moves
        offers = costs + np.int64(distance)
        for offer in sorted(set(offers[offers < self.distances[origins]].tolist())):
            better = (offers == offer) & (offer < self.distances[origins])
            lowered, firsts = np.unique(origins[better], return_index=True)
            self.distances[lowered] = offer
            self.next_state[lowered] = targets[better][firsts]
            if offer not in self.buckets:
                self.buckets[offer] = []
                heapq.heappush(self.pending, offer)
            self.buckets[offer].append(lowered)

    def path_after(self, state: int) -> list[int]:
        """The states that follow this one on a cheapest path to a goal."""
        path = []
        while (state := self.next_state.item(state)) != UNKNOWN:
            path.append(state)
        return path


def _stored_inverse(space: Space) -> MoveFinder:
    """Store every move, for a space that cannot compute the moves into a state."""
    batches = (np.array(moves, np.int32) for moves in space.moves_from(np.arange(START, space.end)))
    all_origins, all_targets, all_costs = np.concatenate(list(batches), axis=1)
    graph = ReverseGraph(all_origins, all_targets, all_costs, space.end)

    def moves_into(states: Nodes) -> Iterator[Moves]:
        for begin in range(0, len(states), CHUNK):
            chunk = states[begin : begin + CHUNK]
            counts, edges = graph.into(chunk)
            origins = graph.origins.take(edges)
            yield Moves(origins, np.repeat(chunk, counts), graph.labels.take(edges))

    return moves_into
