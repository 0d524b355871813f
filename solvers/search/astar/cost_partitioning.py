"""Saturated cost partitioning (Seipp, Keller and Helmert), which makes any abstractions additive.

Take the abstractions in some order. Compute each one's goal distances under the remaining costs,
and subtract from those only its saturated costs: the part that it needs to keep these distances.
Different orders suit different states, so a few are kept.
"""

from collections.abc import Sequence

import numpy as np

from saitan.solvers.search.astar.heuristic import (
    CostPartition,
    Heuristic,
    LargeSum,
    Part,
    Weights,
    codes_of,
)
from saitan.solvers.search.astar.potential import Potential
from saitan.solvers.search.astar.transition_system import Costs, TransitionSystem
from saitan.solvers.search.kernels.compiler import Ints, Rows
from saitan.solvers.search.kernels.distances import INFINITE, MAX_DISTANCE
from saitan.solvers.search.kernels.state_set import FIRST
from saitan.solvers.search.packing import Packing

MOST_PARTS = 8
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


class PartSelector:
    """Picks the parts of a heuristic that estimate some sample states highest."""

    def __init__(self, packing: Packing, costs: Costs, samples: Rows) -> None:
        self.packing = packing
        self.costs = costs
        self.samples = samples
        self.offered: list[tuple[Part, Costs]] = []
        self.numbers: dict[TransitionSystem, Ints] = {}

    def offer(self, part: Part) -> float:
        """Add a candidate. Returns its mean estimate over the samples."""
        estimates = np.zeros(len(self.samples), np.int64)
        if isinstance(part, LargeSum):
            estimates = Heuristic(self.packing, [part]).of(self.samples)
        else:
            if part.potential is not None:
                weights = dict(enumerate(part.potential.weights))
                estimates += part.potential.estimates(self._sums(weights))
            for system, distances in part.distances.items():
                estimates += np.minimum(distances.take(self._numbers(system)), MAX_DISTANCE)
        estimates = np.minimum(estimates, MAX_DISTANCE)
        self.offered.append((part, estimates))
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
        for sample in range(min(orders, len(self.samples))):
            order = tuple(systems[i] for i in np.argsort(-scores[:, sample], kind="stable"))
            if order not in tried:
                tried.add(order)
                self.offer(saturated(order, self.costs, None))
                if sample == 0 and potential is not None:
                    self.offer(saturated(order, self.costs, potential))

    def best(self) -> list[Part]:
        """Choose greedily: each time, the part that raises the samples' estimates most."""
        chosen = []
        so_far = np.zeros(len(self.samples), np.int64)
        for _ in range(min(MOST_PARTS, len(self.offered))):
            gains = [np.maximum(estimates - so_far, 0).sum() for _, estimates in self.offered]
            if max(gains) <= LEAST_GAIN * so_far.sum(where=so_far < MAX_DISTANCE):
                break
            part, estimates = self.offered[int(np.argmax(gains))]
            chosen.append(part)
            so_far = np.maximum(so_far, estimates)
        return chosen

    def _sums(self, weights: Weights) -> Costs:
        sums = np.zeros(len(self.samples), np.int64)
        for v, row in weights.items():
            sums += np.take(row, self.packing.fields[v].read(self.samples))
        return sums

    def _numbers(self, system: TransitionSystem) -> Ints:
        """The number of each sample's abstract state."""
        if system not in self.numbers:
            weights, codes, _ = codes_of(system)
            order = np.argsort(codes)
            self.numbers[system] = (
                FIRST + order[codes.searchsorted(self._sums(weights), sorter=order)]
            )
        return self.numbers[system]
