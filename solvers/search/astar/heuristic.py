"""The heuristic: the maximum of a few sums of pattern database entries.

A *pattern database* holds the goal distance of each state of an abstraction. A *cost partition*
splits each action's cost among several databases. A move lowers a database's entry by at most that
database's part of its cost, so it lowers the sum by at most its whole cost. In a goal state no
entry is above 0. Each sum is therefore admissible, and so is the maximum of the sums and 0.

A *small* database lists the abstract states that the start reaches, and has an entry for each cost
partition that uses it. A *large* one has a byte for every abstract state; see `large_table`.
"""

from collections.abc import Mapping, Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from saitan.solvers.search.astar.potential import Potential
from saitan.solvers.search.astar.transition_system import Costs, TransitionSystem
from saitan.solvers.search.kernels.compiler import Bytes, Ints, NumberRows, Rows
from saitan.solvers.search.kernels.distances import INFINITE
from saitan.solvers.search.kernels.estimates import (
    DEAD_END,
    NO_CODE,
    NO_POTENTIAL,
    UNREACHABLE,
    Estimator,
    enter_codes,
    raise_estimates,
)
from saitan.solvers.search.kernels.state_set import FIRST
from saitan.solvers.search.packing import Packing, as_rows, firsts_of

MAX_DIRECT = 2**20  # entries; a larger small database is looked up by hashing
CHUNK = 2**12  # states

Weights = Mapping[int, ArrayLike]
"""For some variables, a number for each value."""


class CostPartition(NamedTuple):
    """One way to split the actions' costs among small pattern databases and a potential."""

    distances: dict[TransitionSystem, Costs]
    """For each abstraction that is used, its goal distances under its part of the costs."""
    potential: Potential | None = None


class Lookup(NamedTuple):
    """A look-up in a large pattern database. A state's weights add up to its index."""

    weights: Weights
    first_entry: int
    unit: int
    """The cost that an entry of 1 stands for."""


class LargeSum(NamedTuple):
    """Look-ups in large pattern databases, of which no two count the same action."""

    lookups: Sequence[Lookup]
    entries: Bytes
    """The databases, one after another. All the sums of one heuristic share this array."""
    is_mirrored: bool = False


Part = CostPartition | LargeSum


class Codes(NamedTuple):
    """A small database's abstract states as numbers, each a sum of weights of a state's facts."""

    weights: Weights
    of_states: Ints
    """For each abstract state, from FIRST on."""
    direct_rows: int
    """If the codes are few enough to serve as rows, their range. Otherwise 0."""


def codes_of(system: TransitionSystem) -> Codes:
    sizes = system.packing.sizes
    is_direct = prod(sizes) <= MAX_DIRECT
    places = [
        prod(sizes[:i]) if is_direct else 2**field.shift
        for i, field in enumerate(system.packing.fields)
    ]
    value_maps = system.abstraction.value_maps
    weights = {v: np.array(value_maps[v]) * places[i] for i, v in enumerate(value_maps)}
    codes = np.zeros(len(system.states) - FIRST, np.int64)
    for field, place in zip(system.packing.fields, places, strict=True):
        codes += field.read(system.states[FIRST:]) * place
    return Codes(weights, codes, prod(sizes) if is_direct else 0)


