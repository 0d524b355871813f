"""Put the model for one horizon to CP-SAT, and read its plan."""

import math
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from ortools.sat.python import cp_model

from saitan.models.errors import InputError
from saitan.solvers.bounded.cpsat import cost_constraints
from saitan.solvers.bounded.cpsat.parameters import parameters
from saitan.solvers.bounded.formulations.formulation import Formulation, Literal

POLL = 0.02  # seconds
LEAST_PATIENCE = 0.05  # seconds to wait for a better plan,
PATIENCE_SHARE = 1 / 8  # and this share of the time spent so far

Log = Callable[[str], object]


class Answer(NamedTuple):
    status: str
    """`infeasible`, `feasible` or `unknown`."""
    solution: Sequence[int] = ()
    conflicts: int = 0
    deterministic_seconds: float = 0.0


def set_objective(formulation: Formulation, has_costs: bool, budget: int | None) -> None:
    """Steer the solver to a cheap plan, or at unit cost to a short one."""
    if has_costs:
        cost_constraints.spend_little(formulation, budget)
    else:
        prefer_short(formulation)


def prefer_short(formulation: Formulation) -> None:
    """Let the solver shorten the plan that it finds, while it still has what it learned."""
    idles = [formulation.takes(t, formulation.idle) for t in range(formulation.horizon)]
    formulation.model.maximize(cp_model.LinearExpr.sum(idles))


def read_plan(formulation: Formulation, solution: Sequence[int]) -> list[int]:
    """The actions that a solution takes, without the idle steps."""

    def value(literal: Literal) -> int:
        index = literal.index
        return solution[index] if index >= 0 else 1 - solution[-index - 1]

    steps = (formulation.action(t, value) for t in range(formulation.horizon))
    return [a for a in steps if a != formulation.idle]


class _Patience(cp_model.CpSolverSolutionCallback):
    """Once plans stop getting better, the rest would be a refutation, which is asked for apart."""

    def __init__(self) -> None:
        super().__init__()
        self.began = time.monotonic()
        self.until = math.inf

    def on_solution_callback(self) -> None:
        now = time.monotonic()
        self.until = now + LEAST_PATIENCE + PATIENCE_SHARE * (now - self.began)


def new_solver(params: Mapping[str, str], seed: int = 0) -> cp_model.CpSolver:
    """A solver with Saitan's defaults, and `params` over them."""
    solver = cp_model.CpSolver()
    solver.parameters.copy_from(parameters(params, seed))
    return solver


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
    patience = _Patience()
    done = threading.Event()

    def watch() -> None:
        while not done.wait(POLL):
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
    effort = solver.num_conflicts, solver.deterministic_time
    if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return Answer("feasible", list(solver.response_proto.solution), *effort)
    # Only INFEASIBLE is a refutation. Anything else means that the solver did not finish.
    if status == cp_model.INFEASIBLE:
        return Answer("infeasible", (), *effort)
    return Answer("unknown", (), *effort)
