"""Read a board from SFEN or from a diagram, in kanji or in letters."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from saitan.models.errors import InputError, quoted
from saitan.models.families.board.pieces import (
    ANY,
    EMPTY,
    HOLE,
    MAX_SIDE,
    OTHER_SIGNS,
    PROMOTED,
    SHOGI,
    Piece,
    kanji_number,
)

MAX_LINES, MAX_LINE, MAX_RECORD_LINES = 300, 1000, 50_000
SPACE = "\u3000"
DOTS = ".・･·．*＊□＿_口"
MARKS = {**dict.fromkeys(DOTS, EMPTY), "?": ANY, "？": ANY, "#": HOLE, "＃": HOLE, "■": HOLE}
RULE = re.compile(r"\s*[-=+~─━═―ー－＝—┌┐└┘┏┓┗┛┬┴`]{3,}\s*")
LABEL = re.compile(r"([一二三四五六七八九十]{1,3})\s*$")
HAND = re.compile(r"\s*(先手|下手|後手|上手)?の?持ち?駒\s*[：:\s](.*)")
COUNTS = {kanji_number(n): n for n in range(1, 100)} | {str(n): n for n in range(100)} | {"": 1}


@dataclass(frozen=True)
class Position:
    rows: tuple[str, ...]
    hands: Counter[str] | None = None
    """None if the text does not say."""
    notes: tuple[str, ...] = ()
    trimmed: bool = False
    """Whether empty squares at the right may have been lost with trailing spaces."""
    kanji: bool = False


class _Line(NamedTuple):
    number: int
    text: str
    cells: list[str]
    """A symbol or SPACE for each square, or the text that was not understood."""
    strange: list[str]


def read_sfen(text: str, pieces: Mapping[str, Piece]) -> Position:
    board, *rest = re.sub(r"\s*/\s*", "/", text).split()
    fields = re.fullmatch(
        r"(?:[bwBW](?: (-|(?:\d{0,2}[PLNSGBRplnsgbr])+))?(?: \d+| -){0,3})?", " ".join(rest)
    )
    if not fields:
        raise InputError(f"after the board comes 'b' or 'w', then the hands; not {quoted(rest[0])}")
    _check_size(board.count("/"), 0)
    lines = [_scan(n, row, _letters(pieces)) for n, row in enumerate(board.split("/"), 1)]
    hands: Counter[str] = Counter()
    for count, letter in re.findall(r"(\d*)([A-Za-z])", fields[1] or ""):
        hands[letter] += int(count or 1)
    return Position(_rectangle(lines, "rank"), hands if fields[1] else None)


def read_diagram(text: str, pieces: Mapping[str, Piece]) -> Position:
    if text.count("\n") > MAX_RECORD_LINES:
        raise InputError(f"there are more than {MAX_RECORD_LINES:,} lines, the limit")
    texts = [line[:MAX_LINE] for line in text.split("\n")]  # far too long for a row already
    hands = _hands(texts)
    signs = _signs(pieces)
    framed = {
        n: found[1]
        for n, line in enumerate(texts, 1)
        if (found := re.fullmatch(r"[\s\d]*[|｜│](.*)[|｜│]\s*\S{0,3}\s*", line))
    }
    known = [
        (n, re.sub(r"[|｜│]", " ", line))
        for n, line in (framed.items() or enumerate(texts, 1))
        if not HAND.match(line) and not _is_file_numbers(line)
    ]
    if len(known) > MAX_LINES:
        raise InputError(f"a diagram may have {MAX_LINES} lines, and a board {MAX_SIDE} ranks")
    in_kanji = [
        _scan(n, re.sub(r"^\s*#{3,}\s*$", "---", line), signs, kanji=True) for n, line in known
    ]
    in_letters = [_scan(n, line, _letters(pieces)) for n, line in known]
    kanji = _understood(in_kanji) > _understood(in_letters)
    lines = in_kanji if kanji else in_letters
    lines, titles = (lines, []) if framed else _without_titles(lines)
    if not any(line.text.strip() for line in lines):
        raise InputError("there is no board here")
    notes = tuple(
        f"line {t.number}, {quoted(t.text.strip())}, is taken as a caption" for t in titles
    )
    _check_rank_labels(texts, [line for line in lines if line.cells])
    dotted = [line for line in lines if EMPTY in line.cells]
    if kanji and not any(set(line.cells) - {EMPTY} for line in dotted):
        rows, trimmed = _spaced_rows(lines)
        return Position(rows, hands, notes, trimmed, kanji)
    lines = [line._replace(cells=[c for c in line.cells if c != SPACE]) for line in lines]
    rows = _rectangle([line for line in lines if line.cells], "line")
    return Position(rows, hands, notes, kanji=kanji)


def _check_rank_labels(texts: list[str], rows: list[_Line]) -> None:
    """Labels are not used, so they must say what would be assumed without them."""
    found = [(row.number, LABEL.search(texts[row.number - 1])) for row in rows]
    labels = [(number, label[1]) for number, label in found if label]
    cropped = max(len(row.cells) for row in rows) == 9 and len(rows) < 9 if labels else False
    first = 10 - len(rows) if cropped else 1
    for rank, (number, label) in enumerate(labels if len(labels) == len(rows) else (), first):
        if label != kanji_number(rank) and (cropped or labels[0][1] == "一"):
            raise InputError(
                f"line {number} is labelled {label} but would be read as rank "
                f"{kanji_number(rank)}; draw every rank"
            )


def _letters(pieces: Mapping[str, Piece]) -> dict[str, str]:
    both = [s for piece in pieces for s in (piece, piece.lower())]
    promoted = {f"+{letter}": symbol for letter, symbol in PROMOTED.items() if symbol in both}
    return MARKS | {s: s for s in both} | promoted


def _signs(pieces: Mapping[str, Piece]) -> dict[str, str]:
    black = {piece.sign: symbol for symbol, piece in pieces.items()}
    black |= {other: black[sign] for other, sign in OTHER_SIGNS.items() if sign in black}
    white = {v + sign: symbol.lower() for sign, symbol in black.items() for v in "vVｖ△▽☖"}
    own = {s: s for piece in pieces if piece not in SHOGI for s in (piece, piece.lower())}
    return MARKS | own | black | white | {v + sign: s for sign, s in black.items() for v in "^▲☗"}


def _scan(number: int, text: str, vocabulary: Mapping[str, str], kanji: bool = False) -> _Line:
    cells: list[str] = []
    strange: list[str] = []
    rest = LABEL.sub("", text) if kanji else text[:MAX_LINE]
    while rest:
        word = next((rest[:n] for n in (3, 2) if rest[:n] in vocabulary), rest[0])
        if word in vocabulary:
            cells.append(vocabulary[word])
        elif not kanji and (run := re.match(r"[1-9][0-9]?", rest)):
            word = run[0]
            cells += EMPTY * int(word)
        elif word == SPACE and kanji:
            cells.append(SPACE)
        elif not word.isspace():
            cells.append(word)
            strange.append(word)
        rest = rest[len(word) :]
    return _Line(number, text, cells, strange)


def _understood(lines: list[_Line]) -> int:
    """How many pieces were read, on the lines that are mostly pieces."""
    rows = [line for line in lines if 2 * len(line.strange) <= len(line.cells)]
    return sum(c not in (EMPTY, SPACE, *line.strange) for line in rows for c in line.cells)


def _is_file_numbers(line: str) -> bool:
    text = "".join(unicodedata.normalize("NFKC", line[:200]).split())
    numbers = ("".join(map(str, range(n, 0, -1))) for n in range(3, MAX_SIDE + 1))
    return text in numbers or (len(text) > 2 and "abcdefghijklmnopqrstuvwxyz".startswith(text))


def _without_titles(lines: list[_Line]) -> tuple[list[_Line], list[_Line]]:
    """The lines of the board, and the lines of text around it.

    A line stays if it is mostly squares, or as wide as the board and like a row, or begins with a
    whole row: a slip in the first or last row must be reported, and not dropped as a title.
    """
    rules = [i for i, line in enumerate(lines) if RULE.fullmatch(line.text)]
    clean = [i for i, line in enumerate(lines) if line.text.strip() and not line.strange]
    boxes = [(top, end) for top, end in pairwise(rules) if any(top < i < end for i in clean)]
    if boxes:
        lines = lines[boxes[0][0] + 1 : boxes[-1][1]]
    width = max((len(line.cells) for line in lines if not line.strange), default=0)

    def is_row(line: _Line) -> bool:
        shown = sum(cell != SPACE for cell in line.cells)
        if not shown:
            return bool(line.cells or boxes)
        share = len(line.strange) / shown
        dotted, as_wide = EMPTY in line.cells, len(line.cells) == width
        return (
            share <= (1 / 3 if dotted else 1 / 5)
            or (as_wide and (share <= 1 / 2 or dotted or len(set(line.cells)) == 1))
            or (as_wide and share < 1 and width <= 5)
            or (len(line.cells) >= width and not set(line.cells[:width]) & set(line.strange))
        )

    lines = [line for line in lines if not RULE.fullmatch(line.text)]
    rows = [i for i, line in enumerate(lines) if is_row(line)]
    first, last = (rows[0], rows[-1] + 1) if rows else (0, 0)
    return lines[first:last], [line for line in lines[:first] + lines[last:] if line.strange]


def _spaced_rows(lines: list[_Line]) -> tuple[tuple[str, ...], bool]:
    """The rows of a diagram whose empty squares are full-width spaces, which editors trim."""
    filled = [line for line in lines if line.cells]
    half_width = not any(SPACE in line.cells for line in filled) and (
        any(" " in line.text.strip() for line in filled)
        or (
            len({line.text.index(line.text.strip()) for line in filled}) > 1
            and len({len(line.cells) for line in filled}) > 1
        )
    )
    for line in filled:
        _refuse_strange(line, "line")
        # Spaces may stand between all the squares of a full row, but not for some empty ones.
        runs, full = len(line.text.split()), len(line.cells) == max(len(o.cells) for o in filled)
        if half_width and not (full and runs in (1, len(line.cells))):
            raise InputError(
                f"line {line.number}: half-width spaces do not say how many squares are empty; "
                "write each empty square as ・ or as a full-width space"
            )
    intact = any(line.cells[-1] == SPACE for line in filled)
    usual = Counter(len(line.cells) for line in filled).most_common(1)[0][0]
    width = max(usual, *(len("".join(line.cells).rstrip(SPACE)) for line in filled))
    if intact:
        # Trailing spaces survived, so a line with nothing on it was never a rank.
        kept = [line._replace(cells=line.cells[:width]) for line in filled]
        return tuple(row.replace(SPACE, EMPTY) for row in _rectangle(kept, "line")), False
    short = any(len(line.cells) < width for line in filled)
    if len(lines) == 9 and short:
        width = max(width, 9)
    elif len(filled) < len(lines) != 9 and not short:
        blank = next(line for line in lines if not line.cells)
        raise InputError(f"line {blank.number} is blank: delete it, or write an empty rank with ・")
    _check_size(len(lines), width)
    rows = ("".join(line.cells).replace(SPACE, EMPTY).ljust(width, EMPTY) for line in lines)
    return tuple(rows), True


def _refuse_strange(line: _Line, unit: str) -> None:
    if line.strange:
        raise InputError(f"{unit} {line.number}: unknown piece {quoted(line.strange[0])}")


def _rectangle(lines: list[_Line], unit: str) -> tuple[str, ...]:
    for line in lines:
        _refuse_strange(line, unit)
    width = Counter(len(line.cells) for line in lines).most_common(1)[0][0]
    _check_size(len(lines), width)
    for line in lines:
        if not line.cells or len(line.cells) != width:
            raise InputError(
                f"the board is ragged: {unit} {line.number} has {len(line.cells)} squares, "
                f"where others have {width or 'some'}"
            )
    return tuple("".join(line.cells) for line in lines)


def _check_size(height: int, width: int) -> None:
    if max(height, width) > MAX_SIDE:
        raise InputError(f"the board is larger than {MAX_SIDE} by {MAX_SIDE}, the limit")


def _hands(lines: list[str]) -> Counter[str] | None:
    hands: Counter[str] | None = None
    signs = {SHOGI[letter].sign: letter for letter in "PLNSGBR"}
    for number, line in enumerate(lines, 1):
        if found := HAND.match(line):
            hands = hands or Counter()
            held = unicodedata.normalize("NFKC", found[2]).replace("なし", "")
            for sign, count in re.findall(r"([^\s、,])([\d一二三四五六七八九十]*)", held):
                if sign not in signs or count not in COUNTS:
                    raise InputError(f"line {number}: {quoted(sign + count)} cannot be in a hand")
                white = found[1] in ("後手", "上手")
                hands[signs[sign].lower() if white else signs[sign]] += COUNTS[count]
    return hands
