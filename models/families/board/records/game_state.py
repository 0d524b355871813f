"""A two-player game of shogi, played only to find the position at the end of a record.

A move must suit its piece. Fouls that records do contain, such as two pawns on a file, may stand.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from saitan.models.errors import MoveError
from saitan.models.families.board import japanese
from saitan.models.families.board.keys import read_rows
from saitan.models.families.board.movement import Movement
from saitan.models.families.board.pieces import (
    EMPTY,
    FULL_SIDE,
    OPENING,
    PROMOTED,
    SHOGI,
    Game,
    put,
    unpromoted,
)

GAME = Game(FULL_SIDE, FULL_SIDE, SHOGI, shogi=True)
SQUARES = FULL_SIDE * FULL_SIDE
OPENING_BOARD = "".join(read_rows(OPENING, SHOGI))
MOVEMENT = Movement(GAME, EMPTY * SQUARES)
"""How the pieces move on a 9x9 board, with no test for check."""


@dataclass
class GameState:
    """A game in progress. White's moves are judged as Black's, on the board turned round."""

    board: str
    hands: Counter[str]
    white: bool
    """Whose turn it is."""
    last: int | None = None
    """Where the last move landed."""
    moves: int = 0

    def play(self, symbol: str, origin: int | None, target: int, promotes: bool) -> None:
        """Move a piece, named as if it were Black's. With no `origin` it is dropped."""
        if origin is None:
            self._take_from_hand(symbol, target, promotes)
        else:
            self._lift(symbol, origin, target, promotes)
        landed = PROMOTED[symbol] if promotes else symbol
        self.board = put(self.board, target, self._owned(landed))
        self.last = target
        self.end_turn()

    def end_turn(self) -> None:
        self.white = not self.white
        self.moves += 1

    def origin(self, symbol: str, target: int, how: str) -> int | None:
        """Where a KI2 move comes from; None, for a drop, if no piece on the board can make it."""
        view_target = self._in_view(target)
        reaching = self._reaching(symbol, view_target)
        safe = []
        for origin in japanese.narrow(GAME, symbol, reaching, view_target, how):
            after = put(put(self._view(), origin, EMPTY), view_target, symbol)
            if not in_check(after):
                safe.append(origin)
        if len(safe) > 1:
            raise MoveError("it is ambiguous")
        if safe:
            return self._in_view(safe[0])
        if how or not self.hands[self._owned(symbol)]:
            raise MoveError(f"no {SHOGI[symbol].name} can go to {GAME.usi(target)}")
        return None

    def _take_from_hand(self, symbol: str, target: int, promotes: bool) -> None:
        if promotes or self.board[target] != EMPTY or not self.hands[self._owned(symbol)]:
            raise MoveError(f"no {SHOGI[symbol].name} can be dropped on {GAME.usi(target)}")
        self.hands[self._owned(symbol)] -= 1

    def _lift(self, symbol: str, origin: int, target: int, promotes: bool) -> None:
        """Take a piece off its square, and what it captures into the hand."""
        name = SHOGI[symbol].name
        view_origin, view_target = self._in_view(origin), self._in_view(target)
        if view_origin not in self._reaching(symbol, view_target):
            raise MoveError(f"no {name} can go from {GAME.usi(origin)} to {GAME.usi(target)}")
        if promotes and MOVEMENT.forms(symbol, view_origin, view_target) == symbol:
            raise MoveError(f"the {name} cannot promote on this move")
        if self.board[target] != EMPTY:
            self.hands[self._owned(unpromoted(self.board[target]))] += 1
        self.board = put(self.board, origin, EMPTY)

    def _owned(self, symbol: str) -> str:
        """A piece in the colour of the side to move."""
        return symbol.lower() if self.white else symbol.upper()

    def _view(self) -> str:
        """The board turned so that the side to move is Black."""
        return turned(self.board) if self.white else self.board

    def _in_view(self, square: int) -> int:
        """A square of the board as a square of the view, or the other way round."""
        return SQUARES - 1 - square if self.white else square

    def _reaching(self, symbol: str, target: int) -> list[int]:
        """In the view, the squares from which such a piece can move to `target` or capture it."""
        view = self._view()
        if view[target].isupper() or view[target] == "k":
            return []
        return MOVEMENT.origins(put(view, target, EMPTY), symbol, target)


def turned(board: str) -> str:
    """The board as White sees it, with the colours exchanged."""
    return board[::-1].swapcase()


def in_check(board: str) -> bool:
    """Whether a White piece attacks a Black king."""
    kings = [square for square, symbol in enumerate(board) if symbol == "K"]
    for king in kings:
        lifted = put(board, king, EMPTY)
        for square, symbol in enumerate(board):
            if symbol.islower() and king in MOVEMENT.targets(lifted, symbol, square):
                return True
    return False


def fits_a_record(game: Game, board: str) -> bool:
    """Whether a board is one of the real game: 9x9, with no holes and no pieces of its own."""
    return game.full_rules and all(symbol.upper() in SHOGI for symbol in set(board) - {EMPTY})


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """A record's lines with their numbers, stripped and in half-width characters."""
    lines = unicodedata.normalize("NFKC", text).split("\n")
    return enumerate(map(str.strip, lines), 1)
