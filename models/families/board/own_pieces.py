"""The pieces that a puzzle file defines for itself, under `pieces`."""

import unicodedata
from collections.abc import Mapping
from typing import Any

from saitan.models.errors import InputError, at, quoted
from saitan.models.families.board.pieces import MARKS, MAX_SIDE, OTHER_SIGNS, Offset, Piece
from saitan.models.formats import fields

MAX_OFFSETS = 200


def with_own_pieces(standard: Mapping[str, Piece], tables: Mapping[str, Any]) -> dict[str, Piece]:
    """A game's pieces, and one more for each table."""
    pieces = dict(standard)
    for letter, table in tables.items():
        signs = [piece.sign for piece in pieces.values()]
        taken = {*pieces, *signs, *OTHER_SIGNS, *MARKS}
        with at(quoted(letter)):
            _check_letter(letter, taken)
            pieces[letter] = _piece(letter, fields.typed(table, dict), taken)
    return pieces


def _check_letter(letter: str, taken: set[str]) -> None:
    has_case = letter.isascii() or letter.lower() != letter.upper()
    is_capital = "A" <= letter <= "Z"
    if len(letter) != 1 or not letter.isalpha() or (has_case and not is_capital):
        raise InputError("a piece's key is one capital letter from A to Z, or one kanji")
    if unicodedata.normalize("NFKC", letter) in taken:
        raise InputError("another piece is already written that way")


def _piece(letter: str, table: Mapping[str, Any], taken: set[str]) -> Piece:
    fields.keys(table, (), ("steps", "slides", "name"))
    with at("name"):
        name = unicodedata.normalize("NFKC", fields.printable(table.get("name", letter)))
    with at("steps"):
        steps = _offsets(table.get("steps", []))
    with at("slides"):
        slides = _offsets(table.get("slides", []))
    is_one_kanji = len(name) == 1 and name.isalpha() and unicodedata.east_asian_width(name) == "W"
    sign = name if is_one_kanji and name not in taken else letter
    return Piece(name, sign, steps, slides)


def _offsets(pairs: object) -> tuple[Offset, ...]:
    offsets = []
    for pair in fields.typed(pairs, list):
        numbers = [fields.typed(number, int) for number in fields.typed(pair, list)]
        if len(numbers) != 2 or not 0 < max(map(abs, numbers)) <= MAX_SIDE:
            raise InputError(
                f"{quoted(pair)} must be [right, forward], not both 0, at most {MAX_SIDE}"
            )
        offsets.append((numbers[0], numbers[1]))
    if len(offsets) > MAX_OFFSETS:
        raise InputError(f"a piece may have {MAX_OFFSETS} directions at most")
    return tuple(dict.fromkeys(offsets))
