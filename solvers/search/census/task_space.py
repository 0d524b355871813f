"""The state space of a Task, on packed states."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial

import numpy as np

from saitan.models.task import Task
from saitan.solvers.search import bfs
from saitan.solvers.search.census.bidirectional import extend_to_goal
from saitan.solvers.search.census.messages import Status
from saitan.solvers.search.census.space import MoveFinder, Moves, Space
from saitan.solvers.search.inverse_actions import inverse_actions
from saitan.solvers.search.multi_step import MoveExpander, move_expander
from saitan.solvers.search.packed import Batch, Indices, Matcher, Packing


class TaskSpace(Space):
    def __init__(self, task: Task) -> None:
        self.task = task
        self.packing = Packing(task)
        self.side = bfs.forward_side(task, self.packing)
        self.goal = Matcher(self.packing, [task.goal])
        self.costs = None
        """Each action's cost, or None if every move costs 1, as a move in steps does."""
        if task.has_costs and not task.moves_in_steps:
            self.costs = np.array([action.cost for action in task.actions], np.intp)
        self.pruned_layers: dict[int, Indices] = {}
        """By depth, the layers of which only the states on shortest plans are left."""

    @property
    def depth(self) -> int:
        return self.side.depth

    @property
    def end(self) -> int:
        return self.side.seen.end

    def grow(self) -> None:
        for _ in self.side.grow():
            pass

    def layer(self, depth: int) -> Indices:
        if depth in self.pruned_layers:
            return self.pruned_layers[depth]
        layer = self.side.layer(depth)
        return np.arange(layer.start, layer.stop)

    def goals(self, states: Indices) -> Indices:
        return states[self.goal.any(self._packed(states))]

    def moves_from(self, states: Indices) -> Iterator[Moves]:
        return self._expand(self.side.expander, states)

    def parent(self, state: int) -> int:
        return self.side.seen.parents.item(state)

    def plan_along(self, path: Sequence[int]) -> list[int]:
        return self.side.expander.actions_along(self._packed(np.array(path)))

    def inverse(self) -> MoveFinder | None:
        # Inverse actions have no costs, and never lead to a forbidden state, as the start may be.
        if self.costs is not None or self.task.is_forbidden(self.task.start):
            return None
        is_worth_building = self.side.seen.count > self.side.expander.chunk
        if not is_worth_building or self.backwards is None:
            return None
        return partial(self._moves_into, self.backwards)

    @cached_property
    def backwards(self) -> MoveExpander | None:
        actions = inverse_actions(self.task)
        return None if actions is None else move_expander(self.task, self.packing, actions)

    def skip_to_goal(self) -> Iterator[Status]:
        if self.task.is_goal(self.task.start):
            return
        search = bfs.Search(self.task, self.packing, self.side, forward_first=0)
        if search.backward is not None:
            self.backwards = search.backward.expander
        while not search.is_exhausted():
            yield Status(search.in_words(), search.lower_bound())
            if search.grow() is not None:
                depth = self.depth
                self.pruned_layers[depth] = extend_to_goal(search)
                return
        self.side.end_layer()  # an empty one

    def _moves_into(self, backwards: MoveExpander, states: Indices) -> Iterator[Moves]:
        for targets, origins, costs in self._expand(backwards, states):
            yield Moves(origins, targets, costs)

    def _expand(self, expander: MoveExpander, states: Indices) -> Iterator[Moves]:
        for chunk in expander.chunks(0, len(states)):
            places, actions, after = expander.expand(self._packed(states[chunk]))
            targets = self.side.seen.find(after).astype(np.intp)
            costs = np.ones_like(targets) if self.costs is None else self.costs[actions]
            yield Moves(states[chunk].take(places), targets, costs)

    def _packed(self, states: Indices) -> Batch:
        return self.side.seen.states.take(states, axis=1)
