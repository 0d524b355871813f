"""Breadth-first search on packed states, from both ends where the goal allows.

If no state is both within a moves of the start and within b moves of the goal, then no plan has
a + b moves or fewer. So the first state that both searches find lies on a shortest plan.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import product
from math import prod

import numpy as np

from saitan.models.task import Task
from saitan.solvers.engine import Evidence, Job, Report
from saitan.solvers.search.inverse_actions import inverse_actions
from saitan.solvers.search.multi_step import move_expander
from saitan.solvers.search.packed import Batch, Matcher, Packing
from saitan.solvers.search.side import Side

MAX_GOAL_STATES = 4096
FORWARD_FIRST = 100_000  # states; forward layers are checked on the plain rules, so prefer them
REPORT_EVERY = 2**17  # states times actions; sending a Report takes as long as a small layer


def run(job: Job) -> Iterator[Report]:
    """Grow a side by a layer at a time, until the sides meet or one runs out of states."""
    if job.task.is_goal(job.task.start):
        yield Report(plan=[])
        return
    packing = Packing(job.task)
    forward = forward_side(job.task, packing)
    search = Search(job.task, packing, forward, forward_first=FORWARD_FIRST if job.evidence else 0)
    meeting = None
    next_report = 0
    while meeting is None and not search.is_exhausted():
        work = search.count() * len(job.task.actions)
        if work >= next_report:
            next_report = work + REPORT_EVERY
            yield Report(search.in_words(), lower_bound=search.lower_bound())
        meeting = search.grow()
    if meeting is None:
        yield search.unsolvable()
    else:
        yield search.solved(meeting)
    if job.evidence:
        # After the verdict, which must not be lost if there is no memory for this.
        yield Report(evidence=search.evidence())


class Search:
    """A forward search from the start and, where possible, a backward search from the goal."""

    def __init__(self, task: Task, packing: Packing, forward: Side, forward_first: int) -> None:
        """The forward side grows alone until it has `forward_first` states."""
        self.task = task
        self.forward_first = forward_first
        self.packing = packing
        self.forward = forward
        self.backward = _backward_side(task, self.packing)
        self.sides = [self.forward]
        if self.backward is not None:
            self.sides.append(self.backward)

    @cached_property
    def goal(self) -> Matcher:
        """Needed only where there is no side from the goal."""
        return Matcher(self.packing, [self.task.goal])

    def is_exhausted(self) -> bool:
        """Whether a side has run out of states, so that there is no plan."""
        return self.forward.depth > 0 and any(side.frontier == 0 for side in self.sides)

    def grow(self) -> Batch | None:
        """Add a layer to one side. Stop at a state where the sides meet, and return it."""
        side = self._next_side()
        other = self.backward if side is self.forward else self.forward
        for new in side.grow():
            batch = side.states(new)
            meets = self.goal.any(batch) if other is None else other.seen.find(batch)
            meetings = np.flatnonzero(meets)
            if len(meetings):
                return batch[:, meetings[:1]]
        return None

    def _next_side(self) -> Side:
        # The backward side never holds a forbidden state, so it cannot meet a forbidden start.
        if self.forward.depth == 0 or self.forward.seen.end < self.forward_first:
            return self.forward
        return min(self.sides, key=lambda side: side.frontier)

    def lower_bound(self) -> int:
        return sum(side.depth for side in self.sides) + 1

    def count(self) -> int:
        """How many states both sides hold."""
        return sum(side.seen.count for side in self.sides)

    def in_words(self) -> str:
        depths = " + ".join(str(side.depth) for side in self.sides)
        return f"depth {depths}, {self.count():,} states"

    def solved(self, meeting: Batch) -> Report:
        """The plan that passes through the state where the sides met."""
        path = _path_to_root(self.forward, meeting)[:, ::-1]
        depths = f"{self.forward.depth} from the start"
        if self.backward is not None:
            onward = _path_to_root(self.backward, meeting)[:, 1:]
            path = np.hstack([path, onward])
            depths += f" and {self.backward.depth} from the goal"
        return Report(
            lower_bound=self.lower_bound(),
            plan=self.forward.expander.actions_along(path),
            note=f"{self.count():,} states, with all those to depth {depths}",
        )

    def unsolvable(self) -> Report:
        which = "from the start" if self.forward.frontier == 0 else "that could reach the goal"
        count = min(side.seen.count for side in self.sides if side.frontier == 0)
        return Report(unsolvable=True, note=f"all {count:,} states {which} were tried")

    def evidence(self) -> Evidence:
        """The complete layers of each side, for a certificate."""
        layers = {"forward": self._layers(self.forward), "backward": []}
        backward = self.backward
        # The goal states alone add nothing to the proof, unless there are none.
        if backward is not None and (backward.depth > 0 or backward.frontier == 0):
            layers["backward"] = self._layers(backward)
        sizes = {}
        members = {}
        for end, found in layers.items():
            sizes[end] = [size for size, _ in found]
            members[f"{end}.bin"] = [rows for _, rows in found]
        return Evidence("layers", sizes, members)

    def _layers(self, side: Side) -> list[tuple[int, bytes]]:
        """Each layer's size, and its states in the certificate's format."""
        layers = []
        for depth in range(side.depth + 1):
            rows = self.packing.rows(side.states(side.layer(depth)))
            in_order = np.lexsort(rows.T[::-1])  # sorted rows compress well
            layers.append((len(rows), rows[in_order].tobytes()))
        return layers


def _path_to_root(side: Side, state: Batch) -> Batch:
    """The states from this one back to where the side began."""
    return side.seen.path_to_root(side.seen.find(state).item())


def forward_side(task: Task, packing: Packing) -> Side:
    return Side(move_expander(task, packing, task.actions), packing.pack([task.start]))


def _backward_side(task: Task, packing: Packing) -> Side | None:
    """The search from the goal, unless there are too many goal states or inverse actions."""
    goal_values = [sorted(task.goal.get(v, task.domain(v))) for v in range(len(task.variables))]
    if prod(len(values) for values in goal_values) > MAX_GOAL_STATES:
        return None
    backwards = inverse_actions(task)
    if backwards is None:
        return None
    goals = [state for state in product(*goal_values) if not task.is_forbidden(state)]
    return Side(move_expander(task, packing, backwards), packing.pack(goals))
