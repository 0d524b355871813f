"""Checks on the arguments that `prove` and `compare` share."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from saitan.models.errors import InputError, unknown
from saitan.solvers.bounded.cpsat.parameters import checked_parameters
from saitan.solvers.bounded.formulations import DEFAULT, resolve
from saitan.solvers.bounded.schedules import DEFAULT_SCHEDULE, SCHEDULES
from saitan.solvers.engine import ENGINES, Options

if TYPE_CHECKING:
    from saitan.solvers.bounded.formulations.formulation import Formulation

MAX_SEED = 2**31 - 1


def engine_names(engines: Iterable[str] | None) -> tuple[str, ...]:
    """Each engine once: one that ran twice would be no cross-check."""
    listed = [engines] if isinstance(engines, str) else engines or ()
    names = tuple(dict.fromkeys(listed))
    for name in names:
        if name not in ENGINES:
            raise unknown("engine", name, ENGINES)
    return names


def checked_options(
    formulation: "str | type[Formulation] | None",
    schedule: str | None,
    seed: int | None,
    params: Mapping[str, object] | None,
) -> Options:
    """The solver's options, with the default for each that is None."""
    if schedule is None:
        schedule = DEFAULT_SCHEDULE
    if schedule not in SCHEDULES:
        raise unknown("schedule", schedule, SCHEDULES)
    if seed is not None and not 0 <= seed <= MAX_SEED:
        raise InputError(f"the seed must be from 0 to {MAX_SEED}, not {seed}")
    recipe = resolve(DEFAULT if formulation is None else formulation)
    return Options(recipe, schedule, seed or 0, checked_parameters(params or {}))
