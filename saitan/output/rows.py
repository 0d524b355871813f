"""A batch's output files. Rows go to a temporary draft, which is copied into place at the end."""

import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from saitan.output import files, words
from saitan.output.data import csv_text, json_text
from saitan.proving.result import DECIDED, Result

ENDINGS = (".csv", ".jsonl")
COLUMNS = (
    *("number", "puzzle", "title", "status", "length", "cost", "lower_bound", "cross_checked"),
    *("proved_by", "rests_on", "seconds", "reason", "stopped", "error", "notes", "moves"),
    *("assumed", "checked", "shortest_solutions"),
)
UNDECIDED = "undecided"
REFUSED = "refused"


class Draft:
    def __init__(self, path: Path, file: IO[bytes]) -> None:
        self.path = path
        self.file = file
        self.is_csv = path.suffix.lower() == ".csv"
        if self.is_csv:
            self._write(csv_text([COLUMNS]))

    def add(self, number: int, result: Result) -> None:
        self._write(csv_text([_cells(number, result)]) if self.is_csv else json_text(result))

    def finish(self) -> None:
        with files.replacing(self.path) as whole:
            self.file.seek(0)
            shutil.copyfileobj(self.file, whole)

    def _write(self, text: str) -> None:
        with files.writing(self.path):
            self.file.write(text.encode(errors="backslashreplace"))


@contextmanager
def draft(path: Path) -> Iterator[Draft]:
    """A Draft in an unnamed temporary file, so that not even a killed run leaves it behind."""
    with files.writing(path):
        file = tempfile.TemporaryFile(dir=path.parent)  # noqa: SIM115 - closed below
    try:
        yield Draft(path, file)
    finally:
        with suppress(OSError):  # on a full disk, closing fails to write what is no longer wanted
            file.close()


def heading(result: Result) -> str:
    """The row's category in the totals: optimal, unsolvable, undecided or refused."""
    if result.error:
        return REFUSED
    return result.status if result.status in DECIDED else UNDECIDED


def in_words(tally: Counter[str]) -> str:
    headings = (*DECIDED, UNDECIDED, REFUSED)
    return ", ".join(f"{tally[heading]:,} {heading}" for heading in headings if tally[heading])


def why_undecided(result: Result) -> str:
    """What stopped each engine, if there is no verdict."""
    if result.status in DECIDED:
        return ""
    stopped: dict[str, list[str]] = {}
    for name, engine in result.engines.items():
        stopped.setdefault(engine.stopped, []).append(name)
    return "; ".join(f"{', '.join(names)}: {why}" for why, names in stopped.items() if why)


def _cells(number: int, result: Result) -> list[object]:
    puzzle = result._puzzle
    moves = result.moves or ()
    cells = {
        "number": number,
        "title": puzzle.title if puzzle else "",
        "proved_by": " ".join(words.provers(result)),
        "rests_on": "; ".join(result.rests_on),
        "seconds": max((engine.seconds for engine in result.engines.values()), default=None),
        "stopped": why_undecided(result),
        "assumed": "; ".join(result.assumed),
        "notes": "; ".join(result.notes),
        "moves": (puzzle.notation.in_one_line(moves) or ", ".join(moves))
        if puzzle and moves
        else "",
    }
    return [cells[name] if name in cells else getattr(result, name) for name in COLUMNS]
