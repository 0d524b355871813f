"""Read a position from a diagram, one rank a line, in kanji or in letters."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from string import ascii_lowercase

from saitan.models.errors import InputError
from saitan.models.families.board.importers import cells
from saitan.models.families.board.importers.address import is_address
from saitan.models.families.board.importers.cells import SPACE, Line
from saitan.models.families.board.importers.hands import HAND_LINE, read_hands
from saitan.models.families.board.importers.position import Position
from saitan.models.families.board.importers.spaced_diagram import read_spaced
from saitan.models.families.board.importers.titles import Page, without_titles
from saitan.models.families.board.pieces import (
    EMPTY,
    FULL_SIDE,
    HOLE,
    MAX_SIDE,
    Piece,
    kanji_number,
)

MAX_LINES = 300
MAX_RECORD_LINES = 50_000  # a framed diagram may head a record
BAR = re.compile(r"[|｜│]")
FRAMED_ROW = re.compile(r"[\s\d]*[|｜│](?P<squares>.*)[|｜│]\s*\S{0,3}\s*")
FILE_NUMBERS = {"".join(map(str, range(width, 0, -1))) for width in range(3, MAX_SIDE + 1)}
FILE_LETTERS = {ascii_lowercase[:width] for width in range(3, MAX_SIDE + 1)}


def read_diagram(text: str, pieces: Mapping[str, Piece]) -> Position:
    if text.count("\n") > MAX_RECORD_LINES:
        raise InputError(f"there are more than {MAX_RECORD_LINES:,} lines, the limit")
    texts = [line[: cells.MAX_LINE] for line in text.split("\n")]
    hands = read_hands(texts)

    framed = _framed_rows(texts)
    lines, kanji = _scan(framed or dict(enumerate(texts, 1)), pieces)
    if framed:
        _refuse_broken_frame(texts, lines, pieces)
    page = Page(lines) if framed else without_titles(lines, kanji)
    if not any(line.text.strip() for line in page.ranks):
        raise InputError("there is no board here")
    labels_ranks = _check_rank_labels(texts, [line for line in page.ranks if line.cells])

    if kanji and not _dots_are_the_empty_squares(page.ranks):
        position = read_spaced(page.ranks, page.is_boxed)
    else:
        position = _read_dotted(page.ranks, is_framed=bool(framed))
    if page.notes and not position.board.strip(EMPTY + HOLE):
        raise InputError(f"no piece is on the board, and {page.notes[0]}")
    return replace(
        position,
        hands=hands,
        notes=page.notes,
        assumed=page.assumed,
        states_size=position.states_size or bool(framed),
        labels_ranks=labels_ranks,
        kanji=kanji,
    )


def has_a_row(texts: list[str], pieces: Mapping[str, Piece]) -> bool:
    """Whether some line is all squares, with a piece among them."""
    texts = [text[: cells.MAX_LINE] for text in texts]
    lines, _ = _scan(_framed_rows(texts) or dict(enumerate(texts, 1)), pieces)
    return _pieces_understood([line for line in lines if not line.unknown]) > 0


def _framed_rows(texts: list[str]) -> dict[int, str]:
    """What stands between the bars on each line that has them, by the line's number."""
    rows = {}
    for number, text in enumerate(texts, 1):
        found = FRAMED_ROW.fullmatch(text)
        if found:
            rows[number] = found["squares"]
    return rows


def _refuse_broken_frame(texts: list[str], rows: list[Line], pieces: Mapping[str, Piece]) -> None:
    """Text outside a frame is skipped, so a rank that has lost a bar must not be."""
    framed = {row.number for row in rows}
    near = {n + step for n in framed for step in (-2, -1, 1, 2)} - framed
    others, _ = _scan({n: text for n, text in enumerate(texts, 1) if n in near}, pieces)
    width = cells.usual_width(rows) if rows else 0
    for line in others:
        is_squares = not line.unknown and len(line.cells) == width
        if is_squares or (BAR.search(texts[line.number - 1]) and EMPTY in line.cells):
            raise InputError(f"line {line.number} is like a rank, but lacks a | at one end")


