"""The one table of pruning rules. Each is a switch that combines with any formulation.

Two rules that are each sound can together lose every optimum: if moves a and b commute, one rule
may keep only "a, b" and the other only "b, a". So all rules keep the same *canonical plan*: of the
shortest plans, the first in lexicographic order under one total order of the actions.

With costs, take the cheapest of the plans within the horizon, then the shortest of those, then the
first in that order. If any plan is within both the horizon and a budget, the canonical plan is.
"""

from typing import NamedTuple


class RuleRow(NamedTuple):
    rule: str
    """A subclass of `Rule`, as `module:Class`, so that listing the rules imports no solver."""
    about: str
    loses_plans: bool = True
    """False if its constraints hold for every plan, so that it is safe beside any other rule."""
    is_verified: bool = False
    """Whether its constructor also takes `ModelSpec.verify`, to check its analysis."""

    @property
    def name(self) -> str:
        """The class's name in lower case, for notes."""
        return self.rule.rpartition(":")[2].lower()


RULES = {
    "order": RuleRow(
        "saitan.solvers.bounded.pruning.move_pruning:Order",
        "consecutive moves that commute come in one fixed order",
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
        "a potential heuristic limits the moves that do not approach the goal",
        loses_plans=False,
    ),
    "tables": RuleRow(
        "saitan.solvers.bounded.pruning.tables:Tables",
        "small pattern databases rule out the states that are too far from the goal",
        loses_plans=False,
        is_verified=True,
    ),
}
TABLES = RULES["tables"]
