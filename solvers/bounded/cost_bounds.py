"""How horizons, which count moves, bound costs. Every action must cost at least 1."""

from saitan.models.task import Task
from saitan.solvers.engine import beyond_every_plan


class Prices:
    """Turns a cost into the horizon that covers it, and a refuted horizon into a cost."""

    def __init__(self, task: Task) -> None:
        self.least = min((action.cost for action in task.actions), default=1)
        self.enough = beyond_every_plan(task)
        """A cheapest plan repeats no state, so it has no more moves than this."""

    def covering_horizon(self, budget: int) -> int:
        """The most moves that a cheapest plan can have, if it is within the budget."""
        return min(budget // self.least, self.enough)

    def bound(self, horizon: int, budget: int | None) -> int:
        """No plan costs less than this, if none is within both the horizon and the budget."""
        if_too_long = (horizon + 1) * self.least
        if budget is None:
            return if_too_long
        if_too_dear = budget + 1
        if horizon >= self.enough:
            return if_too_dear
        return min(if_too_long, if_too_dear)
