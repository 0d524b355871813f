"""The estimate of a state's cost to the goal: the largest of a few sums of table entries.

Each sum comes from one *partition*, which shares every action's cost out among the tables. A move
lowers a table's entry by at most that table's share, so it lowers the sum by at most its cost. At a
goal no entry is above 0. Each sum is therefore consistent, and so is the largest of them and 0.
"""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from saitan.solvers.search.astar.graph import NO_WAY, Costs, Graph
from saitan.solvers.search.astar.potential import Potential
from saitan.solvers.search.astar.sums import Sums, Weights
from saitan.solvers.search.packed import Batch, Packing
from saitan.solvers.search.stateset import FIRST

MAX_DIRECT = 2**20  # entries; a larger table is found by hashing
Entries = NDArray[np.signedinteger]


class Partition(NamedTuple):
    """One sharing of the costs."""

    distances: dict[Graph, Costs]
    """For each table that gets a share, its distances under that share."""
    potential: Potential | None = None


class Index:
    """Finds the number that a Graph gives to the image of a state.

    The image is first written as one number, a *code*, which is a sum over the state's facts.
    """

    def __init__(self, graph: Graph) -> None:
        self.states = graph.states
        sizes = [len(variable.values) for variable in graph.abstraction.task.variables]
        self.is_direct = prod(sizes) <= MAX_DIRECT
        if self.is_direct:
            places = [prod(sizes[:i]) for i in range(len(sizes))]
        else:  # the code is the packed image itself
            places = [2**field.shift for field in graph.packing.fields]
        self.weights: Weights = {
            v: [merged * place for merged in classes]
            for (v, classes), place in zip(graph.abstraction.classes.items(), places, strict=True)
        }
        self.numbers = np.arange(graph.states.end, dtype=np.int32)
        """For each row of a table, its state's number. Rows are codes, or else numbers."""
        if self.is_direct:
            images = graph.states.states[:, FIRST : graph.states.end]
            codes = np.zeros(images.shape[1], np.uint64)
            for i, place in enumerate(places):
                codes += graph.packing.values(images, i) * np.uint64(place)
            self.numbers = np.zeros(prod(sizes), np.int32)
            self.numbers[codes] = np.arange(FIRST, graph.states.end)

    def rows(self, codes: NDArray[np.int64]) -> NDArray[np.signedinteger]:
        if self.is_direct:
            return codes
        return self.states.find(codes.view(np.uint64)[None])


class Table(NamedTuple):
    finder: Index
    entries: Entries
    """For each row, a distance in each partition."""
    dead_ends: NDArray[np.bool_] | None
    """For each row, whether the goal is out of reach; None if it never is."""


class Heuristic:
    """With no partitions it estimates 0 everywhere."""

    def __init__(self, packing: Packing, partitions: Sequence[Partition] = ()) -> None:
        self.packing = packing
        self.partitions = partitions
        self.potentials = [partition.potential for partition in partitions]
        self.graphs = list(dict.fromkeys(g for each in partitions for g in each.distances))
        largest = sum(_largest(graph, partitions) for graph in self.graphs)
        self.type = np.min_scalar_type(-largest - 1)  # small entries are kinder to the cache
        # NumPy copies rows faster when their size is a power of two.
        self.width = 1 << max(0, len(partitions) - 1).bit_length()
        self.tables = [self._table(graph, partitions) for graph in self.graphs]
        columns = [table.finder.weights for table in self.tables]
        for potential in self.potentials:
            if potential is not None:
                columns.append(dict(enumerate(potential.weights)))
        self.sums = Sums(packing, columns)

    def _table(self, graph: Graph, partitions: Sequence[Partition]) -> Table:
        index = Index(graph)
        entries = np.zeros((graph.states.end, self.width), self.type)
        dead_ends = np.zeros(graph.states.end, bool)
        for column, partition in enumerate(partitions):
            if graph in partition.distances:
                distances = partition.distances[graph]
                dead_ends = distances == NO_WAY
                entries[:, column] = np.where(dead_ends, 0, distances)
        dead_ends[0] = False  # no state has that number
        return Table(
            index,
            entries.take(index.numbers, axis=0),
            dead_ends.take(index.numbers) if dead_ends.any() else None,
        )

    def of(self, batch: Batch) -> Costs:
        """Each state's estimate, or NO_WAY. The states must be reachable from the start."""
        sums = iter(self.sums.of(batch))
        totals = np.zeros((batch.shape[1], self.width), self.type)
        is_dead = np.zeros(batch.shape[1], bool)
        for table in self.tables:
            rows = table.finder.rows(next(sums))
            totals += table.entries.take(rows, axis=0)
            if table.dead_ends is not None:
                is_dead |= table.dead_ends.take(rows)
        estimates = np.zeros(batch.shape[1], np.int64)
        for column, potential in enumerate(self.potentials):
            total = totals[:, column]
            if potential is not None:
                total = total + potential.estimates(next(sums))
            np.maximum(estimates, total, out=estimates)
        estimates[is_dead] = NO_WAY
        return estimates


def _largest(graph: Graph, partitions: Sequence[Partition]) -> int:
    columns = [p.distances[graph] for p in partitions if graph in p.distances]
    return max(int(column.max(where=column != NO_WAY, initial=0)) for column in columns)
