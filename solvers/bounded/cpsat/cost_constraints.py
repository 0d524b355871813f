"""A plan's cost as a linear expression. It uses only `takes`, so it suits any formulation.

This is an order encoding. If the actions cost 2, 3 or 7, a step has the literals "costs at least
2", "at least 3" and "at least 7", with coefficients 2, 1 and 4. So all the coefficients sum to the
horizon times the highest cost, which is below 2^40 however many actions there are.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from ortools.sat.python.cp_model import LinearExpr

from saitan.solvers.bounded.formulations.formulation import Formulation, Literal


def cost_within(formulation: Formulation, budget: int | None) -> LinearExpr:
    """The plan's cost, which is kept within the budget if there is one."""
    actions_costing: defaultdict[int, list[int]] = defaultdict(list)
    for a, action in enumerate(formulation.task.actions):
        actions_costing[action.cost].append(a)
    increments = [higher - lower for lower, higher in pairwise([0, *sorted(actions_costing)])]
    literals = []
    for t in range(formulation.horizon):
        literals += _costs_at_least(formulation, t, actions_costing)
    total = LinearExpr.weighted_sum(literals, increments * formulation.horizon)
    if budget is not None:
        formulation.model.add(total <= budget)
    return total


def _costs_at_least(
    formulation: Formulation, t: int, actions_costing: Mapping[int, Sequence[int]]
) -> list[Literal]:
    """For each distinct cost, from the lowest up, a literal for "step t costs at least this"."""
    model = formulation.model
    at_least: list[Literal] = []
    for cost in sorted(actions_costing, reverse=True):
        causes = [formulation.takes(t, a) for a in actions_costing[cost]]
        if at_least:
            causes.append(at_least[-1])  # the next higher cost
        literal = model.new_bool_var("")
        model.add_bool_or(causes).only_enforce_if(literal)
        model.add_bool_and([~cause for cause in causes]).only_enforce_if(~literal)
        at_least.append(literal)
    if at_least:
        # Redundant, but it charges a step the lowest cost before the step's action is known.
        model.add_bool_or([formulation.takes(t, formulation.idle), at_least[-1]])
    return at_least[::-1]
