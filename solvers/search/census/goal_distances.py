"""Each reachable state's distance to the goal, and the states for which it is greatest.

Every successor of a reachable state is reachable. So a backward search from the reachable goals
that stays among the reachable states misses no plan. It is Dijkstra's algorithm with buckets.
"""

import heapq
from collections import Counter
from collections.abc import Iterator

import numpy as np

from saitan.solvers.search.census.messages import Distances, Status
from saitan.solvers.search.census.space import (
    POSITIONS_SHOWN,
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


def goal_distances(space: Space, counts_solutions: bool) -> Iterator[Status | Distances]:
    """The space must be complete, and have a goal."""
    search = _BackwardSearch(space)
    histogram = []
    while search.pending:
        distance, states = search.settle_nearest()
        if states:
            histogram.append((distance, states))
            yield Status(f"{distance} from the goal")
    greatest, _ = histogram[-1]
    hardest = np.flatnonzero(search.distances == greatest)[:POSITIONS_SHOWN]
    routes = routes_through(space, hardest.tolist(), search.path_after)
    solutions = []
    if counts_solutions:
        ways = _ways_to_a_goal(space, search.distances, hardest)
        for i, node in enumerate(hardest.tolist()):  # a route for each position of a node
            solutions += [ways[node]] * min(space.positions_in(hardest[i : i + 1]), len(routes))
    space.check(found_goal=True)
    yield Distances(histogram, search.distances.item(START), routes, solutions[: len(routes)])


def _ways_to_a_goal(space: Space, distances: Nodes, nodes: Nodes) -> Counter[int]:
    """The number of shortest plans from each of some nodes, which are equally far from the goal."""
    steps: list[tuple[int, int]] = []
    for distance in reversed(range(distances[nodes[0]])):
        first = len(steps)
        for origins, targets in space.successors(nodes):
            is_nearer = distances[targets] == distance
            steps += zip(origins[is_nearer].tolist(), targets[is_nearer].tolist(), strict=True)
        nodes = np.unique([target for _, target in steps[first:]])
    ways = Counter(nodes.tolist())
    for origin, target in reversed(steps):
        ways[origin] += ways[target]
    return ways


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
        candidates = costs + np.int64(distance)
        for candidate in sorted(set(candidates[candidates < self.distances[origins]].tolist())):
            better = (candidates == candidate) & (candidate < self.distances[origins])
            lowered, firsts = np.unique(origins[better], return_index=True)
            self.distances[lowered] = candidate
            self.next_state[lowered] = targets[better][firsts]
            if candidate not in self.buckets:
                self.buckets[candidate] = []
                heapq.heappush(self.pending, candidate)
            self.buckets[candidate].append(lowered)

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
