"""Finished pieces of work, saved as they arrive so that a long command can resume.

A journal has a line of JSON for each piece. Its `key` stands for all that the piece depends on.
"""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from saitan.models.errors import InputError

Entry = dict[str, Any]


def beside(output: Path) -> Path:
    return output.with_suffix(".runs.jsonl")


def entries(journal: Path) -> Iterator[tuple[str, Entry]]:
    """Each key with its entry, oldest first."""
    if not journal.is_file():
        return
    with journal.open("rb") as lines:
        for line in lines:
            try:
                entry = json.loads(line)
            except (ValueError, RecursionError):  # a line cut by a crash
                continue
            if isinstance(entry, dict) and isinstance(entry.get("key"), str):
                yield entry.pop("key"), entry


def append(journal: Path, key: str, entry: Mapping[str, Any]) -> None:
    try:
        with journal.open("a", encoding="utf-8") as file:
            file.write("\n" + json.dumps({"key": key, **entry}))  # a cut line must end first
    except OSError as error:
        raise InputError(f"{journal}: cannot write it: {error.strerror}") from None
