"""Heuristics of growing strength: which tables to make, within how much work."""

import random
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from saitan.models.task import Task
from saitan.solvers.search.astar.abstraction import UNSEEN, Abstractor, Classes, TooLargeError
from saitan.solvers.search.astar.graph import Graph, costs_of
from saitan.solvers.search.astar.heuristic import Partition
from saitan.solvers.search.astar.kinds import Kinds
from saitan.solvers.search.astar.partitioning import Chooser, saturated
from saitan.solvers.search.astar.patterns import Patterns
from saitan.solvers.search.astar.potential import potential_for
from saitan.solvers.search.packed import Batch, Packing

# Work is counted in moves of a table.
SETTING_UP = 30_000  # for a table, however small it is
PER_ACTION = 30  # for each of the Task's actions that it sees, and each of its conditional effects
ORDERING = 4  # times a level's work, for trying orders of its tables
KINDS_TABLES = 8  # each is found by hashing, so more would slow the search more than they help


class Level(NamedTuple):
    most_states: int
    """In one table."""
    work: int
    """For all its new tables."""


class Builder:
    """It begins with the potential alone, and is improved a level at a time."""

    def __init__(self, task: Task, packing: Packing) -> None:
        self.packing = packing
        self.costs = costs_of(task)
        self.abstractor = Abstractor(task)
        self.task = task
        self.rng = random.Random(0)
        self.potential = potential_for(task, self.costs)
        self.partitions = [Partition({}, self.potential)] if self.potential else []
        """The best so far."""
        self.graphs: dict[object, Graph] = {}
        """The tables in use, and those just made, by their classes."""
        self.patterns_pay = True
        self.levels_built = 0
        self.work_left = 0

    def improve(self, level: Level, samples: Batch) -> None:
        """Make larger tables, and keep the partitions that estimate the samples best."""
        chooser = Chooser(self.packing, self.costs, samples)
        for partition in self.partitions:
            chooser.offer(partition)
        by_kinds = self._offer_kinds(chooser, level)
        self._keep(chooser)
        # Kinds are few and quick to try, so patterns wait until those alone have failed once.
        kinds_go_first = by_kinds > 0 and self.levels_built == 0
        self.levels_built += 1
        if self.patterns_pay and not kinds_go_first:
            by_patterns = self._offer_patterns(chooser, level)
            self._keep(chooser)
            self.patterns_pay = by_patterns >= by_kinds

    def _offer_kinds(self, chooser: Chooser, level: Level) -> float:
        """The best mean estimate that they give."""
        dealings = Kinds(self.task).dealings(level.most_states, self.rng)
        means = [0.0]
        tables = 0
        for graphs in self._built(dealings, level):
            means.append(chooser.offer(saturated(graphs, self.costs, None)))
            if self.potential is not None and self.levels_built == 0:
                chooser.offer(saturated(graphs, self.costs, self.potential))
            tables += len(graphs)
            if tables >= KINDS_TABLES:
                break
        return max(means)

    def _offer_patterns(self, chooser: Chooser, level: Level) -> float:
        """The best mean estimate that they give without the potential's help."""
        patterns = Patterns(self.task)
        singles = next(self._built([patterns.singles()], level))
        means = [0.0]
        for graphs in self._built(patterns.coverings(level.most_states, self.rng), level):
            means.append(chooser.offer(saturated(graphs + singles, self.costs, None)))
        everything = list(self.graphs.values())
        chooser.offer_greedy_orders(everything, self.potential, ORDERING * level.work)
        return max(means)

    def _keep(self, chooser: Chooser) -> None:
        self.partitions = chooser.best()
        used = {graph for partition in self.partitions for graph in partition.distances}
        self.graphs = {key: graph for key, graph in self.graphs.items() if graph in used}

    def _built(self, lists: Iterable[list[Classes]], level: Level) -> Iterator[list[Graph]]:
        """Whole lists of tables, until the level's work is spent. The last may spend it again."""
        self.work_left = level.work
        for abstractions in lists:
            graphs = [self._graph(classes, level) for classes in abstractions]
            yield [graph for graph in graphs if graph is not None]
            if self.work_left <= 0:
                return

    def _graph(self, classes: Classes, level: Level) -> Graph | None:
        key = tuple(classes.items())
        if key in self.graphs:
            return self.graphs[key]
        if self.work_left < -level.work:
            return None
        self.work_left -= SETTING_UP
        try:
            abstraction = self.abstractor.abstract(classes)
        except TooLargeError:
            return None
        seen_actions = np.count_nonzero(abstraction.images != UNSEEN)
        effects = sum(len(action.conditional) for action in abstraction.task.actions)
        self.work_left -= PER_ACTION * (int(seen_actions) + effects)
        most_moves = level.work // 2
        try:
            graph = self.graphs[key] = Graph(abstraction, most_moves)
        except TooLargeError:
            self.work_left -= most_moves
            return None
        self.work_left -= graph.size
        return graph
