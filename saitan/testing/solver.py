"""Solve a model that is under test."""

from ortools.sat.python import cp_model

from saitan.models.errors import InputError
from saitan.solvers.bounded.cpsat import solving
from saitan.solvers.bounded.cpsat.parameters import new_solver
from saitan.solvers.bounded.formulations.formulation import Formulation
from saitan.testing.search import Plan

MAX_SECONDS = 120


def find_plan(formulation: Formulation) -> Plan | None:
    """The plan in some solution, or None if the model has no solution."""
    solver = new_solver({"max_time_in_seconds": str(MAX_SECONDS)})
    status = solver.solve(formulation.model)
    expect_valid(formulation, status)
    if status == cp_model.INFEASIBLE:
        return None
    if status == cp_model.UNKNOWN:
        raise InputError(
            f"horizon {formulation.horizon} was not decided in {MAX_SECONDS} s; "
            "test on a smaller puzzle"
        )
    return tuple(solving.read_plan(formulation, list(solver.response_proto.solution)))


def expect_valid(formulation: Formulation, status: cp_model.CpSolverStatus) -> None:
    if status == cp_model.MODEL_INVALID:
        problem = formulation.model.validate()
        raise AssertionError(
            f"At horizon {formulation.horizon}, CP-SAT refuses the model: {problem}"
        )
