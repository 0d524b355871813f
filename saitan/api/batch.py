"""`batch`: prove many puzzles on warm workers, and give their results in order."""

import atexit
import time
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from saitan.api.inputs.options import (
    ScheduleLike,
    SolverArguments,
    engine_names,
    expect_a_wait,
    one_or_many,
)
from saitan.api.results import Result
from saitan.api.resuming.batch_rows import SavedRows
from saitan.experiments import journal
from saitan.experiments.batch_puzzles import Given, Inputs, Refused
from saitan.experiments.methods import settings_of
from saitan.jobs import dask_cluster
from saitan.models.argument_types import expect_types
from saitan.models.errors import ClusterError, InternalError
from saitan.models.puzzle import Puzzle
from saitan.output import files, rows
from saitan.processes.limits import Progress, silent
from saitan.processes.stops import Cause, Stop
from saitan.proving.portfolio import SEARCH, SOLVER, Wishes
from saitan.proving.preparing import Unread
from saitan.running import batching
from saitan.running.batching import Findings, Terms
from saitan.running.dispatch import Dispatcher, dispatching
from saitan.running.parcels import PuzzleOutcome
from saitan.solvers.bounded.sat.command import CommandLike

if TYPE_CHECKING:
    from saitan.solvers.bounded.formulations.formulation import Formulation
    from saitan.solvers.bounded.pruning.rule import Rule

MOST_WAITING = 1000  # finished rows behind a slow one; then no more puzzles are taken
LOOK_EVERY = 0.02  # seconds between looks for outcomes, while puzzles are being read
PROGRESS_EVERY = 0.5


def batch(
    puzzles: Given | Iterable[Given],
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
    scheduler: str | None = None,
    executor: Executor | None = None,
    progress: Progress = silent,
) -> Generator[Result, None, None]:
    """A Result for each puzzle, in order. The options are those of `prove` and `load`, for each.

    `puzzles` may be endless, and a collection stands for all its levels. Bad input gets a Result
    with an `error`. Each `output` is written after the last Result; until then rows are saved
    beside the first, and are not proved again. Raises InternalError if two engines disagree,
    and ClusterError, after the rows in hand and their outputs, if the workers can do no more.
    """
    expect_types(progress=progress, scheduler=scheduler, goal=goal)
    expect_a_wait(cross_check_time)
    given = SolverArguments(formulation, rules, schedule, params, seed, sat_solver)
    names = engine_names(engines)
    wishes = Wishes(names, given.ask_for_the_solver, cross_check_time, is_one_of_many=True)
    starters = names or (SOLVER, SEARCH)
    notes = given.notes(starters)
    options = given.suited_to(starters).checked()
    terms = Terms(wishes, options, time_limit, memory_limit)
    terms.limits()  # refuses bad ones
    settings = settings_of(options, formulation, sat_solver)

    reading = {"goal": goal, "domain": domain, "unit_cost": unit_cost, "level": level}
    outputs = [files.writable(path, rows.ENDINGS) for path in one_or_many(output)]
    written = journal.with_outputs(outputs)
    inputs = Inputs(puzzles, reading | {"metric": metric}, written, terms, progress)
    for note in notes:
        progress("note", note)
    return _results(inputs, terms, settings, outputs, scheduler, executor, progress)


def _results(
    inputs: Inputs,
    terms: Terms,
    settings: Mapping[str, Any],
    outputs: Sequence[Path],
    scheduler: str | None,
    executor: Executor | None,
    progress: Progress,
) -> Generator[Result, None, None]:
    """Nothing starts before the first Result is asked for, and closing this ends everything."""
    with ExitStack() as stack:
        # Python would close a forgotten generator only after it has frozen the other threads.
        atexit.register(stack.close)
        stack.callback(atexit.unregister, stack.close)
        saved = None
        if outputs:
            path = journal.beside(outputs[0])
            entries = stack.enter_context(journal.saved(path))
            saved = SavedRows(path, entries, terms, settings, progress)
        drafts = [stack.enter_context(rows.draft(path)) for path in outputs]
        deadline = terms.limits().deadline
        connected = stack.enter_context(dask_cluster.connected(scheduler, executor, deadline))
        dispatcher = stack.enter_context(dispatching(terms, connected))
        queue = _Queue(inputs, dispatcher, saved, progress)
        for number, result in enumerate(queue, 1):
            for draft in drafts:
                draft.add(number, result)
            yield result
        for draft in drafts:
            draft.finish()
        if queue.cluster_error is not None:
            raise queue.cluster_error


@dataclass
class _Row:
    puzzle: Puzzle[Any]
    key: str | None = None
    """In the journal, if it can be saved."""
    result: Result | InternalError | None = None


