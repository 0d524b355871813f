"""The rows of a batch: each puzzle's job, and its Result from a worker or from the journal."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from saitan.experiments.batch_puzzles import Inputs
from saitan.experiments.compiling import compile_first
from saitan.experiments.journal import Journal
from saitan.experiments.keys import Key, proof_key, settings_key
from saitan.exploring import census
from saitan.models.errors import InputError, InternalError
from saitan.models.puzzle import Puzzle
from saitan.output import rows
from saitan.processes.limits import Limits, Progress
from saitan.processes.process_pool import POOL
from saitan.processes.stops import Cause, LimitReachedError, Stop
from saitan.processes.supervisor import Supervisor
from saitan.proving.lineup import first_engines
from saitan.proving.proof_jobs import for_sending, proof_call, received
from saitan.proving.race import Race
from saitan.proving.result import Result
from saitan.solvers.engine import ENGINES, Takes
from saitan.solvers.settings import Settings

PROGRESS_EVERY = 0.5  # seconds

Pending = tuple[Puzzle[Any], Key | None] | None
"""A job's tag: its puzzle and its key in the journal, or None if its Result is already known."""


def prove_in_a_batch(
    cache_folder: Path, count: bool, puzzle: Puzzle[Any], settings: Settings
) -> Result:
    """The job for one puzzle. Its clock starts once its engines' processes have loaded."""
    if puzzle.has_task:
        for name in first_engines(puzzle, settings, in_a_batch=True):
            POOL.preload(ENGINES[name].run, runs_programs=Takes.SAT_SOLVER in ENGINES[name].takes)
        if count:
            POOL.preload(census.OF_A_TASK, runs_programs=False)
    # The other cores are busy with other puzzles, but a cross-check needs two engines.
    cores = 1 if settings.engines else 2
    limits = Limits(settings.time_limit, settings.memory_limit, cores)
    supervisor = Supervisor(limits, reuses_processes=True)
    race = Race(puzzle, settings, supervisor, cache_folder)
    result = race.run()
    return for_sending(_with_its_count(result, race) if count else result)


def _with_its_count(result: Result, race: Race) -> Result:
    """The proof stands, whether or not the count can be made within the same limits."""
    puzzle = race.ledger.puzzle
    if result.status == "unsolvable":
        return replace(result, shortest_solutions=0)
    if result.status != "optimal" or result.length is None:
        return result
    why_not: object = "the puzzle has costs"
    if not puzzle.has_costs:
        try:
            with race.supervisor as supervisor:
                found = census.count_shortest(
                    puzzle, race.ledger.reduction, supervisor, result.length
                )
            return replace(result, shortest_solutions=found)
        except LimitReachedError as error:
            why_not = error.stop
    return replace(result, notes=(*result.notes, f"the solutions were not counted: {why_not}"))


class Rows:
    """Supplies `map_jobs` with a batch's jobs, its `settle` function and its progress."""

    def __init__(
        self,
        inputs: Inputs,
        settings: Settings,
        journal: Journal | None,
        cache_folder: Path,
        progress: Progress,
        count: bool,
    ) -> None:
        self.prove = partial(prove_in_a_batch, cache_folder, count)
        self.count = count
        self.inputs = inputs
        self.settings = settings
        self.journal = journal
        self.progress = progress
        self.settings_key = settings_key(settings) if journal else None
        self.tally: Counter[str] = Counter()
        self.next_progress = time.monotonic() + PROGRESS_EVERY

    def jobs(self) -> Iterator[tuple[Pending, Any]]:
        for puzzle in self.inputs:
            if isinstance(puzzle, Result):
                yield None, puzzle
                continue
            key = proof_key(puzzle, self.settings_key, self.count)
            saved = self.journal.find(key, puzzle) if self.journal else None
            if saved is not None:
                yield None, saved
            else:
                if puzzle.has_task:
                    engines = first_engines(puzzle, self.settings, in_a_batch=True)
                    compile_first(engines, self.progress, self.count)
                call = proof_call(self.prove, puzzle, self.settings)
                yield (puzzle, key), call or self._proved_here(puzzle)

    def _proved_here(self, puzzle: Puzzle[Any]) -> Result | Stop | Exception:
        try:
            return self.prove(puzzle, self.settings)
        except (InputError, InternalError) as error:
            return error
        except Exception as error:  # noqa: BLE001 - one puzzle must not stop the others
            return Stop(Cause.CRASH, f"crashed: {error!r}")

    def settle(self, pending: Pending, outcome: Any) -> Result | InternalError:
        """Save and count a row. An InternalError is returned, so earlier rows come out first."""
        result: Result = outcome
        if pending is not None:
            puzzle, key = pending
            try:
                result = received(outcome, puzzle, self.settings)
            except InternalError as error:
                return InternalError(f"{puzzle.name}: {error}")
            except InputError as error:
                result = Result(puzzle.name, rules=puzzle.rules, error=str(error), _puzzle=puzzle)
            if self.journal is not None:
                self.journal.add(key, result)  # now, though a slower row may be ahead of it
        self.tally[rows.heading(result)] += 1
        return result

    def show_progress(self) -> None:
        if time.monotonic() < self.next_progress:
            return
        self.next_progress = time.monotonic() + PROGRESS_EVERY
        total = self.inputs.total
        done = f"{self.tally.total():,}" + ("" if total is None else f" of {total:,}")
        counts = f": {rows.in_words(self.tally)}" if self.tally else ""
        self.progress("batch", f"{done} done{counts}")
