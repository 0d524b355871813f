"""A* in batches.

g is the cost of the cheapest known path to a state, h its estimate, and f their sum. A state stays
in the open list until it has been expanded with its current g. So on any cheapest plan, the first
state not yet expanded with its optimal g is in the open list with that g, and the least f in the
open list is a lower bound. A batch may include states above the least f. If such a state's g falls
later, it is reopened.
"""

import heapq
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from saitan.models.task import Task
from saitan.solvers.search.astar.heuristic import Heuristic
from saitan.solvers.search.astar.transition_system import INFINITE, Costs
from saitan.solvers.search.expander import Expander
from saitan.solvers.search.packed import Batch, Indices, Matcher
from saitan.solvers.search.stateset import FIRST, StateSet

Numbers = NDArray[np.int32]
Key = tuple[int, int]  # f, and then h: of two equal states, the nearer to the goal goes first

SMALLEST_BATCH = 32  # below this, the time goes on calling NumPy
BATCH_SHARE = 32  # a batch is at most 1/32 of the states expanded so far
SUCCESSORS_AT_ONCE = 2**15


class OpenList:
    """The numbers of the open states, in a bucket for each f and h."""

    def __init__(self) -> None:
        self.buckets: dict[Key, list[Numbers]] = {}
        self.keys: list[Key] = []

    @property
    def least_f(self) -> int:
        return self.keys[0][0] if self.keys else INFINITE

    def push(self, numbers: Numbers, f: Costs, h: Costs) -> None:
        if not len(numbers):
            return
        f_above = f - f.min()
        h_above = h - h.min()
        span = int(h_above.max()) + 1
        if (int(f_above.max()) + 1) * span < 2**16:  # sorted by counting, which is far quicker
            order = np.argsort((f_above * span + h_above).astype(np.uint16), kind="stable")
        else:
            order = np.lexsort((h, f))
        numbers = numbers.take(order)
        f = f.take(order)
        h = h.take(order)
        changes = np.flatnonzero((f[1:] != f[:-1]) | (h[1:] != h[:-1])) + 1
        for begin, end in pairwise([0, *changes.tolist(), len(numbers)]):
            key = f.item(begin), h.item(begin)
            if key not in self.buckets:
                self.buckets[key] = []
                heapq.heappush(self.keys, key)
            self.buckets[key].append(numbers[begin:end])

    def pop(self, most: int) -> tuple[Numbers, Costs]:
        """The states that come first, and the g with which each was pushed."""
        least_f = self.least_f
        pieces = []
        costs = []
        count = 0
        while self.keys and count < most:
            f, h = key = self.keys[0]
            if f > least_f and count >= SMALLEST_BATCH:
                break
            bucket = self.buckets[key]
            piece = bucket.pop()
            room = most - count if f == least_f else SMALLEST_BATCH - count
            if len(piece) > room:
                bucket.append(piece[:-room])
                piece = piece[-room:]
            if not bucket:
                del self.buckets[heapq.heappop(self.keys)]
            pieces.append(piece)
            costs.append(f - h)
            count += len(piece)
        return np.concatenate(pieces), np.repeat(costs, [len(piece) for piece in pieces])


class Search:
    """One run from the start, with one heuristic."""

    def __init__(self, task: Task, expander: Expander, heuristic: Heuristic) -> None:
        packing = heuristic.packing
        self.expander = expander
        self.heuristic = heuristic
        self.goal = Matcher(packing, [task.goal])
        self.seen = StateSet(packing.words)
        self.g = np.full(len(self.seen.parents), INFINITE)
        self.open = OpenList()
        self.expanded = 0
        self.generated = 0
        self.best_cost = INFINITE
        """Of the cheapest plan found."""
        self.best_goal = 0
        """The number of that plan's last state."""
        self._reach(packing.pack([task.start]), np.zeros(1, np.intp), np.zeros(1, np.int64))

    @property
    def lower_bound(self) -> int:
        """INFINITE if there is no plan."""
        return min(self.open.least_f, self.best_cost)

    @property
    def is_over(self) -> bool:
        return self.open.least_f >= self.best_cost

    def step(self) -> None:
        """Expand one batch."""
        branching = (self.generated + 1) / (self.expanded + 1)
        most = min(self.expanded // BATCH_SHARE, int(SUCCESSORS_AT_ONCE / branching))
        numbers, g = self.open.pop(max(SMALLEST_BATCH, min(most, 2 * self.expander.chunk)))
        is_current = self.g.take(numbers) == g  # or else a cheaper path was found since
        numbers = numbers[is_current]
        g = g[is_current]
        origins, actions, after = self.expander.expand(self.seen.states.take(numbers, axis=1))
        self.expanded += len(numbers)
        self.generated += len(origins)
        g_after = g.take(origins) + self.expander.costs.take(actions)
        self._reach(after, numbers.take(origins), g_after)

    def _reach(self, batch: Batch, parents: Indices, g: Costs) -> None:
        """Record these paths, and open each state that is new or has become cheaper."""
        numbers = self.seen.add(batch, parents)
        if self.seen.end > len(self.g):
            self.g = np.concatenate([self.g, np.full(self.seen.end // 2 + len(g), INFINITE)])
        cheaper = self._cheapest_of_each(numbers, g)
        numbers = numbers.take(cheaper)
        g = g.take(cheaper)
        self.seen.parents[numbers] = parents.take(cheaper)
        batch = batch.take(cheaper, axis=1)
        h = self.heuristic.of(batch)
        self._look_for_goals(batch, numbers, g, h)
        promising = np.flatnonzero(g + h < self.best_cost)
        h = h.take(promising)
        self.open.push(numbers.take(promising), g.take(promising) + h, h)

    def _cheapest_of_each(self, numbers: Numbers, g: Costs) -> Indices:
        """Lower the states' g. Returns one cheapest path for each state that improved."""
        paths = np.flatnonzero(g < self.g.take(numbers))
        np.minimum.at(self.g, numbers.take(paths), g.take(paths))
        paths = paths[self.g.take(numbers.take(paths)) == g.take(paths)]
        # To break ties, each path writes its index at its state, and the last writer wins.
        improved = numbers.take(paths)
        self.seen.parents[improved] = paths
        chosen: Indices = paths[self.seen.parents.take(improved) == paths]
        return chosen

    def _look_for_goals(self, batch: Batch, numbers: Numbers, g: Costs, h: Costs) -> None:
        near = np.flatnonzero((h == 0) & (g < self.best_cost))
        if len(near):
            goals = near[self.goal.any(batch.take(near, axis=1))]
            if len(goals):
                cheapest = goals[np.argmin(g.take(goals))]
                self.best_cost = g.item(cheapest)
                self.best_goal = numbers.item(cheapest)

    def plan(self) -> list[int]:
        """The cheapest actions along the path to the best goal."""
        return self.expander.actions_along(self.seen.path_to_root(self.best_goal)[:, ::-1])

    def samples(self, count: int) -> Batch:
        """The start, and a random sample of the states seen."""
        numbers = np.random.default_rng(0).integers(FIRST, self.seen.end, count)
        numbers[0] = FIRST
        return self.seen.states.take(numbers, axis=1)
