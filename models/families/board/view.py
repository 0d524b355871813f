"""A board as a text diagram, and as shapes for a picture."""

from collections.abc import Sequence
from string import ascii_lowercase

from rich.cells import cell_len

from saitan.models.drawing.scene import (
    ANYTHING,
    Placed,
    Point,
    Scene,
    Shape,
    box,
    label,
    without_band,
)
from saitan.models.families.board import japanese
from saitan.models.families.board.pieces import (
    ANY,
    CAPITALS_TURN,
    EMPTY,
    HOLE,
    UNPROMOTED,
    Game,
    kanji_number,
)
from saitan.models.families.board.rules import BoardRules
from saitan.models.parts.view import View

WIDE_MARKS = {EMPTY: "・", HOLE: "＃", ANY: "？"}
KOMA = ((0.5, 0.06), (0.79, 0.17), (0.88, 0.93), (0.12, 0.93), (0.21, 0.17))  # a shogi piece
FIGURES = {"K": "♚", "Q": "♛", "R": "♜", "B": "♝", "N": "♞"}
NOT_AN_EMOJI = "\ufe0e"
MARGIN = 0.1
LABEL_MARGIN = 0.6


class BoardView(View[str]):
    def __init__(self, rules: BoardRules) -> None:
        self.game = rules.game
        self.goal = rules.goal

    def diagram(self, position: str) -> str:
        board = diagram(self.game, self.game.board(position))
        if not self.game.takes_turns:
            return board
        side = "White" if position.endswith(CAPITALS_TURN) else "Black"
        return f"{board}\n{side} to move"

    def goal_diagram(self) -> str:
        return diagram(self.game, self.goal)

    def scene(self, position: str) -> Scene:
        game = self.game
        ground = []
        pieces = []
        for square, symbol in enumerate(game.board(position)):
            floor = _floor(game, symbol, *divmod(square, game.width))
            ground.append(Placed(floor, *_corner(game, square)))
            if symbol not in (EMPTY, HOLE):
                pieces.append(placed_piece(game, symbol, square))
        ground += _shogi_labels(game) if game.shogi else _chess_labels(game)
        margins = MARGIN + LABEL_MARGIN
        return Scene(game.width + margins, game.height + margins, tuple(ground), tuple(pieces))

    def side_by_side(self, positions: Sequence[str]) -> list[Scene]:
        """Only the ranks from the first in which something moves to the last."""
        game = self.game
        scenes = list(map(self.scene, positions))
        ranks = zip(*(game.rows(game.board(position)) for position in positions), strict=True)
        busy = [row for row, versions in enumerate(ranks) if len(set(versions)) > 1]
        if not busy:
            return scenes
        _, top = _corner(game, 0)
        below = busy[-1] + 1
        upper_parts = (without_band(scene, top + below, game.height - below) for scene in scenes)
        return [without_band(scene, top, busy[0]) for scene in upper_parts]

    def goal_scene(self) -> Scene:
        return self.scene(self.goal)


def placed_piece(game: Game, symbol: str, square: int) -> Placed:
    if symbol == ANY:
        return Placed(ANYTHING, *_corner(game, square))
    shape = _shogi_piece(game, symbol) if game.shogi else _chess_piece(game, symbol)
    return Placed(shape, *_corner(game, square))


def _corner(game: Game, square: int) -> Point:
    """Shogi has its labels above and on the right; chess has them below and on the left."""
    row, column = divmod(square, game.width)
    if game.shogi:
        return MARGIN + column, LABEL_MARGIN + row
    return LABEL_MARGIN + column, MARGIN + row


def diagram(game: Game, board: str) -> str:
    return _shogi_diagram(game, board) if game.shogi else _chess_diagram(game, board)


def _shogi_diagram(game: Game, board: str) -> str:
    """The BOD layout, which shogi programs and `read_diagram` both read."""
    files = [_file_heading(file) for file in range(game.width, 0, -1)]
    edge = "+" + "---" * game.width + "+"
    lines = ["  " + " ".join(files), edge]
    for rank, row in enumerate(game.rows(board), 1):
        squares = "".join(_shogi_square(game, symbol) for symbol in row)
        lines.append(f"|{squares}|{kanji_number(rank)}")
    lines.append(edge)
    return "\n".join(lines)


def _file_heading(file: int) -> str:
    """A file's number in two columns."""
    return str(file) if file > 9 else str(file).translate(japanese.WIDE)


def _shogi_square(game: Game, symbol: str) -> str:
    """A square in three columns."""
    owner = "v" if symbol.islower() else " "
    sign = WIDE_MARKS.get(symbol) or game.piece(symbol).sign
    padding = " " * (2 - cell_len(sign))
    return owner + sign + padding


def _chess_diagram(game: Game, board: str) -> str:
    lines = []
    for row, squares in enumerate(game.rows(board)):
        lines.append(f"{game.height - row:2} | {' '.join(squares)} |")
    lines.append("     " + " ".join(ascii_lowercase[: game.width]))
    return "\n".join(lines)


def _floor(game: Game, symbol: str, row: int, column: int) -> Shape:
    if symbol == HOLE:
        return Shape("wall", box(1, 1))
    coloured_like_a1 = (game.height - row + column) % 2 == 1
    if coloured_like_a1 and not game.shogi:
        return Shape("dark", box(1, 1))
    return Shape("board", box(1, 1))


def _shogi_labels(game: Game) -> list[Placed]:
    files = [
        label(str(game.width - column), MARGIN + column + 0.5, 0.3) for column in range(game.width)
    ]
    ranks = [
        label(kanji_number(row + 1), game.width + 0.4, LABEL_MARGIN + row + 0.5)
        for row in range(game.height)
    ]
    return files + ranks


def _chess_labels(game: Game) -> list[Placed]:
    files = [
        label(ascii_lowercase[column], LABEL_MARGIN + column + 0.5, game.height + 0.4)
        for column in range(game.width)
    ]
    ranks = [label(str(game.height - row), 0.3, MARGIN + row + 0.5) for row in range(game.height)]
    return files + ranks


def _shogi_piece(game: Game, symbol: str) -> Shape:
    return Shape(
        "pale",
        KOMA,
        game.piece(symbol).sign,
        middle=(0.5, 0.56),
        ink="red" if symbol in UNPROMOTED else "dark",
        upside_down=symbol.islower(),
        serif=True,
    )


def _chess_piece(game: Game, symbol: str) -> Shape:
    sign = game.piece(symbol).sign
    figure = FIGURES[sign] + NOT_AN_EMOJI if sign in FIGURES else sign
    return Shape("piece", text=figure, ink="dark" if symbol.islower() else "light")
