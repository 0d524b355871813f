"""A linear program that suggests the weights of a potential heuristic, one for each fact.

The answer is not trusted. Each caller verifies the weights in integers, so engines that share this
file still share nothing that a proof depends on.
"""

from collections.abc import Sequence
from typing import Any

from ortools.linear_solver import pywraplp

from saitan.models.task import Action, Task

MAX_ACTIONS = 20_000
MAX_CONDITIONAL_EFFECTS = 50_000  # each is a row of the program
MAX_WEIGHT = 200  # times the highest cost
MILLISECONDS = 3000


def suggest(task: Task, costs: Sequence[int], scale: int) -> list[list[int]]:
    """Weights, multiplied by `scale`, that maximise the start's potential minus any goal's.

    A state's potential is the sum of its facts' weights. No action may lower the potential by more
    than the action's cost. The weights are all 0 if the program is too large or is not solved.
    """
    zeros = [[0] * len(variable.values) for variable in task.variables]
    conditional_effects = sum(len(action.conditional) for action in task.actions)
    if len(task.actions) > MAX_ACTIONS or conditional_effects > MAX_CONDITIONAL_EFFECTS:
        return zeros
    program = _Program(task, MAX_WEIGHT * max([1, *costs]))
    for action, cost in zip(task.actions, costs, strict=True):
        consistency = program.solver.Constraint(-program.solver.infinity(), cost)
        for v, x in action.effects.items():
            _add_difference(
                consistency, program.upper_bound(v, task.before(action, v)), program.weights[v][x]
            )
        for unknown in program.conditional_decreases(task, action):
            consistency.SetCoefficient(unknown, 1)
    objective = program.solver.Objective()
    for v, x in enumerate(task.start):
        wanted = task.goal.get(v, frozenset(task.domain(v)))
        _add_difference(objective, program.weights[v][x], program.upper_bound(v, wanted))
    if task.has_alternative_goals:
        objective.SetCoefficient(program.goal_correction(task), -1)
    objective.SetMaximization()
    if program.solver.Solve() != program.solver.OPTIMAL:
        return zeros
    return [[round(scale * weight.solution_value()) for weight in row] for row in program.weights]


class _Program:
    def __init__(self, task: Task, max_weight: int) -> None:
        self.solver = pywraplp.Solver.CreateSolver("GLOP")
        self.solver.SetTimeLimit(MILLISECONDS)
        self.max_weight = max_weight
        self.weights = [[self._new() for _ in variable.values] for variable in task.variables]
        self.upper_bounds: dict[tuple[int, frozenset[int]], Any] = {}

    def _new(self) -> Any:
        return self.solver.NumVar(0, self.max_weight, "")

    def upper_bound(self, v: int, values: frozenset[int]) -> Any:
        """An LP variable that is at least the weight of each of these values."""
        if len(values) == 1:
            return self.weights[v][min(values)]
        if (v, values) not in self.upper_bounds:
            self.upper_bounds[v, values] = self._new()
            for x in values:
                self.solver.Add(self.upper_bounds[v, values] >= self.weights[v][x])
        return self.upper_bounds[v, values]

    def goal_correction(self, task: Task) -> Any:
        """An LP variable that bounds each alternative's potential minus that of `task.goal`."""
        correction = self.solver.NumVar(-self.solver.infinity(), 0, "")
        for goal in task.goals:
            row = self.solver.Constraint(-self.solver.infinity(), 0)
            row.SetCoefficient(correction, -1)
            for v, allowed in goal.items():
                implied = task.goal.get(v, frozenset(task.domain(v)))
                _add_difference(row, self.upper_bound(v, allowed), self.upper_bound(v, implied))
        return correction

    def conditional_decreases(self, task: Task, action: Action) -> list[Any]:
        """For each variable set conditionally, an LP variable that bounds its weight's decrease.

        The effects give the variable at most one value. The bound is at least 0, since it may be
        that no effect applies.
        """
        decreases: dict[int, Any] = {}
        for when, v, x in action.conditional:
            if v not in decreases:
                decreases[v] = self._new()
            before = task.before(action, v)
            row = self.solver.Constraint(-self.solver.infinity(), 0)
            _add_difference(
                row, self.upper_bound(v, before & when.get(v, before)), self.weights[v][x]
            )
            row.SetCoefficient(decreases[v], -1)
        return list(decreases.values())


def _add_difference(row: Any, high: Any, low: Any) -> None:
    row.SetCoefficient(high, row.GetCoefficient(high) + 1)
    row.SetCoefficient(low, row.GetCoefficient(low) - 1)