class Heuristic:
    """With no parts it estimates 0 everywhere."""

    def __init__(self, packing: Packing, parts: Sequence[Part] = ()) -> None:
        self.packing = packing
        self.large_sums = [part for part in parts if isinstance(part, LargeSum)]
        self.partitions = [part for part in parts if isinstance(part, CostPartition)]
        self.systems = list(dict.fromkeys(s for each in self.partitions for s in each.distances))
        self._columns: list[Weights] = []
        large = [
            (self._column(weights), first_entry, unit)
            for each in self.large_sums
            for weights, first_entry, unit in each.lookups
        ]
        potentials = [
            (self._column(dict(enumerate(potential.weights))), potential.goal_weight)
            if potential
            else (NO_POTENTIAL, 0)
            for _, potential in self.partitions
        ]
        shift = self._shift()
        small, slots, small_entries = self._small_databases(shift)
        self._estimator = Estimator(
            packing.sums(self._columns),
            firsts_of(len(each.lookups) for each in self.large_sums),
            as_rows(large, 3),
            self.large_sums[0].entries if self.large_sums else np.empty(0, np.uint8),
            small,
            slots,
            small_entries,
            shift,
            as_rows(potentials, 2),
            codes=np.empty(0, np.int64),
            partial_sums=np.empty((0, 0), np.int64),
        )

    def estimator(self, most_states: int) -> Estimator:
        """The kernels' view, with its own room to estimate so many states at once."""
        partial_sums = np.empty((max(1, len(self.partitions)), most_states), np.int64)
        codes = np.empty(most_states, np.int64)
        return self._estimator._replace(codes=codes, partial_sums=partial_sums)

    def of(self, states: Rows) -> Costs:
        """Each state's estimate, or INFINITE. The states must be reachable from the start."""
        estimator = self.estimator(CHUNK)
        estimates = np.zeros(len(states), np.int64)
        for begin in range(0, len(states), CHUNK):
            chunk = states[begin : begin + CHUNK]
            for stage in range(len(estimator.stages)):
                raise_estimates(estimator, stage, chunk, len(chunk), estimates[begin:])
        return estimates

    @property
    def bytes(self) -> int:
        """The memory of the databases, and of the transition systems behind them."""
        estimator = self._estimator
        arrays: list[NDArray[Any]] = [
            estimator.large_entries,
            estimator.small_entries,
            estimator.slots,
        ]
        for system in self.systems:
            arrays += [system.states, *system.edges]
        for partition in self.partitions:
            arrays += partition.distances.values()
        return sum(array.nbytes for array in arrays)

    def in_words(self) -> str:
        large = {lookup.first_entry for each in self.large_sums for lookup in each.lookups}
        databases = len(self.systems) + len(large)
        if not databases:
            return ""
        words = f", with {databases} pattern database{'' if databases == 1 else 's'}"
        if large:
            words += f" of {len(self._estimator.large_entries):,} large entries"
        if mirrored := sum(each.is_mirrored for each in self.large_sums):
            words += f", looked up under {mirrored + 1} symmetries"
        return words

    def _column(self, weights: Weights) -> int:
        self._columns.append(weights)
        return len(self._columns) - 1

    def _shift(self) -> int:
        """The low bits that a distance must lose, by rounding down, to fit an entry of 31 bits."""
        columns = [column for each in self.partitions for column in each.distances.values()]
        largest = max((c.max(where=c != INFINITE, initial=0) for c in columns), default=0)
        return max(0, int(largest).bit_length() - 31)

    def _small_databases(self, shift: int) -> tuple[Rows, Rows, NumberRows]:
        """The Estimator's `small`, `slots` and `small_entries`. A free slot leads to row 0."""
        all_codes = list(map(codes_of, self.systems))
        sizes = [codes.direct_rows or len(codes.of_states) for codes in all_codes]
        entries = np.full((1 + sum(sizes), len(self.partitions)), UNREACHABLE, np.int32)
        small = []
        tables = [np.empty((0, 2), np.int64)]
        for system, codes, first in zip(
            self.systems, all_codes, 1 + firsts_of(sizes), strict=False
        ):
            column = self._column(codes.weights)
            if codes.direct_rows:
                rows = first + codes.of_states
                small.append((column, first, 0))
            else:
                rows = first + np.arange(len(codes.of_states))
                slots = np.full((1 << (3 * len(rows) // 2).bit_length(), 2), (NO_CODE, 0))
                enter_codes(slots, codes.of_states, first)
                small.append((column, sum(map(len, tables)), len(slots)))
                tables.append(slots)
            entries[rows] = self._entries(system, shift)
        return as_rows(small, 3), np.vstack(tables), entries

    def _entries(self, system: TransitionSystem, shift: int) -> NumberRows:
        entries = np.zeros((len(system.states) - FIRST, len(self.partitions)), np.int32)
        for column, partition in enumerate(self.partitions):
            if system in partition.distances:
                distances = partition.distances[system][FIRST:]
                is_dead = distances == INFINITE  # whatever the costs are
                entries[:, column] = np.where(is_dead, 0, distances >> shift)
        entries[is_dead] = DEAD_END
        return entries
