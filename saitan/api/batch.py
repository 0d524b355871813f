"""`batch`: prove many puzzles in reused worker processes, and yield the results in order."""

import atexit
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from saitan.experiments import journal
from saitan.experiments.batch_puzzles import Inputs
from saitan.experiments.batch_rows import Rows
from saitan.jobs.executors import check_destination, workers_at
from saitan.jobs.mapping import map_jobs
from saitan.models.argument_types import expect_types
from saitan.models.disk import temporary_folder
from saitan.models.errors import ClusterError, InternalError
from saitan.output import files, rows
from saitan.processes.limits import Progress, silent
from saitan.proving.arguments import ScheduleLike, checked_settings, one_or_many, unused_options
from saitan.proving.lineup import SEARCH, SOLVER
from saitan.proving.preparing import PuzzleLike
from saitan.proving.result import Result
from saitan.solvers.bounded.sat.command import CommandLike

if TYPE_CHECKING:
    from saitan.solvers.bounded.formulations.formulation import Formulation
    from saitan.solvers.bounded.pruning.rule import Rule


def batch(
    puzzles: PuzzleLike | Iterable[PuzzleLike],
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
    goal: str | Path | None = None,
    domain: str | Path | None = None,
    unit_cost: bool = False,
    level: int | None = None,
    metric: str | None = None,
    output: str | Path | Iterable[str | Path] = (),
    resume: bool = False,
    count: bool = False,
    scheduler: str | None = None,
    executor: Executor | None = None,
    progress: Progress = silent,
) -> Generator[Result, None, None]:
    """Prove many puzzles on every core, and give a Result for each, in order.

    Args:
        puzzles: any iterable, even an endless one. A collection stands for all its levels, and bad
            input gets a Result with an `error`.
        engines, formulation, rules, schedule, params, seed, sat_solver, time_limit,
            cross_check_time, memory_limit: as for `prove`, for each puzzle.
        goal, domain, unit_cost, level, metric: as for `load`, for each name.
        output: `.csv` and `.jsonl` files, written after the last Result. Until then rows are saved
            beside the first, and are not proved again.
        resume: also reuse saved rows that ran your own code, if its files have not changed.
        count: also count each puzzle's shortest solutions, as `shortest_solutions`.
        scheduler, executor: a Dask scheduler's address, or any executor, to prove the puzzles.
        progress: as for `prove`.

    Nothing starts until the first Result is asked for, and closing the generator stops all work.
    Raises InternalError if two engines disagree. If the workers fail, it yields and writes the
    finished rows, and then raises ClusterError.
    """
    expect_types(progress=progress, goal=goal, unit_cost=unit_cost)
    check_destination(scheduler, executor)
    settings = checked_settings(
        engines=engines,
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
    reading = {"goal": goal, "domain": domain, "unit_cost": unit_cost, "level": level}
    outputs = [files.writable(path, rows.ENDINGS) for path in one_or_many(output)]
    written = journal.files_written(outputs)
    inputs = Inputs(puzzles, reading | {"metric": metric}, written, settings, progress)
    for note in unused_options(settings, settings.engines or (SOLVER, SEARCH)):
        progress("note", note)

    def results() -> Generator[Result, None, None]:
        with ExitStack() as stack:
            # Python would close a forgotten generator only after it has frozen the other threads.
            atexit.register(stack.close)
            stack.callback(atexit.unregister, stack.close)
            saved = stack.enter_context(journal.journal_of(outputs, resume, progress))
            drafts = [stack.enter_context(rows.draft(path)) for path in outputs]
            cache_folder = stack.enter_context(
                TemporaryDirectory(prefix="saitan-", dir=temporary_folder())
            )
            workers = stack.enter_context(workers_at(scheduler, executor, time_limit))
            table = Rows(inputs, settings, saved, Path(cache_folder), progress, count)
            in_order = map_jobs(table.jobs(), workers, table.settle, table.show_progress)
            yield from _written(stack.enter_context(closing(in_order)), drafts)

    return results()


def _written(
    results: Iterable[Result | InternalError], drafts: Sequence[rows.Draft]
) -> Iterator[Result]:
    """Yield each Result, and add it to the drafts.

    The drafts become the output files after the last Result, or when the cluster fails.
    """
    failure = None
    try:
        for number, result in enumerate(results, 1):
            if isinstance(result, InternalError):
                raise result
            for draft in drafts:
                draft.add(number, result)
            yield result
    except ClusterError as error:
        failure = error
    for draft in drafts:
        draft.finish()
    if failure is not None:
        raise failure
