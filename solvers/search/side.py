"""One direction of a breadth-first search: the classes of states found so far, layer by layer."""

from collections.abc import Iterator

import numpy as np

from saitan.solvers.search.classes import Classes
from saitan.solvers.search.expander import Expander
from saitan.solvers.search.kernels import breadth_first
from saitan.solvers.search.kernels.breadth_first import DEPTH, Layers, Target
from saitan.solvers.search.kernels.canonical import canonicalise
from saitan.solvers.search.kernels.compiler import Ints, Rows
from saitan.solvers.search.kernels.state_set import ABSENT, FIRST
from saitan.solvers.search.state_set import StateSet, enlarged

BUDGET = 2**19  # successors in one call of `grow`: some tens of milliseconds


class Side:
    """Layer 0 holds the given states, and layer d those that are first reached after d moves."""

    def __init__(self, expander: Expander, classes: Classes, seen: StateSet, roots: Rows) -> None:
        self.expander = expander
        self.classes = classes
        self.seen = seen
        seen.add(classes.canonical(roots))
        bounds = enlarged(np.array([FIRST, seen.end]), 64)
        self.layers = Layers(bounds, np.array([0, FIRST]))
        self.generated = 0

    @property
    def depth(self) -> int:
        """The number of the last complete layer."""
        return int(self.layers.progress[DEPTH])

    @property
    def frontier(self) -> int:
        """The size of the last complete layer. It is 0 once the side is exhausted."""
        return len(self.layer(self.depth))

    def layer(self, depth: int) -> range:
        """The numbers of a layer's states."""
        return range(self.layers.bounds[depth], self.layers.bounds[depth + 1])

    def states_at(self, depth: int) -> Rows:
        layer = self.layer(depth)
        return self.seen.states[layer.start : layer.stop]

    def grow(self, target: Target, widest: int, budget: int = BUDGET) -> int:
        """Do some work on the next layers, and stop after one that is wider than `widest`.

        Stop at once at a new state that the target has, and return its number; otherwise ABSENT.
        """
        bounds = self.layers.bounds
        if self.depth + 2 >= len(bounds):
            self.layers = self.layers._replace(bounds=enlarged(bounds, 2 * len(bounds)))
        generated, met, room = breadth_first.grow(
            self.expander.actions,
            self.classes.symmetries,
            self.expander.out,
            self.seen.store,
            self.layers,
            target,
            widest,
            budget,
        )
        self.generated += generated
        self.seen.reserve(room)
        return met

    def hits(self, states: Rows, target: Target) -> Iterator[tuple[Ints, Rows]]:
        """The moves from some states into a target: their origins' indices, and their results.

        It stores nothing, so several threads can call it at once.
        """
        symmetries = self.classes.for_a_thread()
        for origins, _, after in self.expander.expand(states):
            canonicalise(symmetries, after, len(after))
            marks = np.empty(len(after), np.int64)
            if breadth_first.first_hit(target, after, len(after), marks) >= 0:
                yield origins[marks != ABSENT], after[marks != ABSENT]

    def path_to(self, number: int) -> Rows:
        """The states from a root to this one."""
        return self.seen.states[self.seen.path_to(number)]

    def number_in_frontier(self, state: Ints) -> int:
        """The number of a state of the last complete layer. A dense set could not look it up."""
        (place,) = np.flatnonzero((self.states_at(self.depth) == state).all(axis=1))
        return self.layer(self.depth)[place]
