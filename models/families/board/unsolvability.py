"""Short reasons why a board's goal cannot be reached.

These use a relaxation: each piece moves as if the other moving pieces were off the board. If even
then no matching gives each piece a square of the goal, there is no solution. That holds under every
option, since turns and a ban on attacks only take moves away, and a path is a run of moves.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from saitan.models.errors import listing
from saitan.models.families.board.descriptions import describe_attack, piece_name, piece_on
from saitan.models.families.board.movement import Movement
from saitan.models.families.board.pieces import ANY, EMPTY, UNPROMOTED, colour, put, unpromoted

MOST_SQUARES = 18  # that a reason lists
MOST_PIECES = 4

PieceState = tuple[int, str]
"""A piece's square, and its symbol, which a promotion changes."""


def obstacle(rules: Movement, start: str, goal: str) -> str | None:
    """A reason why there is no solution, or None if these quick tests find none."""
    relaxed = _Relaxation(rules, start, goal)
    return (
        relaxed.differing_pieces()
        or relaxed.king_in_check()
        or relaxed.attack_in_goal()
        or relaxed.unmatched()
    )


def blockade(rules: Movement, start: str, goal: str) -> str | None:
    """A reason that treats as walls the pieces which no solution moves, if that gives one.

    It only puts into words what the reduction has proved, so no verdict rests on it.
    """
    fixed = _Relaxation(rules, start, goal).fixed_pieces()
    reason = _Relaxation(rules, start, goal, fixed).unmatched(says_why=False)
    if reason is None or not fixed:
        return reason
    squares = listing([rules.game.square_name(square) for square in fixed], MOST_SQUARES)
    pieces = f"the pieces on {squares}" if len(fixed) > 1 else piece_on(rules.game, start, fixed[0])
    return f"{reason}, given that no solution can move {pieces}"


