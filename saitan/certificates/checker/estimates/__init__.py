"""Check estimates: a heuristic that never overestimates, and the states that it leaves open.

`heuristic` checks that no state which the start reaches has an estimate above its cost to the goal.
`escape` checks that a plan cheaper than the claim would then have to stay among the listed states,
and that it cannot end there. Both speak of the Task, which `sampling` compares with the rules.

This is the only part of the checker that needs NumPy.
"""

import math

from saitan.certificates.checker.claim import Claim
from saitan.certificates.checker.estimates.escape import require_no_cheaper_plan
from saitan.certificates.checker.estimates.heuristic import INFINITE, Heuristic
from saitan.certificates.checker.estimates.sampling import compare_task_with_rules


def lower_bound(claim: Claim) -> float:
    """The cost that is claimed. The evidence is made for that cost, and shows no more."""
    task = claim.checked_reduction().task
    compare_task_with_rules(claim)
    heuristic = Heuristic(claim, task)
    if claim.cost is None:
        require_no_cheaper_plan(claim, task, heuristic, INFINITE)
        return math.inf
    require_no_cheaper_plan(claim, task, heuristic, claim.cost)
    return int(claim.cost)
