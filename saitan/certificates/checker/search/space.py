"""Goal tests and successors for many states at once, in a Task or in an abstraction of it.

Where two conditional effects disagree, the action is taken all the same, and an effect that changes
the value wins. That allows more moves than the Task does, which is safe for a lower bound.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..task import Condition, State, Task
from .copies import copies_and_others
from .members import BATCH_SIZE, Batch, Numbers, value_type

Flags = NDArray[np.bool_]
REMEMBERED_TESTS = 2**12


class Moves(NamedTuple):
    """Move i takes `actions[i]` in a batch's state number `origins[i]`, to `after[:, i]`."""

    origins: Numbers
    actions: Numbers
    after: Batch

    def only(self, is_kept: Flags) -> Self:
        (kept,) = is_kept.nonzero()
        return type(self)(self.origins[kept], self.actions[kept], self.after.take(kept, axis=1))


class Space:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.sizes = task.sizes
        self.value_type = value_type(self.sizes)
        self.costs = np.array([action.cost for action in task.actions], np.int64)
        self.least_cost = min((action.cost for action in task.actions), default=0)
        self.conditional = [copies_and_others(task, action) for action in task.actions]

    def batch_of(self, states: Sequence[State]) -> Batch:
        return np.array(states, self.value_type).reshape(len(states), len(self.sizes)).T

    def are_goals(self, batch: Batch) -> Flags:
        return self.meet_any(batch, self.task.goals)

    def are_forbidden(self, batch: Batch) -> Flags:
        return self.meet_any(batch, self.task.forbidden)

    def moves(self, batch: Batch) -> Iterator[Moves]:
        """Every legal move from these states, in pieces that are not much larger than a batch."""
        holds = self._tester(batch)
        applicable: dict[int, Numbers] = {}
        count = 0
        for a, action in enumerate(self.task.actions if batch.shape[1] else ()):
            (origins,) = holds(action.pre).nonzero()
            if len(origins):
                applicable[a] = origins
                count += len(origins)
            if count >= BATCH_SIZE:
                yield self._legal_moves(batch, applicable)
                applicable = {}
                count = 0
        if applicable:
            yield self._legal_moves(batch, applicable)

    def _legal_moves(self, batch: Batch, applicable: dict[int, Numbers]) -> Moves:
        """Take each action in the states given for it, unless that leads to a forbidden state."""
        origins = np.concatenate(list(applicable.values()))
        actions = np.repeat(list(applicable), list(map(len, applicable.values())))
        moves = Moves(origins, actions, self.results(batch, origins, actions))
        return moves.only(~self.are_forbidden(moves.after)) if self.task.forbidden else moves

    def results(self, batch: Batch, origins: Numbers, actions: Numbers) -> Batch:
        """The state after each action in its origin. Equal actions should be adjacent."""
        results = batch.take(origins, axis=1)
        (changes,) = np.diff(actions, prepend=-1, append=-1).nonzero()
        for begin, end in pairwise(changes.tolist()):
            self._apply(actions.item(begin), results[:, begin:end])
        return results

    def _apply(self, a: int, states: Batch) -> None:
        copies, others = self.conditional[a]
        if copies or others:
            before = states.copy()
            for v, (source, table) in copies.items():
                array = np.zeros(self.sizes[source], self.value_type)
                array[list(table)] = list(table.values())
                states[v] = array.take(before[source])
            holds = self._tester(before)
            for when, v, x in others:
                states[v, holds(when) & (before[v] != x)] = x
        for v, x in self.task.actions[a].effects.items():
            states[v] = x

    def meet_any(self, batch: Batch, conditions: Sequence[Condition]) -> Flags:
        holds = self._tester(batch)
        flags = np.zeros(batch.shape[1], bool)
        for condition in conditions:
            flags |= holds(condition)
        return flags

    def _tester(self, batch: Batch) -> Callable[[Condition], Flags]:
        """A function that says in which of these states a condition holds."""

        @lru_cache(REMEMBERED_TESTS)
        def is_among(v: int, allowed: frozenset[int]) -> Flags:
            if len(allowed) == 1:  # the usual case, and much the quickest
                is_equal: Flags = batch[v] == min(allowed)
                return is_equal
            is_allowed = np.zeros(self.sizes[v], bool)
            is_allowed[list(allowed)] = True
            return np.asarray(is_allowed.take(batch[v]))

        everywhere = np.ones(batch.shape[1], bool)

        def holds(condition: Condition) -> Flags:
            flags = everywhere.copy()
            for v, allowed in condition.items():
                flags &= is_among(v, allowed)
            return flags

        return holds
