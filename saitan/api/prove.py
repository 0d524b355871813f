"""`prove`: find a shortest solution, and prove that none is shorter."""

import warnings
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from saitan.api.certifying import check_request, prove_here
from saitan.processes.limits import Limits, Progress, silent
from saitan.processes.stops import Cause, Interrupted, LimitReachedError, Stop
from saitan.processes.supervisor import Supervisor
from saitan.proving import preparing
from saitan.proving.arguments import ScheduleLike, checked_settings, engine_names
from saitan.proving.preparing import PuzzleLike
from saitan.proving.race import unproved, unread
from saitan.proving.result import DECIDED, Result
from saitan.solvers.bounded.sat.command import CommandLike
from saitan.solvers.settings import Settings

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
    """Find a shortest solution, and prove that none is shorter.

    Args:
        puzzle: a built-in's name, a path, a dict of a puzzle file's keys, or a Puzzle.
        engines: the names of the engines to run. By default Saitan runs engines until two agree.
        formulation: CP-SAT's encoding: a name, `FILE.py:Class` or a subclass of Formulation.
        rules: more pruning rules, each a name, `FILE.py:Class` or a subclass of Rule.
        schedule: the horizons to try: `gallop`, `linear`, a list, or a function of the two bounds.
        params: CP-SAT's parameters, by name.
        seed: CP-SAT's random seed.
        sat_solver: the command of a DIMACS solver, for the engine `sat`.
        time_limit: in seconds, from reading the puzzle to replaying the plan.
        cross_check_time: the seconds that the other engines get, once one has a proof.
        memory_limit: in MB; by default 4096, or half of the machine's if that is less.
        certificate: a file to write, which `check` can verify with no solver.
        scheduler, executor: a Dask scheduler's address, or any executor, to make the whole proof.
        progress: called with a source (an engine, a phase, `note` or `answer`) and a line of text.

    Raises InputError for bad input, InternalError if the engines or the rules disagree, and
    Interrupted, with the bounds reached, on Ctrl-C.
    """
    supervisor = Supervisor(Limits(time_limit, memory_limit), progress)
    names = engine_names(engines)
    check_the_options = partial(
        checked_settings,
        engines=names,
        formulation=formulation,
        rules=rules,
        schedule=schedule,
        params=params,
        seed=seed,
        sat_solver=sat_solver,
        time_limit=time_limit,
        memory_limit=memory_limit,
        cross_check_time=cross_check_time,
    )
    try:
        subject = preparing.read(supervisor, puzzle)
    except LimitReachedError as error:
        return unread(preparing.name_of(puzzle), Settings(names), error.stop)
    try:
        settings = supervisor.do("checking the options", check_the_options)
    except LimitReachedError as error:
        return unproved(subject, Settings(names), error.stop)
    except KeyboardInterrupt:
        raise Interrupted(unproved(subject, Settings(names), Stop(Cause.INTERRUPT))) from None
    if certificate is not None:
        check_request(certificate, subject, settings)

    if scheduler is None and executor is None:
        result = prove_here(subject, settings, supervisor, certificate)
    else:
        from saitan.api.remote import prove_elsewhere  # few callers need what it loads

        result = prove_elsewhere(subject, settings, supervisor, certificate, scheduler, executor)
    if progress is silent:
        _warn_of_a_users_error(result)
    return result


def _warn_of_a_users_error(result: Result) -> None:
    """Warn if the user's code crashed, and another engine gave the answer.

    A script that reads only the status would otherwise believe that its own code had worked.
    """
    for name, engine in result.engines.items():
        if result.status in DECIDED and engine._cause is Cause.USERS_ERROR:
            warnings.warn(f"{name}: {engine.stopped}", RuntimeWarning, stacklevel=3)
