"""The lower bound h that the layers around the goal give, and the check that it is consistent.

A state's h is the number of the layer that lists its class. If none does, h is the number of
layers, or infinite if the last layer is empty. Two things are checked: each goal state has h = 0,
and no action into a listed state lowers h by more than its cost. An action into any other state
cannot lower h at all. So along a path to the goal h falls to 0 by at most the path's cost.

No layer need list a forbidden state, since only the start of a plan can be one. Its h is then 0.
"""

import math
from itertools import product

import numpy as np

from ..certificate import Certificate
from ..rejection import Rejected, require
from .index import Index, Keys
from .members import INFINITE, Batch, Listed, Numbers
from .predecessors import Predecessors
from .space import Space
from .symmetry import Classes

MAX_GOAL_STATES = 2**16  # of one alternative


class Perimeter:
    def __init__(self, certificate: Certificate, classes: Classes) -> None:
        self.tick = certificate.tick
        self.task = certificate.reduction.task
        self.space = Space(self.task)
        self.classes = classes
        self.listed = Listed.in_layers(certificate, "backward")
        sizes = certificate.evidence["backward"]
        self.beyond = INFINITE if sizes[-1:] == [0] else len(sizes)
        """The h of a state that is not listed."""
        keys = [classes.keys(batch) for batch, _ in self.listed.batches()]
        self.index = Index(keys, "the states near the goal", self.tick)
        self.by_place = np.append(self.listed.costs, self.beyond)  # ABSENT is the last place

    def estimates(self, states: Batch, keys: Keys) -> Numbers:
        h = self.by_place.take(self.index.find(keys))
        if self.task.is_forbidden(self.task.start):
            h[self.space.are_forbidden(states)] = 0
        return h

    def require_consistent(self) -> None:
        if self.beyond == 0:
            return  # there are no layers, and h is 0 everywhere
        space = self.space
        self._require_zero_at_goals()
        predecessors = Predecessors(space, self.tick)
        done = 0
        for batch, distances in self.listed.batches():
            # Into the other states, even the cheapest action costs as much as h can fall.
            (near,) = (distances + space.least_cost < self.beyond).nonzero()
            for moves in predecessors.of(batch.take(near, axis=1)):
                self.tick("states near the goal", done)
                at_most = distances[near[moves.origins]] + space.costs[moves.actions]
                self._require_within(moves.after, at_most)
            done += len(distances)

    def _require_zero_at_goals(self) -> None:
        task = self.task
        space = self.space
        for count, goal in enumerate(task.goals):
            self.tick("alternatives of the goal", count)
            values = [goal.get(v, task.domain(v)) for v in range(len(task.variables))]
            is_small = math.prod(map(len, values)) <= MAX_GOAL_STATES
            require(is_small, "the goal has too many states for layers around it")
            goals = space.batch_of(list(product(*values)))
            goals = goals[:, ~space.are_forbidden(goals)]
            self._require_within(goals, np.zeros(goals.shape[1], np.int64))

    def _require_within(self, states: Batch, at_most: Numbers) -> None:
        too_high = at_most[self.estimates(states, self.classes.keys(states)) > at_most]
        if len(too_high):
            raise Rejected(
                f"a state {too_high[0]} moves from the goal is left out or labelled higher"
            )