def _scan(texts: Mapping[int, str], pieces: Mapping[str, Piece]) -> tuple[list[Line], bool]:
    """Scan as kanji and as letters. Return the better reading, and whether it is in kanji."""
    candidates = {
        number: BAR.sub(" ", text)
        for number, text in texts.items()
        if not HAND_LINE.match(text) and not _names_the_files(text, pieces)
    }
    if len(candidates) > MAX_LINES:
        raise InputError(f"a diagram may have {MAX_LINES} lines, and a board {MAX_SIDE} ranks")

    signs = cells.kanji_vocabulary(pieces)
    letters = cells.letter_vocabulary(pieces)
    in_kanji = []
    in_letters = []
    for number, text in candidates.items():
        in_kanji.append(cells.scan(number, text, signs, kanji=True))
        in_letters.append(cells.scan(number, text, letters, kanji=False))
    if _pieces_understood(in_kanji) > _pieces_understood(in_letters):
        return in_kanji, True
    return in_letters, False


def _names_the_files(text: str, pieces: Mapping[str, Piece]) -> bool:
    """Whether a line is the heading 9 8 7 ... or a b c ..."""
    heading = "".join(unicodedata.normalize("NFKC", text[:200]).split())
    are_pieces = all(letter in pieces for letter in heading.upper())
    return heading in FILE_NUMBERS or (heading in FILE_LETTERS and not are_pieces)


def _pieces_understood(lines: list[Line]) -> int:
    """How many pieces were read, on the lines that are mostly squares."""
    total = 0
    for line in lines:
        if 2 * len(line.unknown) <= len(line.cells) and not is_address(line.text.strip()):
            no_pieces = {EMPTY, SPACE, *line.unknown}
            total += len([cell for cell in line.cells if cell not in no_pieces])
    return total


def _dots_are_the_empty_squares(lines: list[Line]) -> bool:
    """Whether some row has dots among other things. Spaces are then only layout."""
    return any(EMPTY in line.cells and set(line.cells) != {EMPTY} for line in lines)


def _read_dotted(lines: list[Line], is_framed: bool) -> Position:
    """Spaces are only layout here. The size is certain if there are dots and no wide spaces."""
    ranks = []
    for line in lines:
        squares = [cell for cell in line.cells if cell != SPACE]
        if squares or is_framed:
            ranks.append(line._replace(cells=squares))
    rows = cells.rectangle(ranks, "line")
    if not is_framed:
        _refuse_a_lone_number(ranks)
    has_spaces = any(SPACE in line.text for line in lines)
    return Position(rows, states_size=EMPTY in "".join(rows) and not has_spaces)


def _refuse_a_lone_number(ranks: list[Line]) -> None:
    """Beside ranks that are drawn with dots, `3` at either end may be the puzzle's number."""
    has_dots = any(EMPTY in line.cells and not re.search(r"\d", line.text) for line in ranks)
    for line in (ranks[0], ranks[-1]):
        if has_dots and line.text.strip().isdecimal():
            raise InputError(
                f"line {line.number} may be a title or an empty rank; "
                "delete it, or write the rank with dots as the others are"
            )


def _check_rank_labels(texts: list[str], rows: list[Line]) -> bool:
    """Whether labels number the ranks. Labels that contradict the usual reading are refused."""
    labels = []
    for row in rows:
        found = cells.RANK_LABEL.search(texts[row.number - 1])
        if not found:
            return False
        labels.append(found[1])
    if not labels:
        return False

    width = max(len(row.cells) for row in rows)
    if width == FULL_SIDE and len(rows) < FULL_SIDE:
        first_rank = FULL_SIDE - len(rows) + 1  # the bottom of a whole board
    elif labels[0] == kanji_number(1):
        first_rank = 1
    else:
        return False  # a corner cut from a larger board, which is a small board of its own
    for rank, (row, label) in enumerate(zip(rows, labels, strict=True), first_rank):
        if label != kanji_number(rank):
            raise InputError(
                f"line {row.number} is labelled {label} but would be read as rank "
                f"{kanji_number(rank)}; draw every rank"
            )
    return True
