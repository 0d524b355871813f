"""One method alone on one puzzle, on one core: a run of a comparison."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from saitan.models.errors import InternalError
from saitan.models.puzzle import Puzzle
from saitan.processes.limits import Limits, Progress, silent
from saitan.processes.stops import Cause, Stop
from saitan.processes.supervisor import Supervisor
from saitan.proving.ledger import Ledger
from saitan.proving.portfolio import Wishes, refusal
from saitan.proving.race import Race
from saitan.proving.result import EngineResult, Run
from saitan.solvers.engine import Horizon, Options


class Method(NamedTuple):
    """One way to solve each puzzle."""

    label: str
    engine: str
    options: Options = Options()
    settings: Mapping[str, Any] = {"formulation": None}
    """The options in words, as fields of a Run."""


class Cell(NamedTuple):
    """A run that is yet to be made."""

    puzzle: Puzzle[Any]
    method: Method
    seed: int
    time_limit: float
    memory_limit: float | None

    @property
    def place(self) -> tuple[str, str, int]:
        """What tells it from the other cells of its comparison."""
        return self.puzzle.name, self.method.label, self.seed

    def description(self) -> dict[str, Any]:
        """The fields of its Run that say what was run."""
        method = self.method
        names = {"puzzle": self.puzzle.name, "method": method.label, "engine": method.engine}
        return {**names, **method.settings, "seed": self.seed, "assumed": self.puzzle.assumed}


def run_in_words(puzzle: str, method: str, seed: int) -> str:
    return f"{method} (seed {seed}) on {puzzle}"


def measure(cell: Cell, progress: Progress = silent) -> Run:
    engine = cell.method.engine
    options = replace(cell.method.options, seed=cell.seed)
    limits = Limits(cell.time_limit, cell.memory_limit)
    limits.cores = 1  # one horizon at a time, so that each one's time is its own
    ledger = Ledger(cell.puzzle)
    why_not = refusal(engine, cell.puzzle, options)
    with Supervisor(limits, progress) as supervisor:
        race = Race(ledger, supervisor, Wishes((engine,)))
        if why_not:
            race.end(Stop(Cause.UNSUITED, why_not))
        else:
            try:
                race.run(options)
            except InternalError as error:
                raise InternalError(f"{run_in_words(*cell.place)}: {error}") from None
    own = ledger.engines.get(engine, EngineResult())
    return Run(
        **cell.description(),
        status=ledger.status,
        length=ledger.length,
        lower_bound=ledger.lower_bound,
        seconds=own.seconds,
        timed_out=own._cause is Cause.TIME_LIMIT,
        stopped=own.stopped,
        horizons=own.horizons,
        cost=ledger.cost,
        cpu_seconds=supervisor.cpu_seconds.get(engine),
        notes=_notes(ledger, own),
        _cause=own._cause,
        **(_effort(own.horizons) if own.is_decided else {}),
    )


def _notes(ledger: Ledger, own: EngineResult) -> tuple[str, ...]:
    """What the engine left out, or why it could not finish."""
    if ledger.obstacle is not None:
        return (f"no engine ran, since {ledger.obstacle}",)
    notes = [note for note in ledger.verdict().notes if note not in ledger.puzzle.notes]
    if own.note and not own.is_decided:
        notes.append(own.note)
    return tuple(notes)


def _effort(horizons: Sequence[Horizon]) -> dict[str, Any]:
    """CP-SAT's totals. They are only for a proof: a horizon that is cut short reports nothing."""
    times = [h.deterministic_seconds for h in horizons if h.deterministic_seconds is not None]
    if not times:
        return {}
    conflicts = sum(tried.conflicts for tried in horizons)
    return {"deterministic_seconds": sum(times), "total_conflicts": conflicts}
