"""A two-player game of shogi, played only to find the position at the end of a record.

A move must suit its piece. Fouls that records do contain, such as two pawns on a file, may stand.
"""

from collections import Counter
from dataclasses import dataclass

from saitan.models.errors import MoveError
from saitan.models.families.board import japanese
from saitan.models.families.board.pieces import EMPTY, PROMOTED, SHOGI, UNPROMOTED, Game
from saitan.models.families.board.rules import Rules

GAME = Game(9, 9, SHOGI, shogi=True)
_BARE = Rules(GAME, EMPTY * 81)


@dataclass
class Match:
    board: str
    hands: Counter[str]
    white: bool
    """Whose turn it is."""
    last: int | None = None
    moves: int = 0

    def play(self, symbol: str, origin: int | None, target: int, promotes: bool) -> None:
        """Move a piece, named as if it were Black's. With no `origin` it is dropped."""
        view, to, name = self._view(), self._seen(target), SHOGI[symbol].name
        owned = str.lower if self.white else str.upper
        if origin is None:
            if promotes or view[to] != EMPTY or not self.hands[owned(symbol)]:
                raise MoveError(f"no {name} can be dropped on {GAME.usi(target)}")
            self.hands[owned(symbol)] -= 1
        else:
            if self._seen(origin) not in self._reaching(symbol, to):
                raise MoveError(f"no {name} can go from {GAME.usi(origin)} to {GAME.usi(target)}")
            if promotes and _BARE.forms(symbol, self._seen(origin), to) == symbol:
                raise MoveError(f"the {name} cannot promote on this move")
            if view[to] != EMPTY:
                self.hands[owned(UNPROMOTED.get(view[to], view[to]))] += 1
            self.board = _put(self.board, origin, EMPTY)
        self.board = _put(self.board, target, owned(PROMOTED[symbol] if promotes else symbol))
        self.white, self.last, self.moves = not self.white, target, self.moves + 1

    def origin(self, symbol: str, target: int, how: str) -> int | None:
        """Where a KI2 move comes from; None, for a drop, if no piece on the board can make it."""
        view, to = self._view(), self._seen(target)
        found = japanese.narrow(GAME, symbol, self._reaching(symbol, to), to, how)
        after = {o: _put(_put(view, o, EMPTY), to, symbol) for o in found}
        safe = [o for o in found if Rules(GAME, after[o]).attacker(after[o]) is None]
        if len(safe) > 1:
            raise MoveError("it is ambiguous")
        if not safe and (how or not self.hands[symbol.lower() if self.white else symbol]):
            raise MoveError(f"no {SHOGI[symbol].name} can go to {GAME.usi(target)}")
        return self._seen(safe[0]) if safe else None

    def _view(self) -> str:
        """The board turned so that the side to move is Black."""
        return self.board[::-1].swapcase() if self.white else self.board

    def _seen(self, square: int) -> int:
        return 80 - square if self.white else square

    def _reaching(self, symbol: str, to: int) -> list[int]:
        if (view := self._view())[to].isupper() or view[to] == "k":
            return []
        view = _put(view, to, EMPTY)
        return [o for o in range(81) if view[o] == symbol and to in _BARE.targets(view, symbol, o)]


def _put(board: str, square: int, symbol: str) -> str:
    return board[:square] + symbol + board[square + 1 :]
