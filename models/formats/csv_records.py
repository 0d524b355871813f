"""A file's records. A record is a line, or several lines if a quoted cell spans them."""

import csv
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from saitan.models.errors import InputError

DELIMITERS = "\t,;"
_AS_COMMAS = str.maketrans(dict.fromkeys(DELIMITERS, ","))


class Record(NamedTuple):
    line: int
    """Where it begins, counted from 1."""
    text: str


def records(lines: Iterable[str], is_comment: Callable[[str], bool]) -> Iterator[Record]:
    """Each record that is no comment. A quotation mark in a comment opens no cell."""
    numbered = enumerate((unicodedata.normalize("NFKC", line).strip() for line in lines), 1)
    for number, line in numbered:
        if is_comment(line):
            continue
        if '"' in line:
            line = _whole_record(number, line, (later for _, later in numbered))
        yield Record(number, line)


def cells(text: str, delimiter: str) -> list[str]:
    """A record's cells, or the whole record as one cell if it is not valid CSV."""
    try:
        (row,) = csv.reader([text], delimiter=delimiter, skipinitialspace=True)
    except csv.Error:
        return [text]
    return [cell.strip() for cell in row]


def _whole_record(number: int, first: str, later: Iterator[str]) -> str:
    """The first line, and as many of the later ones as its quoted cells run over."""
    taken = [first]

    def lines() -> Iterator[str]:
        # Where a record ends does not depend on which delimiter its table has.
        yield first.translate(_AS_COMMAS)
        for line in later:
            taken.append(line)
            yield line.translate(_AS_COMMAS) + "\n"

    try:
        next(csv.reader(lines(), skipinitialspace=True, strict=True))
    except csv.Error:
        if any(taken[1:]):  # they may be records of their own
            raise InputError(f"line {number}: a quotation mark is opened and not closed") from None
    return "\n".join(taken).strip()
