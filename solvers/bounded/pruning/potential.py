"""The rule `potential`: an additive bound, such as the sum of the pieces' own distances.

Give each fact a weight, and a state the sum of its facts' weights. Suppose that no step lowers that
sum by more than `most`, and that it must fall by `fall` from the start to any goal. A step that
lowers it by at most `drop` wastes `most - drop`, and T steps can waste `T * most - fall` in all.
That is true of every plan for any weights. A linear program only suggests good ones: the numbers
used are worked out from them exactly, in integers, so its rounding cannot matter.

A variable with conditional effects keeps its value or gets that of one of them. So its weight falls
by no more than the greatest of their falls, and 0.
"""

from collections.abc import Collection

from ortools.sat.python.cp_model import LinearExpr

from saitan.models.task import Action, Task
from saitan.solvers.bounded.formulations.formulation import Formulation
from saitan.solvers.bounded.pruning.rule import Rule
from saitan.solvers.weights import suggest

SCALE = 12  # keeps halves, thirds and quarters exact


class Potential(Rule):
    """The steps of a plan may waste no more than the horizon's slack."""

    handles_costs = True  # it counts moves, and removes no plan
    handles_conditional_effects = True

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        one_step_each = [1] * len(task.actions)  # a horizon limits moves, whatever they cost
        self.weights = suggest(task, one_step_each, SCALE)
        drops = [self._drop(action) for action in task.actions]
        self.most = max([1, *drops])
        self.waste = [self.most - drop for drop in (*drops, 0)]  # idling drops nothing
        self.fall = 0
        for v, x in enumerate(task.start):
            self.fall += self.weights[v][x] - self._highest(v, task.goal.get(v, task.domain(v)))
        fewest_steps = -(-self.fall // self.most)  # rounded up
        self.estimate = max(0, fewest_steps)

    def slack(self, horizon: int) -> int:
        """What the steps may waste in all. If it is negative, there is no plan so short."""
        return horizon * self.most - self.fall

    def fitting(self, horizon: int) -> list[int]:
        """The actions that do not waste more than the slack all by themselves."""
        slack = self.slack(horizon)
        return [a for a in range(len(self.task.actions)) if self.waste[a] <= slack]

    def apply(self, formulation: Formulation) -> None:
        horizon = formulation.horizon
        if 2 * self.estimate <= horizon:
            return  # with so much slack it would cost more than it prunes
        wasteful = [a for a, waste in enumerate(self.waste) if waste]
        takes = [formulation.takes(t, a) for t in range(horizon) for a in wasteful]
        wastes = [self.waste[a] for a in wasteful] * horizon
        fits = formulation.model.add(LinearExpr.weighted_sum(takes, wastes) <= self.slack(horizon))
        fits.with_name("the rule potential")

    def _highest(self, v: int, values: Collection[int]) -> int:
        return max((self.weights[v][x] for x in values), default=0)

    def _drop(self, action: Action) -> int:
        """The most by which the action can lower a state's sum."""
        drop = 0
        for v, x in action.effects.items():
            drop += self._highest(v, self.task.before(action, v)) - self.weights[v][x]
        falls: dict[int, int] = {}
        for when, v, x in action.conditional:
            before = self.task.before(action, v)
            fall = self._highest(v, before & when.get(v, before)) - self.weights[v][x]
            falls[v] = max(falls.get(v, 0), fall)
        return drop + sum(falls.values())
