"""A board as a text diagram, and as shapes for a picture."""

from string import ascii_lowercase

from rich.cells import cell_len

from saitan.models.drawing.scene import Placed, Scene, Shape, box, label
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
        """Shogi has its labels above and on the right; chess has them below and on the left."""
        game = self.game
        left = MARGIN if game.shogi else LABEL_MARGIN
        top = LABEL_MARGIN if game.shogi else MARGIN
        ground = []
        pieces = []
        for square, symbol in enumerate(game.board(position)):
            row, column = divmod(square, game.width)
            ground.append(Placed(_floor(game, symbol, row, column), left + column, top + row))
            if symbol not in (EMPTY, HOLE):
                shape = _shogi_piece(game, symbol) if game.shogi else _chess_piece(game, symbol)
                pieces.append(Placed(shape, left + column, top + row))
        ground += _shogi_labels(game) if game.shogi else _chess_labels(game)
        margins = MARGIN + LABEL_MARGIN
        return Scene(game.width + margins, game.height + margins, tuple(ground), tuple(pieces))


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
