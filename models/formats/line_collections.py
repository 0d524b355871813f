"""Collections with a board on each line or row of a table. They may be too large for memory."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice, takewhile
from typing import Any

from saitan.models.errors import InputError, quoted
from saitan.models.formats.csv_records import DELIMITERS, Record, cells, records
from saitan.models.formats.levels import LevelEntry

LineReader = Callable[[str], dict[str, Any]]
"""From a line to a puzzle file's keys. It raises InputError for a line of any other kind."""

FIRST_BOARD_WITHIN = 100  # records
LONGEST_LINE = 2000
HEADINGS_WITHIN = 5  # records
TABLE_WITHIN = 100  # records that are searched for a semicolon between cells
LONGEST_HEADINGS = 32  # characters in a row of headings that has no word of COLUMNS
COLUMNS = {
    *("number", "no", "id", "level", "name", "title", "puzzle", "board", "tiles", "start"),
    *("position", "positions", "moves", "length", "optimum", "cluster", "size", "states"),
}

_COMMENT_OR_BLANK = re.compile(r";|//|```|[\s,;\"]*$")
_TRAILING_COMMENT = re.compile(r'(?P<quoted>"[^"]*")|\s+(#\s|//).*')
_SPACED_CELLS = re.compile(r"\S(?:[\s,]+\S){35}")  # 36 cells, where '# ' is a wall
_SEMICOLON = re.compile(r";(?<=\S;)\S")  # between cells, and so no comment
_LIST_NUMBER = re.compile(r"^\d{1,7}[.):]\s+")
# Four small numbers in a row. A date and a time are not, since an hour has ':' after it.
_LIKE_TILES = re.compile(r"(?<![\d:])\d{1,2}(?:[\s,;/|_()\[\]]+\d{1,2}){3}(?![\d:])")
_LIKE_A_BOARD = re.compile(rf"[\w.#*-]{{20}}|{_LIKE_TILES.pattern}")
_LIKE_SIX_ROWS = re.compile(r"[\w.#*-]{5,7}(?:[\s,/]+[\w.#*-]{5,7}){5}")


class LineCollection:
    """Every record is a level, even an unreadable one, except blanks, comments and headings."""

    def __init__(self, lines: Callable[[], Iterable[str]], readers: Sequence[LineReader]) -> None:
        """Each call of `lines` rereads the file. The first reader's error is the one reported."""
        self.lines = lines
        self.readers = readers
        self.more_keys: dict[str, Any] = {}
        """Keys that are added to every level, such as a goal."""

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[LevelEntry]:
        return map(self._member, self._levels())

    def __getitem__(self, index: int) -> LevelEntry:
        if index > 0:
            self._refuse_a_title()
        for record in islice(self._levels(), index, None):
            return self._member(record)
        raise InputError("the file changed while it was being read")

    @cached_property
    def _count(self) -> int:
        return sum(1 for _ in self._levels())

    def _levels(self) -> Iterator[Record]:
        return islice(_records(self.lines, self.readers), len(self._heading), None)

    @cached_property
    def _heading(self) -> list[Record]:
        top = list(islice(_records(self.lines, self.readers), HEADINGS_WITHIN))
        return _heading(top, self.readers)

    @cached_property
    def _assumed(self) -> tuple[str, ...]:
        """Headings with no word of COLUMNS could be a damaged level, so they are an assumption."""
        unusual = [record for record in self._heading[-1:] if not _has_usual_headings(record.text)]
        return tuple(f"line {record.line} is a row of headings" for record in unusual)

    def _member(self, record: Record) -> LevelEntry:
        keys, faults = _read(record.text, self.readers)
        if keys is None:
            return LevelEntry(record.line, {}, lambda: faults[0])
        return LevelEntry(record.line, keys | self.more_keys, lambda: "", assumed=self._assumed)

    def _refuse_a_title(self) -> None:
        """Refuse a first line that may be a title or a damaged level, which shifts numbers."""
        for first in islice(_records(self.lines, self.readers), 1):
            if first in islice(self._levels(), 1) and _is_only_words(first.text, self.readers):
                raise InputError(
                    f"line {first.line}, {quoted(first.text)}, may be a title or a damaged "
                    "level 1, so the numbers are in doubt; mend it, or put '# ' before it"
                )


def recognised_lines(
    lines: Callable[[], Iterable[str]], readers: Sequence[LineReader]
) -> LineCollection | None:
    """The collection, if a reader finds a board among the first records."""
    for record in islice(_records(lines, readers), FIRST_BOARD_WITHIN):
        for reader in readers:
            if _reads(partial(_keys, reader), record.text):
                return LineCollection(
                    lines, [reader, *(other for other in readers if other != reader)]
                )
    return None


