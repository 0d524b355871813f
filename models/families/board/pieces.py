"""The pieces of shogi and chess, as data.

A board is a string with one character a square, row by row from the top left. The first player's
pieces are capitals and the other's are small letters. A promoted piece is its letter in a circle.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from string import ascii_lowercase
from typing import NamedTuple

from saitan.models.errors import MoveError

EMPTY = "."
HOLE = "#"
ANY = "?"  # in a goal, a square that may hold anything
MAX_SIDE = 26  # ranks are named by one letter
FULL_SIDE = 9  # of the board on which shogi is played

Offset = tuple[int, int]  # right, forward


class Piece(NamedTuple):
    """A kind of piece. It goes once by a step, which may leap, and any distance by a slide."""

    name: str
    sign: str
    """How a diagram writes it."""
    steps: tuple[Offset, ...] = ()
    slides: tuple[Offset, ...] = ()


class Move(NamedTuple):
    """A piece goes from one square to another. It may or may not be legal."""

    origin: int
    target: int
    promotes: bool = False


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
USI_SQUARE = re.compile(r"\d+[a-z]")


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
        return self.shogi and self.width == self.height == FULL_SIDE

    def piece(self, symbol: str) -> Piece:
        return self.pieces[symbol.upper()]

    def may_move(self, symbol: str) -> bool:
        """Whether a symbol is a piece that moves: either colour in chess, and Black in shogi."""
        stands_still = self.shogi and symbol.islower()
        return symbol.upper() in self.pieces and not stands_still

    def file_and_rank(self, square: int) -> tuple[int, int]:
        """Files count from the right and ranks from the top, both from 1, as in shogi."""
        row, column = divmod(square, self.width)
        return self.width - column, row + 1

    def square(self, file: int, rank: int) -> int:
        """The inverse of `file_and_rank`."""
        if not (1 <= file <= self.width and 1 <= rank <= self.height):
            raise MoveError("it names a square that is off the board")
        return (rank - 1) * self.width + self.width - file

    def usi(self, square: int) -> str:
        """A square's name in USI, such as 7g. Moves are named with these in chess too."""
        file, rank = self.file_and_rank(square)
        return f"{file}{ascii_lowercase[rank - 1]}"

    def usi_square(self, name: str) -> int:
        return self.square(int(name[:-1]), ascii_lowercase.index(name[-1]) + 1)

    def move_name(self, move: Move) -> str:
        """A move's name in USI, such as 7g7f or 8h2b+."""
        plus = "+" if move.promotes else ""
        return self.usi(move.origin) + self.usi(move.target) + plus

    def named_move(self, name: str) -> Move:
        """The inverse of `move_name`."""
        origin, target = USI_SQUARE.findall(name)
        return Move(self.usi_square(origin), self.usi_square(target), name.endswith("+"))

    def numbered_square(self, digits: str) -> int:
        """The square that KIF and CSA write as two digits, such as 77."""
        return self.square(int(digits[0]), int(digits[1]))

    def chess_square(self, file: str, rank: int) -> int:
        """Files are letters from the left, and ranks count from the bottom."""
        return self.square(self.width - ascii_lowercase.index(file), self.height + 1 - rank)

    def square_name(self, square: int) -> str:
        """The square as the game's players call it."""
        if self.shogi:
            return self.usi(square)
        row, column = divmod(square, self.width)
        return f"{ascii_lowercase[column]}{self.height - row}"

    def rows(self, board: str) -> list[str]:
        return [board[first : first + self.width] for first in range(0, len(board), self.width)]

    def sfen(self, board: str) -> str:
        text = "/".join(self.rows(board))
        for run in range(self.width, 0, -1):
            text = text.replace(EMPTY * run, str(run))
        return "".join(letters(symbol) for symbol in text)


def are_shogi_pieces(pieces: Mapping[str, Piece]) -> bool:
    """Whether a game's pieces are shogi's, with or without a puzzle's own."""
    return pieces["N"] == SHOGI["N"]


def put(board: str, square: int, symbol: str) -> str:
    """The board with one square changed."""
    return board[:square] + symbol + board[square + 1 :]


def unpromoted(symbol: str) -> str:
    return UNPROMOTED.get(symbol, symbol)


def letters(symbol: str) -> str:
    """A piece as SFEN writes it."""
    return "+" + UNPROMOTED[symbol] if symbol in UNPROMOTED else symbol


def kanji_number(n: int) -> str:
    """A number from 1 to 99, such as 二十一."""
    digits = ["", *"一二三四五六七八九"]
    tens, ones = divmod(n, 10)
    if tens == 0:
        return digits[ones]
    if tens == 1:
        return "十" + digits[ones]
    return digits[tens] + "十" + digits[ones]
