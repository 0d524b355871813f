"""The whole space from the start: states by distance, the shortest plans, the farthest states."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from saitan.models.task import Task
from saitan.solvers.engine import Plan
from saitan.solvers.search import shortest
from saitan.solvers.search.packed import Indices, Matcher, Packing
from saitan.solvers.search.shortest import MorePlans
from saitan.solvers.search.shortest import Shortest as Shortest
from saitan.solvers.search.side import Side
from saitan.solvers.search.undoing import undoings
from saitan.solvers.search.whole_moves import MoveExpander, move_expander

POSITIONS_SHOWN = 6


class Layer(NamedTuple):
    """How many states lie at the next distance."""

    states: int


class Farthest(NamedTuple):
    """The census's last message: the space is exhausted."""

    paths: Sequence[Plan]


def run(job: tuple[Task, int]) -> Iterator[Layer | Shortest | MorePlans | Farthest]:
    """The job is a Task, and how many of its shortest plans to list."""
    task, wanted = job
    return Census(task).take(wanted)


class Census:
    """A breadth-first search from the start that goes on past the goal."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.packing = Packing(task)
        start = self.packing.pack([task.start])
        self.side = Side(move_expander(task, self.packing, task.actions), start)
        self.goal = Matcher(self.packing, [task.goal])

    def take(self, wanted: int) -> Iterator[Layer | Shortest | MorePlans | Farthest]:
        """Visit every state. If no shortest plan is `wanted`, they are not counted either."""
        side = self.side
        seeks_the_goal = wanted > 0
        while side.frontier:
            yield Layer(side.frontier)
            if seeks_the_goal and len(self.goals_at(side.depth)):
                seeks_the_goal = False
                backwards = backwards_for(self.task, self.packing, side)
                links = shortest.links_to(side, backwards, side.depth, self.goals_at(side.depth))
                yield from shortest.along(side, links, wanted)
            for _ in side.grow():
                pass
        last = side.layer(side.depth - 1)
        shown = range(last.start, last.stop)[:POSITIONS_SHOWN]
        yield Farthest([self.path_to(number) for number in shown])

    def goals_at(self, depth: int) -> Indices:
        """The numbers of a layer's goal states."""
        layer = self.side.layer(depth)
        goals: Indices = layer.start + np.flatnonzero(self.goal.any(self.side.states(layer)))
        return goals

    def path_to(self, number: int) -> list[int]:
        """The actions from the start to a state."""
        from_start = self.side.seen.trail(number)[:, ::-1]
        return self.side.expander.actions_along(from_start)


def backwards_for(task: Task, packing: Packing, side: Side) -> MoveExpander | None:
    """The moves in reverse, if they can be had and there are enough states for them to pay."""
    actions = undoings(task) if side.seen.count > side.expander.chunk else None
    return None if actions is None else move_expander(task, packing, actions)
