"""`prove`: find a shortest solution, and prove that none is shorter."""

import shutil
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from saitan.api.inputs.options import (
    ScheduleLike,
    SolverArguments,
    any_given,
    any_takes,
    engine_names,
    expect_a_wait,
    unused,
)
from saitan.api.results import Interrupted, Result
from saitan.jobs import dask_cluster
from saitan.models.argument_types import expect_types
from saitan.models.errors import InputError, quoted
from saitan.models.puzzle import Puzzle
from saitan.output import files
from saitan.processes.limits import Limits, Progress, silent
from saitan.processes.stops import Cause, LimitReachedError, Stop
from saitan.processes.supervisor import Supervisor
from saitan.proving import preparing
from saitan.proving.evidence import Archive, NotWrittenError, kind_given
from saitan.proving.ledger import Ledger
from saitan.proving.portfolio import Wishes, first_engines
from saitan.proving.preparing import PuzzleLike
from saitan.proving.race import Race
from saitan.solvers.bounded.sat.command import CommandLike
from saitan.solvers.engine import ENGINES, Takes

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from saitan.solvers.bounded.formulations.formulation import Formulation
    from saitan.solvers.bounded.pruning.rule import Rule


def prove(
    puzzle: PuzzleLike,
    *,
    engines: Iterable[str] | None = None,
    formulation: "str | type[Formulation] | None" = None,
    rules: "Iterable[str | type[Rule]] | None" = None,
    schedule: ScheduleLike | None = None,
    params: Mapping[str, object] | None = None,
    seed: int | None = None,
    sat_solver: CommandLike | None = None,
    time_limit: float | None = None,
    cross_check_time: float | None = None,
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
    supervisor = Supervisor(Limits(time_limit, memory_limit), progress)
    expect_types(seed=seed)
    expect_a_wait(cross_check_time)
    ledger = Ledger(preparing.read(supervisor, puzzle))
    given = SolverArguments(formulation, rules, schedule, params, seed, sat_solver)
    where = {"scheduler": scheduler, "executor": executor}
    gave_options = given.ask_for_the_solver or any_given(where)
    wishes = Wishes(engine_names(engines), gave_options, cross_check_time)
    starters = first_engines(ledger.puzzle, wishes)
    ledger.notes += given.notes(starters) + unused(where, Takes.EXECUTOR, starters)
    if executor is not None and any_takes(Takes.EXECUTOR, starters):
        _expect_an_executor(executor)
    race = _race(ledger, supervisor, wishes, certificate)

    with supervisor:
        try:
            _run(race, given.suited_to(starters), certificate, scheduler, executor)
            _certify(race.archive, certificate, interrupted=False)
        except KeyboardInterrupt:
            race.end(Stop(Cause.INTERRUPT))
            _certify(race.archive, certificate, interrupted=True)
            raise Interrupted(Result(**vars(ledger.verdict()))) from None
        finally:
            if race.archive is not None:
                race.archive.close()
    if progress is silent:
        _warn_of_a_users_error(ledger)
    return Result(**vars(ledger.verdict()))


def _race(
    ledger: Ledger, supervisor: Supervisor, wishes: Wishes, certificate: str | Path | None
) -> Race:
    """Ready to run, with a place for its evidence if a certificate is wanted."""
    race = Race(ledger, supervisor, wishes)
    # The command line's Progress can also show the first answer in full.
    race.on_answer = getattr(supervisor.progress, "first_answer", None)
    if certificate is not None:
        _expect_evidence(wishes.engines, ledger.puzzle)
        race.archive = Archive(ledger, supervisor, files.writable(certificate).parent)
        files.distinct([certificate], ledger.puzzle.files)
    return race


def _run(
    race: Race,
    given: SolverArguments,
    certificate: str | Path | None,
    scheduler: str | None,
    executor: "Executor | None",
) -> None:
    try:
        options = race.supervisor.do("checking the options", given.checked)
    except LimitReachedError as error:
        race.end(error.stop)
        return
    files.distinct([certificate], options.sat_solver)
    with dask_cluster.connected(scheduler, executor, race.supervisor.limits.deadline) as connected:
        race.run(options, connected)


def _warn_of_a_users_error(ledger: Ledger) -> None:
    """A script that reads only the status would take another engine's answer for its code's."""
    for name, engine in ledger.engines.items():
        if ledger.is_decided and engine._cause is Cause.USERS_ERROR:
            warnings.warn(f"{name}: {engine.stopped}", RuntimeWarning, stacklevel=3)


def _expect_an_executor(executor: object) -> None:
    if not hasattr(executor, "submit"):
        raise InputError(f"executor must be a concurrent.futures.Executor, not {quoted(executor)}")


def _expect_evidence(chosen: Sequence[str], puzzle: Puzzle[Any]) -> None:
    if not puzzle.has_task:
        raise InputError(
            f"{puzzle.name}: a certificate holds the puzzle as data, which a function is not; "
            "state the puzzle with saitan.define to get one"
        )
    givers = sorted(name for name in ENGINES if kind_given(name, puzzle))
    if chosen and set(givers).isdisjoint(chosen):
        raise InputError(
            f"a certificate of this puzzle needs one of the engines {', '.join(givers)}"
        )


def _certify(archive: Archive | None, path: str | Path | None, interrupted: bool) -> None:
    """Put the certificate in place. If there is none, the answer stands and a note says why."""
    if archive is None or path is None:
        return
    try:
        finished = archive.finished(may_work=not interrupted)
    except NotWrittenError as error:
        cause = Stop(Cause.INTERRUPT) if interrupted else error
        archive.ledger.notes.append(f"no certificate was written: {cause}")
        return
    try:
        with files.replacing(path) as file:
            shutil.copyfileobj(finished, file)
    except InputError as error:
        archive.ledger.notes.append(f"no certificate was written: {error}")
    else:
        archive.ledger.certificate = str(path)
