"""Convert between horizons, which count moves, and costs. Every action must cost at least 1.

If no action costs less than 2, then a plan within a budget of 9 has at most 4 moves. So a
refutation of horizon 4 with that budget shows that every plan costs at least 10.
"""

from saitan.models.task import Task
from saitan.solvers.engine import completeness_threshold


class CostBounds:
    def __init__(self, task: Task) -> None:
        self.min_cost = min((action.cost for action in task.actions), default=1)
        self.completeness_threshold = completeness_threshold(task)
        """A cheapest plan repeats no state, so it has no more moves than this."""

    def covering_horizon(self, budget: int) -> int:
        """The most moves that a cheapest plan can have, if its cost is within the budget."""
        return min(budget // self.min_cost, self.completeness_threshold)

    def lower_bound(self, horizon: int, budget: int | None) -> int:
        """The least that a plan can cost, given that this horizon and budget were refuted."""
        if_too_long = (horizon + 1) * self.min_cost
        if budget is None:
            return if_too_long
        if_over_budget = budget + 1
        if horizon >= self.completeness_threshold:
            return if_over_budget
        return min(if_too_long, if_over_budget)
