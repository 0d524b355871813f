"""An abstraction's explicit transition system, and its goal distances under any action costs."""

import numpy as np
from numpy.typing import NDArray

from saitan.models.task import Task
from saitan.solvers.search.astar.abstraction import NO_LABEL, Abstraction, TooLargeError
from saitan.solvers.search.expander import Expander
from saitan.solvers.search.kernels.distances import INFINITE, Edges, greatest_drops, relax
from saitan.solvers.search.kernels.state_set import FIRST
from saitan.solvers.search.matching import matcher, matches
from saitan.solvers.search.packing import Packing
from saitan.solvers.search.reverse_graph import ReverseGraph
from saitan.solvers.search.state_set import StateSet

Costs = NDArray[np.int64]

MAX_BITS = 63  # an abstract state is looked up as one word, which must not be negative


def costs_of(task: Task) -> Costs:
    return np.array([action.cost for action in task.actions], np.int64)


class TransitionSystem:
    """The reachable abstract states, numbered from 1, and the transitions between them."""

    def __init__(self, abstraction: Abstraction, most_moves: int) -> None:
        self.abstraction = abstraction
        task = abstraction.task
        self.packing = Packing(task)
        if self.packing.words > 1 or self.packing.bits > MAX_BITS:
            raise TooLargeError
        seen = StateSet(self.packing)
        origins, targets, actions = self._explore(seen, most_moves)
        self.states = seen.states.copy()
        """By number. Row 0 is not a state."""
        graph = ReverseGraph(origins, targets, abstraction.variant_labels[actions], seen.end)
        self.edges = Edges(np.append(graph.firsts, len(origins)), graph.origins, graph.labels)
        goals = matcher(task, self.packing, task.goals)
        self.goals = FIRST + np.flatnonzero(matches(goals, self.states[FIRST:]))
        self.relevant_actions = np.flatnonzero(abstraction.labels != NO_LABEL)
        self.relevant_labels = abstraction.labels[self.relevant_actions]

    def _explore(self, seen: StateSet, most_moves: int) -> list[NDArray[np.int32]]:
        """Each move's origin, target and action."""
        task = self.abstraction.task
        expander = Expander(task, self.packing, task.actions)
        seen.add(self.packing.pack([task.start]))
        found = []
        moves = 0
        begin = FIRST
        while begin < seen.end:
            end = seen.end
            for origins, actions, after in expander.expand(seen.states[begin:end]):
                found.append(np.array([begin + origins, seen.add(after), actions], np.int32))
                moves += len(origins)
                if moves > most_moves:
                    raise TooLargeError
            begin = end
        return list(np.hstack(found))

    @property
    def size(self) -> int:
        return len(self.edges.origins)

    def distances(self, costs: Costs) -> Costs:
        """Each state's least cost to a goal, if the Task's actions have these costs."""
        cheapest = np.full(len(self.abstraction.task.actions), INFINITE)
        np.minimum.at(cheapest, self.relevant_labels, costs[self.relevant_actions])
        distances = np.full(len(self.states), INFINITE)
        distances[self.goals] = 0
        queue = np.empty(len(distances), np.int64)
        relax(self.edges, cheapest, distances, queue, np.empty(len(distances), np.uint8))
        return distances

    def saturated_costs(self, distances: Costs) -> Costs:
        """For each of the Task's actions, the most by which it lowers these distances.

        That is its *saturated cost*: the least that keeps them consistent. It may be negative.
        """
        drops = np.full(len(self.abstraction.task.actions), -INFINITE)
        greatest_drops(self.edges, distances, drops)
        drops[drops == -INFINITE] = 0
        saturated_costs = np.zeros(len(self.abstraction.labels), np.int64)
        saturated_costs[self.relevant_actions] = drops[self.relevant_labels]
        return saturated_costs
