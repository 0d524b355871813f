"""The runs of a comparison, puzzles x methods x seeds: make each one, save it, and check it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from saitan.experiments import runs
from saitan.experiments.journal import Journal
from saitan.experiments.keys import Key, proof_key, settings_key
from saitan.experiments.methods import takes_a_seed
from saitan.experiments.search_check import SearchCheck
from saitan.jobs.mapping import Workers, map_jobs
from saitan.models.errors import InternalError
from saitan.models.puzzle import Puzzle
from saitan.processes.limits import Progress
from saitan.processes.stops import Cause, Stop
from saitan.proving.proof_jobs import proof_call, received
from saitan.proving.race import unread
from saitan.proving.result import Result, Run
from saitan.solvers.engine import ENGINES
from saitan.solvers.settings import Settings


class RunId(NamedTuple):
    """Identifies one run of a comparison."""

    puzzle: str
    method: str
    seed: int


class Grid:
    def __init__(
        self,
        puzzles: Mapping[str, Puzzle[Any] | Stop],
        methods: Mapping[str, Settings],
        seeds: int,
        progress: Progress,
    ) -> None:
        """For a puzzle that was not read within the limits, `puzzles` holds the Stop instead."""
        self.puzzles = puzzles
        self.methods = methods
        self.progress = progress
        self.run_ids = [
            RunId(name, label, seed)
            for name in puzzles
            for label, settings in methods.items()
            for seed in range(seeds if takes_a_seed(settings) else 1)
        ]
        self.runs: dict[RunId, Run] = {}
        self.checks: dict[str, SearchCheck] = {}
        self.journal: Journal | None = None
        self.keys: dict[RunId, Key | None] = {}

    def runs_in_order(self) -> tuple[Run, ...]:
        return tuple(self.runs[run_id] for run_id in self.run_ids if run_id in self.runs)

    def resume(self, journal: Journal, versions: Mapping[str, str]) -> None:
        """Load the saved runs from the journal, and check them again."""
        self.journal = journal
        method_keys = {label: settings_key(settings) for label, settings in self.methods.items()}
        for run_id in self.run_ids:
            puzzle = self.puzzles[run_id.puzzle]
            if isinstance(puzzle, Stop):
                continue
            method = method_keys[run_id.method]
            # Labels may change, so methods with equal settings are told apart by their order.
            equal_methods = [label for label, key in method_keys.items() if key == method]
            index = equal_methods.index(run_id.method)
            key = self.keys[run_id] = proof_key(
                puzzle, method, run_id.puzzle, run_id.seed, index, versions
            )
            saved = journal.find(key, puzzle)
            if saved is not None:
                self.runs[run_id] = runs.as_run(saved, run_id.method, self._settings(run_id))
        for run_id in list(self.runs):  # all are loaded first, so Ctrl-C here loses none
            self._check(run_id)

    def fill(self, workers: Workers, after_each: Callable[[], object]) -> None:
        def settle(run_id: RunId, outcome: Any) -> None:
            if not (isinstance(outcome, Stop) and outcome.cause is Cause.CLUSTER):
                self._add(run_id, self._result(run_id, outcome))
                after_each()

        for _ in map_jobs(self._jobs(workers.is_local), workers, settle):
            pass

    def _jobs(self, is_local: bool) -> Iterator[tuple[RunId, Any]]:
        """The missing runs. With no executor, they run here, one at a time, for fair timings."""
        for run_id in [run_id for run_id in self.run_ids if run_id not in self.runs]:
            puzzle = self.puzzles[run_id.puzzle]
            settings = self._settings(run_id)
            if isinstance(puzzle, Stop):
                yield run_id, puzzle
            elif not is_local and (call := proof_call(runs.measure, puzzle, settings)):
                yield run_id, call
            else:
                try:
                    yield run_id, runs.measure(puzzle, settings, self._show_phases)
                except InternalError as error:
                    yield run_id, error

    def _settings(self, run_id: RunId) -> Settings:
        return replace(self.methods[run_id.method], seed=run_id.seed)

    def _show_phases(self, who: str, text: str) -> None:
        if who not in ENGINES and who != "note":
            self.progress(who, text)

    def _result(self, run_id: RunId, outcome: Any) -> Result:
        puzzle = self.puzzles[run_id.puzzle]
        if isinstance(puzzle, Stop):
            return unread(run_id.puzzle, self._settings(run_id), puzzle)
        if isinstance(outcome, InternalError):
            raise InternalError(f"{runs.run_in_words(*run_id)}: {outcome}")
        return received(outcome, puzzle, self._settings(run_id))

    def _add(self, run_id: RunId, result: Result) -> None:
        self.runs[run_id] = runs.as_run(result, run_id.method, self._settings(run_id))
        if self.journal is not None:
            self.journal.add(self.keys.get(run_id), result)
        self._check(run_id)  # before any file shows it
        count = f"{len(self.runs)} of {len(self.run_ids)}"
        self.progress("compare", f"{count}: {run_id.puzzle}, {run_id.method}")

    def _check(self, run_id: RunId) -> None:
        puzzle = self.puzzles[run_id.puzzle]
        if isinstance(puzzle, Stop):
            return
        if run_id.puzzle not in self.checks:
            self.checks[run_id.puzzle] = SearchCheck(puzzle, self._settings(run_id), self.progress)
        self.runs[run_id] = self.checks[run_id.puzzle].checked(self.runs[run_id])
