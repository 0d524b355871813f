"""Read a position from a diagram, one rank a line, in kanji or in letters."""

import re
import unicodedata
from collections.abc import Mapping
from string import ascii_lowercase

from saitan.models.errors import InputError, quoted
from saitan.models.families.board.pieces import EMPTY, FULL_SIDE, MAX_SIDE, Piece, kanji_number
from saitan.models.families.board.positions import cells
from saitan.models.families.board.positions.address import is_address
from saitan.models.families.board.positions.captions import split_captions
from saitan.models.families.board.positions.cells import SPACE, Line
from saitan.models.families.board.positions.hands import HAND_LINE, read_hands
from saitan.models.families.board.positions.position import Position
from saitan.models.families.board.positions.spaces import spaced_rows

MAX_LINES = 300
MAX_RECORD_LINES = 50_000  # a framed diagram may head a record
BAR = re.compile(r"[|｜│]")
FRAMED_ROW = re.compile(r"[\s\d]*[|｜│](?P<squares>.*)[|｜│]\s*\S{0,3}\s*")
ROW_OF_HASHES = re.compile(r"^\s*#{3,}\s*$")
FILE_NUMBERS = {"".join(map(str, range(width, 0, -1))) for width in range(3, MAX_SIDE + 1)}
FILE_LETTERS = {ascii_lowercase[:width] for width in range(3, MAX_SIDE + 1)}


def read_diagram(text: str, pieces: Mapping[str, Piece]) -> Position:
    if text.count("\n") > MAX_RECORD_LINES:
        raise InputError(f"there are more than {MAX_RECORD_LINES:,} lines, the limit")
    texts = [line[: cells.MAX_LINE] for line in text.split("\n")]
    hands = read_hands(texts)

    framed = _framed_rows(texts)
    lines, kanji = _scan(framed or dict(enumerate(texts, 1)), pieces)
    captions: list[Line] = []
    if not framed:
        lines, captions = split_captions(lines)
    if not any(line.text.strip() for line in lines):
        raise InputError("there is no board here")
    notes = tuple(
        f"line {line.number}, {quoted(line.text.strip())}, is taken as a caption"
        for line in captions
    )
    _check_rank_labels(texts, [line for line in lines if line.cells])

    if kanji and not _dots_are_the_empty_squares(lines):
        rows, trimmed = spaced_rows(lines)
        return Position(rows, hands, notes, trimmed, kanji)
    return Position(_dotted_rows(lines), hands, notes, kanji=kanji)


def has_a_row(texts: list[str], pieces: Mapping[str, Piece]) -> bool:
    """Whether some line is all squares, with a piece among them."""
    texts = [text[: cells.MAX_LINE] for text in texts]
    lines, _ = _scan(_framed_rows(texts) or dict(enumerate(texts, 1)), pieces)
    return _pieces_understood([line for line in lines if not line.strange]) > 0


def _framed_rows(texts: list[str]) -> dict[int, str]:
    """What stands between the bars on each line that has them, by the line's number."""
    rows = {}
    for number, text in enumerate(texts, 1):
        found = FRAMED_ROW.fullmatch(text)
        if found:
            rows[number] = found["squares"]
    return rows


def _scan(texts: Mapping[int, str], pieces: Mapping[str, Piece]) -> tuple[list[Line], bool]:
    """The lines in whichever script makes more of them, and whether that is kanji."""
    candidates = {
        number: BAR.sub(" ", text)
        for number, text in texts.items()
        if not HAND_LINE.match(text) and not _names_the_files(text)
    }
    if len(candidates) > MAX_LINES:
        raise InputError(f"a diagram may have {MAX_LINES} lines, and a board {MAX_SIDE} ranks")

    signs = cells.kanji_vocabulary(pieces)
    letters = cells.letter_vocabulary(pieces)
    in_kanji = []
    in_letters = []
    for number, text in candidates.items():
        # Beside kanji, a row of ASCII hashes is a ruled line and not a row of holes.
        in_kanji.append(cells.scan(number, ROW_OF_HASHES.sub("---", text), signs, kanji=True))
        in_letters.append(cells.scan(number, text, letters, kanji=False))
    if _pieces_understood(in_kanji) > _pieces_understood(in_letters):
        return in_kanji, True
    return in_letters, False


def _names_the_files(text: str) -> bool:
    """Whether a line is the heading 9 8 7 ... or a b c ..."""
    heading = "".join(unicodedata.normalize("NFKC", text[:200]).split())
    return heading in FILE_NUMBERS or heading in FILE_LETTERS


def _pieces_understood(lines: list[Line]) -> int:
    """How many pieces were read, on the lines that are mostly squares."""
    total = 0
    for line in lines:
        if 2 * len(line.strange) <= len(line.cells) and not is_address(line.text.strip()):
            no_pieces = {EMPTY, SPACE, *line.strange}
            total += len([cell for cell in line.cells if cell not in no_pieces])
    return total


def _dots_are_the_empty_squares(lines: list[Line]) -> bool:
    """Whether some row has dots among other things. Spaces are then only layout."""
    return any(EMPTY in line.cells and set(line.cells) != {EMPTY} for line in lines)


def _dotted_rows(lines: list[Line]) -> tuple[str, ...]:
    rows = []
    for line in lines:
        squares = [cell for cell in line.cells if cell != SPACE]
        if squares:
            rows.append(line._replace(cells=squares))
    return cells.rectangle(rows, "line")


def _check_rank_labels(texts: list[str], rows: list[Line]) -> None:
    """Labels are not used, so they must say what would be assumed without them."""
    labels = []
    for row in rows:
        found = cells.RANK_LABEL.search(texts[row.number - 1])
        if not found:
            return
        labels.append(found[1])
    if not labels:
        return

    width = max(len(row.cells) for row in rows)
    if width == FULL_SIDE and len(rows) < FULL_SIDE:
        first_rank = FULL_SIDE - len(rows) + 1  # the bottom of a whole board
    elif labels[0] == kanji_number(1):
        first_rank = 1
    else:
        return  # a corner cut from a larger board, which is a small board of its own
    for rank, (row, label) in enumerate(zip(rows, labels, strict=True), first_rank):
        if label != kanji_number(rank):
            raise InputError(
                f"line {row.number} is labelled {label} but would be read as rank "
                f"{kanji_number(rank)}; draw every rank"
            )
