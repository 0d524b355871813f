"""The one table of pruning rules. Each is a switch that combines with any formulation.

Two rules that are each sound can together lose every optimum. So all keep the same plan: among the
shortest plans, the first in dictionary order under one total order of the actions.

With costs, take the cheapest of the plans within the horizon, then the shortest of those, then the
first in that order. If any plan is within both the horizon and a budget, this one is.
"""

from typing import NamedTuple


class RuleRow(NamedTuple):
    rule: str
    """A subclass of `Rule`, as `module:Class`, so that listing the rules imports no solver."""
    about: str
    loses_plans: bool = True
    """False if it only states what is true of every plan, and so goes with any other rule."""

    @property
    def name(self) -> str:
        """For notes: its class's name in small letters, as in the table."""
        return self.rule.rpartition(":")[2].lower()


RULES = {
    "order": RuleRow(
        "saitan.solvers.bounded.pruning.move_pruning:Order",
        "neighbouring moves that commute come in one fixed order",
    ),
    "shortcut": RuleRow(
        "saitan.solvers.bounded.pruning.move_pruning:Shortcut",
        "never two moves that one move, or none, replaces",
    ),
    "windows": RuleRow(
        "saitan.solvers.bounded.pruning.windows:Windows",
        "no fact, pair or action too soon after the start or too late for the goal",
        loses_plans=False,
    ),
    "potential": RuleRow(
        "saitan.solvers.bounded.pruning.potential:Potential",
        "moves that waste progress must fit in the horizon's slack",
        loses_plans=False,
    ),
}
