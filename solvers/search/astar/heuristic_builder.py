"""Build stronger and stronger heuristics: which pattern databases to make, within a budget."""

import random
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from saitan.solvers.engine import Job
from saitan.solvers.search.astar.abstraction import NO_LABEL, TooLargeError, ValueMaps
from saitan.solvers.search.astar.analysis import Analysis
from saitan.solvers.search.astar.cost_partitioning import PartSelector, saturated
from saitan.solvers.search.astar.heuristic import CostPartition, LargeSum, Part
from saitan.solvers.search.astar.large_sums import LargeSums
from saitan.solvers.search.astar.large_table import LargeTable
from saitan.solvers.search.astar.potential import Potential, potential_for
from saitan.solvers.search.astar.transition_system import TransitionSystem, costs_of
from saitan.solvers.search.kernels.compiler import Rows
from saitan.solvers.search.packing import Packing

# Work is counted in abstract transitions.
SETTING_UP = 30_000  # for a pattern database, however small it is
PER_ACTION = 30  # for each of the Task's actions that affect it, and each conditional effect
ORDERING = 4  # times a level's work, for trying orders of its databases
MAX_PIECE_DATABASES = 8  # each look-up is a hash probe, so more would cost more than they gain
BYTES_PER_TRANSITION = 24  # at the peak of building a level


class Small(NamedTuple):
    """A level of small pattern databases. With no states, it is just the potential heuristic."""

    most_states: int
    """In one pattern database."""
    work: int
    """The budget for all its new pattern databases."""


class Large(NamedTuple):
    """A level of large pattern databases, of groups of pieces or else of projections."""

    most_entries: int
    of_pieces: bool = True


Level = Small | Large


class HeuristicBuilder:
    """Adds to the heuristic a level at a time, and keeps the parts that do best on samples."""

    def __init__(self, job: Job, packing: Packing, memory: float) -> None:
        """`memory` is the most bytes that building one level may take."""
        self.task = job.task
        self.packing = packing
        self.memory = memory
        self.costs = costs_of(self.task)
        self.analysis = Analysis(self.task)
        self.large_sums = LargeSums(job, packing, self.analysis)
        self.large_tables = cache(self._large_tables)
        self.rng = random.Random(0)
        self.potential: Potential | None = None
        self.parts: list[Part] = []
        """The best so far."""
        self.systems: dict[object, TransitionSystem] = {}
        """The transition systems in use, and those just built, by their value maps."""
        self.projections_help = True
        self.large_tables_help = {True: True, False: True}
        """By `Large.of_pieces`: whether the last such level was of any use."""
        self.large_entries = 0
        self.has_only_large_tables = False
        """Whether large databases of pieces gave the best part, so that small ones are dropped."""
        self.levels_built = 0
        self.work_left = 0

    def may_gain_from(self, level: Level) -> bool:
        """Whether a level may be better than what the earlier levels gave."""
        if isinstance(level, Small):
            return not self.has_only_large_tables
        if level.of_pieces:
            return self.large_tables_help[True]
        has_pieces = self.has_only_large_tables
        return self.large_tables_help[False] and self.projections_help and not has_pieces

    def can_build(self, level: Level) -> bool:
        """Whether a level fits in memory and, if it is large, exceeds the databases in use."""
        bytes_built = self.large_entries if isinstance(level, Large) else -1
        return bytes_built < self.bytes_to_build(level) <= self.memory

    def bytes_to_build(self, level: Level) -> int:
        if isinstance(level, Small):
            return BYTES_PER_TRANSITION * level.work
        return sum(table.numbering.size for table in self.large_tables(level))

    def improve(self, level: Level, samples: Rows) -> Iterator[str]:
        """Build a level, and yield lines of progress."""
        selector = PartSelector(self.packing, self.costs, samples)
        for part in self.parts:
            if isinstance(level, Small) or isinstance(part, CostPartition):
                selector.offer(part)  # one level's large databases replace another's
        if isinstance(level, Large):
            yield from self._add_large(selector, level)
        elif level.most_states:
            yield f"building pattern databases of up to {level.most_states:,} states"
            self._add_small(selector, level)
        else:
            self.potential = potential_for(self.task, self.costs)
            self.parts = [CostPartition({}, self.potential)] if self.potential else []

    def _large_tables(self, level: Large) -> list[LargeTable]:
        choose = self.large_sums.of_pieces if level.of_pieces else self.large_sums.of_projections
        return choose(level.most_entries)

    def _add_large(self, selector: PartSelector, level: Large) -> Iterator[str]:
        for large_sum in (yield from self.large_sums.build(self.large_tables(level))):
            selector.offer(large_sum)
        self._keep(selector)
        if level.of_pieces and any(isinstance(best, LargeSum) for best in self.parts[:1]):
            self.has_only_large_tables = True
            self.parts = [part for part in self.parts if isinstance(part, LargeSum)]
            self.systems = {}
        helps = any(isinstance(part, LargeSum) for part in self.parts)
        self.large_tables_help[level.of_pieces] = helps
        self.large_entries = self.bytes_to_build(level) if helps else 0

    def _add_small(self, selector: PartSelector, level: Small) -> None:
        by_types = self._offer_piece_types(selector, level)
        self._keep(selector)
        if self.levels_built == 0 and not self.systems:
            self.large_tables_help[True] = False
        # Piece types are few and quick to try, so at the first level they are tried alone.
        types_go_first = by_types > 0 and self.levels_built == 0
        self.levels_built += 1
        if self.projections_help and not types_go_first:
            by_projections = self._offer_projections(selector, level)
            self._keep(selector)
            self.projections_help = by_projections >= by_types

    def _offer_piece_types(self, selector: PartSelector, level: Small) -> float:
        """Offer abstractions by piece type. Returns their best mean estimate."""
        groupings = self.analysis.piece_types.groupings(level.most_states, self.rng)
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

    def _offer_projections(self, selector: PartSelector, level: Small) -> float:
        """Offer projections. Returns their best mean estimate without the potential."""
        projections = self.analysis.projections
        singles = next(self._build([projections.singles()], level))
        collections = projections.collections(level.most_states, self.rng)
        means = [0.0]
        for systems in self._build(collections, level):
            means.append(selector.offer(saturated(systems + singles, self.costs, None)))
        everything = list(self.systems.values())
        selector.offer_greedy_orders(everything, self.potential, ORDERING * level.work)
        return max(means)

    def _keep(self, selector: PartSelector) -> None:
        self.parts = selector.best()
        partitions = [part for part in self.parts if isinstance(part, CostPartition)]
        used = {system for partition in partitions for system in partition.distances}
        self.systems = {key: system for key, system in self.systems.items() if system in used}

    def _build(
        self, lists: Iterable[list[ValueMaps]], level: Small
    ) -> Iterator[list[TransitionSystem]]:
        """Build each list of abstractions until the budget is spent, or at most twice that."""
        self.work_left = level.work
        for abstractions in lists:
            systems = [self._system(value_maps, level) for value_maps in abstractions]
            yield [system for system in systems if system is not None]
            if self.work_left <= 0:
                return

    def _system(self, value_maps: ValueMaps, level: Small) -> TransitionSystem | None:
        key = tuple(value_maps.items())
        if key in self.systems:
            return self.systems[key]
        if self.work_left < -level.work:
            return None
        self.work_left -= SETTING_UP
        try:
            abstraction = self.analysis.abstractor.abstract(value_maps)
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
