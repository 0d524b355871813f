"""A linear program that suggests the weights of a potential heuristic, one for each fact.

Its answer is not trusted. Each caller verifies the weights in integers, so engines that share this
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
    """Weights, multiplied by `scale`, that maximise the start's weight minus a goal's.

    A state's weight is the sum of its facts' weights. No action may lower it by more than its cost.
    """
    nothing = [[0] * len(variable.values) for variable in task.variables]
    conditional_effects = sum(len(action.conditional) for action in task.actions)
    if len(task.actions) > MAX_ACTIONS or conditional_effects > MAX_CONDITIONAL_EFFECTS:
        return nothing
    program = _Program(task, MAX_WEIGHT * max([1, *costs]))
    for action, cost in zip(task.actions, costs, strict=True):
        drop = program.solver.Constraint(-program.solver.infinity(), cost)
        for v, x in action.effects.items():
            _add_fall(drop, program.highest(v, task.before(action, v)), program.weights[v][x])
        for unknown in program.conditional_falls(task, action):
            drop.SetCoefficient(unknown, 1)
    fall = program.solver.Objective()
    for v, x in enumerate(task.start):
        wanted = task.goal.get(v, frozenset(task.domain(v)))
        _add_fall(fall, program.weights[v][x], program.highest(v, wanted))
    fall.SetMaximization()
    if program.solver.Solve() != program.solver.OPTIMAL:
        return nothing
    return [[round(scale * weight.solution_value()) for weight in row] for row in program.weights]


class _Program:
    def __init__(self, task: Task, heaviest: int) -> None:
        self.solver = pywraplp.Solver.CreateSolver("GLOP")
        self.solver.SetTimeLimit(MILLISECONDS)
        self.heaviest = heaviest
        self.weights = [[self._new() for _ in variable.values] for variable in task.variables]
        self.ceilings: dict[tuple[int, frozenset[int]], Any] = {}

    def _new(self) -> Any:
        return self.solver.NumVar(0, self.heaviest, "")

    def highest(self, v: int, values: frozenset[int]) -> Any:
        """An LP variable that is at least the weight of each of these values."""
        if len(values) == 1:
            return self.weights[v][min(values)]
        if (v, values) not in self.ceilings:
            self.ceilings[v, values] = self._new()
            for x in values:
                self.solver.Add(self.ceilings[v, values] >= self.weights[v][x])
        return self.ceilings[v, values]

    def conditional_falls(self, task: Task, action: Action) -> list[Any]:
        """For each variable set conditionally, an LP variable that bounds the fall in its weight.

        The effects give it at most one value. The bound is at least 0, in case none of them fires.
        """
        falls: dict[int, Any] = {}
        for when, v, x in action.conditional:
            if v not in falls:
                falls[v] = self._new()
            before = task.before(action, v)
            row = self.solver.Constraint(-self.solver.infinity(), 0)
            _add_fall(row, self.highest(v, before & when.get(v, before)), self.weights[v][x])
            row.SetCoefficient(falls[v], -1)
        return list(falls.values())


def _add_fall(row: Any, high: Any, low: Any) -> None:
    row.SetCoefficient(high, row.GetCoefficient(high) + 1)
    row.SetCoefficient(low, row.GetCoefficient(low) - 1)
