"""Uniform-cost search from one end, with each layer of states as one decision diagram.

A state's *distance* is the least cost between it and that end. The states of a layer have one
distance, and the layers come in order of it, with none for a distance that no state has. Where some
actions are free, one distance has several layers: first the states that a paid move reaches, then
their successors by a free move, and so on to a fixed point. Only then are paid moves applied.

So every state that is nearer than the last layer is in a layer, and has been fully expanded.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from heapq import heappop, heappush
from typing import NamedTuple

from saitan.models.task import State
from saitan.solvers.symbolic.space import Diagram, Space
from saitan.solvers.symbolic.transitions import Transitions

FREE = 0


class Reached(NamedTuple):
    """Some states, each with a path to it from this side's end."""

    states: Diagram
    cost: int
    """The cost of those paths."""
    earlier: int
    """The paths' other states all lie in the layers with an index below this."""


class Side:
    """The states found from one end. `successors` and `predecessors` go by action cost."""

    def __init__(
        self,
        space: Space,
        end: Diagram,
        successors: Mapping[int, Transitions],
        predecessors: Mapping[int, Transitions],
        filters: list[Diagram],
    ) -> None:
        self.space = space
        self.free = successors.get(FREE)
        self.paid = {cost: moves for cost, moves in successors.items() if cost != FREE}
        self.predecessors = predecessors
        self.filters = filters
        """A state is pruned unless it is in each of these sets."""
        self.layers = [end]
        self.distances = [0]
        """The distance of each layer."""
        self.unseen = ~end
        self.nodes = end.node_count()
        """The size of the last layer's diagram, which predicts the work of expanding it."""
        self.exhausted = not end.satisfiable()
        """Whether there are no more layers to find."""
        self._open: dict[int, Diagram] = {}
        """The open list: states reached by paid moves, by path cost. That may not be optimal."""
        self._open_costs: list[int] = []  # its keys, as a heap

    @property
    def distance(self) -> int:
        """The distance of the last layer."""
        return self.distances[-1]

    def grow(self) -> list[Reached]:
        """Find the next layer. Returns all the successors, even those seen before or pruned."""
        earlier = len(self.layers)
        led_to = []
        if self.free is not None:
            states = self.free.of(self.layers[-1])
            led_to.append(Reached(states, self.distance, earlier))
            if self._add_layer(states, self.distance):
                return led_to
        frontier = self._frontier()
        for cost, moves in self.paid.items():
            states = moves.of(frontier)
            if states.satisfiable():
                led_to.append(Reached(states, self.distance + cost, earlier))
                self._push(states, self.distance + cost)
        self._add_cheapest_open()
        return led_to

    def nearest(self, states: Diagram, at_least: int) -> Reached | None:
        """The part of `states` in the first layer that has any, from distance `at_least` on."""
        candidates = range(bisect_left(self.distances, at_least), len(self.layers))
        if len(candidates) > 1:  # one test usually rules them all out
            states &= ~self.unseen
            if not states.satisfiable():
                return None
        for index in candidates:
            common = states & self.layers[index]
            if common.satisfiable():
                return Reached(common, self.distances[index], index)
        return None

    def path_back(self, state: State, reached: Reached) -> list[State]:
        """The path from a state that was reached back to this side's end.

        Each step goes to an earlier layer, so it cannot go round a cycle of free moves.
        """
        states = [state]
        while reached.earlier > 0:
            reached = self._parents(states[-1], reached)
            states.append(self.space.pick(reached.states))
        return states

    def _parents(self, state: State, reached: Reached) -> Reached:
        """Some states that come just before `state` on the path by which it was reached."""
        alone = self.space.only(state)
        for cost, moves in self.predecessors.items():
            distance = reached.cost - cost
            first = bisect_left(self.distances, distance)
            stop = bisect_right(self.distances, distance, hi=reached.earlier)
            if first >= stop:
                continue
            neighbours = moves.of(alone)
            for index in reversed(range(first, stop)):
                parents = neighbours & self.layers[index]
                if parents.satisfiable():
                    return Reached(parents, distance, index)
        raise AssertionError("a state was reached from no layer")

    def _frontier(self) -> Diagram:
        """All the states at the last layer's distance."""
        states, *later = self.layers[bisect_left(self.distances, self.distance) :]
        for layer in later:
            states |= layer
            self.space.collect_garbage()
        return states

    def _push(self, states: Diagram, cost: int) -> None:
        if cost in self._open:
            self._open[cost] |= states
        else:
            self._open[cost] = states
            heappush(self._open_costs, cost)

    def _add_cheapest_open(self) -> None:
        while self._open_costs:
            cost = heappop(self._open_costs)
            if self._add_layer(self._open.pop(cost), cost):
                return
            self.space.collect_garbage()
        self.exhausted = True

    def _add_layer(self, states: Diagram, distance: int) -> bool:
        """Make a layer of those of `states` that are new, and say whether there were any."""
        layer = within(states & self.unseen, self.filters)
        if not layer.satisfiable():
            return False
        self.unseen &= ~layer
        self.layers.append(layer)
        self.distances.append(distance)
        self.nodes = layer.node_count()
        return True


def within(states: Diagram, filters: Iterable[Diagram]) -> Diagram:
    for kept in filters:
        states &= kept
    return states
