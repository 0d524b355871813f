"""Checks on the arguments that `prove`, `batch` and `compare` share."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from saitan.models.argument_types import expect_types
from saitan.models.errors import InputError, quoted, unknown
from saitan.solvers.bounded import user_code
from saitan.solvers.bounded.cpsat.parameters import checked_parameters
from saitan.solvers.bounded.formulations import DEFAULT, resolve
from saitan.solvers.bounded.loop import MAX_HORIZON
from saitan.solvers.bounded.sat import ALL_CLAUSES
from saitan.solvers.bounded.sat.command import CommandLike, checked_command
from saitan.solvers.bounded.schedules import DEFAULT_SCHEDULE, SCHEDULES, ScheduleSpec
from saitan.solvers.bounded.user_code import UserPart
from saitan.solvers.engine import ENGINES, Options, Takes

if TYPE_CHECKING:
    from saitan.solvers.bounded.formulations.formulation import Formulation
    from saitan.solvers.bounded.pruning.rule import Rule

ScheduleLike = str | Iterable[int] | Callable[[int, int | None], int | None]

MAX_SEED = 2**31 - 1


class SolverArguments(NamedTuple):
    """The solver's options as the caller wrote them. One that was not given is None."""

    formulation: "str | type[Formulation] | None"
    rules: "Iterable[str | type[Rule]] | None"
    schedule: ScheduleLike | None
    params: Mapping[str, object] | None
    seed: int | None
    sat_solver: CommandLike | None

    @property
    def ask_for_the_solver(self) -> bool:
        return any_given(self._named())

    def notes(self, engines: Sequence[str]) -> list[str]:
        """On each that will not be used as it was written, if these engines run."""
        notes = unused(self._named(), Takes.OPTIONS, engines) + seed_notes(self.seed)
        return notes + unused({"SAT solver": self.sat_solver}, Takes.SAT_SOLVER, engines)

    def suited_to(self, engines: Sequence[str]) -> Self:
        """Without a SAT solver that none of them takes: it would choose the default formulation."""
        return self if any_takes(Takes.SAT_SOLVER, engines) else self._replace(sat_solver=None)

    def checked(self) -> Options:
        return checked_options(**self._asdict())

    def _named(self) -> dict[str, object]:
        """CP-SAT's own, as a note calls them."""
        return {
            "formulation": self.formulation,
            "list of rules": self.rules or None,
            "schedule": self.schedule,
            "seed": self.seed,
            "list of parameters": self.params or None,
        }


def engine_names(engines: Iterable[str] | None) -> tuple[str, ...]:
    """Each engine once: one that ran twice would be no cross-check."""
    listed = one_or_many(engines)
    for name in listed:
        expect_types(engine=name)
        if name not in ENGINES:
            raise unknown("engine", name, ENGINES)
    return tuple(dict.fromkeys(listed))


def expect_a_wait(cross_check_time: float | None) -> None:
    expect_types(cross_check_time=cross_check_time)
    if cross_check_time is not None and not cross_check_time >= 0:
        raise InputError(f"the cross-check time must be 0 or more, not {cross_check_time}")


def any_given(options: Mapping[str, object]) -> bool:
    return any(option is not None for option in options.values())


def any_takes(takes: Takes, engines: Sequence[str]) -> bool:
    return any(takes in ENGINES[name].takes for name in engines)


def unused(given: Mapping[str, object], takes: Takes, engines: Sequence[str]) -> list[str]:
    """A note for each of these options that is not None, if none of the engines takes it."""
    if any_takes(takes, engines):
        return []
    takers = " or ".join(name for name, row in ENGINES.items() if takes in row.takes)
    return [
        f"the {option} is not used: it is for {takers}, not for {' or '.join(engines)}"
        for option, value in given.items()
        if value is not None
    ]


def seed_notes(seed: int | None) -> list[str]:
    expect_types(seed=seed)
    if seed is not None and seed % 1 > 0:
        return [f"the seed {seed} is not a whole number, so {int(seed)} is used"]
    return []


def checked_options(
    formulation: "str | type[Formulation] | None",
    schedule: ScheduleLike | None,
    seed: int | None,
    params: Mapping[str, object] | None,
    rules: "Iterable[str | type[Rule]] | None" = None,
    sat_solver: CommandLike | None = None,
) -> Options:
    """The solver's options, with the default for each that is None."""
    expect_types(seed=seed, params=params or {})
    horizons = _checked_schedule(DEFAULT_SCHEDULE if schedule is None else schedule)
    if seed is not None and not 0 <= seed <= MAX_SEED:
        raise InputError(f"the seed must be from 0 to {MAX_SEED}, not {seed}")
    command = () if sat_solver is None else checked_command(sat_solver)
    if formulation is None:
        formulation = ALL_CLAUSES if command else DEFAULT
    recipe = resolve(formulation, one_or_many(rules))
    return Options(recipe, horizons, int(seed or 0), checked_parameters(params or {}), command)


def one_or_many(given: object) -> list[Any]:
    """An argument that takes several things may be given just one, or None."""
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
    """An endless list is cut at the number of horizons that there are."""
    checked = []
    for horizon in islice(horizons, MAX_HORIZON + 1):
        if isinstance(horizon, bool) or not isinstance(horizon, Integral) or int(horizon) < 0:
            raise InputError(
                f"a schedule's horizons are whole numbers from 0, not {quoted(horizon)}"
            )
        checked.append(int(horizon))
    return tuple(checked)


def _checked_function(function: UserPart) -> UserPart:
    try:
        inspect.signature(function.code).bind(0, None)
    except (TypeError, ValueError):
        raise InputError(
            f"the schedule {function.name} must be a function of two arguments, lower and upper"
        ) from None
    return function
