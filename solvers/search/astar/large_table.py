"""A large pattern database: a byte for each index of a Numbering, filled backwards from the goal.

It does not depend on the start, so puzzles that differ only in their starts can share it.

Costs are rounded down to a few whole numbers of *units*, and distances are capped at FARTHEST. Both
only lower the entries. An entry means a dead end only if the search ran to its end without a cap.

The search settles all the states at distance 0, then all those at 1, and so on. Within a round,
every write puts the same distance in an entry that had none, so threads need no locks.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import gcd
from statistics import median_low

import numpy as np

from saitan.models.task import Action, Task
from saitan.solvers.engine import Job
from saitan.solvers.search.astar.abstraction import NO_LABEL, Abstraction, TooLargeError
from saitan.solvers.search.astar.numbering import Numbering
from saitan.solvers.search.expander import Expander
from saitan.solvers.search.inverse_actions import inverse_actions
from saitan.solvers.search.kernels.compiler import Bytes, Ints, Rows
from saitan.solvers.search.kernels.estimates import DEAD_BYTE
from saitan.solvers.search.kernels.large_tables import decode, settle
from saitan.solvers.search.packing import Packing
from saitan.solvers.search.threads import on_each_core

FARTHEST = DEAD_BYTE - 1
# What an action may cost, in units. Each cost needs its own pass in each round.
UNITS = (0, 1, 2, 3, 4, 6, 8, 12, 16, 32)
UNITS_OF_THE_MEDIAN = 4
SCANNED = 2**20  # entries that a thread takes at once


class LargeTable:
    """Raises TooLargeError if the abstraction has too many inverse actions."""

    def __init__(
        self, task: Task, abstraction: Abstraction, numbering: Numbering, counted: frozenset[int]
    ) -> None:
        """The actions that are not `counted` are free, so other databases can count them."""
        self.abstraction = abstraction
        self.numbering = numbering
        self.counted = counted
        label_costs: dict[int, int] = {}
        for a, label in enumerate(abstraction.labels.tolist()):
            cost = task.actions[a].cost if a in counted else 0
            label_costs[label] = min(cost, label_costs.get(label, cost))
        label_costs.pop(NO_LABEL, None)
        priced = [cost for cost in label_costs.values() if cost] or [1]
        self.unit = max(gcd(*priced), median_low(priced) // UNITS_OF_THE_MEDIAN)

        # No inverse action leads to a forbidden state, so such a start would seem a dead end.
        forbidden = () if task.is_forbidden(task.start) else abstraction.task.forbidden
        actions = [
            action._replace(cost=max(n for n in UNITS if n * self.unit <= label_costs[label]))
            for action, label in zip(
                abstraction.task.actions, abstraction.variant_labels.tolist(), strict=True
            )
        ]
        self.task = replace(abstraction.task, actions=tuple(actions), forbidden=forbidden)
        """The abstract Task, with its costs in units. With the digits, it fixes the entries."""
        inverses = inverse_actions(self.task)
        if inverses is None:
            raise TooLargeError
        self.inverses: defaultdict[int, list[Action]] = defaultdict(list)
        for inverse in inverses:
            self.inverses[inverse.cost].append(inverse)

    def fill(self, entries: Bytes, job: Job) -> Iterator[int]:
        """Compute the entries. It yields each distance as it is finished."""
        search = _BackwardSearch(self, entries)
        search.mark_goals(self.numbering)
        occurring = {0}
        distance = 0
        while distance <= max(occurring) + max(self.inverses, default=0):
            if distance == FARTHEST:
                np.minimum(entries, FARTHEST, out=entries)
                return
            for cost in sorted(self.inverses, reverse=True):  # free actions come last
                if distance - cost in occurring and search.settle_all(cost, distance, job.cores):
                    occurring.add(distance)
            yield distance
            distance += 1


class _BackwardSearch:
    def __init__(self, table: LargeTable, entries: Bytes) -> None:
        self.entries = entries
        self.packing = Packing(table.task)
        self.digits = table.numbering.packed(self.packing)
        self.inverses = {
            cost: Expander(table.task, self.packing, actions)
            for cost, actions in table.inverses.items()
        }

    def mark_goals(self, numbering: Numbering) -> None:
        """Give the distance 0 to the goal states, and no distance to the rest."""
        self.entries[:] = DEAD_BYTE
        by_digits = self.entries.reshape(numbering.radices[::-1])
        for goal in numbering.task.goals:
            by_digits[np.ix_(*numbering.goal_values(goal)[::-1])] = 0
        # Some indices, such as those with two pieces in one cell, belong to no state. A search from
        # them could leave the table.
        for first in range(0, len(self.entries), SCANNED):
            indices = first + np.flatnonzero(self.entries[first : first + SCANNED] == 0)
            states = self._decoded(indices.copy())
            is_a_state = numbering.indices(self.packing, states) == indices
            self.entries[indices[~is_a_state]] = DEAD_BYTE

    def _decoded(self, indices: Ints) -> Rows:
        states = np.empty((len(indices), self.packing.words), np.int64)
        decode(self.digits, indices, states)
        return states

    def settle_all(self, cost: int, distance: int, cores: int) -> bool:
        """Settle the states with an action of this cost to one that much nearer. True if any."""
        begins = iter(range(0, len(self.entries), SCANNED))
        return any(on_each_core(cores, partial(self._work, cost, distance, begins)))

    def _work(self, cost: int, distance: int, begins: Iterator[int]) -> bool:
        found_any = False
        for first in begins:
            is_due = self.entries[first : first + SCANNED] == distance - cost
            due = first + np.flatnonzero(is_due)
            while len(due):
                settled = np.concatenate([*self._settle_predecessors(due, cost, distance)])
                found_any |= len(settled) > 0
                # After a free action they are due in this pass, and the scan may have passed them.
                due = settled if cost == 0 else due[:0]
        return found_any

    def _settle_predecessors(self, indices: Ints, cost: int, distance: int) -> Iterator[Ints]:
        for _, _, before in self.inverses[cost].expand(self._decoded(indices)):
            settled = np.empty(len(before), np.int64)
            yield settled[: settle(self.digits, before, self.entries, distance, settled)]
