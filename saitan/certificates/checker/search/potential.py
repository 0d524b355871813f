"""Check a potential: a weight for each fact, and a scale.

A state's weight is the sum of its facts' weights. Its value is that weight minus the largest weight
of a goal state, divided by the scale and rounded up. So the value is at most 0 in a goal state. If
a move lowers the weight by at most `scale` times its share, it lowers the value by at most that
share, since the share is an integer and both values are rounded the same way.
"""

from collections.abc import Collection, Sequence

import numpy as np

from ..archive import Tick
from ..rejection import require
from ..task import Action, Task
from .members import LARGEST, Batch, Numbers


class Potential:
    """The constructor checks it, in exact integers. Its values are within LARGEST of 0."""

    def __init__(
        self, task: Task, weights: Sequence[Numbers], scale: int, shares: Numbers, tick: Tick
    ) -> None:
        self.weights = weights
        self.scale = scale
        exact: list[list[int]] = [row.tolist() for row in weights]
        heaviest_state = sum(max(map(abs, row)) for row in exact)
        require(2 * heaviest_state <= LARGEST, "a potential's weights are too large to add up")

        def heaviest(v: int, values: Collection[int]) -> int:
            # With no value, there is no such goal or move, and any number will do.
            return max((exact[v][x] for x in values), default=0)

        def largest_falls(action: Action) -> dict[int, int]:
            """For each variable set conditionally, the largest fall of its weight, or 0."""
            falls = {effect.variable: 0 for effect in action.conditional}
            for when, v, x in action.conditional:
                old_values = task.before(action, v).intersection(when.get(v, task.domain(v)))
                falls[v] = max(falls[v], heaviest(v, old_values) - exact[v][x])
            return falls

        goal_weights = []
        for count, goal in enumerate(task.goals):
            tick("goals under a potential", count)
            variables = range(len(task.variables))
            goal_weights.append(sum(heaviest(v, goal.get(v, task.domain(v))) for v in variables))
        self.goal_weight = max(goal_weights)

        for a, action in enumerate(task.actions):
            tick("actions under a potential", a)
            drop = 0
            for v, x in action.effects.items():
                drop += heaviest(v, task.before(action, v)) - exact[v][x]
            drop += sum(largest_falls(action).values())
            is_enough = drop <= scale * shares.item(a)
            require(is_enough, f"{action.name} lowers a potential by over its share")

    def values(self, states: Batch) -> Numbers:
        excess = np.full(states.shape[1], -self.goal_weight)
        for v, weights in enumerate(self.weights):
            excess += weights.take(states[v])
        rounded_up: Numbers = -(-excess // self.scale)
        return rounded_up
