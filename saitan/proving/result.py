"""What a run of the engines established, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from saitan.models.puzzle import Puzzle
from saitan.processes.stops import Cause

if TYPE_CHECKING:  # `saitan check` loads this file, and must load no engine
    from saitan.solvers.engine import Horizon

Status = Literal["optimal", "feasible", "unsolvable", "unknown"]
DECIDED = ("optimal", "unsolvable")
MAX_LISTED = 100_000


@dataclass(frozen=True)
class EngineResult:
    """What one engine established alone."""

    status: Status = "unknown"
    lower_bound: int = 0
    length: int | None = None
    seconds: float = 0.0
    horizons: "tuple[Horizon, ...]" = ()
    note: str = ""
    stopped: str = ""
    """Why it ended early: a limit, an interrupt or a crash."""
    cost: int | None = None
    """Of its best plan. The lower bound is a cost too."""
    _cause: Cause | None = field(default=None, repr=False, compare=False)

    @property
    def is_decided(self) -> bool:
        return self.status in DECIDED


@dataclass(frozen=True)
class Verdict:
    """What the engines established together. The public `Result` adds ways to save and draw it."""

    puzzle: str
    status: Status
    length: int | None
    lower_bound: int
    moves: tuple[str, ...] | None
    cross_checked: bool
    """Whether two methods each reached the verdict alone."""
    engines: Mapping[str, EngineResult]
    reason: str | None
    """Why there is no solution."""
    replayed: bool
    """Whether a plan was played through."""
    rules: str
    frozen: str | None
    """What the reduction showed can never move."""
    notes: tuple[str, ...]
    certificate: str | None
    """The file written."""
    _subject: Puzzle[Any] = field(repr=False, compare=False)
    cost: int | None = None
    """The plan's cost. It is the length unless the puzzle has costs; `lower_bound` is a cost."""
    rests_on: tuple[str, ...] = ()
    """The user's own parts, if no engine reached the bound without them."""
    error: str | None = None
    """Why a batch refused this puzzle. `prove` raises an InputError instead."""
    assumed: tuple[str, ...] = ()
    """What the input did not say, and the answer depends on."""


@dataclass(frozen=True)
class Run:
    """One method alone on one puzzle, with one seed: a row of a comparison."""

    puzzle: str
    engine: str
    formulation: str | None
    """None for an engine that takes no formulation."""
    seed: int
    status: Status
    length: int | None
    lower_bound: int
    seconds: float
    timed_out: bool
    stopped: str
    horizons: "tuple[Horizon, ...]"
    cost: int | None = None
    method: str = ""
    """The label of the engine and its settings."""
    rules: tuple[str, ...] = ()
    """The pruning rules, with those that the formulation's name stands for."""
    schedule: str | None = None
    params: Mapping[str, str] = field(default_factory=dict, hash=False)
    sat_solver: str | None = None
    cpu_seconds: float | None = None
    deterministic_seconds: float | None = None
    total_conflicts: int | None = None
    """These two are CP-SAT's, over all the horizons of a proof."""
    checked_by: str | None = None
    """The engine of another method that confirmed the answer, or else the bound."""
    notes: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()
    _cause: Cause | None = field(default=None, repr=False, compare=False)

    @property
    def is_decided(self) -> bool:
        return self.status in DECIDED


def assuming(assumed: Sequence[str]) -> str:
    """The clause that a verdict gains from what was assumed about its puzzle, if anything was."""
    return f", assuming that {' and that '.join(assumed)}" if assumed else ""


def status_of(lower_bound: int, cost: int | None, unsolvable: bool) -> Status:
    if cost is None:
        return "unsolvable" if unsolvable else "unknown"
    return "optimal" if lower_bound >= cost else "feasible"
