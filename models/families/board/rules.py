"""The plain rules of shogi and chess boards: look at the position and walk each piece."""

from collections.abc import Iterator

from saitan.models.families.board.pieces import EMPTY, PROMOTED, Game

LAST_ROWS = {"P": 1, "L": 1, "N": 2}  # where the piece could never move again


class Rules:
    def __init__(self, game: Game, start: str) -> None:
        self.game = game
        self.movers = {s for p in game.pieces for s in (p, p.lower()) if game.may_move(s)}
        self.names = [game.usi(square) for square in range(len(start))]
        self._lines: dict[tuple[str, int], list[list[int]]] = {}
        # White stands still, so which pieces might attack a square is settled at the start.
        self.threats: dict[int, list[tuple[str, int]]] = {}
        if game.full_rules:
            bare = "".join(EMPTY if s in self.movers else s for s in start)
            for square, symbol in enumerate(start):
                for target in self.targets(bare, symbol, square) if symbol.islower() else ():
                    self.threats.setdefault(target, []).append((symbol, square))

    def moves(self, board: str) -> Iterator[tuple[str, str]]:
        for origin, symbol in enumerate(board):
            if symbol in self.movers:
                lifted = board[:origin] + EMPTY + board[origin + 1 :]
                for target in self.targets(board, symbol, origin):
                    for landed in self.forms(symbol, origin, target):
                        after = lifted[:target] + landed + lifted[target + 1 :]
                        if self.attacker(after) is None:
                            plus = "" if landed == symbol else "+"
                            yield self.names[origin] + self.names[target] + plus, after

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

    def forms(self, symbol: str, origin: int, target: int) -> str:
        """What the piece may be once it has moved: itself, its promotion, or either."""
        if min(origin, target) >= 27 or symbol not in PROMOTED or not self.game.full_rules:
            return symbol
        stuck = target // 9 < LAST_ROWS.get(symbol, 0)
        return PROMOTED[symbol] if stuck else symbol + PROMOTED[symbol]

    def attacker(self, board: str) -> int | None:
        """The square of a White piece that attacks a Black king."""
        king = board.find("K")
        while king >= 0:
            for symbol, square in self.threats.get(king, ()):
                if king in self.targets(board[:king] + EMPTY + board[king + 1 :], symbol, square):
                    return square
            king = board.find("K", king + 1)
        return None

    def lines(self, symbol: str, origin: int) -> list[list[int]]:
        """The squares in each of a piece's directions, nearest first, on an empty board."""
        if (lines := self._lines.get((symbol, origin))) is None:
            piece, width, height = self.game.piece(symbol), self.game.width, self.game.height
            facing = -1 if symbol.islower() else 1
            lines = self._lines[symbol, origin] = []
            for offsets, reach in ((piece.steps, 1), (piece.slides, max(width, height))):
                for right, forward in offsets:
                    row, column = divmod(origin, width)
                    line = []
                    for _ in range(reach):
                        row, column = row - facing * forward, column + facing * right
                        if not (0 <= row < height and 0 <= column < width):
                            break
                        line.append(row * width + column)
                    lines.append(line)
        return lines
