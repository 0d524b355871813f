"""Judge a certificate. It claims that the cheapest plan of its Task has some cost, or that there is
no plan.

The plan shows that this cost is enough. The evidence gives a lower bound, which shows that less is
not. The claim stands if the two agree. All evidence is about the smaller Task that `justification`
builds. `search` checks the evidence of a search, and `refutation` that of a SAT solver.
"""

import math
from collections.abc import Callable
from typing import Any

from . import refutation, search
from .certificate import Certificate
from .rejection import Rejected, require
from .task import holds


def _out_of_reach(certificate: Certificate) -> float:
    """There is no plan if the reduction leaves each goal a variable with no value."""
    goals = certificate.reduction.task.goals
    return math.inf if all(frozenset() in goal.values() for goal in goals) else 0


# Each checks a kind of evidence, and returns the lower bound that it proves, or raises Rejected.
KINDS: dict[str, Callable[[Certificate], float]] = {
    "none": lambda certificate: 0,
    "reduction": _out_of_reach,
    "layers": search.by_layers,
    "estimates": search.by_estimates,
    "lrat": refutation.lower_bound,
}


def confirm(certificate: Certificate) -> None:
    """Raise Rejected unless the plan and the evidence together prove the claim."""
    manifest = certificate.manifest
    cost = certificate.cost
    if cost is None:
        has_no_plan = manifest["actions"] is manifest["plan"] is manifest["length"] is None
        require(has_no_plan, "a plan is given, and no cost")
    else:
        require(type(cost) is int, "the cost must be a whole number")
        _replay(certificate, manifest["actions"])
        if cost == 0:
            return  # Nothing is cheaper than a free plan, whatever the evidence is called.
    require(not certificate.task.is_goal(certificate.task.start), "the start is already solved")

    kind = certificate.evidence["kind"]
    require(type(kind) is str and kind in KINDS, "the kind of evidence is unknown")
    bound = KINDS[kind](certificate)
    if bound != (math.inf if cost is None else cost):
        claimed = "that there is no solution" if cost is None else cost
        raise Rejected(f"the evidence shows a lower bound of {bound}, not {claimed}")


def _replay(certificate: Certificate, plan: Any) -> None:
    """The plan must lead to a goal, and have the cost and the number of moves that are claimed."""
    task = certificate.task
    require(type(plan) is list, "there is no plan")
    state = task.start
    cost = 0
    moves = 0
    for number, a in enumerate(plan, 1):
        certificate.tick("actions of the plan", number)
        is_an_action = type(a) is int and 0 <= a < len(task.actions)
        after = task.apply(task.actions[a], state) if is_an_action else None
        if after is None:
            raise Rejected(f"action {number} of the plan is illegal")
        state = after
        cost += task.actions[a].cost
        moves += holds(task.at_rest, state)
    require(task.is_goal(state), "the plan does not reach the goal")
    require(cost == certificate.cost, f"the plan costs {cost}, not {certificate.cost}")
    has_the_length = certificate.manifest["length"] == len(certificate.manifest["plan"]) == moves
    require(has_the_length, "the plan is not of the length claimed")
