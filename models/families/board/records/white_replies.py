"""Waiting moves for White, which turn a solution into a game that any viewer can replay.

A viewer knows no pass: it gives every second move to White. So one White piece goes to and fro.
It captures nothing, gives no check, is never in Black's way, and ends where it began. If none of
White's pieces can do that, one is added for the purpose, and that one may end anywhere.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from saitan.models.errors import InputError
from saitan.models.families.board.pieces import EMPTY, Move, put
from saitan.models.families.board.records.game_state import (
    GAME,
    MOVEMENT,
    SQUARES,
    in_check,
    turned,
)

WAITERS = "kgⓟⓛⓝⓢsrbⓡⓑ"
"""The pieces that can return to a square, in order of preference."""
KINGS_SQUARE = GAME.usi_square("5a")


class Waiting(NamedTuple):
    start: str
    """The board that the record begins with."""
    moves: list[Move]
    """White's answer to each of Black's moves, except perhaps the last."""
    added: str | None = None
    """The piece that is no part of the puzzle. White has no other of its kind."""
    heeds_check: bool = True
    """False if White had no way to wait but to leave its own king attacked."""


class _Route(NamedTuple):
    cost: int
    """The sum of its squares' distances from home, which is 5a for an added piece."""
    squares: tuple[int, ...]


def find_waiting(boards: Sequence[str], moves: Sequence[Move]) -> Waiting:
    """White's part beside Black's `moves`, which lead through `boards`."""
    if len(moves) <= 1:
        return Waiting(boards[0], [])
    for heeds_check in (True, False):
        for symbol, home in _candidates(boards[0]):
            waiting = _Waiter(boards, moves, symbol, home, heeds_check).wait()
            if waiting:
                return waiting
    raise InputError(
        "this solution has no KIF record: White must move between Black's moves, "
        "and no White piece has room to do so without touching them"
    )


def _candidates(start: str) -> Iterator[tuple[str, int | None]]:
    """Each of White's pieces that might wait, with its square; and last a new one, with none."""
    for symbol in WAITERS:
        for square, there in enumerate(start):
            if there == symbol:
                yield symbol, square
    absent = [symbol for symbol in WAITERS if symbol not in start]
    if absent:
        yield absent[0], None


class _Waiter:
    """One piece's cheapest route, by dynamic programming. Turn n is Black's move n, from 0."""

    def __init__(
        self,
        boards: Sequence[str],
        moves: Sequence[Move],
        symbol: str,
        home: int | None,
        heeds_check: bool,
    ) -> None:
        self.moves = moves
        self.symbol = symbol
        self.home = home
        self.heeds_check = heeds_check
        # The boards without the waiter.
        self.boards = boards if home is None else [put(board, home, EMPTY) for board in boards]

    def wait(self) -> Waiting | None:
        routes = self._first_routes()
        for turn in range(len(self.moves)):
            if turn > 0:
                routes = self._moved(routes, turn)
            routes = {at: route for at, route in routes.items() if self._allows_black(turn, at)}
        if self.home is not None:
            if self.home not in routes:
                routes = self._moved(routes, len(self.moves))  # one more move, to come home
            routes = {at: route for at, route in routes.items() if at == self.home}
        if not routes:
            return None

        squares = min(routes.values()).squares
        return Waiting(
            start=put(self.boards[0], squares[0], self.symbol),
            moves=[Move(origin, target) for origin, target in pairwise(squares)],
            added=self.symbol if self.home is None else None,
            heeds_check=self.heeds_check,
        )

    def _first_routes(self) -> dict[int, _Route]:
        """The best route so far to each square where the waiter can be, before any move."""
        if self.home is not None:
            return {self.home: _Route(0, (self.home,))}
        empty = [square for square in range(SQUARES) if self.boards[0][square] == EMPTY]
        safe = [square for square in empty if self._has_no_check(0, square)]
        return {square: _Route(self._distance(square), (square,)) for square in safe}

    def _moved(self, routes: dict[int, _Route], turn: int) -> dict[int, _Route]:
        """The routes after one more move, which comes just before Black's `turn`."""
        longer: dict[int, _Route] = {}
        for route in sorted(routes.values()):
            for target in MOVEMENT.targets(self.boards[turn], self.symbol, route.squares[-1]):
                if target not in longer:
                    cost = route.cost + self._distance(target)
                    longer[target] = _Route(cost, (*route.squares, target))
        return {at: route for at, route in longer.items() if self._has_no_check(turn, at)}

    def _has_no_check(self, turn: int, square: int) -> bool:
        """Whether neither king is attacked before Black's turn, with the waiter on a square."""
        board = put(self.boards[turn], square, self.symbol)
        starts_in_check = turn == 0 and in_check(self.boards[0])
        if in_check(board) and not starts_in_check:
            return False
        return not (self.heeds_check and in_check(turned(board)))

    def _allows_black(self, turn: int, square: int) -> bool:
        """Whether Black's move is still legal with the waiter on a square."""
        origin, target, _ = self.moves[turn]
        before = put(self.boards[turn], square, self.symbol)
        if target not in MOVEMENT.targets(before, before[origin], origin):
            return False
        return not in_check(put(self.boards[turn + 1], square, self.symbol))

    def _distance(self, square: int) -> int:
        file, rank = GAME.file_and_rank(square)
        home_file, home_rank = GAME.file_and_rank(KINGS_SQUARE if self.home is None else self.home)
        return abs(file - home_file) + abs(rank - home_rank)
