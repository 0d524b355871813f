"""Check that no plan cheaper than the claim leaves the closed set, or ends in it.

The closed set is a list of states, each with a cost g. A state that is reached at some cost is
*covered* if its class is listed with a g of at most that cost, or if that cost plus its h reaches
the claim. Three things are checked: the start is covered at cost 0; so is the result of each action
in a listed state, at g plus the action's cost; and no listed goal has a g below the claim.

Suppose that some plan is cheaper than the claim. Since h never overestimates, the start is covered
by being listed. So some listed state has a path to the goal which, with its g, costs less than the
claim. Take such a path with the fewest actions. It has one, since the listed state is no goal. The
state after it is covered, again not by h, so a symmetric state is listed. The image of the rest of
the path starts there, and has fewer actions: a contradiction.

For "there is no plan" the claim is INFINITE, which only the h of a dead end reaches.
"""

from collections.abc import Callable

import numpy as np

from ..certificate import Certificate
from ..rejection import Rejected, require
from .index import ABSENT, Index, Keys
from .members import INFINITE, Batch, Listed, Numbers
from .space import Space
from .symmetry import Classes

Estimates = Callable[[Batch, Keys], Numbers]
"""h for some states, given the keys of their classes too."""


class ClosedSet:
    def __init__(
        self, certificate: Certificate, classes: Classes, listed: Listed, estimates: Estimates
    ) -> None:
        self.tick = certificate.tick
        self.task = certificate.reduction.task
        self.claim: int = INFINITE if certificate.cost is None else certificate.cost
        self.classes = classes
        self.listed = listed
        self.estimates = estimates
        keys = [classes.keys(batch) for batch, _ in listed.batches()]
        self.index = Index(keys, "the listed states", self.tick)

    def require_no_cheaper_plan(self) -> None:
        space = Space(self.task)
        start = space.batch_of([self.task.start])
        is_covered = not len(self.uncovered(start, np.zeros(1, np.int64)))
        require(is_covered, "the start is left out, or listed at a cost above 0")

        done = 0
        for batch, g in self.listed.batches():
            is_no_goal = (g[space.are_goals(batch)] >= self.claim).all()
            require(is_no_goal, "a listed state is a goal, and cheaper than the claim")
            # From the other states, even the cheapest action reaches the claim.
            (near,) = (g + space.least_cost < self.claim).nonzero()
            for moves in space.moves(batch.take(near, axis=1)):
                self.tick("listed states", done)
                so_far = g[near[moves.origins]] + space.costs[moves.actions]
                for i in self.uncovered(moves.after, so_far)[:1]:
                    name = self.task.actions[moves.actions[i]].name
                    raise Rejected(
                        f"a cheaper plan may exist: the state after {name}, at a cost of "
                        f"{so_far[i]}, is left out or listed at a higher cost"
                    )
            done += len(g)

    def uncovered(self, reached: Batch, so_far: Numbers) -> Numbers:
        """The indices of those states that are not covered at these costs."""
        keys = self.classes.keys(reached)
        places = self.index.find(keys)
        is_listed = places != ABSENT
        is_listed[is_listed] = self.listed.costs[places[is_listed]] <= so_far[is_listed]
        (others,) = (~is_listed).nonzero()
        h = self.estimates(reached.take(others, axis=1), keys.take(others, axis=1))
        uncovered: Numbers = others[so_far[others] + h < self.claim]
        return uncovered
