"""Finished proofs, saved as they arrive so that `batch` and `compare` can resume.

A journal has a line of JSON for each Result. Its `key` is a digest of all that the Result depends
on. Its `digest` shows that the line is as it was written; a line without a true one is never used.
"""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from saitan.jobs.release import RELEASE
from saitan.models.errors import InputError
from saitan.models.formats.text import is_file
from saitan.models.puzzle import Puzzle
from saitan.output import files
from saitan.processes.limits import Progress
from saitan.processes.stops import Cause
from saitan.proving.result import EngineResult, Result
from saitan.solvers.bounded import user_code
from saitan.solvers.bounded.schedules import schedule_text
from saitan.solvers.bounded.user_code import UserCode
from saitan.solvers.engine import Horizon
from saitan.solvers.settings import Settings

WORTH_ANOTHER_TRY = {
    Cause.CRASH,
    Cause.USERS_ERROR,
    Cause.INTERRUPT,
    Cause.CLUSTER,
    Cause.MEMORY_LIMIT,
    Cause.NO_MEMORY,
    Cause.FULL_DISK,
}


class Key(NamedTuple):
    digest: str
    has_users_code: bool
    """Such code may read anything, so no digest can show that its Result still holds."""


def settings_key(settings: Settings) -> Key | None:
    """None if some of the user's code is in no file."""
    files_named = _files_of(settings.users_code)
    if files_named is None:
        return None
    files_named += [Path(word) for word in settings.sat_solver if is_file(word)]
    model_spec = settings.model_spec
    limits = settings.time_limit, settings.memory_limit, settings.cross_check_time
    described = [
        RELEASE,
        settings.engines,
        [None if limit is None else float(limit) for limit in limits],
        settings.steers_the_solver,
        settings.as_written.get("formulation"),
        [row.name for row in model_spec.rules],
        [part.name for part in settings.users_code],
        schedule_text(settings.schedule),
        settings.seed,
        settings.params,
        settings.sat_solver,
        [_digest_of_file(path) for path in files_named],
    ]
    return Key(_digest(described), has_users_code=bool(files_named))


def proof_key(puzzle: Puzzle[Any], settings: Key | None, *more: object) -> Key | None:
    """By what the puzzle is, whatever its name. None if that cannot be told from data and files."""
    if settings is None or not puzzle.has_task:
        return None
    functions = puzzle.plain.users_functions
    files_named = _files_of(map(user_code.from_object, functions))
    if files_named is None:
        return None
    code = [_digest_of_file(path) for path in files_named]
    digest = _digest([puzzle.source, puzzle.notes, code, settings.digest, more])
    return Key(digest, settings.has_users_code or bool(functions))


def _files_of(parts: Iterable[UserCode]) -> list[Path] | None:
    sources = [part.sources for part in parts]
    return [path for each in sources for path in each] if all(sources) else None


def _digest_of_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()


def files_written(outputs: Sequence[Path]) -> list[Path]:
    """The outputs, and last the journal, which lies beside the first."""
    return [*outputs, *(first.with_suffix(".runs.jsonl") for first in outputs[:1])]


class Journal:
    """`find` sees what the file held when it was opened. That is indexed on disk, for its size."""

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
            self._say("work on `from_rules`, or on code that is in no file, is not saved")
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
        if key is None or result.error or not WORTH_ANOTHER_TRY.isdisjoint(causes.values()):
            return
        names = {name: cause.name for name, cause in causes.items()}
        entry = {"key": key.digest, **result.to_json(), "causes": names}
        line = json.dumps(entry | {"digest": _digest(entry)})
        with files.writing(self.path), self.path.open("a", encoding="utf-8") as file:
            file.write("\n" + line)  # a line that a crash cut short must end first

    def _say(self, note: str) -> None:
        """Each note once, however many proofs it is about."""
        if note not in self.said:
            self.said.add(note)
            self.progress("note", note)


@contextmanager
def journal_of(
    outputs: Sequence[Path], resume: bool, progress: Progress
) -> Iterator[Journal | None]:
    """With no output there is none."""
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
            if isinstance(entry, dict) and entry.pop("digest", None) == _digest(entry):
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
    fields |= {"puzzle": puzzle.name, "assumed": puzzle.assumed, "_puzzle": puzzle}
    return Result(**fields)


def _engine_from(entry: Mapping[str, Any], cause: str | None) -> EngineResult:
    fields = {**entry, "horizons": tuple(Horizon(**horizon) for horizon in entry["horizons"])}
    return EngineResult(**fields, _cause=Cause[cause] if cause else None)
