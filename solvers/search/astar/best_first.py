"""A*.

g is the cost of the cheapest known path to a state, h its estimate, and f their sum. A state stays
in the open list until it has been expanded with its current g. So on any cheapest plan, the first
state not yet expanded with its optimal g is in the open list with that g, and the least f in the
open list is a lower bound. A state whose g falls is reopened, so h need not be consistent. Nor need
it be the same for symmetric states, or stay the same during the search.
"""

import numpy as np

from saitan.solvers.search.astar.heuristic import Heuristic
from saitan.solvers.search.classes import Classes
from saitan.solvers.search.expander import Expander
from saitan.solvers.search.kernels import best_first
from saitan.solvers.search.kernels.best_first import BEST_COST, BEST_GOAL, EXPANDED, OPEN, Nodes
from saitan.solvers.search.kernels.compiler import Rows
from saitan.solvers.search.kernels.conditions import Conditions
from saitan.solvers.search.kernels.distances import INFINITE
from saitan.solvers.search.kernels.state_set import ABSENT, FIRST
from saitan.solvers.search.kernels.states import BATCH
from saitan.solvers.search.state_set import StateSet, enlarged

POPPED_AT_ONCE = 32
RESERVED = 2**18  # states; fewer are popped at once if they could have more successors than this
BYTES_PER_NODE = 9 + 16  # beside its state: its g and its flag, and its entry in the open list


class BestFirst:
    """The symmetries must keep the start, since a small database knows only reachable states."""

    def __init__(
        self, expander: Expander, goals: Conditions, classes: Classes, memory: float
    ) -> None:
        self.expander = expander
        self.goals = goals
        self.classes = classes
        packing = expander.packing
        self.seen = StateSet(packing, memory / 3)
        self.seen.add(classes.canonical(packing.pack([expander.task.start])))
        popped = max(1, min(POPPED_AT_ONCE, RESERVED // max(1, len(expander.task.actions))))
        self.nodes = Nodes(
            g=np.zeros(self.seen.end, np.int64),
            is_closed=np.zeros(self.seen.end, np.uint8),
            heap=np.empty((0, 2), np.int64),
            counters=np.array([0, 0, INFINITE, ABSENT]),
            popped=np.empty(popped, np.int64),
            popped_states=np.empty((popped, packing.words), np.int64),
        )
        self.generated = 0
        self.use(Heuristic(packing))

    def use(self, heuristic: Heuristic) -> None:
        """Change the heuristic, and refill the open list with the states that are not closed."""
        self.heuristic = heuristic
        room = len(self.expander.out.states)
        self.estimator = heuristic.estimator(room)
        waiting = FIRST + np.flatnonzero(self.nodes.is_closed[FIRST : self.seen.end] == 0)
        self.nodes.counters[OPEN] = 0
        self._reserve(len(waiting))
        estimates = np.empty(room, np.int64)
        for begin in range(0, len(waiting), room):
            numbers = waiting[begin : begin + room]
            states = self.seen.states[numbers]
            best_first.open_states(
                self.estimator, self.goals, self.nodes, states, numbers, len(numbers), estimates
            )

    @property
    def best_cost(self) -> int:
        """Of the cheapest plan found, or INFINITE."""
        return int(self.nodes.counters[BEST_COST])

    @property
    def lower_bound(self) -> int:
        """INFINITE if there is no plan."""
        least_f = self.nodes.heap[0, 0] if self.nodes.counters[OPEN] else INFINITE
        return min(int(least_f), self.best_cost)

    def step(self, budget: int) -> None:
        """Generate about so many successors."""
        most_successors = len(self.nodes.popped) * len(self.expander.task.actions)
        self.seen.reserve(most_successors)
        self._reserve(most_successors)
        # A batch is a few states, or one that has many successors. More would spoil tie-breaking.
        popped = 1 + BATCH * self.nodes.counters[EXPANDED] // (1 + self.generated)
        self.generated += best_first.search(
            self.expander.actions,
            self.classes.symmetries,
            self.expander.out,
            self.estimator,
            self.goals,
            self.seen.store,
            self.nodes._replace(popped=self.nodes.popped[:popped]),
            budget,
        )

    def bytes_after(self, more: int) -> int:
        """The most memory that it may take on the way to so many more states."""
        count = self.seen.count + more + len(self.nodes.popped) * len(self.expander.task.actions)
        return self.seen.bytes_for(count) + BYTES_PER_NODE * count

    def _reserve(self, more_open: int) -> None:
        g, is_closed, heap, counters, *_ = self.nodes
        rows = len(self.seen.store.states)
        if len(g) < rows:
            g = enlarged(g[: self.seen.end], rows)
            is_closed = enlarged(is_closed[: self.seen.end], rows)
        if len(heap) < counters[OPEN] + more_open:
            heap = enlarged(heap[: counters[OPEN]], max(rows, 2 * (counters[OPEN] + more_open)))
        self.nodes = self.nodes._replace(g=g, is_closed=is_closed, heap=heap)

    def plan(self) -> list[int]:
        """The cheapest actions along the path to the best goal."""
        path = self.seen.path_to(self.nodes.counters[BEST_GOAL])
        return self.expander.plan_along(self.seen.states[path], self.classes)

    def samples(self, count: int) -> Rows:
        """The start, and a random sample of the states seen."""
        numbers = np.random.default_rng(0).integers(FIRST, self.seen.end, count)
        numbers[0] = FIRST
        return self.seen.states[numbers]

    def in_words(self) -> str:
        return f"{self.classes.in_words(self.nodes.counters[EXPANDED])} expanded"
