"""Check evidence of the kind `estimates`: A*'s heuristic and its closed set.

`heuristic` checks that the heuristic is admissible on every reachable state. `closed_set` checks
that a plan cheaper than the claim would then have to stay inside the closed set, and that it cannot
end there. Both work on the Task, which `spot_check` compares with the plain rules.

This is the only part of the checker that needs NumPy.
"""

import math

from saitan.certificates.checker.claim import Claim
from saitan.certificates.checker.estimates.closed_set import require_no_cheaper_plan
from saitan.certificates.checker.estimates.heuristic import INFINITE, Heuristic
from saitan.certificates.checker.estimates.spot_check import compare_task_with_rules


def lower_bound(claim: Claim) -> float:
    """Check that no plan is cheaper than the claim. The evidence shows no higher bound."""
    task = claim.checked_reduction().task
    compare_task_with_rules(claim)
    heuristic = Heuristic(claim, task)
    if claim.cost is None:
        require_no_cheaper_plan(claim, task, heuristic, INFINITE)
        return math.inf
    require_no_cheaper_plan(claim, task, heuristic, claim.cost)
    return int(claim.cost)
