"""Read a record in CSA, the format of computer shogi."""

import re
from collections import Counter
from collections.abc import Iterator

from saitan.models.errors import InputError, MoveError, quoted
from saitan.models.families.board.pieces import EMPTY, FULL_SIDE, UNPROMOTED, put, unpromoted
from saitan.models.families.board.positions.position import Position
from saitan.models.families.board.records.match import (
    GAME,
    OPENING_BOARD,
    SQUARES,
    Match,
    numbered_lines,
    play_out,
)

PIECES = {
    "FU": "P",
    "KY": "L",
    "KE": "N",
    "GI": "S",
    "KI": "G",
    "KA": "B",
    "HI": "R",
    "OU": "K",
    "TO": "Ⓟ",
    "NY": "Ⓛ",
    "NK": "Ⓝ",
    "NG": "Ⓢ",
    "UM": "Ⓑ",
    "RY": "Ⓡ",
}
FULL_SET = Counter(P=18, L=4, N=4, S=4, G=4, B=2, R=2)
HAND = "00"  # in place of a square
ALL_THE_REST = "AL"  # in place of a piece

BOARD_STATEMENT = re.compile(
    r"(?im)^[ \t]*(PI(\d\d[A-Z]{2})*\s*$|P[1-9](\s*\*|[-+][A-Z]{2})|P[+-]\d\d)"
)
END_OF_GAME = ("%", "/")
REMARKS = ("'", "$", "N", "V")  # comments, information, names and the version
LIKE_A_MOVE = re.compile(r"[+-]\s*[^\s-]")
LIKE_A_SET_UP = re.compile(r"P[I\d+-]")
BETWEEN_MOVES = ("T", "%", "+", "-")  # a time, an ending, or the side to move
MOVE = re.compile(r"(?P<side>[+-])(?P<origin>\d\d)(?P<target>\d\d)(?P<piece>..)")
RANK = re.compile(r"P(?P<rank>[1-9])(?P<squares>(?:\*|[+-]..){9})")
SQUARE = re.compile(r"\*|([+-])(..)")
PIECE_LIST = re.compile(r"P(?P<side>[I+-])(?P<pieces>(?:\d\d..)*)")
LISTED_PIECE = re.compile(r"(\d\d)(..)")


def is_csa(text: str) -> bool:
    return BOARD_STATEMENT.search(text) is not None


def read_csa(text: str) -> Position:
    match = Match(EMPTY * SQUARES, Counter(), white=False)
    moves: list[tuple[str, str]] = []
    for number, statement in _statements(text):
        out_of_place = bool(moves) and not statement.startswith(BETWEEN_MOVES)
        if LIKE_A_MOVE.match(statement):
            moves.append((f"line {number}", statement))
        elif LIKE_A_SET_UP.match(statement) or out_of_place:
            try:
                _set_up(match, "".join(statement.split()))
            except (MoveError, KeyError, ValueError):
                raise InputError(f"line {number}: {quoted(statement)} is not valid CSA") from None
    return play_out(match, moves, _play_move)


def _statements(text: str) -> Iterator[tuple[int, str]]:
    """The statements of the first game, each after the number of its line."""
    for number, line in numbered_lines(text.upper()):
        if line.startswith(END_OF_GAME):
            return
        if line.startswith(REMARKS):
            continue
        for statement in line.split(","):
            if statement.strip():
                yield number, statement.strip()


def _play_move(match: Match, written: str) -> None:
    move = MOVE.fullmatch(written)
    if not move or move["piece"] not in PIECES:
        raise MoveError("it is not a move")
    match.white = move["side"] == "-"
    origin = None if move["origin"] == HAND else GAME.numbered_square(move["origin"])
    target = GAME.numbered_square(move["target"])
    # CSA names the piece as it lands, so a promotion shows only in what stood at the origin.
    landed = PIECES[move["piece"]]
    promotes = origin is not None and match.board[origin].upper() == UNPROMOTED.get(landed)
    match.play(UNPROMOTED[landed] if promotes else landed, origin, target, promotes)


def _set_up(match: Match, statement: str) -> None:
    """Carry out a statement that places pieces."""
    rank = RANK.fullmatch(statement)
    listed = PIECE_LIST.fullmatch(statement)
    if rank:
        _set_rank(match, int(rank["rank"]), rank["squares"])
    elif not listed:
        raise ValueError(statement)
    elif listed["side"] == "I":  # the opening position, without the listed pieces
        match.board = OPENING_BOARD
        for digits, _ in LISTED_PIECE.findall(listed["pieces"]):
            match.board = put(match.board, GAME.numbered_square(digits), EMPTY)
    else:
        for digits, code in LISTED_PIECE.findall(listed["pieces"]):
            _place(match, listed["side"], digits, code)


def _set_rank(match: Match, rank: int, squares: str) -> None:
    first = FULL_SIDE * (rank - 1)
    for square, (side, code) in enumerate(SQUARE.findall(squares), first):
        symbol = _owned(side, PIECES[code]) if side else EMPTY
        match.board = put(match.board, square, symbol)


def _place(match: Match, side: str, digits: str, code: str) -> None:
    if code == ALL_THE_REST:
        placed = [*match.board, *match.hands.elements()]
        rest = FULL_SET - Counter(unpromoted(symbol).upper() for symbol in placed)
        match.hands.update(_owned(side, symbol) for symbol in rest.elements())
    elif digits == HAND:
        match.hands[_owned(side, PIECES[code])] += 1
    else:
        match.board = put(match.board, GAME.numbered_square(digits), _owned(side, PIECES[code]))


def _owned(side: str, symbol: str) -> str:
    return symbol.lower() if side == "-" else symbol
