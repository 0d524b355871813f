"""Actions applied to many packed states at once."""

from collections.abc import Iterator, Sequence

import numpy as np

from saitan.models.task import Action, Task
from saitan.solvers.search.conditional import flippers
from saitan.solvers.search.packed import WORD, Batch, Indices, Matcher, Packing

CHUNK_WORDS = 2**14
MIN_CHUNK = 16  # states


class Expander:
    """Applies actions to batches, and drops the results that are forbidden."""

    def __init__(self, task: Task, packing: Packing, actions: Sequence[Action]) -> None:
        self.applicable = Matcher(packing, [action.pre for action in actions])
        self.forbidden = Matcher(packing, task.forbidden) if task.forbidden else None
        self.costs = np.array([action.cost for action in actions], np.int64)
        words_per_state = max(self.applicable.width, packing.words, 4)
        self.chunk = max(MIN_CHUNK, CHUNK_WORDS // words_per_state)

        # An action turns each word into (word AND keep) OR put.
        keep = [[2**WORD - 1] * len(actions) for _ in range(packing.words)]
        put = [[0] * len(actions) for _ in range(packing.words)]
        for a, action in enumerate(actions):
            for v, x in action.effects.items():
                word, shift, bits = packing.fields[v]
                keep[word][a] &= ~((2**bits - 1) << shift)
                put[word][a] |= x << shift
        self.keep = np.array(keep, np.uint64)
        self.put = np.array(put, np.uint64)
        self.flippers = flippers(task, packing, actions)

    def chunks(self, begin: int, end: int) -> Iterator[slice]:
        """A range of states, in pieces that are small enough to expand inside the cache."""
        for first in range(begin, end, self.chunk):
            yield slice(first, min(first + self.chunk, end))

    def expand(self, batch: Batch) -> tuple[Indices, Indices, Batch]:
        """For each legal move: its state's index in the batch, its action, and its result."""
        origins, actions = self.applicable.pairs(batch)
        after = batch.take(origins, axis=1)
        flips = [flipper.flips(after, actions) for flipper in self.flippers]
        after &= self.keep.take(actions, axis=1)
        after |= self.put.take(actions, axis=1)
        for bits in flips:
            after ^= bits
        if self.forbidden is None:
            return origins, actions, after
        legal = np.flatnonzero(~self.forbidden.any(after))
        return origins.take(legal), actions.take(legal), after.take(legal, axis=1)

    def actions_along(self, path: Batch) -> list[int]:
        """The cheapest action from each state of a path to the next."""
        plan = np.full(path.shape[1] - 1, -1)
        for chunk in self.chunks(0, len(plan)):
            origins, actions, after = self.expand(path[:, chunk])
            origins += chunk.start
            ways = np.flatnonzero((after == path[:, origins + 1]).all(axis=0))
            dearest_first = ways[np.argsort(-self.costs[actions[ways]], kind="stable")]
            plan[origins[dearest_first]] = actions[dearest_first]  # the last one written stays
        return [int(a) for a in plan]
