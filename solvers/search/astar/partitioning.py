"""Saturated cost partitioning (Seipp, Keller and Helmert), which adds any tables up soundly.

Take the tables in some order. Each is worked out under the costs that are left, and then gives up
all that it does not need. Different orders suit different states, so a few are kept.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from saitan.solvers.search.astar.graph import FARTHEST, NO_WAY, Costs, Graph
from saitan.solvers.search.astar.heuristic import Index, Partition
from saitan.solvers.search.astar.potential import Potential
from saitan.solvers.search.astar.sums import Sums, Weights
from saitan.solvers.search.packed import Batch, Packing
from saitan.solvers.search.stateset import FIRST

MOST_PARTITIONS = 8
LEAST_GAIN = 0.002  # a partition that raises the estimates by less is not worth looking up
OVERHEAD = 20_000  # working a table out takes as long as this many moves, however small it is


def saturated(order: Sequence[Graph], costs: Costs, potential: Potential | None) -> Partition:
    """The potential, if there is one, comes first."""
    left = costs if potential is None else costs - potential.shares
    partition = Partition({}, potential)
    for graph in order:
        distances = graph.distances(left)
        if distances[FIRST:].any():
            partition.distances[graph] = distances
            left = np.minimum(left - graph.shares(distances), FARTHEST)
    return partition


class Chooser:
    """Picks the partitions that estimate some sample states highest."""

    def __init__(self, packing: Packing, costs: Costs, samples: Batch) -> None:
        self.packing = packing
        self.costs = costs
        self.samples = samples
        self.offered: list[tuple[Partition, Costs]] = []
        self.numbers: dict[Graph, NDArray[np.int32]] = {}

    def offer(self, partition: Partition) -> float:
        """Its mean estimate, over the samples."""
        estimates = np.zeros(self.samples.shape[1], np.int64)
        if partition.potential is not None:
            weights = dict(enumerate(partition.potential.weights))
            estimates += partition.potential.estimates(self._sums(weights))
        for graph, distances in partition.distances.items():
            estimates += np.minimum(distances.take(self._numbers(graph)), FARTHEST)
        estimates = np.minimum(estimates, FARTHEST)
        self.offered.append((partition, estimates))
        return float(estimates.mean())

    def offer_greedy_orders(
        self, graphs: Sequence[Graph], potential: Potential | None, work: int
    ) -> None:
        """For one sample after another, put first the tables that say most and take least."""
        if not graphs:
            return
        alone = [graph.distances(self.costs) for graph in graphs]
        wanted = np.array([g.shares(d) for g, d in zip(graphs, alone, strict=True)])
        surplus = self.costs - wanted.sum(axis=0)
        # What a table takes from the others: its share of the actions that are in demand.
        taken = np.minimum(np.maximum(wanted, 0), np.maximum(-surplus, 0)).sum(axis=1)
        says = np.array([d.take(self._numbers(g)) for g, d in zip(graphs, alone, strict=True)])
        scores = np.where(says == NO_WAY, 0, says) / np.maximum(taken, 1)[:, None]
        orders = max(2, work // sum(graph.size + OVERHEAD for graph in graphs))
        tried = set()
        for sample in range(min(orders, self.samples.shape[1])):
            order = tuple(graphs[i] for i in np.argsort(-scores[:, sample], kind="stable"))
            if order not in tried:
                tried.add(order)
                self.offer(saturated(order, self.costs, None))
                if sample == 0 and potential is not None:
                    self.offer(saturated(order, self.costs, potential))

    def best(self) -> list[Partition]:
        """One by one, the partition that raises the samples' estimates most."""
        chosen = []
        so_far = np.zeros(self.samples.shape[1], np.int64)
        for _ in range(min(MOST_PARTITIONS, len(self.offered))):
            gains = [np.maximum(estimates - so_far, 0).sum() for _, estimates in self.offered]
            if max(gains) <= LEAST_GAIN * so_far.sum(where=so_far < FARTHEST):
                break
            partition, estimates = self.offered[int(np.argmax(gains))]
            chosen.append(partition)
            so_far = np.maximum(so_far, estimates)
        return chosen

    def _sums(self, weights: Weights) -> Costs:
        sums: Costs = Sums(self.packing, [weights]).of(self.samples)[0]
        return sums

    def _numbers(self, graph: Graph) -> NDArray[np.int32]:
        if graph not in self.numbers:
            index = Index(graph)
            codes = self._sums(index.weights)
            self.numbers[graph] = index.numbers.take(index.rows(codes))
        return self.numbers[graph]
