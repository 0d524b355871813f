"""Collections with a puzzle on each line. They may be far too large to hold in memory."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice, takewhile
from typing import Any, NamedTuple

from saitan.models.errors import InputError, quoted
from saitan.models.reading.members import Member

LineReader = Callable[[str], dict[str, Any]]
"""From a line to a puzzle file's keys. It raises InputError for a line of any other kind."""

SAMPLE = 100  # the first lines, which show what a file is
LEAST_SHARE = 0.25  # of those must be puzzles
LONGEST_LINE = 2000
HEADINGS_WITHIN = 5  # lines
LONGEST_HEADINGS = 32  # characters, if none of them is a usual one
COLUMNS = {
    *("number", "no", "id", "level", "name", "title", "puzzle", "board", "tiles", "start"),
    *("position", "positions", "moves", "length", "optimum", "cluster", "size", "states"),
}

# A '#' that begins a long run of cells is a wall.
_REMARK = re.compile(r";|//|```|#(?!(?=\S*[A-Za-z])[\w.#*-]{30})|[\s,;\"]*$")
_LIST_NUMBER = re.compile(r"^\d{1,7}[.):]\s+")
_MANY_NUMBERS = re.compile(r"\d(?:\D+\d++){3}")
_LIKE_A_BOARD = re.compile(rf"[\w.#*-]{{20}}|{_MANY_NUMBERS.pattern}")


class Lines:
    """Every line is a level, sound or not, but for blank lines, comments and a row of headings."""

    def __init__(self, lines: Callable[[], Iterable[str]], readers: Sequence[LineReader]) -> None:
        """`lines` goes through the file afresh. The first reader says what is wrong with a line."""
        self.lines = lines
        self.readers = readers
        self.more_keys: dict[str, Any] = {}
        """For every member."""

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Member]:
        for number, line in _levels(self.lines()):
            yield self._member(number, line)

    def __getitem__(self, index: int) -> Member:
        for number, line in islice(_levels(self.lines()), index, None):
            return self._member(number, line)
        raise InputError("the file changed while it was being read")

    @cached_property
    def _count(self) -> int:
        return sum(1 for _ in _levels(self.lines()))

    def _member(self, number: int, line: str) -> Member:
        keys, faults = _read(line, self.readers)
        if keys is None:
            return Member(number, {}, lambda: faults[0])
        return Member(number, keys | self.more_keys, lambda: "")


def recognised_lines(
    lines: Callable[[], Iterable[str]], readers: Sequence[LineReader]
) -> Lines | None:
    """The collection, if there are several lines and enough of them are whole puzzles."""
    sample = [line for _, line in islice(_filled(lines()), SAMPLE)]
    if len(sample) < 2:
        return None
    known = {
        reader: sum(_reads(partial(_keys, reader), line) for line in sample) for reader in readers
    }
    if sum(known.values()) < LEAST_SHARE * len(sample):
        return None
    return Lines(lines, sorted(readers, key=lambda reader: -known[reader]))


class Mistyped(NamedTuple):
    line: int
    fault: str


def first_mistyped_board(lines: Iterable[str], readers: Sequence[LineReader]) -> Mistyped | None:
    """If most of the lines are like boards, the first that is none."""
    sample = list(islice(_filled(lines), SAMPLE))
    alike = [(number, line) for number, line in sample if _is_like_a_board(line)]
    if 2 * len(alike) <= len(sample):
        return None
    for number, line in alike:
        keys, faults = _read(line, readers)
        if keys is None:
            first, *others = dict.fromkeys(faults)
            shortened = [fault.replace(quoted(line), "it") for fault in others]
            return Mistyped(number, "; ".join([first, *shortened]))
    return None


def _read(line: str, readers: Sequence[LineReader]) -> tuple[dict[str, Any] | None, list[str]]:
    """The keys from the first reader that can read the line, and why each before it cannot."""
    faults: list[str] = []
    for reader in readers:
        try:
            return _keys(reader, line), faults
        except InputError as error:
            faults.append(str(error))
    return None, faults


def _filled(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each line that is neither blank nor a comment, with its number."""
    for number, line in enumerate(lines, 1):
        text = unicodedata.normalize("NFKC", line).strip()
        if not _REMARK.match(text):
            yield number, text


def _levels(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    filled = _filled(lines)
    top = list(islice(filled, HEADINGS_WITHIN))
    yield from top[_lines_of_heading([line for _, line in top]) :]
    yield from filled


def _lines_of_heading(top: Sequence[str]) -> int:
    """A row that names columns, with any titles above it. Nothing like a board is passed over."""
    above = list(takewhile(lambda line: not _is_like_a_board(line), top))
    for names_columns in (_has_usual_headings, _is_a_row_of_words):
        for place, line in enumerate(above, 1):
            if names_columns(line):
                return place
    return 0


def _is_like_a_board(line: str) -> bool:
    return len(line) > LONGEST_LINE or bool(_LIKE_A_BOARD.search(line))


def _has_usual_headings(line: str) -> bool:
    cells = _cells(line)
    is_a_table = len(cells) > 1 and not COLUMNS.isdisjoint(cells)
    return is_a_table or COLUMNS.issuperset(line.lower().split())


def _is_a_row_of_words(line: str) -> bool:
    """Headings in any language. A board has a digit, or is longer, even if it is cut into cells."""
    filled = [cell for cell in _cells(line) if cell]
    return len(filled) > 1 and len(line) <= LONGEST_HEADINGS and not re.search(r"\d", line)


def _cells(line: str) -> list[str]:
    return [cell.strip('" ') for cell in re.split(r"[\t,;]", line.lower())]


def _reads(reader: LineReader, text: str) -> bool:
    with suppress(InputError):
        return bool(reader(text))
    return False


def _keys(reader: LineReader, line: str) -> dict[str, Any]:
    """Read the whole line, or else the one cell of it that is more than a label or a figure."""
    if len(line) > LONGEST_LINE:
        raise InputError(f"{quoted(line)} is longer than {LONGEST_LINE:,} characters, the limit")
    line = re.sub(r"\s+(#\s|//).*", "", line)
    line = _LIST_NUMBER.sub("", line)
    try:
        return reader(line)
    except InputError:
        for delimiter in "\t,;":
            (cells,) = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
            cells = [cell.strip() for cell in cells]
            boards = [cell for cell in cells if _reads(reader, cell)]
            others = [cell for cell in cells if cell not in boards]
            # A second board may be a goal, and so may a mistyped one.
            if len(boards) == 1 and not any(map(_MANY_NUMBERS.search, others)):
                return reader(boards[0])
        raise
