"""Results as plain data: of one engine, of a whole proof, and of one run of a comparison."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from saitan.models.errors import InputError
from saitan.models.puzzle import Puzzle
from saitan.output.data import as_json
from saitan.processes.stops import Cause

if TYPE_CHECKING:  # `saitan check` loads this file, and must load no engine
    from saitan.solvers.engine import Horizon

Status = Literal["optimal", "feasible", "unsolvable", "unknown"]
RunStatus = Status | Literal["infeasible"]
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
    """The cost of its best plan. `lower_bound` is a cost too."""
    cpu_seconds: float | None = None
    """The processor time of its process, with any programs that it ran."""
    _cause: Cause | None = field(default=None, repr=False, compare=False)

    @property
    def is_decided(self) -> bool:
        return self.status in DECIDED


@dataclass(frozen=True)
class Result:
    """The answer, who proved it, and the plan. Its fields are the keys of `prove --json`."""

    puzzle: str
    status: Status = "unknown"
    length: int | None = None
    lower_bound: int = 0
    moves: tuple[str, ...] | None = None
    cross_checked: bool = False
    """Whether two methods each reached the verdict alone."""
    engines: Mapping[str, EngineResult] = field(default_factory=dict)
    reason: str | None = None
    """Why there is no solution."""
    replayed: bool = False
    """Whether a plan was replayed."""
    rules: str = "The puzzle was not read."
    frozen: str | None = None
    """What the reduction showed can never move."""
    notes: tuple[str, ...] = ()
    certificate: str | None = None
    """The path of the certificate, if one was written."""
    cost: int | None = None
    """The plan's cost. It is the length unless the puzzle has costs; `lower_bound` is a cost."""
    rests_on: tuple[str, ...] = ()
    """The user's formulation, rules, SAT solver or estimate, if the bound depends on them."""
    error: str | None = None
    """Why a batch refused this puzzle. `prove` raises an InputError instead."""
    assumed: tuple[str, ...] = ()
    """What the input did not say, and the answer depends on."""
    checked: bool = False
    """Whether the checker accepted this answer's evidence."""
    unchecked: str = ""
    """Why the checker did not confirm an answer that only one method proved."""
    about: str = ""
    """The rules in their author's own words. Nothing checks them."""
    shortest_solutions: int | None = None
    """The number of shortest solutions, if `batch` was asked to count them and could."""
    _puzzle: Puzzle[Any] | None = field(default=None, repr=False, compare=False)
    """None if it was refused, or was not read within the limits."""

    @property
    def _subject(self) -> Puzzle[Any]:
        if self._puzzle is None:
            raise InputError(f"{self.puzzle}: the puzzle was not read")
        return self._puzzle

    def to_json(self) -> dict[str, Any]:
        return as_json(self)

    def save(self, path: str | Path) -> None:
        """Draw the plan as `.html` or `.svg`, or write it as `.kif`, `.plan` or `.json`."""
        from saitan.output import saving  # the drawing code is loaded only when it is used

        saving.save(self, path)

    def _repr_html_(self) -> str | None:
        from saitan.output import saving

        return saving.notebook_html(self) if self._puzzle else None


@dataclass(frozen=True)
class Run:
    """One method alone on one puzzle, with one seed: a row of a comparison."""

    puzzle: str
    engine: str
    formulation: str | None
    """None for an engine that takes no formulation."""
    seed: int
    status: RunStatus
    """On one `horizon`, it is that horizon's: `infeasible`, `feasible` or `unknown`."""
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
    """This and `deterministic_seconds` are CP-SAT's totals over all the horizons."""
    checked_by: str | None = None
    """The independent engine that confirmed the answer or, if there is none, the lower bound."""
    notes: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()
    horizon: int | None = None
    """The one horizon that was asked about, if the comparison is of that."""
    _cause: Cause | None = field(default=None, repr=False, compare=False)

    @property
    def is_decided(self) -> bool:
        return self.status in DECIDED or (self.horizon is not None and self.status != "unknown")


def assuming(assumed: Sequence[str]) -> str:
    """The clause ", assuming that ..." for a verdict. Empty if nothing was assumed."""
    return f", assuming that {' and that '.join(assumed)}" if assumed else ""


def status_of(lower_bound: int, cost: int | None, unsolvable: bool) -> Status:
    if cost is None:
        return "unsolvable" if unsolvable else "unknown"
    return "optimal" if lower_bound >= cost else "feasible"
