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


class Place(NamedTuple):
    """What tells a run from the others of its comparison."""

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
        """In place of a puzzle that was not read within the limits, `puzzles` has the cause."""
        self.puzzles = puzzles
        self.methods = methods
        self.progress = progress
        self.places = [
            Place(name, label, seed)
            for name in puzzles
            for label, settings in methods.items()
            for seed in range(seeds if takes_a_seed(settings) else 1)
        ]
        self.runs: dict[Place, Run] = {}
        self.checks: dict[str, SearchCheck] = {}
        self.journal: Journal | None = None
        self.keys: dict[Place, Key | None] = {}

    def runs_in_order(self) -> tuple[Run, ...]:
        return tuple(self.runs[place] for place in self.places if place in self.runs)

    def resume(self, journal: Journal, versions: Mapping[str, str]) -> None:
        """Take the runs that were saved before, and check them again."""
        self.journal = journal
        method_keys = {label: settings_key(settings) for label, settings in self.methods.items()}
        for place in self.places:
            puzzle = self.puzzles[place.puzzle]
            if isinstance(puzzle, Stop):
                continue
            method = method_keys[place.method]
            # Methods with equal settings are each measured. Their labels may change.
            twin = [label for label in method_keys if method_keys[label] == method].index(
                place.method
            )
            key = self.keys[place] = proof_key(
                puzzle, method, place.puzzle, place.seed, twin, versions
            )
            saved = journal.find(key, puzzle)
            if saved is not None:
                self.runs[place] = runs.as_run(saved, place.method, self._settings(place))
        for place in list(self.runs):  # Ctrl-C shows the others as unchecked
            self._check(place)

    def fill(self, workers: Workers, after_each: Callable[[], object]) -> None:
        def settle(place: Place, outcome: Any) -> None:
            if not (isinstance(outcome, Stop) and outcome.cause is Cause.CLUSTER):
                self._add(place, self._result(place, outcome))
                after_each()

        for _ in map_jobs(self._jobs(workers.is_local), workers, settle):
            pass

    def _jobs(self, is_local: bool) -> Iterator[tuple[Place, Any]]:
        """With no executor a run is made here, when it is asked for, and has the machine alone."""
        for place in [place for place in self.places if place not in self.runs]:
            puzzle = self.puzzles[place.puzzle]
            settings = self._settings(place)
            if isinstance(puzzle, Stop):
                yield place, puzzle
            elif not is_local and (call := proof_call(runs.measure, puzzle, settings)):
                yield place, call
            else:
                try:
                    yield place, runs.measure(puzzle, settings, self._show_phases)
                except InternalError as error:
                    yield place, error

    def _settings(self, place: Place) -> Settings:
        return replace(self.methods[place.method], seed=place.seed)

    def _show_phases(self, who: str, text: str) -> None:
        if who not in ENGINES and who != "note":
            self.progress(who, text)

    def _result(self, place: Place, outcome: Any) -> Result:
        puzzle = self.puzzles[place.puzzle]
        if isinstance(puzzle, Stop):
            return unread(place.puzzle, self._settings(place), puzzle)
        if isinstance(outcome, InternalError):
            raise InternalError(f"{runs.run_in_words(*place)}: {outcome}")
        return received(outcome, puzzle, self._settings(place))

    def _add(self, place: Place, result: Result) -> None:
        self.runs[place] = runs.as_run(result, place.method, self._settings(place))
        if self.journal is not None:
            self.journal.add(self.keys.get(place), result)
        self._check(place)  # before any file shows it
        count = f"{len(self.runs)} of {len(self.places)}"
        self.progress("compare", f"{count}: {place.puzzle}, {place.method}")

    def _check(self, place: Place) -> None:
        puzzle = self.puzzles[place.puzzle]
        if isinstance(puzzle, Stop):
            return
        if place.puzzle not in self.checks:
            self.checks[place.puzzle] = SearchCheck(puzzle, self._settings(place), self.progress)
        self.runs[place] = self.checks[place.puzzle].checked(self.runs[place])
