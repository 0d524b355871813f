"""Goal tests and successors for many states at once, in a Task or in an abstraction of it."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from saitan.certificates.checker.estimates.members import BATCH_SIZE, Batch, Numbers, value_type
from saitan.models.task import Action, Condition, State, Task

Flags = NDArray[np.bool_]
Tester = Callable[[Condition], Flags]
REMEMBERED_TESTS = 2**12


class Moves(NamedTuple):
    """Move i takes `actions[i]` in a batch's state number `origins[i]`, to `after[:, i]`."""

    origins: Numbers
    actions: Numbers
    after: Batch


class Space(NamedTuple):
    sizes: Sequence[int]
    """How many values each variable has."""
    actions: Sequence[Action]
    start: State
    goals: Sequence[Condition]
    forbidden: Sequence[Condition]

    @classmethod
    def of(cls, task: Task) -> Self:
        sizes = [len(variable.values) for variable in task.variables]
        return cls(sizes, task.actions, task.start, task.goals, task.forbidden)

    def start_batch(self) -> Batch:
        return np.array(self.start, value_type(self.sizes)).reshape(len(self.sizes), 1)

    def are_goals(self, batch: Batch) -> Flags:
        return self._meet_any(batch, self.goals)

    def moves(self, batch: Batch) -> Iterator[Moves]:
        """Every legal move from these states, in pieces that are not much larger than a batch."""
        holds = self._tester(batch)
        applicable: dict[int, Numbers] = {}
        count = 0
        for a, action in enumerate(self.actions):
            (origins,) = holds(action.pre).nonzero()
            if len(origins):
                applicable[a] = origins
                count += len(origins)
            if count >= BATCH_SIZE:
                yield self._legal(self._applied(batch, applicable, holds))
                applicable = {}
                count = 0
        if applicable:
            yield self._legal(self._applied(batch, applicable, holds))

    def _applied(self, batch: Batch, applicable: dict[int, Numbers], holds: Tester) -> Moves:
        """Take each action in the states given for it. `holds` tests the states before."""
        origins = np.concatenate(list(applicable.values()))
        actions = np.empty(len(origins), np.int64)
        after = batch.take(origins, axis=1)
        begin = 0
        for a, its_origins in applicable.items():
            end = begin + len(its_origins)
            actions[begin:end] = a
            for v, x in self.actions[a].effects.items():
                after[v, begin:end] = x
            for when, v, x in self.actions[a].conditional:
                after[v, begin:end][holds(when)[its_origins]] = x
            begin = end
        return Moves(origins, actions, after)

    def _legal(self, moves: Moves) -> Moves:
        """Those that lead into no forbidden condition."""
        if not self.forbidden:
            return moves
        (legal,) = (~self._meet_any(moves.after, self.forbidden)).nonzero()
        return Moves(moves.origins[legal], moves.actions[legal], moves.after.take(legal, axis=1))

    def _meet_any(self, batch: Batch, conditions: Sequence[Condition]) -> Flags:
        holds = self._tester(batch)
        flags = np.zeros(batch.shape[1], bool)
        for condition in conditions:
            flags |= holds(condition)
        return flags

    def _tester(self, batch: Batch) -> Tester:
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
