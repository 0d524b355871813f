"""A shogi or chess board as a Task: a variable for each square, and an action for each move.

The moves are worked out here afresh, apart from the plain rules, so that each checks the other.
Stored certificates rely on the order of the values and of the actions.
"""

from collections.abc import Iterator

from saitan.models.families.board.pieces import ANY, EMPTY, HOLE, PROMOTED, Game, letters
from saitan.models.task import Action, Condition, Task, Variable, bounded

ZONE_RANKS = 3
FIRST_UNPROMOTED_RANK = {"P": 2, "L": 2, "N": 3}  # nearer the top, the piece must promote
VALUE_NAMES = {EMPTY: "empty", HOLE: "hole"}

Route = tuple[int, ...]
"""The squares that a move passes, ending with the one where it lands."""


def alphabet(game: Game, start: str, goal: str) -> str:
    """The symbols that a square can hold. A symbol's index is its value in the Task."""
    symbols = set(start + goal) - {EMPTY, ANY}
    if game.full_rules:
        promoting = [symbol for symbol in symbols if symbol in PROMOTED and game.may_move(symbol)]
        symbols.update(PROMOTED[symbol] for symbol in promoting)
    return EMPTY + "".join(sorted(symbols))


def compile_board(game: Game, start: str, goal: str) -> Task:
    symbols = alphabet(game, start, goal)
    compiler = _Compiler(game, start, symbols)
    values = tuple(VALUE_NAMES.get(symbol) or letters(symbol) for symbol in symbols)
    wanted = {square: symbol for square, symbol in enumerate(goal) if symbol != ANY}
    return Task(
        variables=tuple(Variable(game.square_name(square), values) for square in range(len(start))),
        actions=bounded(compiler.actions()),
        start=tuple(compiler.value[symbol] for symbol in start),
        goal={square: compiler.only[symbol] for square, symbol in wanted.items()},
        forbidden=tuple(compiler.checks()),
    )


class _Compiler:
    """Lists a board's actions and its forbidden conditions."""

    def __init__(self, game: Game, start: str, symbols: str) -> None:
        self.game = game
        self.start = start
        self.symbols = symbols
        self.value = {symbol: value for value, symbol in enumerate(symbols)}
        self.only = {symbol: frozenset([value]) for symbol, value in self.value.items()}
        self.names = [game.usi(square) for square in range(len(start))]
        # The squares that a moving piece could ever stand on, by their (x, y).
        self.floor = {
            (square % game.width, square // game.width): square
            for square, symbol in enumerate(start)
            if symbol == EMPTY or game.may_move(symbol)
        }

    def actions(self) -> Iterator[Action]:
        for symbol in filter(self.game.may_move, self.symbols):
            for origin in self.floor.values():
                yield from self._actions_from(symbol, origin)

    def checks(self) -> Iterator[Condition]:
        """Each way for a White piece to attack a Black king."""
        if not self.game.full_rules or "K" not in self.start:
            return
        for origin, symbol in enumerate(self.start):
            if symbol.islower():
                for *between, king in self._routes(symbol, origin):
                    yield {king: self.only["K"], **dict.fromkeys(between, self.only[EMPTY])}

    def _actions_from(self, symbol: str, origin: int) -> Iterator[Action]:
        may_promote = self.game.full_rules and symbol in PROMOTED
        first_rank = FIRST_UNPROMOTED_RANK.get(symbol, 1) if may_promote else 1
        from_rank = origin // self.game.width + 1
        empty = self.value[EMPTY]
        for route in self._routes(symbol, origin):
            target = route[-1]
            to_rank = target // self.game.width + 1
            name = self.names[origin] + self.names[target]
            pre = {origin: self.only[symbol], **dict.fromkeys(route, self.only[EMPTY])}
            if to_rank >= first_rank:
                yield Action(name, pre, {origin: empty, target: self.value[symbol]})
            if may_promote and min(from_rank, to_rank) <= ZONE_RANKS:
                yield Action(name + "+", pre, {origin: empty, target: self.value[PROMOTED[symbol]]})

    def _routes(self, symbol: str, origin: int) -> Iterator[Route]:
        piece = self.game.piece(symbol)
        origin_y, origin_x = divmod(origin, self.game.width)
        for right, forward in dict.fromkeys(piece.steps + piece.slides):
            slides = (right, forward) in piece.slides
            dx, dy = (-right, forward) if symbol.islower() else (right, -forward)
            x, y = origin_x + dx, origin_y + dy
            route: Route = ()
            while (x, y) in self.floor:
                route += (self.floor[x, y],)
                yield route
                if not slides:
                    break
                x, y = x + dx, y + dy
