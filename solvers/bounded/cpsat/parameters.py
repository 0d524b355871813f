"""CP-SAT's parameters: the defaults, and which ones a user may change."""

import os
import re
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

from saitan.models.argument_types import expect_types
from saitan.models.errors import InputError, at, quoted, unknown

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpSolver

DEFAULTS = {
    "num_workers": "1",  # a second worker is local search, which cannot refute
    "catch_sigint_signal": "false",
    "log_to_stdout": "false",
    "cp_model_presolve": "false",  # slower here, and reported to give a false INFEASIBLE in 9.15
    "cp_model_probing_level": "0",
    "linearization_level": "0",
    "symmetry_level": "0",
    "default_restart_algorithms": "LBD_MOVING_AVERAGE_RESTART",
    # Failed-literal probing propagates along the time steps, and repays far more time than usual.
    "inprocessing_probing_dtime": "10",
    "inprocessing_minimization_dtime": "0",
}
REFUSED = {
    "it can make the solver answer for a different model": (
        "fix_variables_to_their_hinted_value|instantiate_all_variables|use_optional_variables"
        "|disable_constraint_expansion|mip_.*|debug_.*"
    ),
    "it stops the solver from deciding a horizon": "stop_after_(presolve|root.*)|use_(lns|ls)_only",
    "Saitan must control it": "catch_sigint_signal|enumerate_all_solutions|.*[ld]rat_.*",
}
UNSAFE_WORKERS = 10
LIMITS = (
    "max_time_in_seconds",
    "max_deterministic_time",
    "max_number_of_conflicts",
    "max_num_deterministic_batches",
)


def has_a_limit(params: Mapping[str, str]) -> bool:
    """Whether the parameters tell the solver when to give up."""
    return any(name in params for name in LIMITS)


def soundness_warnings(params: Mapping[str, str]) -> list[str]:
    """A warning, if CP-SAT is reported to give false refutations with these parameters."""
    if not params:
        return []
    parameters = new_solver(params).parameters
    workers = parameters.num_workers or parameters.num_search_workers or os.cpu_count() or 1
    if parameters.cp_model_presolve:
        setting, issue = "cp_model_presolve on", 5274
    elif workers >= UNSAFE_WORKERS:
        setting, issue = f"{UNSAFE_WORKERS} or more workers and no presolve", 5295
    else:
        return []
    return [
        f"with {setting}, OR-Tools 9.15 is reported to give a false INFEASIBLE "
        f"(google/or-tools issue {issue}), so have a search engine confirm the bound"
    ]


def for_horizon(horizon: int, bound_of_tables: int = 0) -> dict[str, str]:
    """The parameters that depend on the horizon: a longer one gets more time for probing.

    Probing is off if the pattern databases' bound is near the horizon, since they have already
    ruled out what it would find.
    """
    if 2 * bound_of_tables > horizon:
        return {"inprocessing_probing_dtime": "0"}
    return {"inprocessing_dtime_ratio": str(min(0.6, 0.2 + horizon / 1000))}


def checked_parameters(params: Mapping[str, object]) -> dict[str, str]:
    """A user's parameters as text. Raises InputError for any that Saitan or CP-SAT refuses."""
    texts = {name: str(value) for name, value in params.items()}
    for name in texts:
        expect_types(parameter=name)
        for why, names in REFUSED.items():
            if re.fullmatch(names, name):
                raise InputError(f"the parameter {name} is refused, since {why}")
    if texts:
        _expect_accepted(texts)
    return texts


def _expect_accepted(params: Mapping[str, str]) -> None:
    """CP-SAT checks its parameters only when it solves, so give it a contradiction.

    An empty model will not do: some kinds of search never end on one.
    """
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    model.add_bool_or([])
    solver = new_solver(params)
    solver.parameters.log_to_stdout = False  # this is the caller's process, and its stdout
    if solver.solve(model) == cp_model.MODEL_INVALID:
        raise InputError(f"CP-SAT refuses the parameters: {solver.solution_info()}")


def new_solver(params: Mapping[str, str], seed: int = 0) -> "CpSolver":
    """A solver with Saitan's defaults, overridden by `params`."""
    from ortools.sat.python.cp_model import CpSolver

    solver = CpSolver()
    parameters = solver.parameters
    parameters.random_seed = seed
    names = _names()
    for name, text in {**DEFAULTS, **params}.items():
        if name not in names:
            raise unknown("CP-SAT parameter", name, names)
        with at(f"parameter {name}"):
            try:
                setattr(parameters, name, _parsed_like(getattr(parameters, name), text.strip()))
            except (ValueError, TypeError, KeyError):
                raise InputError(f"it cannot be {quoted(text)}") from None
    return solver


@cache
def _names() -> list[str]:
    from ortools.sat.python.cp_model_helper import SatParameters

    return [name for name, value in vars(SatParameters).items() if isinstance(value, property)]


def _parsed_like(default: object, text: str) -> object:
    """The text as a value of the default's type."""
    if isinstance(default, bool):
        return {"true": True, "1": True, "false": False, "0": False}[text.lower()]
    by_name = getattr(default, "__members__", None)  # it is an enum
    if by_name:
        by_number = {str(int(member)): member for member in by_name.values()}
        return {**by_name, **by_number}[text.upper()]
    if isinstance(default, int | float | str):
        return type(default)(text)
    raise TypeError  # lists and nested parameters, which could carry a refused one
