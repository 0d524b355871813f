"""A shogi or chess board as a Task: a variable for each square, and an action for each move.

Turns add a variable after the squares, and attacks are forbidden conditions, as checks are.
The moves are worked out here afresh, apart from the plain rules, so that each checks the other.
Stored certificates rely on the order of the values and of the actions.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice, pairwise
from math import factorial, prod

from saitan.models.errors import InputError
from saitan.models.families.board import descriptions
from saitan.models.families.board.movement import ZONE_END
from saitan.models.families.board.pieces import (
    ANY,
    CAPITALS_TURN,
    EMPTY,
    HOLE,
    PROMOTED,
    SMALL_TURN,
    Game,
    Move,
    letters,
)
from saitan.models.families.board.rules import BoardRules
from saitan.models.families.board.unsolvability import blockade
from saitan.models.families.paths import NOTHING, RouteFinder, Step, in_steps
from saitan.models.outline import Outline, Piece
from saitan.models.parts.encoding import Encoding
from saitan.models.task import (
    MAX_ACTIONS,
    Action,
    Condition,
    State,
    Task,
    Unreachable,
    Variable,
    bounded,
)

ZONE_RANKS = 3
FIRST_UNPROMOTED_RANK = {"P": 2, "L": 2, "N": 3}  # nearer the top, the piece must promote
VALUE_NAMES = {EMPTY: "empty", HOLE: "hole"}
TURN = Variable("turn", ("white", "black"))
MAX_PATHS = 5000  # this picks the encoding of paths, so stored certificates rely on it
MAX_SYMBOLS = 256  # `encode` holds a square's value in one byte

Ray = tuple[int, ...]
"""The squares that one step passes, ending with the one where it lands."""
Place = tuple[int, int]
"""The square that a piece is on, and that square's value."""


def _alphabet(game: Game, start: str, goal: str) -> str:
    """The symbols that a square can hold. A symbol's index is its value in the Task."""
    symbols = set(start + goal) - {EMPTY, ANY}
    if game.full_rules:
        promoting = [symbol for symbol in symbols if symbol in PROMOTED and game.may_move(symbol)]
        symbols.update(PROMOTED[symbol] for symbol in promoting)
    if len(symbols) >= MAX_SYMBOLS:
        raise InputError(f"the puzzle is too large: the limit is {MAX_SYMBOLS - 1} kinds of piece")
    return EMPTY + "".join(sorted(symbols))


class BoardEncoding(Encoding[str]):
    def __init__(self, rules: BoardRules) -> None:
        self.rules = rules
        self.game = rules.game
        self.start = rules.start_board
        self.goal = rules.goal
        self.symbols = _alphabet(self.game, self.start, self.goal)
        self._values = {ord(symbol): value for value, symbol in enumerate(self.symbols)}
        self._values |= {ord(CAPITALS_TURN): 0, ord(SMALL_TURN): 1}

    def compile(self) -> Task:
        game, start, symbols = self.game, self.start, self.symbols
        compiler = _Compiler(game, start, symbols)
        values = tuple(VALUE_NAMES.get(symbol) or letters(symbol) for symbol in symbols)
        wanted = {square: symbol for square, symbol in enumerate(self.goal) if symbol != ANY}
        squares = Task(
            variables=tuple(Variable(game.square_name(v), values) for v in range(len(start))),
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

    def encode(self, position: str) -> State:
        # Each symbol becomes the byte that is its value, with no loop in Python.
        state = tuple(position.translate(self._values).encode("latin-1"))
        return (*state, NOTHING) if self.moves_in_steps else state

    @cached_property
    def moves_in_steps(self) -> bool:
        return self.game.counts_paths and self.task.moves_in_steps

    def outline(self) -> Outline:
        """A piece's kind is its letter in SFEN, and a place is a square."""
        game, start, goal = self.game, self.start, self.goal
        places = {i: game.square_name(i) for i, symbol in enumerate(start) if symbol != HOLE}
        kinds = {s: letters(s) for s in self.symbols if s not in (EMPTY, HOLE)}
        wanted = {}
        for square, place in places.items():
            if goal[square] != ANY:
                wanted[place] = (kinds[goal[square]],) if goal[square] in kinds else ()
        every_piece = [Piece(kind, place) for kind in kinds.values() for place in places.values()]
        return Outline(
            places=tuple(places.values()),
            pieces=tuple(Piece(kinds[start[i]], places[i]) for i in places if start[i] != EMPTY),
            goal=wanted,
            grid={place: divmod(square, game.width) for square, place in places.items()},
            takes_turns=game.takes_turns,
            _standing={(piece.place, piece.kind): piece for piece in every_piece},
            _empty={(place, VALUE_NAMES[EMPTY]): place for place in places.values()},
        )

    def describe_frozen(self, variables: Sequence[int]) -> str:
        return descriptions.describe_frozen(self.game, self.start, self._squares_among(variables))

    def describe_goal(self, variable: int) -> str:
        return descriptions.describe_goal(self.game, variable, self.goal[variable])

    def describe_unreachable(self, facts: Unreachable) -> str:
        cause = blockade(self.rules, self.start, self.goal)
        square = facts.variable
        return cause or descriptions.describe_unreachable(self.game, square, self.goal[square])

    def _squares_among(self, variables: Sequence[int]) -> list[int]:
        """The Task may have one more variable after the squares: the turn, or the moving piece."""
        return [v for v in variables if v < len(self.start)]

    def count_arrangements(self, live: Sequence[int]) -> int:
        squares = self._squares_among(live)
        counts = Counter(self.start[square] for square in squares)
        placements = factorial(len(squares)) // prod(map(factorial, counts.values()))
        if self.game.takes_turns and len(squares) < len(live):
            placements *= 2
        zone_is_live = self.game.full_rules and any(square < ZONE_END for square in squares)
        if not zone_is_live:
            return placements
        # Each piece that can promote doubles the number.
        promoting = sum(count for symbol, count in counts.items() if symbol in PROMOTED)
        return placements << promoting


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