class _Relaxation:
    """The start's pieces, the squares that the goal fills, and which piece can reach which."""

    def __init__(self, rules: Movement, start: str, goal: str, fixed: Collection[int] = ()) -> None:
        self.rules = rules
        self.game = rules.game
        self.start = start
        self.goal = goal
        self.fixed = fixed
        self.pieces = [square for square, symbol in enumerate(start) if symbol in rules.movers]
        self.places = [square for square, symbol in enumerate(goal) if symbol in rules.movers]
        self.free = [square for square, symbol in enumerate(goal) if symbol == ANY]
        self.start_is_goal = all(
            wanted in (ANY, was) for was, wanted in zip(start, goal, strict=True)
        )
        self._walls = rules.without_movers(start)
        for square in fixed:
            self._walls = put(self._walls, square, start[square])
        self._reach: dict[int, set[PieceState]] = {}

    def differing_pieces(self) -> str | None:
        have = Counter(unpromoted(self.start[square]) for square in self.pieces)
        want = Counter(unpromoted(self.goal[square]) for square in self.places)
        for kind in sorted(have | want):
            too_few = have[kind] < want[kind]
            too_many = have[kind] > want[kind] and not self.free
            if not (too_few or too_many):
                continue
            owner = "Black's" if self.game.shogi else f"the {colour(kind)}"
            reason = (
                f"the pieces differ: the start has {have[kind]} and the goal has {want[kind]} "
                f"of {owner} {self.game.piece(kind).name}s"
            )
            if kind in map(UNPROMOTED.get, self.start + self.goal):
                reason += ", promoted or not"
            if want < have:
                reason += "; if the rest may end anywhere, write ? on each square that may hold one"
            return reason
        return None

    def king_in_check(self) -> str | None:
        """No move may leave the king attacked, so only the start itself can be such a goal.

        A `?` between the two counts as a piece that shields the king, since it might be one.
        """
        attacker = self.rules.checking_piece(self.goal)
        if attacker is None or self.start_is_goal:
            return None
        name = self.game.piece(self.start[attacker]).name
        return (
            f"the goal has Black's king in check, from White's {name} on "
            f"{self.game.square_name(attacker)}, and no move may leave it so"
        )

    def attack_in_goal(self) -> str | None:
        """The same argument as for check, where attacks are forbidden."""
        attack = self.rules.attack(self.goal) if self.game.forbids_attacks else None
        if attack is None or self.start_is_goal:
            return None
        return (
            f"the goal has {describe_attack(self.game, self.goal, attack)}, "
            "and no move may leave it so"
        )

    def unmatched(self, says_why: bool = True) -> str | None:
        """Why no matching pairs the pieces with the goal's squares, if none does."""
        return self._places_without_pieces(says_why) or self._pieces_without_places()

    def _places_without_pieces(self, says_why: bool) -> str | None:
        found = _hall_violator(
            self.places, self.pieces, lambda place, piece: self._fills(piece, place)
        )
        if found is None:
            return None
        places, pieces = found
        if pieces:
            return (
                f"the goal has {len(places)} pieces on {self._squares(places)}, "
                f"but only {len(pieces)} can get there: {self._pieces(pieces)}"
            )
        (place,) = places
        name = piece_name(self.game, self.goal[place])
        square = self.game.square_name(place)
        if not says_why:
            return f"no {name} can reach {square}"
        return f"no {name} is left that can reach {square}: {self._why_no_route(place)}"

    def _pieces_without_places(self) -> str | None:
        if not self.free:
            return None  # there are as many pieces as places, and every place has its piece
        found = _hall_violator(self.pieces, self.places + self.free, self._fills)
        if found is None:
            return None
        pieces, places = found
        if not places:
            return f"the goal has no square left for {self._pieces(pieces)} within its reach"
        return (
            f"the goal has only {self._squares(places)} for {len(pieces)} pieces "
            f"within their reach: {self._pieces(pieces)}"
        )

    def _squares(self, squares: list[int]) -> str:
        return listing([self.game.square_name(square) for square in squares], MOST_SQUARES)

    def _pieces(self, squares: list[int]) -> str:
        return listing([piece_on(self.game, self.start, at) for at in squares], MOST_PIECES)

    def _why_no_route(self, place: int) -> str:
        """Why no piece reaches the place. A cause is named only if it applies to all of them."""
        wanted = self.goal[place]
        name = piece_name(self.game, wanted)
        of_the_kind = [p for p in self.pieces if unpromoted(self.start[p]) == unpromoted(wanted)]
        able = [p for p in of_the_kind if any(form == wanted for _, form in self._reachable(p))]
        if not able:
            return f"no piece can turn into a {name}"

        row, column = divmod(place, self.game.width)
        facing = -1 if wanted.islower() else 1
        origins = [divmod(piece, self.game.width) for piece in able]
        needed = [(column - c, facing * (r - row)) for r, c in origins]
        kinds = {self.game.piece(symbol) for symbol in (wanted, *(self.start[p] for p in able))}
        offsets = [offset for kind in kinds for offset in kind.steps + kind.slides]
        if not offsets:
            return f"a {name} cannot move"
        if all(forward > 0 for _, forward in offsets):
            keeps_file = all(right == 0 for right, _ in offsets)
            if keeps_file and all(right != 0 or forward < 0 for right, forward in needed):
                return f"a {name} cannot go back or leave its file"
            if all(forward <= 0 for _, forward in needed):
                return f"a {name} cannot go back or sideways"
        if all(sum(offset) % 2 == 0 for offset in offsets) and all(sum(n) % 2 for n in needed):
            return f"a {name} cannot change the colour of its squares"
        return "there is no route, even with the other moving pieces off the board"

    def fixed_pieces(self) -> list[int]:
        """The pieces that no solution moves, such as pawns that are home and cannot come back.

        The first of them to move would be blocked by the others, or be left with no route to a
        square where the goal allows it.
        """
        board = self.start
        dead_ends: set[PieceState] = set()
        while True:
            before = board
            for piece in self.pieces:
                if board[piece] != EMPTY:
                    first_moves = self._moves(board, (piece, board[piece]))
                    if any(self._can_end(state, dead_ends) for state in first_moves):
                        board = put(board, piece, EMPTY)
            if board == before:
                return [piece for piece in self.pieces if board[piece] != EMPTY]

    def _can_end(self, state: PieceState, dead_ends: set[PieceState]) -> bool:
        """Whether a piece can go on to a square where the goal allows it.

        If it cannot, every state that it reaches is added to `dead_ends`.
        """
        if state in dead_ends:
            return False
        passed = []
        for square, symbol in self._flood_fill(state):
            if self.goal[square] in (ANY, symbol):
                return True
            passed.append((square, symbol))
        dead_ends.update(passed)
        return False

    def _fills(self, piece: int, place: int) -> bool:
        """Whether a piece could end on a place as what the goal wants there."""
        wanted = self.goal[place]
        if piece == place and wanted in (ANY, self.start[piece]):
            return True
        if wanted == ANY:
            return any(square == place for square, _ in self._reachable(piece))
        is_of_the_kind = self.start[piece] in (wanted, unpromoted(wanted))
        return is_of_the_kind and (place, wanted) in self._reachable(piece)

    def _reachable(self, piece: int) -> set[PieceState]:
        if piece not in self._reach:
            home = (piece, self.start[piece])
            self._reach[piece] = {home} if piece in self.fixed else set(self._flood_fill(home))
        return self._reach[piece]

    def _flood_fill(self, first: PieceState) -> Iterator[PieceState]:
        """Wherever a piece gets in any number of moves, with only the walls in its way."""
        queue = [first]
        seen = {first}
        for state in queue:  # it grows as it is read
            yield state
            for following in self._moves(self._walls, state):
                if following not in seen:
                    seen.add(following)
                    queue.append(following)

    def _moves(self, board: str, state: PieceState) -> Iterator[PieceState]:
        square, symbol = state
        for target in self.rules.targets(board, symbol, square):
            for form in self.rules.forms(symbol, square, target):
                yield target, form


class _HallViolator(NamedTuple):
    """A set of n vertices of a bipartite graph that have only n - 1 neighbours."""

    vertices: list[int]
    neighbours: list[int]


def _hall_violator(
    left: Iterable[int], right: list[int], are_joined: Callable[[int, int], bool]
) -> _HallViolator | None:
    """By Hall's theorem, a violator exists unless a matching covers every left vertex."""
    partner: dict[int, int] = {}

    def augment(vertex: int, tried: set[int]) -> bool:
        """Match a vertex along an augmenting path, if there is one."""
        # Unmatched vertices come first, and the vertex's own square first of all.
        for other in sorted(right, key=lambda other: (other in partner, other != vertex)):
            if other in tried or not are_joined(vertex, other):
                continue
            tried.add(other)
            if other not in partner or augment(partner[other], tried):
                partner[other] = vertex
                return True
        return False

    for vertex in left:
        tried: set[int] = set()
        if not augment(vertex, tried):
            return _HallViolator(
                sorted([vertex, *(partner[other] for other in tried)]), sorted(tried)
            )
    return None
