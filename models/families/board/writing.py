"""From a position back to the keys of a puzzle file."""

from saitan.models.errors import InputError
from saitan.models.families.board.pieces import CHESS, SMALL_TURN, Game
from saitan.models.puzzle import Keys


def keys_from(source: Keys, game: Game, position: str, goal: str) -> Keys:
    """In a file the capitals move first, so if it is the other side's turn the sides change."""
    start = game.board(position)
    if not (game.takes_turns and position.endswith(SMALL_TURN)):
        return {**source, "start": game.sfen(start)}
    own_pieces = sorted((game.pieces.keys() - CHESS.keys()) & set((start + goal).upper()))
    for letter in own_pieces:
        if letter.lower() == letter:
            raise InputError(
                "Black is to move, while in a file the capitals move first, and the colours "
                f"cannot be exchanged since {letter} has no small letter; name it from A to Z"
            )
    change = "with the colours exchanged so that the capitals move first"
    if own_pieces:  # which may have a front, and the two sides face each other
        start = start[::-1]
        goal = goal[::-1]
        change = f"turned round and {change}"
    ends = {"start": game.sfen(start.swapcase()), "goal": game.sfen(goal.swapcase())}
    return {**source, **ends, "title": change}
