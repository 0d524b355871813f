"""The rows of a batch in its journal. One is used again only if nothing under it changed."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

from saitan.api.results import Result
from saitan.api.resuming import fingerprints
from saitan.api.resuming.fingerprints import UnknowableError
from saitan.experiments import journal
from saitan.models.puzzle import Puzzle
from saitan.processes.limits import Progress
from saitan.processes.stops import Cause
from saitan.proving.result import EngineResult
from saitan.running.batching import Terms
from saitan.solvers.engine import Horizon

WORTH_ANOTHER_TRY = {
    Cause.CRASH,
    Cause.USERS_ERROR,
    Cause.INTERRUPT,
    Cause.MEMORY_LIMIT,
    Cause.NO_MEMORY,
    Cause.FULL_DISK,
}


class SavedRows:
    """A row is found by what its puzzle is, so it survives a change of name or of place."""

    def __init__(
        self,
        path: Path,
        saved: journal.Saved,
        terms: Terms,
        settings: Mapping[str, Any],
        progress: Progress,
    ) -> None:
        """`settings` are the solver's options in words."""
        self.path = path
        self.saved = saved
        self.terms = terms
        self.progress = progress
        self.said: set[str] = set()
        self.options_key: str | None = None
        try:
            self.options_key = fingerprints.of_options(terms.options)
        except UnknowableError as error:
            self._say(f"no rows are saved for resuming: {error}")
        limits = terms.time_limit, terms.memory_limit, terms.wishes.cross_check_time
        as_floats = [None if limit is None else float(limit) for limit in limits]
        method = terms.wishes.engines, terms.wishes.gave_options, settings, terms.options.seed
        code = self.options_key, fingerprints.of_saitan()
        self.terms_key = fingerprints.of_data([method, as_floats, code])

    def key(self, puzzle: Puzzle[Any]) -> str | None:
        """None if the puzzle's row cannot be saved."""
        if self.options_key is None:
            return None
        try:
            what = fingerprints.of_puzzle(puzzle)
        except UnknowableError as error:
            self._say("the rows of some puzzles are not saved for resuming", f", as when {error}")
            return None
        return fingerprints.of_data([what, puzzle.notes, self.terms_key])

    def find(self, key: str, puzzle: Puzzle[Any]) -> Result | None:
        entry = self.saved.get(key)
        if entry is None:
            return None
        self._say(f"rows are taken from {self.path}; delete it to prove them again")
        return _result_from(entry, puzzle)

    def add(self, key: str, result: Result) -> None:
        causes = {name: engine._cause for name, engine in result.engines.items() if engine._cause}
        if result.error or not WORTH_ANOTHER_TRY.isdisjoint(causes.values()):
            return
        with suppress(UnknowableError):
            # An engine's process reads some files afresh, and they may have been edited meanwhile.
            if fingerprints.of_options(self.terms.options) == self.options_key:
                names = {name: cause.name for name, cause in causes.items()}
                journal.append(self.path, key, result.to_json() | {"causes": names})

    def _say(self, note: str, example: str = "") -> None:
        """Each note once, however many rows it is about."""
        if note not in self.said:
            self.said.add(note)
            self.progress("note", note + example)


def _result_from(entry: journal.Entry, puzzle: Puzzle[Any]) -> Result:
    own: dict[str, Any] = {"puzzle": puzzle.name, "assumed": puzzle.assumed, "_subject": puzzle}
    found = {field.name: entry[field.name] for field in fields(Result) if field.name not in own}
    found["engines"] = {
        name: _engine_from(engine, entry["causes"].get(name))
        for name, engine in found["engines"].items()
    }
    for name, value in found.items():
        if isinstance(value, list):
            found[name] = tuple(value)
    return Result(**(found | own))


def _engine_from(entry: journal.Entry, cause: str | None) -> EngineResult:
    horizons = tuple(Horizon(**horizon) for horizon in entry["horizons"])
    unlisted: dict[str, Any] = {"horizons": horizons, "_cause": Cause[cause] if cause else None}
    return EngineResult(**(entry | unlisted))
