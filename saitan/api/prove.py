"""`prove`: reduce the puzzle, run the engines side by side, and compare what they say."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from saitan.api.results import Interrupted, Result
from saitan.models.catalog import load
from saitan.models.errors import InputError, unknown
from saitan.models.puzzle import Puzzle
from saitan.models.task import Task
from saitan.running import audit, cluster
from saitan.running.crew import Crew
from saitan.running.ledger import Ledger
from saitan.running.limits import Limits, Progress, silent
from saitan.running.portfolio import first_engines
from saitan.running.verdict import DECIDED
from saitan.running.worker import Ended
from saitan.solvers.bounded.cpsat.parameters import checked_parameters
from saitan.solvers.bounded.formulations import DEFAULT, resolve
from saitan.solvers.bounded.schedules import DEFAULT_SCHEDULE, SCHEDULES
from saitan.solvers.engine import ENGINES, Job, Needs, Options

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from saitan.solvers.bounded.formulations.formulation import Formulation

PuzzleLike = Puzzle[Any] | str | Path
UNTESTED_POSITIONS = 5000
GRACE = 2.0  # seconds for a bounded engine to contradict "unsolvable", which it can seldom confirm


def prove(
    puzzle: PuzzleLike,
    *,
    engines: Iterable[str] | None = None,
    formulation: "str | type[Formulation]" = DEFAULT,
    schedule: str = DEFAULT_SCHEDULE,
    params: Mapping[str, object] | None = None,
    seed: int = 0,
    time_limit: float | None = None,
    cross_check_time: float = 60,
    memory_limit: float | None = None,
    certificate: str | Path | None = None,
    scheduler: str | None = None,
    executor: "Executor | None" = None,
    progress: Progress = silent,
) -> Result:
    """Find a shortest solution and prove that none is shorter. Times are seconds; memory is MB.

    Raises InputError for bad input, InternalError if the engines or the rules disagree, and
    Interrupted, with the bounds reached, on Ctrl-C.
    """
    limits = Limits(time_limit, memory_limit)
    if not cross_check_time >= 0:
        raise InputError(f"the cross-check time must be 0 or more, not {cross_check_time}")
    puzzle = as_puzzle(puzzle)
    names = engine_names(engines) or list(first_engines(puzzle))
    options = checked_options(formulation, schedule, seed, params)
    if certificate is not None:
        from saitan.certificates import writer as certifying

        certifying.check_request(certificate, names)
    ledger = Ledger(puzzle)
    try:
        with cluster.connected(scheduler, executor) as executor:
            if task := _prepare(ledger):
                job = Job(task, options, evidence=certificate is not None, executor=executor)
                _run(ledger, names, job, limits, cross_check_time, progress)
        if certificate is not None:
            certifying.certify(ledger, certificate, limits, progress)
    except KeyboardInterrupt:
        for name in ledger.engines:
            ledger.stopped(name, "it was interrupted")
        if certificate is not None and ledger.certificate is None:
            ledger.notes.append("no certificate was written: it was interrupted")
        raise Interrupted(Result(**vars(ledger.result()))) from None
    return Result(**vars(ledger.result()))


def prove_alone(puzzle: Puzzle[Any], engine: str, options: Options, limits: Limits) -> Result:
    """One engine's verdict, for a comparison."""
    ledger = Ledger(puzzle)
    if task := _prepare(ledger):
        _run(ledger, [engine], Job(task, options), limits, 0, silent)
    return Result(**vars(ledger.result()))


def checked_options(
    formulation: "str | type[Formulation]",
    schedule: str,
    seed: int,
    params: Mapping[str, object] | None,
) -> Options:
    if schedule not in SCHEDULES:
        raise unknown("schedule", schedule, SCHEDULES)
    if not 0 <= seed < 2**31:
        raise InputError(f"the seed must be from 0 to {2**31 - 1}, not {seed}")
    return Options(resolve(formulation), schedule, seed, checked_parameters(params or {}))


