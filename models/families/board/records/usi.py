"""Read the `position ... moves ...` line of USI, the protocol of shogi engines."""

import re

from saitan.models.errors import MoveError
from saitan.models.families.board.pieces import SHOGI
from saitan.models.families.board.records.game_state import GAME, GameState

ENDINGS = "resign|win|lose|draw|rep_draw|timeout|break"
MOVE = re.compile(
    r"(?:(?P<dropped>[plnsgbr])\*|(?P<origin>\d[a-z]))(?P<target>\d[a-z])(?P<promotes>\+?)"
)


def play_move(state: GameState, written: str) -> None:
    move = MOVE.fullmatch(written.lower())
    if not move:
        raise MoveError("it is not a move")
    origin = GAME.usi_square(move["origin"]) if move["origin"] else None
    target = GAME.usi_square(move["target"])
    symbol = move["dropped"] if origin is None else state.board[origin]
    if symbol.upper() not in SHOGI:
        raise MoveError(f"there is no piece on {move['origin']}")
    state.play(symbol.upper(), origin, target, move["promotes"] == "+")
