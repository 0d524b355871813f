"""Saturated cost partitioning (Seipp, Keller and Helmert), which makes any abstractions additive.

Take the abstractions in some order. Compute each one's goal distances under the remaining costs,
and subtract from those only its saturated costs: the part that it needs to keep these distances.
Different orders suit different states, so a few are kept.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from saitan.solvers.search.astar.heuristic import CostPartition, StateIndex
from saitan.solvers.search.astar.potential import Potential
from saitan.solvers.search.astar.transition_system import (
    INFINITE,
    MAX_DISTANCE,
    Costs,
    TransitionSystem,
)
from saitan.solvers.search.astar.weight_sums import Weights, WeightSums
from saitan.solvers.search.packed import Batch, Packing
from saitan.solvers.search.stateset import FIRST

MOST_PARTITIONS = 8
LEAST_GAIN = 0.002  # a partition that raises the estimates by less is not worth looking up
OVERHEAD = 20_000  # the fixed cost of computing distances, counted in transitions


def saturated(
    order: Sequence[TransitionSystem], costs: Costs, potential: Potential | None
) -> CostPartition:
    """The potential, if there is one, comes first."""
    left = costs if potential is None else costs - potential.saturated_costs
    partition = CostPartition({}, potential)
    for system in order:
        distances = system.distances(left)
        if distances[FIRST:].any():
            partition.distances[system] = distances
            left = np.minimum(left - system.saturated_costs(distances), MAX_DISTANCE)
    return partition


class PartitionSelector:
    """Picks the partitions that estimate some sample states highest."""

    def __init__(self, packing: Packing, costs: Costs, samples: Batch) -> None:
        self.packing = packing
        self.costs = costs
        self.samples = samples
        self.offered: list[tuple[CostPartition, Costs]] = []
        self.numbers: dict[TransitionSystem, NDArray[np.int32]] = {}

    def offer(self, partition: CostPartition) -> float:
        """Add a candidate. Returns its mean estimate over the samples."""
        estimates = np.zeros(self.samples.shape[1], np.int64)
        if partition.potential is not None:
            weights = dict(enumerate(partition.potential.weights))
            estimates += partition.potential.estimates(self._sums(weights))
        for system, distances in partition.distances.items():
            estimates += np.minimum(distances.take(self._numbers(system)), MAX_DISTANCE)
        estimates = np.minimum(estimates, MAX_DISTANCE)
        self.offered.append((partition, estimates))
        return float(estimates.mean())

    def offer_greedy_orders(
        self, systems: Sequence[TransitionSystem], potential: Potential | None, work: int
    ) -> None:
        """For each sample, order the abstractions by their estimate per unit of cost taken."""
        if not systems:
            return
        alone = [system.distances(self.costs) for system in systems]
        wanted = np.array([g.saturated_costs(d) for g, d in zip(systems, alone, strict=True)])
        surplus = self.costs - wanted.sum(axis=0)
        # The cost that each takes from the others, on actions whose cost cannot serve them all.
        taken = np.minimum(np.maximum(wanted, 0), np.maximum(-surplus, 0)).sum(axis=1)
        estimates = np.array(
            [d.take(self._numbers(g)) for g, d in zip(systems, alone, strict=True)]
        )
        scores = np.where(estimates == INFINITE, 0, estimates) / np.maximum(taken, 1)[:, None]
        orders = max(2, work // sum(system.size + OVERHEAD for system in systems))
        tried = set()
        for sample in range(min(orders, self.samples.shape[1])):
            order = tuple(systems[i] for i in np.argsort(-scores[:, sample], kind="stable"))
            if order not in tried:
                tried.add(order)
                self.offer(saturated(order, self.costs, None))
                if sample == 0 and potential is not None:
                    self.offer(saturated(order, self.costs, potential))

    def best(self) -> list[CostPartition]:
        """Choose greedily: each time, the partition that raises the samples' estimates most."""
        chosen = []
        so_far = np.zeros(self.samples.shape[1], np.int64)
        for _ in range(min(MOST_PARTITIONS, len(self.offered))):
            gains = [np.maximum(estimates - so_far, 0).sum() for _, estimates in self.offered]
            if max(gains) <= LEAST_GAIN * so_far.sum(where=so_far < MAX_DISTANCE):
                break
            partition, estimates = self.offered[int(np.argmax(gains))]
            chosen.append(partition)
            so_far = np.maximum(so_far, estimates)
        return chosen

    def _sums(self, weights: Weights) -> Costs:
        sums: Costs = WeightSums(self.packing, [weights]).of(self.samples)[0]
        return sums

    def _numbers(self, system: TransitionSystem) -> NDArray[np.int32]:
        if system not in self.numbers:
            index = StateIndex(system)
            codes = self._sums(index.weights)
            self.numbers[system] = index.numbers.take(index.rows(codes))
        return self.numbers[system]
