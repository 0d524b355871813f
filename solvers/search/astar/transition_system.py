"""An abstraction's explicit transition system, and its goal distances under any action costs."""

import numpy as np
from numpy.typing import NDArray

from saitan.models.task import Task
from saitan.solvers.search.astar.abstraction import NO_LABEL, Abstraction, TooLargeError
from saitan.solvers.search.expander import Expander
from saitan.solvers.search.packed import Matcher, Packing
from saitan.solvers.search.reverse_graph import ReverseGraph
from saitan.solvers.search.stateset import FIRST, StateSet

Costs = NDArray[np.int64]

MAX_BITS = 63  # an abstract state is looked up as one signed word
INFINITE = 2**60
"""The distance of a state from which the goal cannot be reached."""
MAX_DISTANCE = 2**40
"""Distances and costs are capped at this. They stay consistent, and sums cannot overflow."""


def costs_of(task: Task) -> Costs:
    return np.array([action.cost for action in task.actions], np.int64)


class TransitionSystem:
    """The reachable abstract states, numbered from 1, and the transitions between them."""

    def __init__(self, abstraction: Abstraction, most_moves: int) -> None:
        self.abstraction = abstraction
        self.packing = Packing(abstraction.task)
        self.states = StateSet(self.packing.words)
        if self.packing.words > 1 or sum(field.bits for field in self.packing.fields) > MAX_BITS:
            raise TooLargeError
        origins, targets, actions = self._explore(most_moves)
        self.moves = ReverseGraph(
            origins, targets, abstraction.variant_labels.take(actions), self.states.end
        )
        goal = Matcher(self.packing, [abstraction.task.goal])
        self.goals = FIRST + np.flatnonzero(
            goal.any(self.states.states[:, FIRST : self.states.end])
        )
        self.relevant_actions = np.flatnonzero(abstraction.labels != NO_LABEL)
        self.relevant_labels = abstraction.labels[self.relevant_actions]

    def _explore(self, most_moves: int) -> list[NDArray[np.int32]]:
        """Each move's origin, target and action."""
        task = self.abstraction.task
        states = self.states
        expander = Expander(task, self.packing, task.actions)
        states.add(self.packing.pack([task.start]), np.zeros(1, np.intp))
        found = []
        moves = 0
        begin = FIRST
        while begin < states.end:
            end = min(begin + expander.chunk, states.end)
            origins, actions, after = expander.expand(states.states[:, begin:end])
            origins += begin
            found.append((origins, states.add(after, origins), actions))
            moves += len(origins)
            if moves > most_moves:
                raise TooLargeError
            begin = end
        return [np.concatenate(parts, dtype=np.int32) for parts in zip(*found, strict=True)]

    @property
    def size(self) -> int:
        return len(self.moves.origins)

    def distances(self, costs: Costs) -> Costs:
        """Each state's least cost to a goal, if the Task's actions have these costs."""
        cheapest = np.full(len(self.abstraction.task.actions), INFINITE)
        np.minimum.at(cheapest, self.relevant_labels, costs[self.relevant_actions])
        distances = np.full(self.states.end, INFINITE)
        distances[self.goals] = 0
        is_lowered = np.zeros(self.states.end, bool)
        lowered = self.goals
        while len(lowered):  # Bellman-Ford: relax the moves into the states that changed
            counts, moves = self.moves.into(lowered)
            offers = np.repeat(distances.take(lowered), counts)
            offers += cheapest.take(self.moves.labels.take(moves))
            np.minimum(offers, MAX_DISTANCE, out=offers)
            origins = self.moves.origins.take(moves)
            better = np.flatnonzero(offers < distances.take(origins))
            origins = origins.take(better)
            np.minimum.at(distances, origins, offers.take(better))
            is_lowered[origins] = True
            lowered = np.flatnonzero(is_lowered)
            is_lowered[lowered] = False
        return distances

    def saturated_costs(self, distances: Costs) -> Costs:
        """For each of the Task's actions, the most by which it lowers these distances.

        That is its *saturated cost*: the least that keeps them consistent. It may be negative.
        """
        after = np.repeat(distances, self.moves.counts)
        drops = distances.take(self.moves.origins) - after
        drops[after == INFINITE] = -INFINITE  # a move into a dead end needs no cost
        most = np.full(len(self.abstraction.task.actions), -INFINITE)
        np.maximum.at(most, self.moves.labels, drops)
        most[most == -INFINITE] = 0
        saturated_costs = np.zeros(len(self.abstraction.labels), np.int64)
        saturated_costs[self.relevant_actions] = most.take(self.relevant_labels)
        return saturated_costs
