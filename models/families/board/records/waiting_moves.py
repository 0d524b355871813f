"""Take White's waiting moves out of a written solution.

White's moves are *waiting moves* if they capture, drop and promote nothing, and bring each of the
puzzle's White pieces back to its square. Any other move stays in the list, and is refused later.
Black's moves are judged afterwards on the puzzle's own board, so nothing here can make one legal.
"""

from collections import Counter
from collections.abc import Callable

from saitan.models.errors import InputError, MoveError
from saitan.models.families.board import japanese
from saitan.models.families.board.pieces import EMPTY
from saitan.models.families.board.records import csa, kif, usi
from saitan.models.families.board.records.game_state import GameState


def without_waiting(start: str, drawn: str | None, written: list[str]) -> list[str]:
    """The list without its waiting moves. `drawn` is the board that its record begins with."""
    board = _with_white_as_drawn(start, drawn or start)
    homes = [at for at, symbol in enumerate(start) if symbol.islower() and board[at] == symbol]
    if not any(map(str.islower, board)):
        return written

    waiting: set[int] = set()
    under_way = []
    for index, move in enumerate(written):
        state = _played_quietly(board, move)
        if state is None:
            continue
        board = state.board
        white_has_moved = not state.white
        if white_has_moved:
            under_way.append(index)
            if all(board[at] == start[at] for at in homes):
                waiting.update(under_way)
                under_way.clear()
    return [move for index, move in enumerate(written) if index not in waiting]


def _with_white_as_drawn(start: str, drawn: str) -> str:
    """A board with Black's pieces as in the puzzle, and White's as the record draws them."""
    if len(drawn) != len(start):
        return start
    squares = []
    for ours, theirs in zip(start, drawn, strict=True):
        if ours.isupper():
            squares.append(ours)
        else:
            squares.append(theirs if theirs.islower() else EMPTY)
    return "".join(squares)


def _played_quietly(board: str, move: str) -> GameState | None:
    """The game after a move by either side. None if it captures, or if White promotes."""
    play, sides = _how_to_play(move)
    for white in sides:
        state = GameState(board, Counter(), white)
        try:
            play(state, move)
        except (InputError, MoveError):
            continue
        captures = bool(state.hands)
        white_promotes = _white_pieces(state.board) != _white_pieces(board)
        return None if captures or white_promotes else state
    return None


def _how_to_play(move: str) -> tuple[Callable[[GameState, str], None], list[bool]]:
    """The function that plays this notation, and the values of `white` to try with it."""
    if csa.MOVE.fullmatch(move):
        return csa.play_move, [False]
    in_japanese = japanese.MOVE.fullmatch(move)
    if not in_japanese:
        return usi.play_move, [False, True]
    # With no origin to tell, a move that is not marked as White's is Black's.
    return kif.play_move, [False, True] if in_japanese["origin"] else [False]


def _white_pieces(board: str) -> list[str]:
    return sorted(filter(str.islower, board))
