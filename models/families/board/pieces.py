"""The pieces of shogi and chess, as data.

A board is a string with one character a square, row by row from the top left. The first player's
pieces are capitals and the other's are small letters. A promoted piece is its letter in a circle.
Where the colours take turns, a position is a board and then a mark of whose turn it is.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from string import ascii_lowercase
from typing import NamedTuple

from saitan.models.errors import InputError, MoveError

EMPTY = "."
HOLE = "#"
ANY = "?"  # in a goal, a square that may hold anything
CAPITALS_TURN = ">"
SMALL_TURN = "<"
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
MARKS = {
    **dict.fromkeys(".・･·．*＊□＿_口", EMPTY),
    **dict.fromkeys("?？", ANY),
    **dict.fromkeys("#＃■", HOLE),
}
"""What is written on a square that has no piece."""
OPENING = "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL"
USI_STOP = re.compile(r"(\d+[a-z])(\+?)")  # a square, and whether the piece promotes on reaching it


@dataclass(frozen=True)
class Game:
    """A board's size, the pieces that it knows, and the puzzle's options."""

    width: int
    height: int
    pieces: Mapping[str, Piece]
    shogi: bool
    takes_turns: bool = False
    forbids_attacks: bool = False
    counts_paths: bool = False
    """Whether moves of one piece in a row are one move. Each is then a *step* of that path."""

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
        return self.path_name([move])

    def path_name(self, steps: Sequence[Move]) -> str:
        """The same for one step or more, with each square written once: 2h2c+5c."""
        stops = (self.usi(target) + ("+" if promotes else "") for _, target, promotes in steps)
        return self.usi(steps[0].origin) + "".join(stops)

    def named_steps(self, name: str) -> list[Move]:
        """The inverse of `path_name`, and so of `move_name` too."""
        return [
            Move(self.usi_square(origin), self.usi_square(target), plus == "+")
            for (origin, _), (target, plus) in pairwise(USI_STOP.findall(name))
        ]

    def board(self, position: str) -> str:
        """A position without the mark of whose turn it is."""
        return position[: self.width * self.height]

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
        return sfen_of(self.rows(board))


def sfen_of(rows: Sequence[str]) -> str:
    """A bare board as SFEN writes it, which is its canonical form."""
    text = re.sub(f"[{EMPTY}]+", lambda run: str(len(run[0])), "/".join(rows))
    return "".join(letters(symbol) for symbol in text)


def are_shogi_pieces(pieces: Mapping[str, Piece]) -> bool:
    """Whether a game's pieces are shogi's, with or without a puzzle's own."""
    return pieces["N"] == SHOGI["N"]


def check_size(height: int, width: int) -> None:
    if max(height, width) > MAX_SIDE:
        raise InputError(f"the board is larger than {MAX_SIDE} by {MAX_SIDE}, the limit")


def put(board: str, square: int, symbol: str) -> str:
    """The board with one square changed."""
    return board[:square] + symbol + board[square + 1 :]


def moved(board: str, move: Move) -> str:
    """The board after a move, legal or not."""
    symbol = board[move.origin]
    landed = PROMOTED[symbol] if move.promotes else symbol
    return put(put(board, move.origin, EMPTY), move.target, landed)


def colour(symbol: str) -> str:
    """A chess piece's colour."""
    return "black" if symbol.islower() else "white"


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
