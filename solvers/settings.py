"""The user's options for a proof: its engines, its limits, and the solver's options."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from saitan.solvers.bounded.formulations import DEFAULT, FORMULATIONS, ModelSpec
from saitan.solvers.bounded.schedules import DEFAULT_SCHEDULE, ScheduleSpec
from saitan.solvers.bounded.user_code import UserCode


@dataclass(frozen=True)
class Settings:
    """Validated options. `proving.arguments.checked_settings` builds them from arguments."""

    engines: tuple[str, ...] = ()
    """If this is empty, the portfolio chooses the engines."""
    time_limit: float | None = None
    memory_limit: float | None = None
    cross_check_time: float | None = None
    only_horizon: int | None = None
    """For a comparison on one horizon."""

    # The solver's options. Search engines have no use for them.

    model_spec: ModelSpec = FORMULATIONS[DEFAULT]
    schedule: ScheduleSpec = DEFAULT_SCHEDULE
    seed: int = 0
    params: Mapping[str, str] = field(default_factory=dict)
    sat_solver: tuple[str, ...] = ()
    """The SAT solver's command line. Its first word is the program's full path."""
    as_written: Mapping[str, str] = field(default_factory=dict)
    """The options that the caller gave, by keyword, as text for notes and tables."""

    @property
    def steers_the_solver(self) -> bool:
        """Whether an option for CP-SAT was given. CP-SAT is then one of the two provers."""
        return bool(self.as_written.keys() - {"sat_solver"})

    @property
    def users_code(self) -> list[UserCode]:
        """The formulation, rules and schedule that the user wrote."""
        parts = [*self.model_spec.users_classes.values(), self.schedule]
        return [part for part in parts if isinstance(part, UserCode)]
