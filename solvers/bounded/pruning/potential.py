"""The rule `potential`: a potential heuristic as one linear constraint.

Suppose that the pieces are 10 steps from their goal squares in all, and that a move brings them at
most 1 nearer. A plan of at most 12 moves then has a slack of 2. A move that brings them no nearer
uses up 1 of the slack, and a move away uses up 2.

In general, give each fact a weight. A state's *potential* is the sum of its facts' weights. Let no
step lower the potential by more than `max_decrease`, and let every plan lower it by at least
`total_decrease`. An action that lowers it by at most d has the *reduced cost* `max_decrease - d`.
The reduced costs of T steps then sum to at most the *slack*, `T * max_decrease - total_decrease`.

That is true of every plan, for any weights. A linear program only suggests good weights. All other
numbers are worked out from them exactly, in integers, so the program's rounding cannot matter.

A variable with conditional effects keeps its value or gets the value of one effect. So its weight
decreases by at most the greatest decrease among those effects, or by 0 if that is more.
"""

from collections.abc import Collection

from ortools.sat.python.cp_model import LinearExpr

from saitan.models.task import Action, Task
from saitan.solvers.bounded.formulations.formulation import Formulation
from saitan.solvers.bounded.pruning.rule import Rule
from saitan.solvers.weights import suggest

SCALE = 12  # the weights are rounded to twelfths, which keeps halves, thirds and quarters exact


class Potential(Rule):
    """The reduced costs of a plan's steps sum to at most the horizon's slack."""

    handles_costs = True  # it counts moves, and removes no plan
    handles_conditional_effects = True
    handles_alternative_goals = True
    _estimate_is_near = False

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        unit_costs = [1] * len(task.actions)  # a horizon limits moves, whatever they cost
        self.weights = suggest(task, unit_costs, SCALE)
        decreases = [self._decrease(action) for action in task.actions]
        self.max_decrease = max([1, *decreases])
        self.reduced_costs = [self.max_decrease - decrease for decrease in (*decreases, 0)]
        """For each action, and last for idling, which lowers nothing."""
        at_the_start = sum(self.weights[v][x] for v, x in enumerate(task.start))
        self.total_decrease = at_the_start - self._highest_goal_potential()
        fewest_steps = -(-self.total_decrease // self.max_decrease)  # rounded up
        self.estimate = max(0, fewest_steps)

    def slack(self, horizon: int) -> int:
        """If it is negative, there is no plan within the horizon."""
        return horizon * self.max_decrease - self.total_decrease

    def fitting(self, horizon: int) -> list[int]:
        """The actions whose reduced cost is within the slack. Only these can be in a plan."""
        slack = self.slack(horizon)
        return [a for a in range(len(self.task.actions)) if self.reduced_costs[a] <= slack]

    def apply(self, formulation: Formulation) -> None:
        horizon = formulation.horizon
        if 2 * self.estimate <= horizon:
            return  # with so much slack, the constraint slows the solver more than it prunes
        costly = [a for a, reduced_cost in enumerate(self.reduced_costs) if reduced_cost]
        takes = [formulation.takes(t, a) for t in range(horizon) for a in costly]
        total = LinearExpr.weighted_sum(takes, [self.reduced_costs[a] for a in costly] * horizon)
        formulation.model.add(total <= self.slack(horizon)).with_name("the rule potential")

    def _max_weight(self, v: int, values: Collection[int]) -> int:
        return max((self.weights[v][x] for x in values), default=0)

    def _highest_goal_potential(self) -> int:
        """The highest potential of a state that meets some alternative of the goal."""
        highest = [max(row) for row in self.weights]
        return sum(highest) - min(
            sum(highest[v] - self._max_weight(v, allowed) for v, allowed in goal.items())
            for goal in self.task.goals
        )

    def _decrease(self, action: Action) -> int:
        """The most by which the action can lower a state's potential."""
        plain = 0
        for v, x in action.effects.items():
            plain += self._max_weight(v, self.task.before(action, v)) - self.weights[v][x]
        conditional: dict[int, int] = {}
        for when, v, x in action.conditional:
            before = self.task.before(action, v)
            decrease = self._max_weight(v, before & when.get(v, before)) - self.weights[v][x]
            conditional[v] = max(conditional.get(v, 0), decrease)
        return plain + sum(conditional.values())
