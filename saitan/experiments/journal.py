"""Finished pieces of work, saved as they arrive so that a long command can resume.

A journal has a line of JSON for each piece. Its `key` stands for all that the piece depends on.
Its `digest` shows that it is as it was written, and a line without a true digest is never used.
"""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from saitan.models.errors import InputError
from saitan.output import files

Entry = dict[str, Any]


def beside(output: Path) -> Path:
    return output.with_suffix(".runs.jsonl")


def with_outputs(outputs: Sequence[Path]) -> list[Path]:
    """Every file that is written for these outputs: they, and the journal beside the first."""
    return [*outputs, *map(beside, outputs[:1])]


class Saved:
    """The latest entry under each key. They are kept on disk, since there may be millions."""

    def __init__(self, journal: Path, index: sqlite3.Connection) -> None:
        self.index = index
        index.execute("CREATE TABLE lines (key BLOB PRIMARY KEY, line BLOB)")
        index.executemany("REPLACE INTO lines VALUES (?, ?)", _keyed_lines(journal))

    def get(self, key: str) -> Entry | None:
        query = "SELECT line FROM lines WHERE key = ?"
        found = self.index.execute(query, (key.encode(),)).fetchone()
        if found is None:
            return None
        entry: Entry = json.loads(found[0])
        del entry["key"], entry["digest"]
        return entry


@contextmanager
def saved(journal: Path) -> Iterator[Saved]:
    """What the journal holds at this moment."""
    # With no name, the database is a temporary file that nothing can leave behind.
    with closing(sqlite3.connect("", check_same_thread=False)) as index:
        try:
            found = Saved(journal, index)
        except OSError as error:
            raise InputError(f"{journal}: cannot read it: {error.strerror}") from None
        except sqlite3.Error as error:
            raise InputError(f"{journal}: cannot index it in a temporary file: {error}") from None
        yield found


def _keyed_lines(journal: Path) -> Iterator[tuple[bytes, bytes]]:
    if not journal.is_file():
        return
    with journal.open("rb") as lines:
        for line in lines:
            try:
                entry = json.loads(line)
            except (ValueError, RecursionError):  # a line cut by a crash
                continue
            if isinstance(entry, dict) and entry.pop("digest", None) == _digest(entry):
                yield entry["key"].encode(), line


def _digest(keyed: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps(keyed).encode()).hexdigest()


def append(journal: Path, key: str, entry: Mapping[str, Any]) -> None:
    keyed = {"key": key, **entry}
    line = json.dumps(keyed | {"digest": _digest(keyed)})
    with files.writing(journal), journal.open("a", encoding="utf-8") as file:
        file.write("\n" + line)  # a cut line must end first
