"""`compare`: run puzzles x methods x seeds, each alone and under one time limit."""

import platform
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from importlib.metadata import version
from itertools import chain
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from saitan.api.comparison import COMPARISON_ENDINGS, Comparison
from saitan.experiments import journal
from saitan.experiments.grid import Grid
from saitan.experiments.methods import (
    MethodsLike,
    chosen_methods,
    notes_on_a_horizon,
    notes_on_seeds,
)
from saitan.jobs.executors import check_destination, workers_at
from saitan.models import builtin
from saitan.models.errors import ClusterError, InputError, quoted
from saitan.models.puzzle import Puzzle
from saitan.output import files, plots
from saitan.processes.limits import Limits, Progress, check_limits, silent
from saitan.processes.stops import Cause, Interrupted, LimitReachedError, Stop
from saitan.processes.supervisor import Supervisor
from saitan.proving import preparing
from saitan.proving.arguments import ScheduleLike, one_or_many
from saitan.proving.preparing import PuzzleLike, Source
from saitan.solvers.bounded.sat.command import CommandLike
from saitan.version import __version__

if TYPE_CHECKING:
    from saitan.solvers.bounded.formulations.formulation import Formulation

MAX_RUNS = 100_000
LIBRARIES = ("ortools", "numpy", "python-constraint2", "oxidd")


def compare(
    puzzles: PuzzleLike | Iterable[PuzzleLike],
    *,
    methods: MethodsLike | None = None,
    formulations: "Iterable[str | type[Formulation]] | None" = None,
    engines: Iterable[str] | None = None,
    seeds: int = 1,
    horizon: int | None = None,
    schedule: ScheduleLike | None = None,
    params: Mapping[str, object] | None = None,
    sat_solver: CommandLike | None = None,
    time_limit: float = 60,
    memory_limit: float | None = None,
    output: str | Path | Iterable[str | Path] = (),
    resume: bool = False,
    scheduler: str | None = None,
    executor: Executor | None = None,
    progress: Progress = silent,
) -> Comparison:
    """Run each method alone on each puzzle, and check every answer against a search.

    Args:
        puzzles: one puzzle or several, each as for `prove`. `hanoi:3..9` is a range of sizes.
        methods: a dict from labels to dicts with the keys `engine`, `formulation`, `rules`,
            `schedule`, `params` and `sat_solver`; or the name of a TOML file that has them.
        formulations, engines: more methods, by name. With no method at all, every built-in
            formulation runs.
        seeds: how many runs each method with CP-SAT gets, with the seeds 0, 1 and so on.
        horizon: race the methods on this one horizon, and not on a whole proof.
        schedule, params, sat_solver: as for `prove`, for each method that does not set its own.
        time_limit, memory_limit: in seconds and MB, for each run.
        output: files to write. Runs are saved beside the first as they arrive, and are not made
            again.
        resume: also reuse saved runs of your own code, if its files have not changed.
        scheduler, executor: a Dask scheduler's address, or any executor, to make the runs.
        progress: as for `prove`.

    Raises InternalError if a run disagrees with another run or with a search. Raises ClusterError
    if the workers fail; its `result` is a Comparison of the finished runs.
    """
    if not isinstance(time_limit, Real):
        raise InputError(f"the time limit must be a number of seconds, not {quoted(time_limit)}")
    check_limits(time_limit, memory_limit)
    check_destination(scheduler, executor)
    outputs = [_checked_output(path) for path in one_or_many(output)]
    shared = {"schedule": schedule, "params": params or None, "sat_solver": sat_solver}
    chosen, notes, inputs = chosen_methods(methods, formulations, engines, shared)
    if horizon is not None:
        notes += notes_on_a_horizon(chosen, horizon)
    chosen = {
        label: replace(
            settings, time_limit=time_limit, memory_limit=memory_limit, only_horizon=horizon
        )
        for label, settings in chosen.items()
    }
    loaded = _read(puzzles, time_limit, memory_limit, progress, notes)
    for name, puzzle in loaded.items():
        inputs |= puzzle.files if isinstance(puzzle, Puzzle) else {Path(name).absolute()}
    files.distinct(journal.files_written(outputs), inputs)
    most_seeds = MAX_RUNS // max(1, len(loaded) * len(chosen))
    if not isinstance(seeds, int) or not 1 <= seeds <= most_seeds:
        raise InputError(f"the seeds must be a count from 1, and the runs at most {MAX_RUNS:,}")
    notes += notes_on_seeds(chosen, seeds)
    for note in notes:
        progress("note", note)

    versions = {"saitan": __version__, "python": platform.python_version()}
    versions |= {name: version(name) for name in LIBRARIES}
    grid = Grid(loaded, chosen, seeds, progress)

    def saved_as(paths: Iterable[Path]) -> Comparison:
        runs = grid.runs_in_order()
        comparison = Comparison(runs, time_limit, versions, seeds, tuple(notes), _inputs=inputs)
        for path in paths:
            comparison.save(path)
        return comparison

    tables = [path for path in outputs if path.suffix.lower() not in files.PLOT_ENDINGS]
    try:
        with (
            workers_at(scheduler, executor, time_limit) as workers,
            journal.journal_of(outputs, resume, progress) as saved,
        ):
            if saved is not None:
                grid.resume(saved, versions)
            grid.fill(workers, after_each=lambda: tables and saved_as(tables))  # plots are slow
        return saved_as(outputs)
    except KeyboardInterrupt:
        raise Interrupted(saved_as([])) from None
    except ClusterError as error:
        missing = (
            f"{len(grid.run_ids) - len(grid.runs)} of the {len(grid.run_ids)} runs are missing"
        )
        notes.append(f"{missing}, since {Stop(Cause.CLUSTER, str(error))}")
        error.result = saved_as(outputs)
        raise


def _checked_output(path: object) -> Path:
    if not isinstance(path, str | PathLike):
        raise InputError(f"an output must be the name of a file, not {quoted(path)}")
    return plots.check_request(Path(path), COMPARISON_ENDINGS)


def _read(
    puzzles: PuzzleLike | Iterable[PuzzleLike],
    time_limit: float,
    memory_limit: float | None,
    progress: Progress,
    notes: list[str],
) -> dict[str, Puzzle[Any] | Stop]:
    """Load the puzzles, by name.

    Runs are identified by their puzzle's name. So a puzzle that is given twice is run once, and two
    different puzzles with one name are refused.
    """
    if puzzles is None:
        raise InputError("expected a puzzle or a list of puzzles, not None")
    named: dict[str, Puzzle[Any] | Stop] = {}
    listed = [puzzles] if isinstance(puzzles, Source | Mapping) else one_or_many(puzzles)
    for given in chain.from_iterable(map(builtin.in_range, listed)):
        try:
            puzzle = preparing.read(Supervisor(Limits(time_limit, memory_limit), progress), given)
        except LimitReachedError as error:
            named.setdefault(preparing.name_of(given), error.stop)
            continue
        first = named.get(puzzle.name)
        if not isinstance(first, Puzzle):
            named[puzzle.name] = puzzle
            notes += [f"{puzzle.name}: {note}" for note in puzzle.notes]
        elif first is puzzle or (puzzle.has_task and not first.keys_unlike(puzzle)):
            notes.append(f"{puzzle.name} is given more than once, and is run once")
        else:
            raise InputError(f"two different entries are both named {puzzle.name}")
    return named
