"""Check that no plan cheaper than the claim leaves the closed set, or ends in it.

The closed set is a list of states, each with a cost g. Say that a path is *covered* if its last
state is listed with a g of at most the path's cost, or if the path's cost plus that state's
estimate reaches the claim. Three things are checked: the empty path at the start is covered; so is
each move out of a listed state, taking the cost up to that state to be its g; and no listed goal
has a g below the claim.

Suppose that some plan is cheaper than the claim. The heuristic is admissible, so at none of the
plan's states does the cost so far plus the estimate reach the claim. By induction on its moves,
which may be free, each of its states is listed with a g of at most the cost so far. Its last state
is then a listed goal with a g below the claim, which the third check rules out.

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

    def uncovered(reached: Batch, so_far: Numbers) -> Numbers:
        """The indices of the paths that are not covered, given their ends and their costs."""
        places = index.find(reached)
        is_listed = places != ABSENT
        is_listed[is_listed] = g[places[is_listed]] <= so_far[is_listed]
        others = np.flatnonzero(~is_listed)
        estimates = heuristic.estimates(reached.take(others, axis=1))
        return others[so_far[others] + estimates < cost]

    if len(uncovered(space.start_batch(), np.zeros(1, np.int64))):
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
            missing = uncovered(moves.after, so_far)
            if len(missing):
                name = task.actions[moves.actions[missing[0]]].name
                raise Rejected(
                    f"a cheaper plan may exist: the state after {name}, at a cost of "
                    f"{so_far[missing[0]]}, is left out or listed at a higher cost"
                )
        begin += batch.shape[1]
