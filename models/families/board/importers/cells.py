"""Cut a line of text into squares, in letters or in kanji."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from saitan.models.errors import InputError, quoted
from saitan.models.families.board.pieces import (
    EMPTY,
    MARKS,
    OTHER_SIGNS,
    PROMOTED,
    SHOGI,
    Piece,
    check_size,
)

MAX_LINE = 1000  # far too long for a row already
SPACE = "\u3000"
BLACK_PREFIXES = "^▲☗"
WHITE_PREFIXES = "vVｖ△▽☖"
RANK_LABEL = re.compile(r"([一二三四五六七八九十]{1,3})\s*$")
EMPTY_RUN = re.compile(r"[1-9][0-9]?")

Vocabulary = Mapping[str, str]
"""The symbol that each way of writing a square stands for."""


class UnknownPieceError(InputError):
    """A square holds `sign`, which is no piece of the game."""

    sign: str


class Line(NamedTuple):
    """A line of text, taken as a row of squares."""

    number: int
    text: str
    cells: list[str]
    """A symbol or SPACE for each square, or the text that was not understood."""
    unknown: list[str]
    """The cells that were not understood."""


def letter_vocabulary(pieces: Mapping[str, Piece]) -> Vocabulary:
    """Squares as SFEN writes them."""
    vocabulary = dict(MARKS)
    for black in pieces:
        vocabulary[black] = black
        vocabulary[black.lower()] = black.lower()
    for letter, promoted in PROMOTED.items():
        if promoted in vocabulary:
            vocabulary["+" + letter] = promoted
    return vocabulary


def kanji_vocabulary(pieces: Mapping[str, Piece]) -> Vocabulary:
    """Squares as a Japanese diagram writes them. A puzzle's own piece may keep its letter."""
    signs = {piece.sign: symbol for symbol, piece in pieces.items()}
    for other, usual in OTHER_SIGNS.items():
        if usual in signs:
            signs[other] = signs[usual]

    vocabulary = dict(MARKS)
    for symbol in pieces:
        if symbol not in SHOGI:
            vocabulary[symbol] = symbol
            vocabulary[symbol.lower()] = symbol.lower()
    for sign, symbol in signs.items():
        vocabulary[sign] = symbol
        for prefix in WHITE_PREFIXES:
            vocabulary[prefix + sign] = symbol.lower()
        for prefix in BLACK_PREFIXES:
            vocabulary[prefix + sign] = symbol
    return vocabulary


def scan(number: int, text: str, vocabulary: Vocabulary, *, kanji: bool) -> Line:
    """The squares of a line. Kanji may have full-width spaces, and letters may have numbers."""
    cells: list[str] = []
    unknown: list[str] = []
    rest = RANK_LABEL.sub("", text) if kanji else text[:MAX_LINE]
    while rest:
        word = _next_word(rest, vocabulary)
        empty_run = None if kanji else EMPTY_RUN.match(rest)
        if word in vocabulary:
            cells.append(vocabulary[word])
        elif empty_run:
            word = empty_run[0]
            cells.extend(EMPTY * int(word))
        elif word == SPACE and kanji:
            cells.append(SPACE)
        elif not word.isspace():
            cells.append(word)
            unknown.append(word)
        rest = rest[len(word) :]
    return Line(number, text, cells, unknown)


def _next_word(text: str, vocabulary: Vocabulary) -> str:
    """The longest known word that begins the text, such as v成銀, or else its first character."""
    for length in (3, 2):
        if text[:length] in vocabulary:
            return text[:length]
    return text[0]


def usual_width(lines: list[Line]) -> int:
    widths = Counter(len(line.cells) for line in lines)
    return widths.most_common(1)[0][0]


def refuse_unknown(line: Line, unit: str) -> None:
    """`unit` is what a message calls the line: "line", "rank" or "row"."""
    if line.unknown:
        error = UnknownPieceError(f"{unit} {line.number}: unknown piece {quoted(line.unknown[0])}")
        error.sign = line.unknown[0]
        raise error


def rectangle(lines: list[Line], unit: str) -> tuple[str, ...]:
    """The rows of lines that must all be understood, and all as wide."""
    for line in lines:
        refuse_unknown(line, unit)
    width = usual_width(lines)
    check_size(len(lines), width)
    for line in lines:
        if not line.cells or len(line.cells) != width:
            raise InputError(
                f"the board is ragged: {unit} {line.number} has {len(line.cells)} squares, "
                f"where others have {width or 'some'}"
            )
    return tuple("".join(line.cells) for line in lines)
