"""The pieces of shogi and chess, as data.

A board is a string with one character a square, row by row from the top left. The first player's
pieces are capitals and the other's are small letters. A promoted piece is its letter in a circle.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from saitan.models.errors import MoveError

EMPTY, HOLE, ANY = ".", "#", "?"
MAX_SIDE = 26  # ranks are named by one letter

Offset = tuple[int, int]  # right, forward


class Piece(NamedTuple):
    name: str
    sign: str
    """How a diagram writes it."""
    steps: tuple[Offset, ...] = ()
    slides: tuple[Offset, ...] = ()


STRAIGHT = ((0, 1), (1, 0), (0, -1), (-1, 0))
DIAGONAL = ((1, 1), (1, -1), (-1, -1), (-1, 1))
GOLD = (*STRAIGHT, (1, 1), (-1, 1))
LEAPS = ((1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2))

SHOGI = {
    "P": Piece("pawn", "歩", ((0, 1),)),
    "L": Piece("lance", "香", slides=((0, 1),)),
    "N": Piece("knight", "桂", ((1, 2), (-1, 2))),
    "S": Piece("silver", "銀", ((0, 1), *DIAGONAL)),
    "G": Piece("gold", "金", GOLD),
    "B": Piece("bishop", "角", slides=DIAGONAL),
    "R": Piece("rook", "飛", slides=STRAIGHT),
    "K": Piece("king", "玉", STRAIGHT + DIAGONAL),
    "Ⓟ": Piece("tokin", "と", GOLD),
    "Ⓛ": Piece("promoted lance", "杏", GOLD),
    "Ⓝ": Piece("promoted knight", "圭", GOLD),
    "Ⓢ": Piece("promoted silver", "全", GOLD),
    "Ⓑ": Piece("horse", "馬", STRAIGHT, DIAGONAL),
    "Ⓡ": Piece("dragon", "龍", DIAGONAL, STRAIGHT),
}
CHESS = {
    "K": Piece("king", "K", STRAIGHT + DIAGONAL),
    "Q": Piece("queen", "Q", slides=STRAIGHT + DIAGONAL),
    "R": Piece("rook", "R", slides=STRAIGHT),
    "B": Piece("bishop", "B", slides=DIAGONAL),
    "N": Piece("knight", "N", LEAPS),
}
PROMOTED = dict(zip("PLNSBRplnsbr", "ⓅⓁⓃⓈⒷⓇⓟⓛⓝⓢⓑⓡ", strict=True))
UNPROMOTED = {promoted: letter for letter, promoted in PROMOTED.items()}
OTHER_SIGNS = {"王": "玉", "竜": "龍", "成香": "杏", "成桂": "圭", "成銀": "全", "个": "と"}
OPENING = "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL"


@dataclass(frozen=True)
class Game:
    """A board's size and the pieces that it knows."""

    width: int
    height: int
    pieces: Mapping[str, Piece]
    shogi: bool

    @property
    def full_rules(self) -> bool:
        """Whether promotion and check apply."""
        return self.shogi and self.width == self.height == 9

    def piece(self, symbol: str) -> Piece:
        return self.pieces[symbol.upper()]

    def may_move(self, symbol: str) -> bool:
        return symbol.upper() in self.pieces and not (self.shogi and symbol.islower())

    def usi(self, square: int) -> str:
        row, column = divmod(square, self.width)
        return f"{self.width - column}{chr(ord('a') + row)}"

    def square(self, file: int, rank: int) -> int:
        """Files count from the right and ranks from the top, as in shogi."""
        if not (1 <= file <= self.width and 1 <= rank <= self.height):
            raise MoveError("it names a square that is off the board")
        return (rank - 1) * self.width + self.width - file

    def usi_square(self, name: str) -> int:
        return self.square(int(name[:-1]), ord(name[-1]) - ord("a") + 1)

    def square_name(self, square: int) -> str:
        """The square as the game's players call it."""
        row, column = divmod(square, self.width)
        return self.usi(square) if self.shogi else f"{chr(ord('a') + column)}{self.height - row}"

    def sfen(self, board: str) -> str:
        rows = [board[i : i + self.width] for i in range(0, len(board), self.width)]
        text = "/".join(rows)
        for run in range(self.width, 0, -1):
            text = text.replace(EMPTY * run, str(run))
        return "".join(letters(symbol) for symbol in text)


def letters(symbol: str) -> str:
    """A piece as SFEN writes it."""
    return "+" + UNPROMOTED[symbol] if symbol in UNPROMOTED else symbol


def kanji_number(n: int) -> str:
    tens, ones = divmod(n, 10)
    digits = ("", *"一二三四五六七八九")
    return (digits[tens] if tens > 1 else "") + ("十" if tens else "") + digits[ones]
