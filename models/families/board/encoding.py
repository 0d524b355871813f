"""A shogi or chess board as a Task: a variable for each square, and an action for each move."""

from collections.abc import Iterator

from saitan.models.families.board.pieces import ANY, EMPTY, HOLE, PROMOTED, Game, letters
from saitan.models.task import Action, Condition, Task, Variable, bounded


def alphabet(game: Game, start: str, goal: str) -> str:
    """The symbols that a square can hold. A symbol's index is its value in the Task."""
    symbols = set(start + goal) - {EMPTY, ANY}
    if game.full_rules:
        symbols |= {PROMOTED[s] for s in symbols if s in PROMOTED and game.may_move(s)}
    return EMPTY + "".join(sorted(symbols))


def compile_board(game: Game, start: str, goal: str) -> Task:
    symbols = alphabet(game, start, goal)
    value = {symbol: x for x, symbol in enumerate(symbols)}
    only = {symbol: frozenset([x]) for symbol, x in value.items()}
    names = [game.usi(square) for square in range(len(start))]
    floor = {
        (square % game.width, square // game.width): square
        for square, symbol in enumerate(start)
        if symbol == EMPTY or game.may_move(symbol)
    }

    def routes(symbol: str, origin: int) -> Iterator[tuple[int, ...]]:
        """The squares that each move passes, ending with the one where it lands."""
        piece = game.piece(symbol)
        for offset in dict.fromkeys(piece.steps + piece.slides):
            dx, dy = (-offset[0], offset[1]) if symbol.islower() else (offset[0], -offset[1])
            x, y = origin % game.width + dx, origin // game.width + dy
            route: tuple[int, ...] = ()
            while (x, y) in floor:
                route += (floor[x, y],)
                yield route
                if offset not in piece.slides:
                    break
                x, y = x + dx, y + dy

    def actions() -> Iterator[Action]:
        for symbol in filter(game.may_move, symbols):
            promotes = game.full_rules and symbol in PROMOTED
            first_rank = {"P": 2, "L": 2, "N": 3}.get(symbol, 1) if promotes else 1
            for origin in floor.values():
                for route in routes(symbol, origin):
                    target = route[-1]
                    pre = {origin: only[symbol], **dict.fromkeys(route, only[EMPTY])}
                    name = names[origin] + names[target]
                    from_rank, to_rank = origin // game.width + 1, target // game.width + 1
                    if to_rank >= first_rank:
                        yield Action(name, pre, {origin: 0, target: value[symbol]})
                    if promotes and (from_rank <= 3 or to_rank <= 3):
                        yield Action(name + "+", pre, {origin: 0, target: value[PROMOTED[symbol]]})

    def checks() -> Iterator[Condition]:
        for origin, symbol in enumerate(start):
            for *between, king in routes(symbol, origin) if symbol.islower() else ():
                yield {king: only["K"], **dict.fromkeys(between, only[EMPTY])}

    values = tuple({EMPTY: "empty", HOLE: "hole"}.get(s) or letters(s) for s in symbols)
    return Task(
        tuple(Variable(game.square_name(square), values) for square in range(len(start))),
        bounded(actions()),
        tuple(value[symbol] for symbol in start),
        {square: only[symbol] for square, symbol in enumerate(goal) if symbol != ANY},
        tuple(checks()) if game.full_rules and "K" in start else (),
    )
