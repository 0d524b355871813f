"""One direction of a breadth-first search: the classes of states found so far, layer by layer."""

from collections.abc import Iterator
from itertools import pairwise
from operator import itemgetter

import numpy as np

from saitan.solvers.search.classes import Classes
from saitan.solvers.search.expander import Expander
from saitan.solvers.search.kernels import breadth_first
from saitan.solvers.search.kernels.breadth_first import CURSOR, DEPTH, Layers, Target
from saitan.solvers.search.kernels.canonical import canonicalise
from saitan.solvers.search.kernels.compiler import Ints, Rows
from saitan.solvers.search.kernels.state_set import ABSENT, FIRST
from saitan.solvers.search.state_set import StateSet, enlarged
from saitan.solvers.search.threads import on_each_core

BUDGET = 2**18  # successors for each core in one call of `grow`: some milliseconds
SHARED = 2**14  # states; fewer are not worth sharing among threads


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

    def grow(self, target: Target, widest: int, cores: int = 1, budget: int = BUDGET) -> int:
        """Do some work on the next layers, and stop after one that is wider than `widest`.

        Stop at once at a new state that the target has, and return its number; otherwise ABSENT.
        """
        if cores > 1 and self.layer(self.depth).stop - self.layers.progress[CURSOR] >= SHARED:
            return self._grow_in_threads(target, cores, budget)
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

    def _grow_in_threads(self, target: Target, cores: int, budget: int) -> int:
        """The threads only read the set. What they do not find in it is added after they end."""
        progress = self.layers.progress
        begin = int(progress[CURSOR])
        branching = 1 + self.generated // begin
        end = min(begin + cores * max(1, budget // branching), self.layer(self.depth).stop)
        shares = iter(pairwise(np.linspace(begin, end, cores + 1, dtype=np.int64).tolist()))
        found = on_each_core(cores, lambda: self._unseen_successors(*next(shares)))
        progress[CURSOR] = end
        first_new = self.seen.end
        for _, generated, parents, states in sorted(found, key=itemgetter(0)):
            self.generated += generated
            self.seen.add(states, parents)
        new = self.seen.states[first_new:]
        hit = breadth_first.first_hit(target, new, len(new), np.empty(len(new), np.int64))
        return ABSENT if hit < 0 else first_new + hit

    def _unseen_successors(self, begin: int, end: int) -> tuple[int, int, Ints, Rows]:
        """`begin`, the number of successors, and the parents and states of those not in the set."""
        symmetries = self.classes.for_a_thread()
        generated = 0
        parents = [np.empty(0, np.int64)]
        states = [self.seen.states[:0]]
        for origins, scratch, after in self.expander.expand(self.seen.states[begin:end]):
            generated += len(after)
            canonicalise(symmetries, after, len(after))
            count = breadth_first.keep_unseen(self.seen.store, after, origins, scratch)
            parents.append(begin + origins[:count])
            states.append(after[:count].copy())
        return begin, generated, np.concatenate(parents), np.concatenate(states)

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
        """Scan the last complete layer for a state, since `seen.find` may give no numbers."""
        (place,) = np.flatnonzero((self.states_at(self.depth) == state).all(axis=1))
        return self.layer(self.depth)[place]
