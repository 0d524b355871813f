"""One end of a breadth-first search: the states found so far, layer by layer."""

from collections.abc import Iterator

import numpy as np

from saitan.solvers.search.multi_step import MoveExpander
from saitan.solvers.search.packed import Batch
from saitan.solvers.search.stateset import FIRST, StateSet


class Side:
    """The states found from some seeds. Layer d holds those that are d moves from the nearest."""

    def __init__(self, expander: MoveExpander, seeds: Batch) -> None:
        self.expander = expander
        self.seen = StateSet(words=len(seeds))
        no_parents = np.zeros(seeds.shape[1], np.intp)
        self.seen.add(seeds, no_parents)
        self.edges = [FIRST, self.seen.end]  # layer d is numbered from edges[d] up to edges[d + 1]

    @property
    def depth(self) -> int:
        """The number of the last whole layer."""
        return len(self.edges) - 2

    @property
    def frontier(self) -> int:
        """The size of the last whole layer. It is 0 once the side is exhausted."""
        return self.edges[-1] - self.edges[-2]

    def layer(self, depth: int) -> slice:
        """The numbers of a layer's states."""
        return slice(self.edges[depth], self.edges[depth + 1])

    def states(self, numbers: slice) -> Batch:
        return self.seen.states[:, numbers]

    def grow(self) -> Iterator[slice]:
        """Find the next layer, yielding new states' numbers. It counts only if this runs out."""
        seen = self.seen
        for chunk in self.expander.chunks(self.edges[-2], self.edges[-1]):
            origins, _, after = self.expander.expand(seen.states[:, chunk])
            begin = seen.end
            seen.add(after, origins + chunk.start)
            yield slice(begin, seen.end)
        self.end_layer()

    def end_layer(self) -> None:
        """Make a layer of the states that were added since the last one."""
        self.edges.append(self.seen.end)
