"""What a plan costs, stated through `takes` alone, so that it suits any formulation.

A step has a literal for each price, true when its action costs that much or more. The total adds
up the rises from one price to the next. So its coefficients sum to the horizon times the highest
cost, which is below 2^40 however many actions there are.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from ortools.sat.python.cp_model import LinearExpr

from saitan.solvers.bounded.formulations.formulation import Formulation, Literal


def spend_little(formulation: Formulation, budget: int | None) -> None:
    """Keep within the budget, if any, and let the solver cheapen the plan that it finds."""
    actions_at: defaultdict[int, list[int]] = defaultdict(list)
    for a, action in enumerate(formulation.task.actions):
        actions_at[action.cost].append(a)
    rises = [higher - lower for lower, higher in pairwise([0, *sorted(actions_at)])]
    literals = []
    for t in range(formulation.horizon):
        literals += _prices_reached(formulation, t, actions_at)
    total = LinearExpr.weighted_sum(literals, rises * formulation.horizon)
    if budget is not None:
        formulation.model.add(total <= budget)
    formulation.model.minimize(total)


def _prices_reached(
    formulation: Formulation, t: int, actions_at: Mapping[int, Sequence[int]]
) -> list[Literal]:
    """For each price, from the lowest up, a literal for "step t costs at least this"."""
    model = formulation.model
    reached: list[Literal] = []
    for price in sorted(actions_at, reverse=True):
        causes = [formulation.takes(t, a) for a in actions_at[price]]
        if reached:
            causes.append(reached[-1])  # the next price up
        literal = model.new_bool_var("")
        model.add_bool_or(causes).only_enforce_if(literal)
        model.add_bool_and([~cause for cause in causes]).only_enforce_if(~literal)
        reached.append(literal)
    if reached:
        # Implied, but it charges a step the least price before its action is known.
        model.add_bool_or([formulation.takes(t, formulation.idle), reached[-1]])
    return reached[::-1]
