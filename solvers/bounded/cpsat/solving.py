"""Build the model for one horizon, and put it to CP-SAT."""

import threading
import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ortools.sat.python import cp_model

from saitan.models.errors import InputError
from saitan.models.task import Task
from saitan.solvers.bounded.cpsat.parameters import parameters
from saitan.solvers.bounded.formulations import Recipe
from saitan.solvers.bounded.formulations.formulation import Formulation, Literal
from saitan.solvers.bounded.pruning.rule import Pruning


class Answer(NamedTuple):
    status: str
    """`infeasible`, `feasible` or `unknown`."""
    solution: Sequence[int] = ()
    conflicts: int = 0


class Encoder:
    def __init__(self, task: Task, recipe: Recipe) -> None:
        self.task, self.kind, self.pruning = task, recipe.build(), Pruning(task, recipe.rules)

    def encode(self, horizon: int) -> Formulation:
        formulation = self.kind(cp_model.CpModel(), self.task, horizon)
        formulation.encode()
        formulation.prune()
        self.pruning.apply(formulation)
        return formulation


def prefer_short(formulation: Formulation) -> None:
    """Let the solver shorten the plan that it finds, while it still has what it learned."""
    idles = [formulation.takes(t, formulation.idle) for t in range(formulation.horizon)]
    formulation.model.maximize(cp_model.LinearExpr.sum(idles))


def read_plan(formulation: Formulation, solution: Sequence[int]) -> list[int]:
    def value(literal: Literal) -> int:
        index = literal.index
        return solution[index] if index >= 0 else 1 - solution[-index - 1]

    steps = (formulation.action(t, value) for t in range(formulation.horizon))
    return [a for a in steps if a != formulation.idle]


class _Patience(cp_model.CpSolverSolutionCallback):
    """Once plans stop getting shorter, the rest would be a refutation, which is asked for apart."""

    def __init__(self) -> None:
        super().__init__()
        self.began, self.until = time.monotonic(), float("inf")

    def on_solution_callback(self) -> None:
        now = time.monotonic()
        self.until = now + 0.05 + (now - self.began) / 8


def solve(
    model: cp_model.CpModel, params: Mapping[str, str], seed: int, stop: threading.Event
) -> Answer:
    solver, patience, done = cp_model.CpSolver(), _Patience(), threading.Event()
    solver.parameters.copy_from(parameters(params, seed))

    def watch() -> None:
        while not done.wait(0.02):
            if stop.is_set() or time.monotonic() > patience.until:
                solver.stop_search()

    threading.Thread(target=watch, daemon=True).start()
    try:
        status = solver.solve(model, patience)
    finally:
        done.set()
    if status == cp_model.MODEL_INVALID:
        cause = model.validate() or solver.solution_info()
        raise InputError(f"CP-SAT refuses the model: {cause[:300]}")
    if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return Answer("feasible", list(solver.response_proto.solution), solver.num_conflicts)
    # Only INFEASIBLE is a refutation. Anything else means that the solver did not finish.
    return Answer(
        "infeasible" if status == cp_model.INFEASIBLE else "unknown", (), solver.num_conflicts
    )
