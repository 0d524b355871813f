"""One direction of a breadth-first search: the states found so far, layer by layer."""

from collections.abc import Iterator

import numpy as np

from saitan.solvers.search.multi_step import MoveExpander
from saitan.solvers.search.packed import Batch
from saitan.solvers.search.stateset import FIRST, StateSet


class Side:
    """Layer 0 holds the given states, and layer d those that are first reached after d moves."""

    def __init__(self, expander: MoveExpander, roots: Batch) -> None:
        self.expander = expander
        self.seen = StateSet(words=len(roots))
        no_parents = np.zeros(roots.shape[1], np.intp)
        self.seen.add(roots, no_parents)
        self.bounds = [
            FIRST,
            self.seen.end,
        ]  # layer d is numbered from bounds[d] up to bounds[d + 1]

    @property
    def depth(self) -> int:
        """The number of the last complete layer."""
        return len(self.bounds) - 2

    @property
    def frontier(self) -> int:
        """The size of the last complete layer. It is 0 once the side is exhausted."""
        return self.bounds[-1] - self.bounds[-2]

    def layer(self, depth: int) -> slice:
        """The numbers of a layer's states."""
        return slice(self.bounds[depth], self.bounds[depth + 1])

    def states(self, numbers: slice) -> Batch:
        return self.seen.states[:, numbers]

    def grow(self) -> Iterator[slice]:
        """Yield the next layer's new states in batches. The layer is complete only at the end."""
        seen = self.seen
        for chunk in self.expander.chunks(self.bounds[-2], self.bounds[-1]):
            origins, _, after = self.expander.expand(seen.states[:, chunk])
            begin = seen.end
            seen.add(after, origins + chunk.start)
            yield slice(begin, seen.end)
        self.end_layer()

    def end_layer(self) -> None:
        """Make a layer of the states that were added since the last one."""
        self.bounds.append(self.seen.end)
