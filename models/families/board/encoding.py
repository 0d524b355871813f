"""A shogi or chess board as a Task: a variable for each square, and an action for each move.

Turns add a variable after the squares, and attacks are forbidden conditions, as checks are.
The moves are worked out here afresh, apart from the plain rules, so that each checks the other.
Stored certificates rely on the order of the values and of the actions.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise

from saitan.models.errors import InputError
from saitan.models.families.board.pieces import ANY, EMPTY, HOLE, PROMOTED, Game, Move, letters
from saitan.models.families.paths import RouteFinder, Step, in_steps
from saitan.models.task import MAX_ACTIONS, Action, Condition, Task, Variable, bounded

ZONE_RANKS = 3
FIRST_UNPROMOTED_RANK = {"P": 2, "L": 2, "N": 3}  # nearer the top, the piece must promote
VALUE_NAMES = {EMPTY: "empty", HOLE: "hole"}
TURN = Variable("turn", ("white", "black"))
MAX_PATHS = 5000  # this picks the encoding of paths, so stored certificates rely on it

Ray = tuple[int, ...]
"""The squares that one step passes, ending with the one where it lands."""
Place = tuple[int, int]
"""The square that a piece is on, and that square's value."""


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
    squares = Task(
        variables=tuple(Variable(game.square_name(square), values) for square in range(len(start))),
        actions=(),
        start=tuple(compiler.value[symbol] for symbol in start),
        goal={square: compiler.only[symbol] for square, symbol in wanted.items()},
        forbidden=compiler.attacks() if game.forbids_attacks else tuple(compiler.checks()),
    )
    if game.counts_paths:
        return _with_paths(squares, compiler)
    if game.takes_turns:
        return replace(
            squares,
            variables=(*squares.variables, TURN),
            actions=bounded(compiler.actions_in_turn()),
            start=(*squares.start, TURN.values.index("white")),
        )
    return replace(squares, actions=bounded(step.action for step in compiler.steps()))


def _with_paths(squares: Task, compiler: "_Compiler") -> Task:
    """A path is one action if paths are few, and if no position on the way can be forbidden."""
    if not squares.forbidden:
        with suppress(InputError):
            return replace(squares, actions=bounded(compiler.paths()))
    return in_steps(squares, compiler.steps())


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

    def steps(self) -> Iterator[Step]:
        for symbol in filter(self.game.may_move, self.symbols):
            for origin in self.floor.values():
                yield from self._steps_from(symbol, origin)

    def actions_in_turn(self) -> Iterator[Action]:
        """Each step needs the turn to be its colour's, and passes it to the other."""
        turn = len(self.start)
        only = [frozenset([0]), frozenset([1])]
        for action, _, target in self.steps():
            side = 1 if self.symbols[action.effects[target]].islower() else 0
            pre = {**action.pre, turn: only[side]}
            yield Action(action.name, pre, {**action.effects, turn: 1 - side})

    def paths(self) -> Iterator[Action]:
        """An action for each route of each piece. Raises InputError if they are too many."""
        onward: defaultdict[Place, list[tuple[Place, frozenset[int]]]] = defaultdict(list)
        for count, (step, origin, target) in enumerate(self.steps()):
            if count == MAX_PATHS:
                raise InputError("even the single steps are too many")
            (value,) = step.pre[origin]
            needed = frozenset(step.pre) - {origin}
            onward[origin, value].append(((target, step.effects[target]), needed))
        finder = RouteFinder(self.start.count(EMPTY), MAX_PATHS)
        for origin, value in list(onward):
            for places, swept in finder.routes((origin, value), {origin}, onward.__getitem__):
                stops = pairwise([(origin, value), *places])
                moves = [Move(here, there, was != now) for (here, was), (there, now) in stops]
                target, landed = places[-1]
                pre = {origin: frozenset([value]), **dict.fromkeys(sorted(swept), self.only[EMPTY])}
                # A piece that promotes may end where it began, and then the later effect stands.
                effects = {origin: self.value[EMPTY], target: landed}
                yield Action(self.game.path_name(moves), pre, effects)

    def attacks(self) -> tuple[Condition, ...]:
        """Each way for a chess piece to attack one of the other colour."""
        found = tuple(islice(self._each_attack(), MAX_ACTIONS + 1))
        if len(found) > MAX_ACTIONS:
            raise InputError(f"the puzzle is too large: the limit is {MAX_ACTIONS:,} attacks")
        return found

    def _each_attack(self) -> Iterator[Condition]:
        pieces = list(filter(self.game.may_move, self.symbols))
        for symbol in pieces:
            enemies = frozenset(self.value[p] for p in pieces if p.islower() != symbol.islower())
            if not enemies:
                return
            for origin in self.floor.values():
                for *between, target in self._rays(symbol, origin):
                    clear = dict.fromkeys(between, self.only[EMPTY])
                    yield {origin: self.only[symbol], **clear, target: enemies}

    def checks(self) -> Iterator[Condition]:
        """Each way for a White piece to attack a Black king."""
        if not self.game.full_rules or "K" not in self.start:
            return
        for origin, symbol in enumerate(self.start):
            if symbol.islower():
                for *between, king in self._rays(symbol, origin):
                    yield {king: self.only["K"], **dict.fromkeys(between, self.only[EMPTY])}

    def _steps_from(self, symbol: str, origin: int) -> Iterator[Step]:
        may_promote = self.game.full_rules and symbol in PROMOTED
        first_rank = FIRST_UNPROMOTED_RANK.get(symbol, 1) if may_promote else 1
        from_rank = origin // self.game.width + 1
        empty = self.value[EMPTY]
        for ray in self._rays(symbol, origin):
            target = ray[-1]
            to_rank = target // self.game.width + 1
            name = self.names[origin] + self.names[target]
            pre = {origin: self.only[symbol], **dict.fromkeys(ray, self.only[EMPTY])}
            if to_rank >= first_rank:
                effects = {origin: empty, target: self.value[symbol]}
                yield Step(Action(name, pre, effects), origin, target)
            if may_promote and min(from_rank, to_rank) <= ZONE_RANKS:
                effects = {origin: empty, target: self.value[PROMOTED[symbol]]}
                yield Step(Action(name + "+", pre, effects), origin, target)

    def _rays(self, symbol: str, origin: int) -> Iterator[Ray]:
        piece = self.game.piece(symbol)
        origin_y, origin_x = divmod(origin, self.game.width)
        for right, forward in dict.fromkeys(piece.steps + piece.slides):
            slides = (right, forward) in piece.slides
            dx, dy = (-right, forward) if symbol.islower() else (right, -forward)
            x, y = origin_x + dx, origin_y + dy
            ray: Ray = ()
            while (x, y) in self.floor:
                ray += (self.floor[x, y],)
                yield ray
                if not slides:
                    break
                x, y = x + dx, y + dy
