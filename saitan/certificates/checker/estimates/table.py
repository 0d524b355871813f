"""Check a table: a list of an abstraction's images, with a column of distances for some partitions.

The list has the start's image and is closed under moves, so it has the image of every state that
the start reaches. In each column:

- a *dead end* is no goal and leads only to dead ends, so no plan passes a state with that image;
- a goal's distance is 0, and any other move lowers the distance by at most its action's share.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from saitan.certificates.checker.archive import Tick
from saitan.certificates.checker.estimates.abstraction import UNSEEN, Abstraction
from saitan.certificates.checker.estimates.index import ABSENT, Index
from saitan.certificates.checker.estimates.members import LARGEST, Batch, Numbers
from saitan.certificates.checker.rejection import require

DEAD_END = -1


class Column(NamedTuple):
    partition: int
    distances: Numbers
    """For each listed image; DEAD_END or more."""


class Table:
    """Making one checks it. `shares` gives, for each column, each of the Task's actions' share."""

    def __init__(
        self,
        name: str,
        abstraction: Abstraction,
        images: Sequence[Batch],
        columns: Sequence[Column],
        shares: Sequence[Numbers],
        tick: Tick,
    ) -> None:
        self.name = name
        self.abstraction = abstraction
        self.columns = columns
        self.tick = tick
        space = abstraction.space
        count = sum(batch.shape[1] for batch in images)
        self.index = Index(space.sizes, count, images, f"the images of {name}", tick)
        self._listed(space.start_batch(), "the image of the start")
        least_shares = [self._least_shares(each) for each in shares]
        begin = 0
        for batch in images:
            self._check_goals(begin, batch)
            self._check_moves(begin, batch, least_shares)
            begin += batch.shape[1]

    def places(self, states: Batch) -> Numbers:
        """Where the images of some of the Task's states are in the columns."""
        return self._listed(self.abstraction.images(states), "the image of a state")

    def _listed(self, images: Batch, what: str) -> Numbers:
        places = self.index.find(images)
        require((places != ABSENT).all(), f"{self.name} leaves out {what}")
        return places

    def _least_shares(self, shares: Numbers) -> Numbers:
        """For each of the abstraction's actions, the least share of those that it stands for."""
        action_images = self.abstraction.action_images
        is_seen = action_images != UNSEEN
        # An action that leaves the image as it is lowers the distance by 0.
        is_enough = shares[~is_seen] >= 0
        require(is_enough.all(), f"{self.name} has a negative share of an action it does not see")
        least = np.full(len(self.abstraction.space.actions), LARGEST)
        np.minimum.at(least, action_images[is_seen], shares[is_seen])
        return least[self.abstraction.version_of]

    def _check_goals(self, begin: int, batch: Batch) -> None:
        """The batch is the part of the list that starts at `begin`."""
        goals = begin + np.flatnonzero(self.abstraction.space.are_goals(batch))
        for column in self.columns:
            distances = column.distances[goals]
            require((distances != DEAD_END).all(), f"{self.name} calls a goal a dead end")
            require((distances <= 0).all(), f"{self.name} is above 0 at a goal")

    def _check_moves(self, begin: int, batch: Batch, least_shares: list[Numbers]) -> None:
        for moves in self.abstraction.space.moves(batch):
            self.tick(f"images of {self.name}", begin)
            origins = begin + moves.origins
            targets = self._listed(moves.after, "an image that a move leads to")
            for column, shares in zip(self.columns, least_shares, strict=True):
                before = column.distances[origins]
                after = column.distances[targets]
                is_live = after != DEAD_END
                escapes = is_live & (before == DEAD_END)
                require(not escapes.any(), f"a move leads out of a dead end of {self.name}")
                drops_too_far = is_live & (before - after > shares[moves.actions])
                require(not drops_too_far.any(), f"a move lowers {self.name} by over its share")
