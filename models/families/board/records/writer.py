"""Write a solution as a KIF record."""

from collections.abc import Sequence

from saitan.models.families.board import japanese
from saitan.models.families.board.drawing import diagram
from saitan.models.families.board.pieces import Game, Move
from saitan.models.families.board.rules import Rules


def write_kif(rules: Rules, start: str, names: Sequence[str]) -> bytes:
    """Black's moves with a pass by White between them, in Shift_JIS as `.kif` requires."""
    game = rules.game
    turns: list[str] = []
    board = start
    for name in names:
        if turns:
            turns.append("パス")
        turns.append(_kif_move(game, board, game.named_move(name)))
        board = dict(rules.moves(board))[name]
    lines = [
        "#KIF version=2.0 encoding=Shift_JIS",
        "後手の持駒：なし",
        *diagram(game, start).split("\n"),
        "先手の持駒：なし",
        "先手：",
        "後手：",
        "手数----指手---------消費時間--",
        *(f"{number:4} {turn}" for number, turn in enumerate(turns, 1)),
    ]
    return "".join(line + "\r\n" for line in lines).encode("cp932")


def _kif_move(game: Game, board: str, move: Move) -> str:
    """Such as ７六歩(77)."""
    square = japanese.square_name(game, move.target)
    piece = japanese.long_sign(game, board[move.origin])
    promotion = "成" if move.promotes else ""
    file, rank = game.file_and_rank(move.origin)
    return f"{square}{piece}{promotion}({file}{rank})"
