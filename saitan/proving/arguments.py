"""Validate the arguments that the public functions share, and build a Settings from them."""

import inspect
import re
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from numbers import Integral
from typing import TYPE_CHECKING, Any

from saitan.models.argument_types import expect_types
from saitan.models.errors import InputError, quoted, unknown
from saitan.processes.limits import check_limits
from saitan.solvers.bounded import user_code
from saitan.solvers.bounded.cpsat.parameters import checked_parameters
from saitan.solvers.bounded.formulations import DEFAULT, ModelSpec, resolve
from saitan.solvers.bounded.loop import MAX_HORIZON
from saitan.solvers.bounded.sat import ALL_CLAUSES
from saitan.solvers.bounded.sat.command import CommandLike, checked_command
from saitan.solvers.bounded.schedules import DEFAULT_SCHEDULE, SCHEDULES, ScheduleSpec
from saitan.solvers.bounded.user_code import UserCode
from saitan.solvers.engine import ENGINES, Takes
from saitan.solvers.settings import Settings

if TYPE_CHECKING:
    from saitan.solvers.bounded.formulations.formulation import Formulation
    from saitan.solvers.bounded.pruning.rule import Rule

ScheduleLike = str | Iterable[int] | Callable[[int, int | None], int | None]

MAX_SEED = 2**31 - 1
_IN_A_NOTE = {"rules": "list of rules", "params": "list of parameters", "sat_solver": "SAT solver"}


def checked_settings(
    *,
    engines: Iterable[str] | None = None,
    formulation: "str | type[Formulation] | None" = None,
    rules: "Iterable[str | type[Rule]] | None" = None,
    schedule: ScheduleLike | None = None,
    params: Mapping[str, object] | None = None,
    seed: int | None = None,
    sat_solver: CommandLike | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    cross_check_time: float | None = None,
) -> Settings:
    """Validate the options; None means the default. This loads and runs the user's files."""
    check_limits(time_limit, memory_limit)
    expect_types(seed=seed, params={} if params is None else params)
    expect_types(cross_check_time=cross_check_time)
    if cross_check_time is not None and not cross_check_time >= 0:
        raise InputError(f"the cross-check time must be 0 or more, not {cross_check_time}")
    if seed is not None and not 0 <= seed <= MAX_SEED:
        raise InputError(f"the seed must be from 0 to {MAX_SEED}, not {seed}")

    names = engine_names(engines)
    uses_a_sat_solver = sat_solver is not None and _any_takes(Takes.SAT_SOLVER, names)
    default_formulation = ALL_CLAUSES if uses_a_sat_solver else DEFAULT
    given = {
        "formulation": formulation,
        "rules": rules or None,
        "schedule": schedule,
        "seed": seed,
        "params": params or None,
        "sat_solver": sat_solver,
    }
    return Settings(
        engines=names,
        time_limit=time_limit,
        memory_limit=memory_limit,
        cross_check_time=cross_check_time,
        schedule=_checked_schedule(DEFAULT_SCHEDULE if schedule is None else schedule),
        sat_solver=checked_command(sat_solver) if uses_a_sat_solver else (),
        model_spec=model_spec(default_formulation if formulation is None else formulation, rules),
        seed=int(seed or 0),
        params=checked_parameters(params or {}),
        as_written={key: as_text(value) for key, value in given.items() if value is not None},
    )


def model_spec(
    formulation: "str | type[Formulation]", rules: "Iterable[str | type[Rule]] | None" = None
) -> ModelSpec:
    """The model that these name, with the separate code that verifies any pattern databases."""
    spec = resolve(formulation, one_or_many(rules))
    return spec._replace(verify="saitan.proving.table_audit:verify_tables")


def as_text(option: object) -> str:
    """An option as a table shows it: a class or a function by its name, a command in one line."""
    if isinstance(option, list | tuple):
        return shlex.join(map(as_text, option))
    return getattr(option, "__name__", str(option))


def unused_options(settings: Settings, engines: Sequence[str]) -> list[str]:
    """A note for each option that was given, and that none of these engines takes."""
    notes = []
    for keyword in settings.as_written:
        takes = Takes.SAT_SOLVER if keyword == "sat_solver" else Takes.OPTIONS
        if not _any_takes(takes, engines):
            takers = " or ".join(name for name, row in ENGINES.items() if takes in row.takes)
            option = _IN_A_NOTE.get(keyword, keyword)
            notes.append(
                f"the {option} is not used: it is for {takers}, not for {' or '.join(engines)}"
            )
    return notes


def _any_takes(takes: Takes, engines: Sequence[str]) -> bool:
    return any(takes in ENGINES[name].takes for name in engines)


def engine_names(engines: Iterable[str] | None) -> tuple[str, ...]:
    """The names, checked and without repeats: an engine that ran twice would be no cross-check."""
    listed = one_or_many(engines)
    for name in listed:
        expect_types(engine=name)
        if name not in ENGINES:
            raise unknown("engine", name, ENGINES)
    return tuple(dict.fromkeys(listed))


def one_or_many(given: object) -> list[Any]:
    """The argument as a list. It may be an iterable, a single value, or None."""
    if given is None:
        return []
    if isinstance(given, Iterable) and not isinstance(given, str | bytes):
        return list(given)
    return [given]


def _checked_schedule(schedule: object) -> ScheduleSpec:
    if isinstance(schedule, str):
        return _schedule_from_text(schedule)
    if callable(schedule):
        return _checked_function(user_code.from_object(schedule))
    if isinstance(schedule, Iterable) and not isinstance(schedule, bytes | Mapping):
        return _checked_horizons(schedule)
    raise InputError(
        f"the schedule must be a name, a list of horizons or a function, not {quoted(schedule)}"
    )


def _schedule_from_text(text: str) -> ScheduleSpec:
    if text in SCHEDULES:
        return text
    if ".py:" in text:
        return _checked_function(user_code.from_files([text])[text])
    words = text.strip("[] ").replace(",", " ").split()
    if words and all(re.fullmatch(r"-?\d{1,9}", word) for word in words):
        return _checked_horizons(map(int, words))
    raise unknown("schedule", text, [*SCHEDULES, "a list such as 12,21,22", "FILE.py:function"])


def _checked_horizons(horizons: Iterable[object]) -> tuple[int, ...]:
    """The horizons, validated. An infinite iterable is cut after MAX_HORIZON + 1 of them."""
    checked = []
    for horizon in islice(horizons, MAX_HORIZON + 1):
        if isinstance(horizon, bool) or not isinstance(horizon, Integral) or int(horizon) < 0:
            raise InputError(
                f"a schedule's horizons are whole numbers from 0, not {quoted(horizon)}"
            )
        checked.append(int(horizon))
    return tuple(checked)


def _checked_function(function: UserCode) -> UserCode:
    try:
        inspect.signature(function.code).bind(0, None)
    except (TypeError, ValueError):
        raise InputError(
            f"the schedule {function.name} must be a function of two arguments, lower and upper"
        ) from None
    return function
