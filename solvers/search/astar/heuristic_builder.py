"""Build stronger and stronger heuristics: which pattern databases to make, within a budget."""

import random
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from saitan.models.task import Task
from saitan.solvers.search.astar.abstraction import NO_LABEL, Abstractor, TooLargeError, ValueMaps
from saitan.solvers.search.astar.cost_partitioning import PartitionSelector, saturated
from saitan.solvers.search.astar.heuristic import CostPartition
from saitan.solvers.search.astar.piece_types import PieceTypes
from saitan.solvers.search.astar.potential import potential_for
from saitan.solvers.search.astar.projections import Projections
from saitan.solvers.search.astar.transition_system import TransitionSystem, costs_of
from saitan.solvers.search.packed import Batch, Packing

# Work is counted in abstract transitions.
SETTING_UP = 30_000  # for a pattern database, however small it is
PER_ACTION = 30  # for each of the Task's actions that affect it, and each conditional effect
ORDERING = 4  # times a level's work, for trying orders of its databases
MAX_PIECE_DATABASES = 8  # each look-up is a hash probe, so more would cost more than they gain


class Level(NamedTuple):
    most_states: int
    """In one pattern database."""
    work: int
    """The budget for all its new pattern databases."""


class HeuristicBuilder:
    """Begins with only the potential heuristic, and adds pattern databases a level at a time."""

    def __init__(self, task: Task, packing: Packing) -> None:
        self.packing = packing
        self.costs = costs_of(task)
        self.abstractor = Abstractor(task)
        self.task = task
        self.rng = random.Random(0)
        self.potential = potential_for(task, self.costs)
        self.partitions = [CostPartition({}, self.potential)] if self.potential else []
        """The best so far."""
        self.systems: dict[object, TransitionSystem] = {}
        """The transition systems in use, and those just built, by their value maps."""
        self.projections_help = True
        self.levels_built = 0
        self.work_left = 0

    def improve(self, level: Level, samples: Batch) -> None:
        """Build larger databases, and keep the partitions that estimate the samples highest."""
        selector = PartitionSelector(self.packing, self.costs, samples)
        for partition in self.partitions:
            selector.offer(partition)
        by_types = self._offer_piece_types(selector, level)
        self._keep(selector)
        # Piece types are few and quick to try, so at the first level they are tried alone.
        types_go_first = by_types > 0 and self.levels_built == 0
        self.levels_built += 1
        if self.projections_help and not types_go_first:
            by_projections = self._offer_projections(selector, level)
            self._keep(selector)
            self.projections_help = by_projections >= by_types

    def _offer_piece_types(self, selector: PartitionSelector, level: Level) -> float:
        """Offer abstractions by piece type. Returns their best mean estimate."""
        groupings = PieceTypes(self.task).groupings(level.most_states, self.rng)
        means = [0.0]
        databases = 0
        for systems in self._build(groupings, level):
            means.append(selector.offer(saturated(systems, self.costs, None)))
            if self.potential is not None and self.levels_built == 0:
                selector.offer(saturated(systems, self.costs, self.potential))
            databases += len(systems)
            if databases >= MAX_PIECE_DATABASES:
                break
        return max(means)

    def _offer_projections(self, selector: PartitionSelector, level: Level) -> float:
        """Offer projections. Returns their best mean estimate without the potential."""
        projections = Projections(self.task)
        singles = next(self._build([projections.singles()], level))
        collections = projections.collections(level.most_states, self.rng)
        means = [0.0]
        for systems in self._build(collections, level):
            means.append(selector.offer(saturated(systems + singles, self.costs, None)))
        everything = list(self.systems.values())
        selector.offer_greedy_orders(everything, self.potential, ORDERING * level.work)
        return max(means)

    def _keep(self, selector: PartitionSelector) -> None:
        self.partitions = selector.best()
        used = {system for partition in self.partitions for system in partition.distances}
        self.systems = {key: system for key, system in self.systems.items() if system in used}

    def _build(
        self, lists: Iterable[list[ValueMaps]], level: Level
    ) -> Iterator[list[TransitionSystem]]:
        """Build lists until the budget is spent. The last may overrun it by as much again."""
        self.work_left = level.work
        for abstractions in lists:
            systems = [self._system(value_maps, level) for value_maps in abstractions]
            yield [system for system in systems if system is not None]
            if self.work_left <= 0:
                return

    def _system(self, value_maps: ValueMaps, level: Level) -> TransitionSystem | None:
        key = tuple(value_maps.items())
        if key in self.systems:
            return self.systems[key]
        if self.work_left < -level.work:
            return None
        self.work_left -= SETTING_UP
        try:
            abstraction = self.abstractor.abstract(value_maps)
        except TooLargeError:
            return None
        relevant_actions = np.count_nonzero(abstraction.labels != NO_LABEL)
        effects = sum(len(action.conditional) for action in abstraction.task.actions)
        self.work_left -= PER_ACTION * (int(relevant_actions) + effects)
        most_moves = level.work // 2
        try:
            system = self.systems[key] = TransitionSystem(abstraction, most_moves)
        except TooLargeError:
            self.work_left -= most_moves
            return None
        self.work_left -= system.size
        return system
