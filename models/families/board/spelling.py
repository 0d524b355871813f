"""Write a move as its players would: in Japanese notation for shogi, and algebraic for chess."""

from collections.abc import Sequence

from saitan.models.families.board import japanese
from saitan.models.families.board.movement import Movement
from saitan.models.families.board.pieces import Move, moved

WORDS = ("", "上", "引", "寄", "直", "左", "右", "左上", "左引", "左寄", "右上", "右引", "右寄")
"""The words that tell alike pieces apart, in the order in which they are preferred."""
GOES_STRAIGHT = "GSKⓅⓁⓃⓈ"  # only these pieces take 直


def spell(rules: Movement, board: str, move: Move) -> str:
    game = rules.game
    if game.shogi:
        return _in_japanese(rules, board, move)
    return f"{board[move.origin]}{game.square_name(move.origin)}-{game.square_name(move.target)}"


def spell_path(rules: Movement, board: str, steps: Sequence[Move]) -> str:
    """One step or more of one piece: Na1-b3-c1, or ７六歩→７五歩."""
    game = rules.game
    if not game.shogi:
        further = [game.square_name(step.target) for step in steps[1:]]
        return "-".join([spell(rules, board, steps[0]), *further])
    spellings = []
    for step in steps:
        spellings.append(spell(rules, board, step))
        board = moved(board, step)
    return "→".join(spellings)


def _in_japanese(rules: Movement, board: str, move: Move) -> str:
    game = rules.game
    symbol = board[move.origin]
    square_and_piece = japanese.square_name(game, move.target) + japanese.long_sign(game, symbol)
    if move.promotes:
        promotion = "成"
    elif len(rules.forms(symbol, move.origin, move.target)) > 1:
        promotion = "不成"
    else:
        promotion = ""

    words = _disambiguation(rules, board, move)
    if words is not None:
        return square_and_piece + words + promotion
    # There are more alike pieces than the game has: say where it came from, as KIF does.
    file, rank = game.file_and_rank(move.origin)
    if max(file, rank) <= 9:
        return f"{square_and_piece}{promotion}({file}{rank})"
    return game.move_name(move)


def _disambiguation(rules: Movement, board: str, move: Move) -> str | None:
    """The suffix, such as 左上, that tells this piece from others that could make the move."""
    symbol = board[move.origin]
    rivals = rules.origins(board, symbol, move.target)
    for words in WORDS:
        if words == "直" and symbol not in GOES_STRAIGHT:
            continue
        if japanese.narrow(rules.game, symbol, rivals, move.target, words) == [move.origin]:
            return words
    return None
