"""Check a pattern database: abstract states, with a column of distances for each cost partition.

The list has the abstract start, and is closed under abstract moves. A state whose abstract state is
not listed gets no estimate, but is rejected. In each column:

- a *dead end* is not a goal and leads only to dead ends, so no plan passes through it;
- a goal's distance is 0, and any other move lowers the distance by at most its action's share.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..archive import Tick
from ..rejection import require
from .abstraction import NO_LABEL, Abstraction
from .index import ABSENT, Index, Packing
from .members import LARGEST, Batch, Numbers

DEAD_END = -1


class Column(NamedTuple):
    partition: int
    distances: Numbers
    """For each abstract state, its distance or DEAD_END."""


class PatternDatabase:
    """The constructor checks it. `shares[c][a]` is column c's share of the Task's action a."""

    def __init__(
        self,
        name: str,
        abstraction: Abstraction,
        abstract_states: Sequence[Batch],
        columns: Sequence[Column],
        shares: Sequence[Numbers],
        tick: Tick,
    ) -> None:
        self.name = name
        self.abstraction = abstraction
        self.columns = columns
        self.tick = tick
        space = abstraction.space
        self.packing = Packing(space.sizes)
        keys = [self.packing.keys(batch) for batch in abstract_states]
        self.index = Index(keys, f"the abstract states of {name}", tick)
        self._listed(space.batch_of([space.task.start]), "the abstract start")
        least_shares = [self._least_shares(each) for each in shares]
        begin = 0
        for batch in abstract_states:
            self._check_goals(begin, batch)
            self._check_moves(begin, batch, least_shares)
            begin += batch.shape[1]

    def places(self, states: Batch) -> Numbers:
        """For each of some states of the Task, the index of its abstract state."""
        return self._listed(self.abstraction.abstract_states(states), "an abstract state")

    def _listed(self, abstract_states: Batch, what: str) -> Numbers:
        places = self.index.find(self.packing.keys(abstract_states))
        require((places != ABSENT).all(), f"{self.name} leaves out {what}")
        return places

    def _least_shares(self, shares: Numbers) -> Numbers:
        """For each abstract action, the least share among the Task's actions with its label."""
        labels = self.abstraction.labels
        has_label = labels != NO_LABEL
        # An action that leaves the abstract state unchanged lowers the distance by 0.
        is_enough = shares[~has_label] >= 0
        fault = f"{self.name} has a negative share of an action that does not affect it"
        require(is_enough.all(), fault)
        least = np.full(len(self.abstraction.space.task.actions), LARGEST)
        np.minimum.at(least, labels[has_label], shares[has_label])
        return least[self.abstraction.variant_labels]

    def _check_goals(self, begin: int, batch: Batch) -> None:
        """The batch is the part of the list that starts at `begin`."""
        goals = begin + np.flatnonzero(self.abstraction.space.are_goals(batch))
        for column in self.columns:
            distances = column.distances[goals]
            require((distances != DEAD_END).all(), f"{self.name} calls a goal a dead end")
            require((distances <= 0).all(), f"{self.name} is above 0 at a goal")

    def _check_moves(self, begin: int, batch: Batch, least_shares: list[Numbers]) -> None:
        for moves in self.abstraction.space.moves(batch):
            self.tick(f"abstract states of {self.name}", begin)
            origins = begin + moves.origins
            targets = self._listed(moves.after, "a state that a move leads to")
            for column, shares in zip(self.columns, least_shares, strict=True):
                before = column.distances[origins]
                after = column.distances[targets]
                is_live = after != DEAD_END
                leaves_dead_end = is_live & (before == DEAD_END)
                require(not leaves_dead_end.any(), f"a move leads out of a dead end of {self.name}")
                drops_too_far = is_live & (before - after > shares[moves.actions])
                require(not drops_too_far.any(), f"a move lowers {self.name} by over its share")
