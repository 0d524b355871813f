"""The parts of a move in Japanese notation, for move lists and game records alike."""

import re

from saitan.models.errors import MoveError
from saitan.models.families.board.pieces import OTHER_SIGNS, Game, kanji_number

BLACK_MARKS, WHITE_MARKS = "▲☗▼", "△☖▽"
WIDE = str.maketrans("0123456789", "０１２３４５６７８９")
NUMBERS = {
    text: n for n in range(1, 100) for text in (kanji_number(n), str(n), str(n).translate(WIDE))
}
LONG_SIGNS = {"杏": "成香", "圭": "成桂", "全": "成銀"}
MOVE = re.compile(
    rf"(?P<side>[{BLACK_MARKS}{WHITE_MARKS}]?)"
    r"(?:(?P<file>\d{1,2}|[一二三四五六七八九])(?P<rank>[一二三四五六七八九十]{1,3}|\d)同?|同)"
    r"(?P<sign>成[香桂銀]|飛車|角行|[金銀王玉]将|桂馬|香車|歩兵|と金|[^\W\d])"
    r"(?P<how>[右左直上引寄行入下]*)(?P<end>不成|成|生|打)?(?:\((?P<origin>\d\d)\))?"
)


def square_name(game: Game, square: int) -> str:
    row, column = divmod(square, game.width)
    return str(game.width - column).translate(WIDE) + kanji_number(row + 1)


def long_sign(game: Game, symbol: str) -> str:
    sign = game.piece(symbol).sign
    return LONG_SIGNS.get(sign, sign)


def squares(game: Game, move: re.Match[str], last: int | None) -> tuple[int | None, int]:
    """The origin, if it is written, and the target. `last` is the square that 同 means."""
    if move["file"]:
        last = game.square(NUMBERS.get(move["file"], 0), NUMBERS.get(move["rank"], 0))
    if last is None:
        raise MoveError("同 means the square of the move before, and there is none")
    written = move["origin"] not in (None, "00")
    return game.square(*map(int, move["origin"])) if written else None, last


def symbol(game: Game, move: re.Match[str]) -> str | None:
    sign = OTHER_SIGNS.get(move["sign"]) or OTHER_SIGNS.get(move["sign"][0], move["sign"][0])
    return next((s for s, piece in game.pieces.items() if sign in (s, piece.sign)), None)


def is_drop(move: re.Match[str]) -> bool:
    return move["end"] == "打" or move["origin"] == "00"


def narrow(game: Game, symbol: str, origins: list[int], target: int, how: str) -> list[int]:
    """Those of Black's `origins` that words such as 左 and 上 describe."""
    row, column = divmod(target, game.width)
    for word in sorted(how, key=lambda word: word in "左右"):
        ahead = {o: o // game.width - row for o in origins}
        right = {o: o % game.width - column for o in origins}
        if word in "左右" and symbol in "ⒷⓇ" and origins:
            # A horse or a dragon is left or right of its twin, not of the square it goes to.
            edge = (min if word == "左" else max)(right.values())
            origins = [o for o in origins if right[o] == edge]
        elif word in "左右":
            origins = [o for o in origins if (right[o] < 0 if word == "左" else right[o] > 0)]
        elif word == "寄":
            origins = [o for o in origins if not ahead[o]]
        elif word in "引下":
            origins = [o for o in origins if ahead[o] < 0]
        else:
            origins = [o for o in origins if ahead[o] > 0 and not (word == "直" and right[o])]
    return origins
