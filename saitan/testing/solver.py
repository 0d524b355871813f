"""Solve a model that is under test."""

import math
import time
from contextvars import ContextVar

from ortools.sat.python import cp_model

from saitan.processes.stops import Cause, LimitReachedError, Stop
from saitan.solvers.bounded.cpsat import solving
from saitan.solvers.bounded.cpsat.parameters import new_solver
from saitan.solvers.bounded.formulations.formulation import Formulation
from saitan.testing.search import Plan

DEADLINE = ContextVar("deadline", default=math.inf)
"""The running test's deadline. CP-SAT cannot be interrupted, so it gets this as its limit."""


def find_plan(formulation: Formulation) -> Plan | None:
    """The plan in some solution, or None if the model has no solution."""
    solver = new_solver({})
    if solve(solver, formulation) == cp_model.INFEASIBLE:
        return None
    return tuple(solving.read_plan(formulation, list(solver.response_proto.solution)))


def solve(
    solver: cp_model.CpSolver,
    formulation: Formulation,
    callback: cp_model.CpSolverSolutionCallback | None = None,
) -> cp_model.CpSolverStatus:
    """Only the solutions are under test, so any objective is left out."""
    formulation.model.proto.clear_objective()
    formulation.model.proto.clear_floating_point_objective()
    solver.parameters.max_time_in_seconds = max(0.0, DEADLINE.get() - time.monotonic())
    status = solver.solve(formulation.model, callback)
    if status == cp_model.MODEL_INVALID:
        problem = formulation.model.validate()
        raise AssertionError(
            f"At horizon {formulation.horizon}, CP-SAT refuses the model: {problem}"
        )
    if status == cp_model.UNKNOWN or time.monotonic() >= DEADLINE.get():
        raise LimitReachedError(Stop(Cause.TIME_LIMIT))
    return status
