"""Read a position from SFEN: the ranks, then the side to move, the hands and a move number."""

import re
from collections import Counter
from collections.abc import Mapping

from saitan.models.errors import InputError, quoted
from saitan.models.families.board.pieces import Piece
from saitan.models.families.board.positions import cells
from saitan.models.families.board.positions.position import Position, check_size

SPACED_SLASH = re.compile(r"\s*/\s*")
SFEN_FIELDS = re.compile(
    r"(?:[bwBW]"
    r"(?: (?P<hands>-|(?:\d{0,2}[PLNSGBRplnsgbr])+))?"
    r"(?: \d+| -){0,3})?"
)
HELD = re.compile(r"(\d*)([A-Za-z])")


def read_sfen(text: str, pieces: Mapping[str, Piece]) -> Position:
    board, *rest = SPACED_SLASH.sub("/", text).split()
    fields = SFEN_FIELDS.fullmatch(" ".join(rest))
    if not fields:
        raise InputError(f"after the board comes 'b' or 'w', then the hands; not {quoted(rest[0])}")
    hands = _hands(fields["hands"]) if fields["hands"] else None
    return Position(_rows(board, pieces), hands)


def _rows(board: str, pieces: Mapping[str, Piece]) -> tuple[str, ...]:
    check_size(board.count("/"), 0)  # before the work of scanning
    vocabulary = cells.letter_vocabulary(pieces)
    ranks = enumerate(board.split("/"), 1)
    lines = [cells.scan(number, rank, vocabulary, kanji=False) for number, rank in ranks]
    return cells.rectangle(lines, "rank")


def _hands(text: str) -> Counter[str]:
    hands: Counter[str] = Counter()
    for count, letter in HELD.findall(text):
        hands[letter] += int(count or 1)
    return hands
