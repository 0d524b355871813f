"""Solve the model of one horizon with CP-SAT, and read the plan from a solution."""

import math
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from ortools.sat.python import cp_model

from saitan.models.errors import InputError
from saitan.solvers.bounded.cpsat import cost_constraints
from saitan.solvers.bounded.cpsat.parameters import new_solver
from saitan.solvers.bounded.formulations.formulation import Formulation, Literal

POLL = 0.02  # seconds
IMPROVEMENT_SECONDS = 0.05  # after each plan, the solver gets this long to find a better one,
IMPROVEMENT_SHARE = 1 / 8  # plus this share of its time so far

Log = Callable[[str], object]


class Answer(NamedTuple):
    status: str
    """`infeasible`, `feasible` or `unknown`."""
    solution: Sequence[int] = ()
    conflicts: int = 0
    deterministic_seconds: float = 0.0


def set_objective(formulation: Formulation, has_costs: bool, budget: int | None) -> None:
    """Let the solver improve its first plan, while it still has the clauses that it learned.

    A model that has an objective of its own keeps that.
    """
    model = formulation.model
    cost = cost_constraints.cost_within(formulation, budget) if has_costs else None
    if model.has_objective():
        return
    if cost is not None:
        model.minimize(cost)
    else:
        idles = [formulation.takes(t, formulation.idle) for t in range(formulation.horizon)]
        model.maximize(cp_model.LinearExpr.sum(idles))


def read_plan(formulation: Formulation, solution: Sequence[int]) -> list[int]:
    """The actions that a solution takes, without the idle steps."""

    def value(literal: Literal) -> int:
        index = literal.index
        return solution[index] if index >= 0 else 1 - solution[-index - 1]

    steps = (formulation.action(t, value) for t in range(formulation.horizon))
    return [a for a in steps if a != formulation.idle]


class _ImprovementDeadline(cp_model.CpSolverSolutionCallback):
    """When to stop improving. Showing that a plan is optimal is left to the next horizon."""

    def __init__(self) -> None:
        super().__init__()
        self.began = time.monotonic()
        self.until = math.inf

    def on_solution_callback(self) -> None:
        now = time.monotonic()
        self.until = now + IMPROVEMENT_SECONDS + IMPROVEMENT_SHARE * (now - self.began)


def _line_by_line(log: Log, text: str) -> None:
    for line in text.removesuffix("\n").split("\n"):
        log(line)


def solve(
    model: cp_model.CpModel,
    params: Mapping[str, str],
    seed: int,
    stop: threading.Event,
    log: Log | None = None,
) -> Answer:
    """Solve until there is an answer, a limit in `params` is reached, or `stop` is set.

    `log` is called with each line of the solver's log.
    """
    solver = new_solver(params, seed)
    if log is not None:
        solver.parameters.log_search_progress = True
        solver.log_callback = partial(_line_by_line, log)
    deadline = _ImprovementDeadline()
    done = threading.Event()

    def watch() -> None:
        while not done.wait(POLL):
            if stop.is_set() or time.monotonic() > deadline.until:
                solver.stop_search()

    threading.Thread(target=watch, daemon=True).start()
    try:
        status = solver.solve(model, deadline)
    finally:
        done.set()
    if status == cp_model.MODEL_INVALID:
        cause = model.validate() or solver.solution_info()
        raise InputError(f"CP-SAT refuses the model: {cause[:300]}")
    effort = solver.num_conflicts, solver.deterministic_time
    if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return Answer("feasible", list(solver.response_proto.solution), *effort)
    # Only INFEASIBLE is a refutation. Anything else means that the solver did not finish.
    if status == cp_model.INFEASIBLE:
        return Answer("infeasible", (), *effort)
    return Answer("unknown", (), *effort)
