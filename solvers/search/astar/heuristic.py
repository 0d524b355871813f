"""The heuristic: the maximum, over a few cost partitions, of a sum of pattern database entries.

A *pattern database* holds the goal distance of each state of an abstraction. A *cost partition*
splits each action's cost among several databases. A move lowers a database's entry by at most that
database's part of its cost, so it lowers the sum by at most its whole cost. In a goal state no
entry is above 0. Each sum is therefore consistent, and so is the maximum of the sums and 0.
"""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from saitan.solvers.search.astar.potential import Potential
from saitan.solvers.search.astar.transition_system import INFINITE, Costs, TransitionSystem
from saitan.solvers.search.astar.weight_sums import Weights, WeightSums
from saitan.solvers.search.packed import Batch, Packing
from saitan.solvers.search.stateset import FIRST

MAX_DIRECT = 2**20  # entries; a larger database is looked up by hashing
Entries = NDArray[np.signedinteger]


class CostPartition(NamedTuple):
    """One way to split the actions' costs among pattern databases and a potential."""

    distances: dict[TransitionSystem, Costs]
    """For each abstraction that is used, its goal distances under its part of the costs."""
    potential: Potential | None = None


class StateIndex:
    """Maps a state to its row in a pattern database.

    The abstract state is written as one number, its *code*, which is a sum of weights of the
    state's facts. In a small database the code is the row. Otherwise a hash set gives the row.
    """

    def __init__(self, system: TransitionSystem) -> None:
        self.states = system.states
        sizes = [len(variable.values) for variable in system.abstraction.task.variables]
        self.is_direct = prod(sizes) <= MAX_DIRECT
        if self.is_direct:
            places = [prod(sizes[:i]) for i in range(len(sizes))]
        else:  # the code is the packed abstract state
            places = [2**field.shift for field in system.packing.fields]
        value_maps = system.abstraction.value_maps
        self.weights: Weights = {
            v: [value * place for value in value_maps[v]]
            for v, place in zip(value_maps, places, strict=True)
        }
        self.numbers = np.arange(system.states.end, dtype=np.int32)
        """For each row, the abstract state's number in the transition system."""
        if self.is_direct:
            states = system.states.states[:, FIRST : system.states.end]
            codes = np.zeros(states.shape[1], np.uint64)
            for i, place in enumerate(places):
                codes += system.packing.values(states, i) * np.uint64(place)
            self.numbers = np.zeros(prod(sizes), np.int32)
            self.numbers[codes] = np.arange(FIRST, system.states.end)

    def rows(self, codes: NDArray[np.int64]) -> NDArray[np.signedinteger]:
        if self.is_direct:
            return codes
        return self.states.find(codes.view(np.uint64)[None])


class PatternDatabase(NamedTuple):
    lookup: StateIndex
    entries: Entries
    """For each row, a distance in each partition."""
    dead_ends: NDArray[np.bool_] | None
    """For each row, whether the goal is out of reach; None if it never is."""


class Heuristic:
    """With no partitions it estimates 0 everywhere."""

    def __init__(self, packing: Packing, partitions: Sequence[CostPartition] = ()) -> None:
        self.packing = packing
        self.partitions = partitions
        self.potentials = [partition.potential for partition in partitions]
        self.systems = list(dict.fromkeys(s for each in partitions for s in each.distances))
        largest = sum(_largest(system, partitions) for system in self.systems)
        self.type = np.min_scalar_type(-largest - 1)  # small entries are kinder to the cache
        # NumPy copies rows faster when their size is a power of two.
        self.width = 1 << max(0, len(partitions) - 1).bit_length()
        self.databases = [self._database(system, partitions) for system in self.systems]
        columns = [database.lookup.weights for database in self.databases]
        for potential in self.potentials:
            if potential is not None:
                columns.append(dict(enumerate(potential.weights)))
        self.sums = WeightSums(packing, columns)

    def _database(
        self, system: TransitionSystem, partitions: Sequence[CostPartition]
    ) -> PatternDatabase:
        index = StateIndex(system)
        entries = np.zeros((system.states.end, self.width), self.type)
        dead_ends = np.zeros(system.states.end, bool)
        for column, partition in enumerate(partitions):
            if system in partition.distances:
                distances = partition.distances[system]
                dead_ends = distances == INFINITE
                entries[:, column] = np.where(dead_ends, 0, distances)
        dead_ends[0] = False  # no state has that number
        return PatternDatabase(
            index,
            entries.take(index.numbers, axis=0),
            dead_ends.take(index.numbers) if dead_ends.any() else None,
        )

    def of(self, batch: Batch) -> Costs:
        """Each state's estimate, or INFINITE. The states must be reachable from the start."""
        sums = iter(self.sums.of(batch))
        totals = np.zeros((batch.shape[1], self.width), self.type)
        is_dead = np.zeros(batch.shape[1], bool)
        for database in self.databases:
            rows = database.lookup.rows(next(sums))
            totals += database.entries.take(rows, axis=0)
            if database.dead_ends is not None:
                is_dead |= database.dead_ends.take(rows)
        estimates = np.zeros(batch.shape[1], np.int64)
        for column, potential in enumerate(self.potentials):
            total = totals[:, column]
            if potential is not None:
                total = total + potential.estimates(next(sums))
            np.maximum(estimates, total, out=estimates)
        estimates[is_dead] = INFINITE
        return estimates


def _largest(system: TransitionSystem, partitions: Sequence[CostPartition]) -> int:
    columns = [p.distances[system] for p in partitions if system in p.distances]
    return max(int(column.max(where=column != INFINITE, initial=0)) for column in columns)
