"""The legal moves of shogi and chess boards, found by walking each piece over the position."""

from collections.abc import Callable, Iterator

from saitan.models.families.board.pieces import (
    CAPITALS_TURN,
    EMPTY,
    FULL_SIDE,
    PROMOTED,
    SMALL_TURN,
    Game,
    Offset,
    put,
)

ZONE_END = 3 * FULL_SIDE  # the squares before this one are Black's promotion zone
LAST_ROWS = {"P": 1, "L": 1, "N": 2}  # where the piece could never move again
NEXT_TURN = {CAPITALS_TURN: SMALL_TURN, SMALL_TURN: CAPITALS_TURN}


class Movement:
    """The moves on any board that has the same holes and immobile pieces as `start`."""

    def __init__(self, game: Game, start: str) -> None:
        self.game = game
        symbols = [*game.pieces, *map(str.lower, game.pieces)]
        self.movers = set(filter(game.may_move, symbols))
        small = set(filter(str.islower, self.movers))
        self.movers_in_turn = {CAPITALS_TURN: self.movers - small, SMALL_TURN: small}
        self._names = [game.usi(square) for square in range(len(start))]
        self._lines: dict[tuple[str, int], list[list[int]]] = {}
        self._threats = self._find_threats(start) if game.full_rules else {}

    def moves(self, position: str) -> Iterator[tuple[str, str]]:
        """Each legal move in USI, with the position after it."""
        return self._paths(position) if self.game.counts_paths else self.steps(position)

    def steps(self, position: str) -> Iterator[tuple[str, str]]:
        """Each ordinary move. Under the metric "path", these are the steps of the paths."""
        movers = self.movers
        board = position
        if self.game.takes_turns:
            turn = position[-1]
            movers = self.movers_in_turn[turn]
            board = position[:-1] + NEXT_TURN[turn]
        violation = self._violation_finder()
        for origin, symbol in enumerate(board):
            if symbol not in movers:
                continue
            # This is the inner loop of any search on the plain rules, so `put` is inlined.
            lifted = board[:origin] + EMPTY + board[origin + 1 :]
            for target in self.targets(board, symbol, origin):
                for landed in self.forms(symbol, origin, target):
                    after = lifted[:target] + landed + lifted[target + 1 :]
                    if violation(after) is None:
                        plus = "" if landed == symbol else "+"
                        yield self._names[origin] + self._names[target] + plus, after

    def _paths(self, board: str) -> Iterator[tuple[str, str]]:
        for origin, symbol in enumerate(board):
            if symbol in self.movers:
                yield from self._paths_from(board, origin)

    def _paths_from(self, board: str, origin: int) -> Iterator[tuple[str, str]]:
        """Each other board that legal steps of one piece lead to, by a path with the fewest."""
        violation = self._violation_finder()
        lifted = put(board, origin, EMPTY)
        seen = {(origin, board[origin])}
        queue = [(origin, board[origin], self._names[origin])]
        for square, symbol, name in queue:  # it grows as it is read
            for target in self.targets(lifted, symbol, square):
                for landed in self.forms(symbol, square, target):
                    if (target, landed) in seen:
                        continue
                    seen.add((target, landed))
                    after = put(lifted, target, landed)
                    if violation(after) is None:
                        longer = name + self._names[target] + ("" if landed == symbol else "+")
                        queue.append((target, landed, longer))
                        yield longer, after

    def _violation_finder(self) -> Callable[[str], object]:
        """The test for an illegal board: a forbidden attack, or a check. No game has both."""
        return self.attack if self.game.forbids_attacks else self.checking_piece

    def targets(self, board: str, symbol: str, origin: int) -> list[int]:
        """The empty squares that a piece reaches."""
        found = []
        for line in self.lines(symbol, origin):
            for square in line:
                if board[square] != EMPTY:
                    break
                if square not in found:
                    found.append(square)
        return found

    def origins(self, board: str, symbol: str, target: int) -> list[int]:
        """The squares from which a piece of one kind reaches an empty square."""
        squares = [square for square, there in enumerate(board) if there == symbol]
        return [square for square in squares if target in self.targets(board, symbol, square)]

    def forms(self, symbol: str, origin: int, target: int) -> str:
        """What the piece may be once it has moved: itself, its promotion, or either."""
        touches_zone = origin < ZONE_END or target < ZONE_END
        if not (touches_zone and symbol in PROMOTED and self.game.full_rules):
            return symbol
        if target // FULL_SIDE < LAST_ROWS.get(symbol, 0):
            return PROMOTED[symbol]
        return symbol + PROMOTED[symbol]

    def checking_piece(self, board: str) -> int | None:
        """The square of a White piece that attacks a Black king."""
        king = board.find("K")
        while king >= 0:
            for symbol, square in self._threats.get(king, ()):
                if king in self.targets(put(board, king, EMPTY), symbol, square):
                    return square
            king = board.find("K", king + 1)
        return None

    def attack(self, board: str) -> tuple[int, int] | None:
        """The squares of a chess piece, and of one of the other colour that it could capture."""
        for origin, symbol in enumerate(board):
            if symbol not in self.movers:
                continue
            for line in self.lines(symbol, origin):
                for square in line:
                    met = board[square]
                    if met in self.movers and met.islower() != symbol.islower():
                        return origin, square
                    if met != EMPTY:
                        break
        return None

    def without_movers(self, board: str) -> str:
        """The board with only what never changes: holes, and the pieces that stand still."""
        return "".join(EMPTY if symbol in self.movers else symbol for symbol in board)

    def lines(self, symbol: str, origin: int) -> list[list[int]]:
        """The squares in each of a piece's directions, nearest first, on an empty board."""
        lines = self._lines.get((symbol, origin))
        if lines is None:
            piece = self.game.piece(symbol)
            far = max(self.game.width, self.game.height)
            lines = [self._line(symbol, origin, offset, 1) for offset in piece.steps]
            lines += [self._line(symbol, origin, offset, far) for offset in piece.slides]
            self._lines[symbol, origin] = lines
        return lines

    def _line(self, symbol: str, origin: int, offset: Offset, reach: int) -> list[int]:
        right, forward = offset
        facing = -1 if symbol.islower() else 1
        row, column = divmod(origin, self.game.width)
        line = []
        for _ in range(reach):
            row -= facing * forward
            column += facing * right
            if not (0 <= row < self.game.height and 0 <= column < self.game.width):
                break
            line.append(row * self.game.width + column)
        return line

    def _find_threats(self, start: str) -> dict[int, list[tuple[str, int]]]:
        """For each square, the White pieces that might attack it, with their own squares.

        White stands still, so this is settled at the start.
        """
        bare = self.without_movers(start)
        threats: dict[int, list[tuple[str, int]]] = {}
        for square, symbol in enumerate(start):
            if symbol.islower():
                for target in self.targets(bare, symbol, square):
                    threats.setdefault(target, []).append((symbol, square))
        return threats
