"""Lower bounds that need no stored evidence, since the checker can work them out again."""

import math

from saitan.certificates.checker.claim import Claim
from saitan.certificates.checker.rejection import require


def obstacle(claim: Claim) -> float:
    """The family's own short argument that there is no solution, such as parity. It is trusted."""
    require(claim.puzzle.plain.obstacle(), "the puzzle's rules show no such obstacle")
    return math.inf


def reduction(claim: Claim) -> float:
    """There is no solution if each alternative of the goal allows some variable no value."""
    goals = claim.checked_reduction().task.goals
    goal_is_out_of_reach = all(frozenset() in goal.values() for goal in goals)
    return math.inf if goal_is_out_of_reach else 0


def none(claim: Claim) -> float:
    """No plan has fewer than 0 moves, or costs less than 0."""
    return 0
