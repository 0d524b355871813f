"""One method alone on one puzzle, on one core: a run of a comparison."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from saitan.experiments.compiling import compile_first
from saitan.models.puzzle import Puzzle
from saitan.processes.limits import Limits, Progress, silent
from saitan.processes.stops import Cause, Stop
from saitan.processes.supervisor import Supervisor
from saitan.proving.lineup import refusal
from saitan.proving.proof_jobs import for_sending
from saitan.proving.race import Race, unproved
from saitan.proving.result import EngineResult, Result, Run, RunStatus
from saitan.solvers.bounded.formulations import DEFAULT
from saitan.solvers.bounded.loop import SECONDS_TO_STOP
from saitan.solvers.bounded.pruning import RULES
from saitan.solvers.bounded.sat import ALL_CLAUSES
from saitan.solvers.bounded.schedules import schedule_text
from saitan.solvers.engine import ENGINES, Horizon, Takes
from saitan.solvers.settings import Settings


def measure(puzzle: Puzzle[Any], settings: Settings, progress: Progress = silent) -> Result:
    """The job for one run. Its engine gets a new process, and one horizon at a time."""
    (engine,) = settings.engines
    why_not = refusal(engine, puzzle, settings)
    if why_not:
        return for_sending(unproved(puzzle, settings, Stop(Cause.UNSUITED, why_not)))
    compile_first(settings.engines, progress)
    limits = Limits(settings.time_limit, settings.memory_limit, cores=1)
    if ENGINES[engine].bounded:  # so that it can report its effort on the last horizon
        limits.engines_grace = SECONDS_TO_STOP + 0.5
    return for_sending(Race(puzzle, settings, Supervisor(limits, progress)).run())


def run_in_words(puzzle: str, method: str, seed: int) -> str:
    return f"{method} (seed {seed}) on {puzzle}"


def as_run(result: Result, label: str, settings: Settings) -> Run:
    (engine,) = settings.engines
    own = result.engines.get(engine, EngineResult())
    status: RunStatus = result.status
    if settings.only_horizon is not None and result.engines:
        answers: dict[str, RunStatus] = {"feasible": "feasible", "infeasible": "infeasible"}
        status = answers.get(own.horizons[-1].status, "unknown") if own.horizons else "unknown"
        if status != "unknown":
            own = replace(own, stopped="", _cause=None)
    return Run(
        puzzle=result.puzzle,
        method=label,
        engine=engine,
        seed=settings.seed,
        status=status,
        length=result.length,
        cost=result.cost,
        lower_bound=result.lower_bound,
        seconds=own.seconds,
        cpu_seconds=own.cpu_seconds,
        timed_out=own._cause is Cause.TIME_LIMIT,
        stopped=own.stopped,
        horizons=own.horizons,
        notes=_notes(result, own),
        assumed=result.assumed,
        horizon=settings.only_horizon,
        _cause=own._cause,
        **(_options(settings) if Takes.OPTIONS in ENGINES[engine].takes else {"formulation": None}),
        **_effort(own.horizons),
    )


def _options(settings: Settings) -> dict[str, Any]:
    """The solver's options in words."""
    model_spec = settings.model_spec
    built_in_rules = [name for name, row in RULES.items() if row in model_spec.rules]
    default = ALL_CLAUSES if settings.sat_solver else DEFAULT
    return {
        "formulation": settings.as_written.get("formulation", default),
        "rules": (*built_in_rules, *(rule.name for rule in model_spec.users_rules)),
        "schedule": schedule_text(settings.schedule) if settings.only_horizon is None else None,
        "params": settings.params,
        "sat_solver": settings.as_written.get("sat_solver"),
    }


def _notes(result: Result, own: EngineResult) -> tuple[str, ...]:
    """A run's notes: options that the engine ignored, or why it could not finish."""
    if not result.engines:
        return (f"no engine ran, since {result.reason}",)
    of_the_puzzle = result._puzzle.notes if result._puzzle else ()
    notes = [note for note in result.notes if note not in of_the_puzzle]
    if own.note and not own.is_decided:
        notes.append(own.note)
    return tuple(notes)


def _effort(horizons: Sequence[Horizon]) -> dict[str, Any]:
    """CP-SAT's totals over the horizons, with any that was stopped."""
    times = [h.deterministic_seconds for h in horizons if h.deterministic_seconds is not None]
    if not times:
        return {}
    conflicts = sum(tried.conflicts for tried in horizons)
    return {"deterministic_seconds": sum(times), "total_conflicts": conflicts}
