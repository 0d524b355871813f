"""Read a position from shogi's SFEN or chess's FEN. They differ in the fields after the board."""

import re
from collections import Counter
from collections.abc import Mapping

from saitan.models.errors import InputError, quoted
from saitan.models.families.board.importers import cells
from saitan.models.families.board.importers.position import Position
from saitan.models.families.board.pieces import FULL_SIDE, Piece, are_shogi_pieces, check_size

SPACED_SLASH = re.compile(r"\s*/\s*")
SFEN_FIELDS = re.compile(
    r"(?:[bwBW]"
    r"(?: (?P<hands>-|(?:\d{0,2}[PLNSGBRplnsgbr])+))?"
    r"(?P<numbers>(?: \d+| -){0,3}))?"
)
FEN_FIELDS = re.compile(
    r"[bwBW] (?:[KQkq]{1,4}"  # castling rights that cannot be a hand need nothing after them
    r"|(?:-|[KQkqA-Ha-h]{1,4}) (?:-|[a-z]\d{1,2})"  # castling, and the square for en passant
    r"(?: \d+){0,2};?"  # the two clocks
    r"(?: [A-Za-z]\w*[ ;].*)?)"  # the operations of EPD
)
SHOGI_LETTER = re.compile(r"(?i)[SGL+]")
HELD = re.compile(r"(\d*)([A-Za-z])")


def is_chess_fen(text: str) -> bool:
    """Whether a position has FEN's fields, and is not shogi as some engines write it."""
    board, fields = _split(text)
    full_height = board.count("/") + 1 == FULL_SIDE
    like_shogi = SHOGI_LETTER.search(board) or (full_height and SFEN_FIELDS.fullmatch(fields))
    return bool(FEN_FIELDS.fullmatch(fields)) and not like_shogi


def read_sfen(text: str, pieces: Mapping[str, Piece]) -> Position:
    if are_shogi_pieces(pieces):
        return _read_shogi(text, pieces)
    return _read_chess(text, pieces)


def _read_shogi(text: str, pieces: Mapping[str, Piece]) -> Position:
    if is_chess_fen(text):
        raise InputError(
            'this is a chess FEN, but the kind is "shogi": write kind = "chess", '
            "or for shogi end the board with 'b - 1'"
        )
    board, written = _split(text)
    fields = SFEN_FIELDS.fullmatch(written)
    if not fields:
        raise InputError(
            f"after the board come 'b' or 'w', the hands and a move number; not {quoted(written)}"
        )
    # "w" and "w -" could be the beginning of a FEN.
    says_shogi = fields["hands"] not in (None, "-") or bool(fields["numbers"])
    rows = _rows(board, pieces, "rank")
    hands = _hands(fields["hands"])
    if FEN_FIELDS.fullmatch(written):
        return Position(rows, hands, has_fen_fields=True)
    return Position(rows, hands, says_shogi=says_shogi)


def _read_chess(text: str, pieces: Mapping[str, Piece]) -> Position:
    board, written = _split(text)
    as_in_shogi = SFEN_FIELDS.fullmatch(written)
    if not as_in_shogi and not FEN_FIELDS.fullmatch(written):
        raise InputError(f"after the board come fields such as 'w - - 0 1'; not {quoted(written)}")
    rows = _rows(board, pieces, "row")  # chess counts its ranks from the other end
    hands = _hands(as_in_shogi["hands"]) if as_in_shogi else None
    return Position(rows, hands, black_to_move=written.lower().startswith("b"))


def _split(text: str) -> tuple[str, str]:
    """The board, and the fields after it with one space between them."""
    board, *fields = SPACED_SLASH.sub("/", text).split() or [""]
    return board, " ".join(fields)


def _rows(board: str, pieces: Mapping[str, Piece], unit: str) -> tuple[str, ...]:
    check_size(board.count("/"), 0)  # before the work of scanning
    vocabulary = cells.letter_vocabulary(pieces)
    ranks = enumerate(board.split("/"), 1)
    lines = [cells.scan(number, rank, vocabulary, kanji=False) for number, rank in ranks]
    return cells.rectangle(lines, unit)


def _hands(field: str | None) -> Counter[str] | None:
    if field is None:
        return None
    hands: Counter[str] = Counter()
    for count, letter in HELD.findall(field):
        hands[letter] += int(count or 1)
    return hands
