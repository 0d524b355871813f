"""The parts of a move in Japanese notation, for move lists and game records alike."""

import re

from saitan.models.errors import InputError
from saitan.models.families.board.pieces import OTHER_SIGNS, Game, kanji_number

BLACK_MARKS = "▲☗▼"
WHITE_MARKS = "△☖▽"
MARKS = BLACK_MARKS + WHITE_MARKS
WIDE = str.maketrans("0123456789", "０１２３４５６７８９")
NUMBERS = {
    **{kanji_number(n): n for n in range(1, 100)},
    **{str(n): n for n in range(1, 100)},
    **{str(n).translate(WIDE): n for n in range(1, 100)},
}
LONG_SIGNS = {"杏": "成香", "圭": "成桂", "全": "成銀"}
HORSE_AND_DRAGON = "ⒷⓇ"
FROM_THE_HAND = "00"  # as some programs write a drop's origin
MOVE = re.compile(
    rf"(?P<side>[{MARKS}]?)"
    r"(?:(?P<file>\d{1,2}|[一二三四五六七八九])(?P<rank>[一二三四五六七八九十]{1,3}|\d)同?|同)"
    r"(?P<sign>成[香桂銀]|飛車|角行|[金銀王玉]将|桂馬|香車|歩兵|と金|[^\W\d])"
    r"(?P<how>[右左直上引寄行入下]*)"
    r"(?P<end>不成|成|生|打)?"
    r"(?:\((?P<origin>\d\d)\))?"
)


def square_name(game: Game, square: int) -> str:
    """Such as ７六."""
    file, rank = game.file_and_rank(square)
    return str(file).translate(WIDE) + kanji_number(rank)


def long_sign(game: Game, symbol: str) -> str:
    """A piece as a move writes it, where a diagram has room for only one character."""
    sign = game.piece(symbol).sign
    return LONG_SIGNS.get(sign, sign)


def moves_run_together(text: str) -> list[str]:
    """The moves of a text that has nothing else in it, not even spaces. Otherwise none."""
    moves = [found[0] for found in MOVE.finditer(text)]
    return moves if "".join(moves) == text else []


def squares(game: Game, move: re.Match[str], last: int | None) -> tuple[int | None, int]:
    """The origin, if it is written, and the target. `last` is the square that 同 means."""
    if move["file"]:
        target = game.square(_number(move["file"]), _number(move["rank"]))
    elif last is not None:
        target = last
    else:
        raise InputError("同 means the square of the move before, and there is none")
    if move["origin"] in (None, FROM_THE_HAND):
        return None, target
    return game.numbered_square(move["origin"]), target


def _number(text: str) -> int:
    if text not in NUMBERS:
        raise InputError(f"{text} is not the number of a file or a rank")
    return NUMBERS[text]


def symbol(game: Game, move: re.Match[str]) -> str | None:
    """The piece that a move names, as Black's, or None if the game has no such piece."""
    sign = move["sign"]
    if sign not in OTHER_SIGNS:
        sign = sign[0]  # 飛車 is 飛
    sign = OTHER_SIGNS.get(sign, sign)
    for letter, piece in game.pieces.items():
        if sign in (letter, piece.sign):
            return letter
    return None


def is_drop(move: re.Match[str]) -> bool:
    return move["end"] == "打" or move["origin"] == FROM_THE_HAND


def promotes(move: re.Match[str]) -> bool:
    return move["end"] == "成"


def narrow(game: Game, symbol: str, origins: list[int], target: int, how: str) -> list[int]:
    """Those of Black's `origins` that words such as 左 and 上 describe."""
    for word in how:
        if word not in "左右":
            origins = [origin for origin in origins if _goes(game, origin, target, word)]
    # Left and right come last, since they choose among the pieces that remain.
    for word in how:
        if word in "左右":
            origins = _on_side(game, symbol, origins, target, word)
    return origins


def _goes(game: Game, origin: int, target: int, word: str) -> bool:
    """Whether a move goes in the direction that a word names."""
    from_file, from_rank = game.file_and_rank(origin)
    to_file, to_rank = game.file_and_rank(target)
    if word == "寄":
        return to_rank == from_rank
    if word in "引下":
        return to_rank > from_rank
    if word == "直":
        return to_rank < from_rank and to_file == from_file
    return to_rank < from_rank


def _on_side(game: Game, symbol: str, origins: list[int], target: int, side: str) -> list[int]:
    """The origins that are on the left, 左, or on the right, 右."""
    columns = {origin: origin % game.width for origin in origins}
    if symbol in HORSE_AND_DRAGON and origins:
        # A horse or a dragon is left or right of its twin, not of the square it goes to.
        outermost = min(columns.values()) if side == "左" else max(columns.values())
        return [origin for origin in origins if columns[origin] == outermost]
    if side == "左":
        return [origin for origin in origins if columns[origin] < target % game.width]
    return [origin for origin in origins if columns[origin] > target % game.width]
