"""Finished proofs, saved as they arrive so that `batch` and `compare` can resume.

A journal has a line of JSON for each Result. The line's `key` is a digest of all that the Result
depends on. Its `digest` is a checksum of the line itself, and a line whose checksum is wrong is
never used.
"""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from saitan.experiments.keys import Key, digest_of
from saitan.models.errors import InputError
from saitan.models.puzzle import Puzzle
from saitan.output import files
from saitan.processes.limits import Progress
from saitan.processes.stops import Cause
from saitan.proving.result import EngineResult, Result
from saitan.solvers.engine import Horizon

TRANSIENT_CAUSES = {
    Cause.CRASH,
    Cause.USERS_ERROR,
    Cause.INTERRUPT,
    Cause.CLUSTER,
    Cause.MEMORY_LIMIT,
    Cause.NO_MEMORY,
    Cause.FULL_DISK,
}


def files_written(outputs: Sequence[Path]) -> list[Path]:
    """The output files, followed by the journal, which is beside the first output."""
    return [*outputs, *(first.with_suffix(".runs.jsonl") for first in outputs[:1])]


class Journal:
    """A journal file. `find` sees only the lines that it held when it was opened.

    A journal may be too large for memory, so those lines are indexed in a temporary database.
    """

    def __init__(
        self, path: Path, index: sqlite3.Connection, resume: bool, progress: Progress
    ) -> None:
        self.path = path
        self.index = index
        self.resume = resume
        self.progress = progress
        self.said: set[str] = set()
        index.execute("CREATE TABLE lines (key TEXT PRIMARY KEY, line BLOB)")
        index.executemany("REPLACE INTO lines VALUES (?, ?)", _keyed_lines(path))

    def find(self, key: Key | None, puzzle: Puzzle[Any]) -> Result | None:
        if key is None:
            self._say(
                "work on `from_rules`, or on code that is not at the top of a file, is not saved"
            )
            return None
        found = self.index.execute("SELECT line FROM lines WHERE key = ?", (key.digest,)).fetchone()
        if found is None:
            return None
        if key.has_users_code and not self.resume:
            self._say(
                f"work that ran your own code is done again; --resume takes it from {self.path}"
            )
            return None
        self._say(f"finished work is taken from {self.path}; delete that file to do it again")
        return _result_from(json.loads(found[0]), puzzle)

    def add(self, key: Key | None, result: Result) -> None:
        causes = {name: engine._cause for name, engine in result.engines.items() if engine._cause}
        if key is None or key.files_have_changed():
            return
        if result.error or not TRANSIENT_CAUSES.isdisjoint(causes.values()):
            return
        names = {name: cause.name for name, cause in causes.items()}
        entry = {"key": key.digest, **result.to_json(), "causes": names}
        line = json.dumps(entry | {"digest": digest_of(entry)})
        with files.writing(self.path), self.path.open("a", encoding="utf-8") as file:
            file.write("\n" + line)  # a line that a crash cut short must end first

    def _say(self, note: str) -> None:
        """Show a note once, however many proofs it is about."""
        if note not in self.said:
            self.said.add(note)
            self.progress("note", note)


@contextmanager
def journal_of(
    outputs: Sequence[Path], resume: bool, progress: Progress
) -> Iterator[Journal | None]:
    """The journal beside the first output, or None if there is no output."""
    if not outputs:
        yield None
        return
    path = files_written(outputs)[-1]
    # With no name, the database is a temporary file that nothing can leave behind.
    with closing(sqlite3.connect("", check_same_thread=False)) as index:
        try:
            journal = Journal(path, index, resume, progress)
        except OSError as error:
            raise InputError(f"{path}: cannot read it: {error.strerror}") from None
        except sqlite3.Error as error:
            raise InputError(f"{path}: cannot index it in a temporary file: {error}") from None
        yield journal


def _keyed_lines(path: Path) -> Iterator[tuple[str, bytes]]:
    if not path.is_file():
        return
    with path.open("rb") as lines:
        for line in lines:
            try:
                entry = json.loads(line)
            except (ValueError, RecursionError):
                continue
            if isinstance(entry, dict) and entry.pop("digest", None) == digest_of(entry):
                yield entry["key"], line


def _result_from(entry: Mapping[str, Any], puzzle: Puzzle[Any]) -> Result:
    fields: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in entry.items()
        if name not in ("key", "format", "causes", "digest")
    }
    fields["engines"] = {
        name: _engine_from(engine, entry["causes"].get(name))
        for name, engine in entry["engines"].items()
    }
    fields |= {"puzzle": puzzle.name, "assumed": puzzle.assumed, "about": puzzle.about}
    return Result(**fields, _puzzle=puzzle)


def _engine_from(entry: Mapping[str, Any], cause: str | None) -> EngineResult:
    fields = {**entry, "horizons": tuple(Horizon(**horizon) for horizon in entry["horizons"])}
    return EngineResult(**fields, _cause=Cause[cause] if cause else None)