def as_puzzle(puzzle: PuzzleLike) -> Puzzle[Any]:
    return puzzle if isinstance(puzzle, Puzzle) else load(puzzle)


def engine_names(engines: Iterable[str] | None) -> list[str]:
    """Each engine once: one that ran twice would be no cross-check."""
    names = list(dict.fromkeys([engines] if isinstance(engines, str) else engines or ()))
    for name in names:
        if name not in ENGINES:
            raise unknown("engine", name, ENGINES)
    return names


def _prepare(ledger: Ledger) -> Task | None:
    """The reduced Task, or None if a short proof that there is no plan is in the ledger."""
    puzzle = ledger.puzzle
    if not puzzle.has_plain_rules:
        ledger.notes.append(
            "this puzzle has no plain rules, so a replay has only the Task to go on"
        )
    if obstacle := puzzle.obstacle():
        ledger.obstacle = obstacle
        return None
    ledger.reduction = audit.checked_reduction(puzzle)
    if obstacle := ledger.reduction.obstacle():
        _survey(ledger)
        ledger.obstacle = obstacle
    return None if obstacle else ledger.reduction.task


def _survey(ledger: Ledger) -> None:
    puzzle = ledger.puzzle
    if puzzle.tested or not puzzle.has_plain_rules:
        audit.survey(puzzle)
    elif not audit.survey(puzzle, UNTESTED_POSITIONS):
        ledger.notes.append(
            "the actions were compared with the plain rules only near the start and along the "
            "plan; the reference engine searches the rules themselves"
        )


def _run(
    ledger: Ledger,
    names: list[str],
    job: Job,
    limits: Limits,
    cross_check_time: float,
    progress: Progress,
) -> None:
    assert ledger.reduction
    ledger.enter(names)
    if "cpsat" in names and not isinstance(job.options.recipe.formulation, str):
        ledger.notes.append("cpsat's lower bound is only as sound as the formulation supplied")
    with Crew(limits) as crew:
        for name in names:
            engine, own = ENGINES[name], replace(job, cores=max(1, limits.cores - len(names) + 1))
            if engine.needs is Needs.PLAIN_RULES:
                own.puzzle, own.dead = ledger.puzzle, ledger.reduction.dead
            if name != "cpsat":
                own.executor = None
            crew.start(name, engine.run, own, here=own.executor is not None)
        _survey(ledger)  # while the engines start
        _watch(crew, ledger, cross_check_time, progress)


def _watch(crew: Crew, ledger: Ledger, cross_check_time: float, progress: Progress) -> None:
    if all(ENGINES[name].bounded for name in ledger.engines):
        progress(
            "note",
            f"{' and '.join(ledger.engines)} alone cannot decide that a puzzle is unsolvable, "
            "unless it is tiny; the bfs engine can",
        )
    answered = False
    for name, message in crew.messages():
        if isinstance(message, Ended):
            ledger.stopped(name, message.cause or "it gave up")
            crew.grant("cpsat", max(1, crew.limits.cores - len(crew.running) + 1))
            engine = ledger.engines[name]
            progress(name, engine.stopped or f"{engine.status} after {engine.seconds:.1f} s")
            continue
        ledger.record(name, message)
        if message.doing:
            progress(name, message.doing)
        others = [other for other in crew.running if ledger.engines[other].status not in DECIDED]
        if ledger.status in DECIDED and others and not answered:
            answered = True
            verdict = "unsolvable" if ledger.length is None else f"{ledger.length} moves"
            wait = cross_check_time
            if ledger.length is None and all(ENGINES[other].bounded for other in others):
                wait = min(wait, GRACE)
            crew.end_within(
                others, wait, f"it did not finish in the cross-check time of {wait:g} s"
            )
            waiting = f"{' and '.join(others)} has up to {wait:g} s to cross-check it"
            progress("answer", f"{verdict}, says {name}; {waiting}")