def first_mistyped_board(
    lines: Callable[[], Iterable[str]], readers: Sequence[LineReader]
) -> tuple[int, str] | None:
    """For a file with no readable board: the first line that resembles one, and its error."""
    for line, text in islice(_records(lines, readers), FIRST_BOARD_WITHIN):
        if _is_like_a_board(text):
            _, faults = _read(text, readers)
            first, *others = dict.fromkeys(faults)
            shortened = [fault.replace(quoted(text), "it") for fault in others]
            return line, "; ".join([first, *shortened])
    return None


def _records(lines: Callable[[], Iterable[str]], readers: Sequence[LineReader]) -> Iterator[Record]:
    top = islice(records(lines(), partial(_is_comment_or_blank, readers=readers)), TABLE_WITHIN)
    has_semicolons = any(_SEMICOLON.search(record.text) for record in top)

    def is_comment(line: str) -> bool:
        if has_semicolons and re.match(r";\S", line):  # a row whose first cell is empty
            return _is_only_words(line, readers)
        return _is_comment_or_blank(line, readers)

    return records(lines(), is_comment)


def _is_comment_or_blank(line: str, readers: Sequence[LineReader]) -> bool:
    """A leading '#' need not begin a comment: it may be a wall, or begin a board's number."""
    if not line.startswith("#"):
        return bool(_COMMENT_OR_BLANK.match(line))
    is_a_rule = not any(map(str.isalnum, line))
    if _SPACED_CELLS.fullmatch(line) or _LIKE_SIX_ROWS.fullmatch(line):
        return is_a_rule
    return is_a_rule or bool(re.match(r"#+\s", line)) or _is_only_words(line, readers)


def _heading(top: Sequence[Record], readers: Sequence[LineReader]) -> list[Record]:
    """The row of column names, with any titles above it. It ends before anything like a board."""
    above = list(takewhile(lambda record: _is_only_words(record.text, readers), top))
    for names_columns in (_has_usual_headings, _is_a_row_of_words):
        for place, record in enumerate(above, 1):
            if names_columns(record.text):
                return above[:place]
    return []


def _has_usual_headings(text: str) -> bool:
    names = _column_names(text)
    is_a_table = len(names) > 1 and not COLUMNS.isdisjoint(names)
    return is_a_table or COLUMNS.issuperset(text.lower().replace('"', "").split())


def _is_a_row_of_words(text: str) -> bool:
    """Whether it could be headings in any language. A board would be longer, or have a digit."""
    filled = [name for name in _column_names(text) if name]
    return len(filled) > 1 and len(text) <= LONGEST_HEADINGS and not re.search(r"\d", text)


def _column_names(text: str) -> list[str]:
    return max((cells(text.lower(), delimiter) for delimiter in DELIMITERS), key=len)


def _is_only_words(text: str, readers: Sequence[LineReader]) -> bool:
    return not _is_like_a_board(text) and not _is_a_board(text, readers)


def _is_like_a_board(text: str) -> bool:
    return len(text) > LONGEST_LINE or bool(_LIKE_A_BOARD.search(text))


def _is_a_board(text: str, readers: Sequence[LineReader]) -> bool:
    keys, _ = _read(text, readers)
    return keys is not None


def _read(text: str, readers: Sequence[LineReader]) -> tuple[dict[str, Any] | None, list[str]]:
    """The keys from the first reader that accepts a record, and the errors of those before it."""
    faults: list[str] = []
    for reader in readers:
        try:
            return _keys(reader, text), faults
        except InputError as error:
            faults.append(str(error))
    return None, faults


def _reads(reader: LineReader, text: str) -> bool:
    with suppress(InputError):
        return bool(reader(text))
    return False


def _keys(reader: LineReader, text: str) -> dict[str, Any]:
    """Read the whole record as a board, or else the only one of its cells that is a board."""
    if len(text) > LONGEST_LINE:
        raise InputError(f"{quoted(text)} is longer than {LONGEST_LINE:,} characters, the limit")
    text = _LIST_NUMBER.sub("", text)
    if not _SPACED_CELLS.fullmatch(text):
        text = _TRAILING_COMMENT.sub(r"\g<quoted>", text)
    try:
        return reader(text)
    except InputError:
        for delimiter in DELIMITERS:
            row = cells(text, delimiter)
            boards = [cell for cell in row if _reads(reader, cell)]
            others = [cell for cell in row if cell not in boards]
            # A second board may be a goal, and so may a mistyped one.
            if len(boards) == 1 and not any(map(_LIKE_TILES.search, others)):
                return reader(boards[0])
        raise
