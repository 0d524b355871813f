"""Read and check the heuristic: the maximum of 0 and one sum for each cost partition.

A cost partition splits each action's cost into *shares*, one for each of its components: pattern
databases, and perhaps a potential. Each component is at most 0 in a goal state, and a move lowers
it by at most its share. The shares add up to at most the action's cost. So along any path to a goal
the sum falls by at most that path's cost, and ends at 0 or below: it never overestimates. That
holds for negative shares too. Symmetric states are equally far from the goal, so a state gets the
highest estimate in its class.
"""

from typing import Any

import numpy as np

from ..certificate import Certificate
from ..rejection import Rejected, require
from ..task import Task
from ..task_reader import MAX_FACTS
from .abstraction import Abstraction
from .index import Keys
from .members import INFINITE, LARGEST, Batch, Member, Numbers, distinct, row_count, whole_number
from .pattern_database import DEAD_END, Column, PatternDatabase
from .potential import Potential
from .symmetry import Classes

MOST_PARTITIONS = 64
MEMBERS = ("weights", "classes", "images", "distances", "shares")


class CostPartition:
    """The running totals of one cost partition's components."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.potential: Potential | None = None
        self.shares = np.zeros(len(task.actions), np.int64)
        self.farthest = 0

    def add_shares(self, shares: Numbers) -> None:
        self.shares += shares
        require((abs(self.shares) <= LARGEST).all(), "the shares are too large to add up")

    def add_distances(self, distances: Numbers) -> None:
        self.farthest += int(distances.max(initial=0))
        require(self.farthest <= LARGEST, "the distances are too large to add up")

    def require_within_costs(self) -> None:
        for action, total in zip(self.task.actions, self.shares.tolist(), strict=True):
            if total > action.cost:
                raise Rejected(
                    f"the shares of {action.name} add up to {total}, and it costs {action.cost}"
                )


class Heuristic:
    """The constructor raises Rejected unless the heuristic is admissible."""

    def __init__(self, certificate: Certificate, classes: Classes) -> None:
        self.task = certificate.reduction.task
        self.classes = classes
        self.tick = certificate.tick
        self.members = {name: Member(certificate.archive, f"{name}.bin") for name in MEMBERS}
        partitions = certificate.evidence["partitions"]
        require(len(partitions) <= MOST_PARTITIONS, f"there are over {MOST_PARTITIONS} partitions")
        self.partitions = [self._partition(keys) for keys in partitions]
        self.databases = []
        for number, keys in enumerate(certificate.evidence["tables"]):
            self.databases.append(self._database(f"pattern database {number}", keys))
        for member in self.members.values():
            member.require_end()
        for partition in self.partitions:
            partition.require_within_costs()

    def estimates(self, states: Batch, keys: Keys) -> Numbers:
        highest = self._estimates(states)
        for image in self.classes.images(states):
            highest = np.maximum(highest, self._estimates(image))
        return highest

    def _estimates(self, states: Batch) -> Numbers:
        sums = np.zeros((len(self.partitions), states.shape[1]), np.int64)
        for number, partition in enumerate(self.partitions):
            if partition.potential is not None:
                sums[number] += partition.potential.values(states)
        is_dead_end = np.zeros(states.shape[1], bool)
        for database in self.databases:
            places = database.places(states)
            for column in database.columns:
                distances = column.distances.take(places)
                is_dead_end |= distances == DEAD_END
                sums[column.partition] += distances
        return np.where(is_dead_end, INFINITE, sums.max(axis=0, initial=0))

    def _partition(self, keys: Any) -> CostPartition:
        """A partition, with its potential if it has one. Pattern databases are added later."""
        task = self.task
        partition = CostPartition(task)
        if keys["scale"] is not None:
            scale = whole_number(keys["scale"], 1, LARGEST, "a potential's scale")
            weights = [self.members["weights"].numbers(len(each.values)) for each in task.variables]
            shares = self._shares(partition)
            partition.potential = Potential(task, weights, scale, shares, self.tick)
        return partition

    def _database(self, name: str, keys: Any) -> PatternDatabase:
        abstraction = self._abstraction(name, keys)
        sizes = abstraction.space.sizes
        count = row_count(keys["images"], sizes, f"the abstract states of {name}")
        abstract_states = list(self.members["images"].batches(count, sizes))
        columns = []
        shares = []
        for number in distinct(keys["partitions"], len(self.partitions), f"{name}'s partitions"):
            partition = self.partitions[number]
            distances = self.members["distances"].numbers(count, least=DEAD_END)
            partition.add_distances(distances)
            columns.append(Column(number, distances))
            shares.append(self._shares(partition))
        return PatternDatabase(name, abstraction, abstract_states, columns, shares, self.tick)

    def _abstraction(self, name: str, keys: Any) -> Abstraction:
        value_maps = {}
        for v in distinct(keys["variables"], len(self.task.variables), f"{name}'s variables"):
            values = len(self.task.domain(v))
            value_maps[v] = (
                self.members["classes"].numbers(values, least=0, most=MAX_FACTS).tolist()
            )
        return Abstraction(self.task, value_maps)

    def _shares(self, partition: CostPartition) -> Numbers:
        """Read the next component's shares, and count them in its partition."""
        shares = self.members["shares"].numbers(len(self.task.actions))
        partition.add_shares(shares)
        return shares