class _Queue:
    """The rows that are read and not yet handed on. Iterating gives their Results in order."""

    def __init__(
        self, inputs: Inputs, dispatcher: Dispatcher, saved: SavedRows | None, progress: Progress
    ) -> None:
        self.inputs = inputs
        self.unread: Iterator[Puzzle[Any] | Refused] | None = iter(inputs)
        """None once no more are to be read."""
        self.dispatcher = dispatcher
        self.saved = saved
        self.progress = progress
        self.rows: dict[int, _Row] = {}
        """By number, from 0."""
        self.handed_on = 0
        self.tally: Counter[str] = Counter()
        """Of the rows that are finished."""
        self.failure: Exception | None = None
        """Of the caller's own iterable. It is raised after the rows before it."""
        self.cluster_error: ClusterError | None = None
        """What ended the rows early, if the workers could do no more."""
        self.next_look = 0.0
        self.next_progress = time.monotonic() + PROGRESS_EVERY

    def __iter__(self) -> Iterator[Result]:
        while self.rows or self.unread:
            try:
                self._advance()
            except ClusterError as error:
                self._keep_what_is_in_hand(error)
            yield from self._finished_at_the_front()
        if self.failure is not None:
            raise self.failure

    def _advance(self) -> None:
        """Read one more puzzle if there is room for it, and otherwise wait for the workers."""
        waiting = self.tally.total() - self.handed_on
        if self.unread and self.dispatcher.wants_more and waiting < MOST_WAITING:
            self._read_one(self.unread)
            if time.monotonic() >= self.next_look:
                self._collect(timeout=0)
        else:
            self._collect(timeout=PROGRESS_EVERY)
        if time.monotonic() >= self.next_progress:
            self.next_progress = time.monotonic() + PROGRESS_EVERY
            self._show_progress()

    def _keep_what_is_in_hand(self, error: ClusterError) -> None:
        """End at the last row that is finished. Those before it keep their places, undecided."""
        self.cluster_error = error
        self.unread = None
        while self.rows and self.rows[max(self.rows)].result is None:
            self.rows.popitem()
        stop = Stop(Cause.CLUSTER, str(error))
        for row in self.rows.values():
            if row.result is None:
                findings = batching.stopped(row.puzzle, self.dispatcher.terms, stop)
                self._enter(row, Result(**findings, _subject=row.puzzle))

    def _finished_at_the_front(self) -> Iterator[Result]:
        while self.handed_on in self.rows:
            result = self.rows[self.handed_on].result
            if result is None:
                return
            if isinstance(result, InternalError):
                raise result
            del self.rows[self.handed_on]
            self.handed_on += 1
            yield result

    def _read_one(self, unread: Iterator[Puzzle[Any] | Refused]) -> None:
        try:
            found = next(unread, None)
        except Exception as error:  # noqa: BLE001 - it is raised later
            self.failure = error
            found = None
        if found is None:
            self.unread = None
            return
        number = self.handed_on + len(self.rows)
        row = self.rows[number] = _Row(found.stand_in() if isinstance(found, Refused) else found)
        if isinstance(found, Refused):
            self._finish(row, batching.refused(row.puzzle, found.error))
        elif isinstance(found, Unread):
            self._finish(row, batching.stopped(found, self.dispatcher.terms, found.stop))
        elif not self._resume(row):
            self.dispatcher.add(number, found)

    def _resume(self, row: _Row) -> bool:
        """Fill the row from the journal, if it is there."""
        if self.saved is not None:
            row.key = self.saved.key(row.puzzle)
            result = self.saved.find(row.key, row.puzzle) if row.key else None
            if result is not None:
                self._enter(row, result)
        return row.result is not None

    def _collect(self, timeout: float) -> None:
        for number, outcome in self.dispatcher.arrived(timeout):
            self._settle(self.rows[number], outcome)
        self.next_look = time.monotonic() + LOOK_EVERY

    def _settle(self, row: _Row, outcome: PuzzleOutcome) -> None:
        found = outcome.found
        if isinstance(found, InternalError):
            row.result = InternalError(f"{row.puzzle.name}: {found}")
            self.unread = None
        elif isinstance(found, Exception):
            self._finish(row, batching.refused(row.puzzle, str(found)))
        elif isinstance(found, Stop):
            self._finish(row, batching.stopped(row.puzzle, self.dispatcher.terms, found))
        else:
            self._finish(row, found)

    def _finish(self, row: _Row, findings: Findings) -> None:
        result = Result(**findings, _subject=row.puzzle)
        if self.saved is not None and row.key is not None:
            self.saved.add(row.key, result)  # now, though a slower row may be ahead of it
        self._enter(row, result)

    def _enter(self, row: _Row, result: Result) -> None:
        row.result = result
        self.tally[rows.heading(result)] += 1

    def _show_progress(self) -> None:
        total = self.inputs.total
        done = f"{self.tally.total():,}" + ("" if total is None else f" of {total:,}")
        counts = f": {rows.in_words(self.tally)}" if self.tally else ""
        self.progress("batch", f"{done} done{counts}")
