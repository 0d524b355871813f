"""Read a record in CSA, the format of computer shogi."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from saitan.models.errors import InputError, MoveError, quoted
from saitan.models.families.board.pieces import EMPTY, FULL_SIDE, UNPROMOTED, put, unpromoted
from saitan.models.families.board.records.game_state import (
    GAME,
    OPENING_BOARD,
    SQUARES,
    GameState,
    numbered_lines,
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
    r"(?im)^[ \t]*((V\d|N[+-]|\$).*,[ \t]*)?"  # after a header on the same line, perhaps
    r"(PI(\d\d[A-Z]{2})*[ \t]*(,|$)|P[1-9](\s*\*|[-+][A-Z]{2})|P[+-]\d\d)"
)
COMMENT = "'"
ENDING = "%"
NEXT_GAME = "/"
HEADERS = ("$", "N", "V")  # information, a name, and the version
LIKE_A_MOVE = re.compile(r"[+-]\s*[^\s-]")
LIKE_A_SET_UP = re.compile(r"P[I\d+-]")
BETWEEN_MOVES = ("T", "+", "-")  # a time, or the side to move
MOVE = re.compile(r"(?P<side>[+-])(?P<origin>\d\d)(?P<target>\d\d)(?P<piece>..)")
RANK = re.compile(r"P(?P<rank>[1-9])(?P<squares>(?:\*|[+-]..){9})")
SQUARE = re.compile(r"\*|([+-])(..)")
PIECE_LIST = re.compile(r"P(?P<side>[I+-])(?P<pieces>(?:\d\d..)*)")
LISTED_PIECE = re.compile(r"(\d\d)(..)")


@dataclass
class Record:
    """The first game of a file: its start, and its moves with their line numbers."""

    start: GameState = field(
        default_factory=lambda: GameState(EMPTY * SQUARES, Counter(), white=False)
    )
    moves: list[tuple[str, str]] = field(default_factory=list)
    games: int = 0
    """How many games the file holds."""


def is_csa(text: str) -> bool:
    return BOARD_STATEMENT.search(text) is not None


def read_first_game(text: str) -> Record:
    """Later games are only counted. Each ends with % or /, or where the next board begins."""
    record = Record()
    setting_up = False
    over = False
    for number, statement in _statements(text):
        if statement.startswith((ENDING, NEXT_GAME)):
            setting_up = False
            over = record.games > 0
            continue
        if LIKE_A_MOVE.match(statement):
            setting_up = False
        elif not setting_up and BOARD_STATEMENT.match(statement):
            setting_up = True
            record.games += 1
        if record.games <= 1 and not over:
            _add(record, number, statement)
    return record


def _add(record: Record, number: int, statement: str) -> None:
    out_of_place = bool(record.moves) and not statement.startswith(BETWEEN_MOVES)
    if LIKE_A_MOVE.match(statement):
        record.moves.append((f"line {number}", statement))
    elif LIKE_A_SET_UP.match(statement) or out_of_place:
        try:
            _set_up(record.start, "".join(statement.split()))
        except (MoveError, KeyError, ValueError):
            raise InputError(f"line {number}: {quoted(statement)} is not valid CSA") from None


def _statements(text: str) -> Iterator[tuple[int, str]]:
    """The line number and the text of each statement, except headers and comments."""
    for number, line in numbered_lines(text.upper()):
        in_header = False
        for statement in map(str.strip, line.split(",")):
            if statement.startswith(COMMENT):
                break
            # A name may have commas of its own, so only a board or a move ends a header.
            if statement.startswith(HEADERS):
                in_header = True
            elif BOARD_STATEMENT.match(statement) or MOVE.fullmatch(statement):
                in_header = False
            if statement and not in_header:
                yield number, statement


def play_move(state: GameState, written: str) -> None:
    move = MOVE.fullmatch(written)
    if not move or move["piece"] not in PIECES:
        raise MoveError("it is not a move")
    state.white = move["side"] == "-"
    origin = None if move["origin"] == HAND else GAME.numbered_square(move["origin"])
    target = GAME.numbered_square(move["target"])
    # CSA names the piece as it lands, so a promotion shows only in what stood at the origin.
    landed = PIECES[move["piece"]]
    promotes = origin is not None and state.board[origin].upper() == UNPROMOTED.get(landed)
    state.play(UNPROMOTED[landed] if promotes else landed, origin, target, promotes)


def _set_up(state: GameState, statement: str) -> None:
    """Carry out a statement that places pieces."""
    rank = RANK.fullmatch(statement)
    listed = PIECE_LIST.fullmatch(statement)
    if rank:
        _set_rank(state, int(rank["rank"]), rank["squares"])
    elif not listed:
        raise ValueError(statement)
    elif listed["side"] == "I":  # the opening position, without the listed pieces
        state.board = OPENING_BOARD
        for digits, _ in LISTED_PIECE.findall(listed["pieces"]):
            state.board = put(state.board, GAME.numbered_square(digits), EMPTY)
    else:
        for digits, code in LISTED_PIECE.findall(listed["pieces"]):
            _place(state, listed["side"], digits, code)


def _set_rank(state: GameState, rank: int, squares: str) -> None:
    first = FULL_SIDE * (rank - 1)
    for square, (side, code) in enumerate(SQUARE.findall(squares), first):
        symbol = _owned(side, PIECES[code]) if side else EMPTY
        state.board = put(state.board, square, symbol)


def _place(state: GameState, side: str, digits: str, code: str) -> None:
    if code == ALL_THE_REST:
        placed = [*state.board, *state.hands.elements()]
        rest = FULL_SET - Counter(unpromoted(symbol).upper() for symbol in placed)
        state.hands.update(_owned(side, symbol) for symbol in rest.elements())
    elif digits == HAND:
        state.hands[_owned(side, PIECES[code])] += 1
    else:
        state.board = put(state.board, GAME.numbered_square(digits), _owned(side, PIECES[code]))


def _owned(side: str, symbol: str) -> str:
    return symbol.lower() if side == "-" else symbol
