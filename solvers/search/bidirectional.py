"""Breadth-first search from the start and, where the goal allows, from the goal.

If no state is both within a moves of the start and within b moves of the goal, then no plan has
a + b moves or fewer. So the first state that both searches find lies on a shortest plan.

With symmetry, both sides search the graph of the classes. A symmetry keeps the goal, so all the
states of a class are equally far from it, and the start's class is as far from the goal's classes
as the start is from the goal. Both sides use one canonical form, so they cannot miss each other.
"""

from functools import cached_property
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from saitan.models.task import State, Task
from saitan.solvers.search.classes import Classes
from saitan.solvers.search.expander import Expander
from saitan.solvers.search.inverse_actions import inverse_actions
from saitan.solvers.search.kernels.breadth_first import Target
from saitan.solvers.search.kernels.compiler import Ints, Rows
from saitan.solvers.search.kernels.state_set import ABSENT
from saitan.solvers.search.matching import matcher
from saitan.solvers.search.packing import Packing
from saitan.solvers.search.side import BUDGET, Side
from saitan.solvers.search.state_set import MAX_STATES, StateSet
from saitan.solvers.search.threads import on_each_core

MAX_GOAL_STATES = 4096
HUGE = 2**20  # states; a smaller layer is never probed before it is stored
PROBED_AT_ONCE = 2**15  # states


class Graph:
    """A Task's states and whole moves, in both directions. Searches can share one."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.packing = Packing(task)
        self.forwards = Expander(task, self.packing, task.actions, whole_moves=True)

    @cached_property
    def backwards(self) -> Expander | None:
        """None if there are too many inverse actions."""
        actions = inverse_actions(self.task)
        if actions is None:
            return None
        return Expander(self.task, self.packing, actions, whole_moves=True)

    @cached_property
    def no_target(self) -> Target:
        """A Target that no state meets."""
        return Target(StateSet(self.packing).store, matcher(self.task, self.packing, []))

    @cached_property
    def goal(self) -> Target:
        return self.no_target._replace(goals=matcher(self.task, self.packing, self.task.goals))

    def target(self, states: StateSet) -> Target:
        return self.no_target._replace(store=states.store)

    def goal_states(self) -> list[State] | None:
        """The goal states that are not forbidden, or None if there are too many."""
        task = self.task
        variables = range(len(task.variables))
        boxes = [[sorted(goal.get(v, task.domain(v))) for v in variables] for goal in task.goals]
        if sum(prod(map(len, box)) for box in boxes) > MAX_GOAL_STATES:
            return None
        return [state for box in boxes for state in product(*box) if not task.is_forbidden(state)]


class Meeting(NamedTuple):
    """A move from the frontier of one side to the frontier of the other, or else to a goal."""

    side: Side
    origin: int
    reached: Ints


class Search:
    def __init__(self, graph: Graph, classes: Classes, memory: float, forward_first: int = 0):
        """The forward side grows alone until it has `forward_first` states."""
        self.graph = graph
        self.classes = classes
        self.forward_first = forward_first
        self.meeting: Meeting | None = None

        def side(expander: Expander, roots: list[State]) -> Side:
            seen = StateSet(graph.packing, memory, needs_numbers=False)
            return Side(expander, classes, seen, graph.packing.pack(roots))

        self.forward = side(graph.forwards, [graph.task.start])
        self.backward = None
        goals = graph.goal_states()
        if goals is not None and graph.backwards is not None:
            self.backward = side(graph.backwards, goals)
        self.sides = [self.forward, *([self.backward] if self.backward else [])]
        self.growing: Side | None = None
        """The side whose next layer is under way."""
        self.is_probed = False
        """Whether that layer is already known not to meet the other side."""

    @property
    def is_exhausted(self) -> bool:
        """Whether a side has run out of states, so that there is no plan."""
        return self.forward.depth > 0 and any(side.frontier == 0 for side in self.sides)

    @property
    def is_over(self) -> bool:
        return self.meeting is not None or self.is_exhausted

    @property
    def lower_bound(self) -> int:
        return sum(side.depth for side in self.sides) + 1 + self.is_probed

    @property
    def count(self) -> int:
        return sum(side.seen.count for side in self.sides)

    def in_words(self) -> str:
        depths = " + ".join(str(side.depth) for side in self.sides)
        return f"depth {depths}, {self.classes.in_words(self.count)}"

    def step(self, cores: int, budget: int = BUDGET) -> None:
        """Do some work. A layer is finished before the other side gets a turn."""
        if self.growing is None:
            self.growing = self._next_side()
            if self._should_probe(self.growing):
                self.meeting = self._probe(self.growing, cores)
                self.is_probed = self.meeting is None
                return
        side = self.growing
        depth = side.depth
        target = self.graph.no_target if self.is_probed else self.target_of(side)
        met = side.grow(target, self._widest(side), cores, budget)
        if met != ABSENT:
            self.meeting = Meeting(side, side.seen.store.parents[met], side.seen.states[met])
        if side.depth > depth:
            self.is_probed = False
            if side.seen.end == side.layer(side.depth).stop:
                self.growing = None

    def other(self, side: Side) -> Side | None:
        return self.backward if side is self.forward else self.forward

    def target_of(self, side: Side) -> Target:
        other = self.other(side)
        return self.graph.goal if other is None else self.graph.target(other.seen)

    def _must_go_forward(self) -> bool:
        # The backward side never holds a forbidden state, so it cannot meet a forbidden start.
        return self.forward.depth == 0 or self.forward.seen.count < self.forward_first

    def _next_side(self) -> Side:
        if self._must_go_forward():
            return self.forward
        return min(self.sides, key=lambda side: side.frontier)

    def _widest(self, side: Side) -> int:
        """After a layer of up to this many states, the kernel goes straight on to the next."""
        if self.is_probed:
            return 0
        other = self.other(side)
        return min(HUGE // 64, MAX_STATES if other is None else other.frontier)

    def _should_probe(self, side: Side) -> bool:
        """Whether the next layer is expected to be far larger than all the layers so far.

        Such a layer is first probed for a meeting. That takes no memory and uses every core, and
        the layer where the sides meet is then never stored.
        """
        if side.depth == 0:
            return False
        expected = side.frontier**2 / len(side.layer(side.depth - 1))
        return expected > max(HUGE, 2 * self.count)

    def _probe(self, side: Side, cores: int) -> Meeting | None:
        layer = side.layer(side.depth)
        target = self.target_of(side)
        begins = iter(layer[::PROBED_AT_ONCE])
        meetings = []

        def work() -> None:
            for begin in begins:
                states = side.seen.states[begin : min(begin + PROBED_AT_ONCE, layer.stop)]
                for origins, reached in side.hits(states, target):
                    meetings.append(Meeting(side, begin + origins[0], reached[0]))
                    break
                if meetings:
                    return

        on_each_core(cores, work)
        return min(meetings, key=lambda meeting: meeting.origin, default=None)

    def path(self) -> Rows:
        """The canonical states of a shortest plan, once the sides have met."""
        assert self.meeting
        side, origin, reached = self.meeting
        other = self.other(side)
        onward = (
            reached[None] if other is None else other.path_to(other.number_in_frontier(reached))
        )
        path = np.vstack([side.path_to(origin), onward[::-1]])
        return path if side is self.forward else path[::-1]
