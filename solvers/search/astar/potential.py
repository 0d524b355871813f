"""A potential heuristic: a weighted sum of facts, such as the Manhattan distance of tiles.

A state's estimate is the sum of its facts' weights, minus the largest such sum of a goal state. A
linear program only suggests the weights. How far each action can lower the sum is computed here, in
integers, and the weights are rejected if that exceeds some action's cost.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from saitan.models.task import Task
from saitan.solvers.search.astar.transition_system import Costs
from saitan.solvers.search.kernels.estimates import SCALE

HEAVIEST = 2**58  # so that no sum overflows


class Potential(NamedTuple):
    """A state's estimate is (its weight - `goal_weight`) / SCALE, rounded up."""

    weights: list[list[int]]
    goal_weight: int
    saturated_costs: Costs
    """For each action, the most by which it lowers the estimate."""

    def estimates(self, state_weights: Costs) -> Costs:
        return -((self.goal_weight - state_weights) // SCALE)


def potential_for(task: Task, costs: Costs) -> Potential | None:
    from saitan.solvers.weights import suggest  # its library is slow to load, and often not needed

    return verified(task, costs, suggest(task, costs.tolist(), SCALE))


def verified(task: Task, costs: Costs, weights: list[list[int]]) -> Potential | None:
    """The weights as a heuristic, if they are consistent and estimate the start above 0."""

    def highest(v: int, values: Collection[int]) -> int:
        return max((weights[v][x] for x in values), default=0)

    if sum(max(map(abs, row)) for row in weights) > HEAVIEST:
        return None
    saturated_costs = []
    for action in task.actions:
        drop = 0
        for v, x in action.effects.items():
            drop += highest(v, task.before(action, v)) - weights[v][x]
        # A variable that is set conditionally falls by the most that an effect can do, or by 0.
        falls: dict[int, int] = {}
        for when, v, x in action.conditional:
            before = task.before(action, v)
            fall = highest(v, before & when.get(v, before)) - weights[v][x]
            falls[v] = max(fall, falls.get(v, 0))
        drop += sum(falls.values())
        saturated_costs.append(-(-drop // SCALE))
    variables = range(len(task.variables))
    goal_weight = max(
        sum(highest(v, goal.get(v, task.domain(v))) for v in variables) for goal in task.goals
    )
    start_weight = sum(weights[v][x] for v, x in enumerate(task.start))
    potential = Potential(weights, goal_weight, np.array(saturated_costs, np.int64))
    if start_weight <= goal_weight or (potential.saturated_costs > costs).any():
        return None
    return potential
