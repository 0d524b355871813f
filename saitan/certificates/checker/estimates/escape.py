"""Check that no plan cheaper than the claim escapes the listed states, or ends among them.

Each listed state has a number g. To *arrive* in a state at some cost is accounted for if the state
is listed with a g that is no higher, or if that cost plus the state's estimate reaches the claim.
The checks are that the start at cost 0 is accounted for; that so is each successor of a listed
state, at its g plus the action's cost; and that no listed goal has a g below the claim.

Suppose that some plan is cheaper than the claim. No estimate is too high, so at none of its states
does the cost so far plus the estimate reach the claim. By induction on its moves, which may be
free, each of its states is listed with a g of at most the cost so far. Then its last is a listed
goal with a g below the claim, and there is none.

For "unsolvable" the claim is INFINITE, which only the estimate of a dead end reaches.
"""

import numpy as np

from saitan.certificates.checker.claim import Claim
from saitan.certificates.checker.estimates.heuristic import Heuristic
from saitan.certificates.checker.estimates.index import ABSENT, Index
from saitan.certificates.checker.estimates.members import Batch, Member, Numbers, row_count
from saitan.certificates.checker.estimates.space import Space
from saitan.certificates.checker.rejection import Rejected, require
from saitan.models.task import Task


def require_no_cheaper_plan(claim: Claim, task: Task, heuristic: Heuristic, cost: int) -> None:
    space = Space.of(task)
    count = row_count(claim.evidence["states"], space.sizes, "the listed states")
    costs = Member(claim.archive, "costs.bin")
    g = costs.numbers(count, least=0)
    costs.require_end()
    states = Member(claim.archive, "states.bin")
    batches = states.batches(count, space.sizes)
    index = Index(space.sizes, count, batches, "the listed states", claim.tick)
    states.require_end()

    def unaccounted(reached: Batch, so_far: Numbers) -> Numbers:
        """Which of these arrivals are not accounted for."""
        places = index.find(reached)
        is_covered = places != ABSENT
        is_covered[is_covered] = g[places[is_covered]] <= so_far[is_covered]
        others = np.flatnonzero(~is_covered)
        estimates = heuristic.estimates(reached.take(others, axis=1))
        return others[so_far[others] + estimates < cost]

    if len(unaccounted(space.start_batch(), np.zeros(1, np.int64))):
        raise Rejected("the start is left out, or listed at a cost above 0")

    action_costs = np.array([action.cost for action in task.actions], np.int64)
    begin = 0
    # The states are read again, since they would take more memory than their index does.
    for batch in Member(claim.archive, "states.bin").batches(count, space.sizes):
        batch_g = g[begin : begin + batch.shape[1]]
        goals_g = batch_g[space.are_goals(batch)]
        require((goals_g >= cost).all(), "a listed state is a goal, and cheaper than the claim")
        for moves in space.moves(batch):
            claim.tick("listed states", begin)
            so_far = batch_g[moves.origins] + action_costs[moves.actions]
            escaping = unaccounted(moves.after, so_far)
            if len(escaping):
                name = task.actions[moves.actions[escaping[0]]].name
                raise Rejected(
                    f"a cheaper plan may exist: the state after {name}, at a cost of "
                    f"{so_far[escaping[0]]}, is left out or listed at a higher cost"
                )
        begin += batch.shape[1]
