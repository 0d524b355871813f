"""Write a solution as a KIF record."""

from collections.abc import Sequence
from itertools import zip_longest

from saitan.models.families.board import japanese
from saitan.models.families.board.pieces import Move, moved
from saitan.models.families.board.records.game_state import GAME
from saitan.models.families.board.records.kif import ADDED_PIECE
from saitan.models.families.board.records.white_replies import Waiting, find_waiting
from saitan.models.families.board.view import diagram


def write_kif(start: str, names: Sequence[str]) -> bytes:
    """Black's moves, and White's waiting moves between them, in Shift_JIS as `.kif` requires.

    A path is written as its steps. Raises InputError if White has no way to wait.
    """
    moves = [step for name in names for step in GAME.named_steps(name)]
    boards = [start]
    for move in moves:
        boards.append(moved(boards[-1], move))
    waiting = find_waiting(boards, moves)

    lines = [
        "#KIF version=2.0 encoding=Shift_JIS",
        "後手の持駒：なし",
        *diagram(GAME, waiting.start).split("\n"),
        "先手の持駒：なし",
        "先手：",
        "後手：",
        "手数----指手---------消費時間--",
        *_comments(waiting),
    ]
    board = waiting.start
    for number, move in enumerate(_in_turn(moves, waiting.moves), 1):
        lines.append(f"{number:4} {_kif_move(board, move)}")
        board = moved(board, move)
    return "".join(line + "\r\n" for line in lines).encode("cp932")


def _comments(waiting: Waiting) -> list[str]:
    """What a reader of the record should know about White's moves."""
    comments = []
    if waiting.moves:
        comments.append("*後手の指し手は手待ちです。White's moves only wait.")
    if waiting.added:
        sign = GAME.piece(waiting.added).sign
        comments.append(f"*後手の{sign}は手待ちのために加えた駒です。White's {sign} {ADDED_PIECE}.")
    if not waiting.heeds_check:
        comments.append("*後手は王手を放置します。White ignores check.")
    return comments


def _in_turn(black: Sequence[Move], white: Sequence[Move]) -> list[Move]:
    return [move for pair in zip_longest(black, white) for move in pair if move is not None]


def _kif_move(board: str, move: Move) -> str:
    """Such as ７六歩(77)."""
    square = japanese.square_name(GAME, move.target)
    piece = japanese.long_sign(GAME, board[move.origin])
    promotion = "成" if move.promotes else ""
    file, rank = GAME.file_and_rank(move.origin)
    return f"{square}{piece}{promotion}({file}{rank})"
