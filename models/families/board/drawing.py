"""A board as a text diagram, as shapes, and as a KIF record."""

from collections.abc import Sequence

from rich.cells import cell_len

from saitan.models.drawing.scene import Placed, Scene, Shape, box, label
from saitan.models.families.board import japanese, notation
from saitan.models.families.board.pieces import ANY, EMPTY, HOLE, UNPROMOTED, Game, kanji_number
from saitan.models.families.board.rules import Rules

KOMA = ((0.5, 0.06), (0.79, 0.17), (0.88, 0.93), (0.12, 0.93), (0.21, 0.17))
FIGURES = dict(zip("KQRBN", "♚♛♜♝♞", strict=True))


def diagram(game: Game, board: str) -> str:
    """For shogi this is the BOD layout, which shogi programs and `read_diagram` both read."""
    rows = [board[i : i + game.width] for i in range(0, len(board), game.width)]
    if not game.shogi:
        lines = [f"{game.height - i:2} | {' '.join(row)} |" for i, row in enumerate(rows)]
        return "\n".join([*lines, "     " + " ".join(chr(97 + i) for i in range(game.width))])

    def cell(symbol: str) -> str:
        sign = {EMPTY: "・", HOLE: "＃", ANY: "？"}.get(symbol) or game.piece(symbol).sign
        return ("v" if symbol.islower() else " ") + sign + " " * (2 - cell_len(sign))

    files = (str(n) if n > 9 else str(n).translate(japanese.WIDE) for n in range(game.width, 0, -1))
    edge = "+" + "---" * game.width + "+"
    lines = [f"|{''.join(map(cell, row))}|{kanji_number(i)}" for i, row in enumerate(rows, 1)]
    return "\n".join(["  " + " ".join(files), edge, *lines, edge])


def scene(game: Game, board: str) -> Scene:
    left, top = (0.1, 0.6) if game.shogi else (0.6, 0.1)
    ground, pieces = [], []
    for square, symbol in enumerate(board):
        row, column = divmod(square, game.width)
        x, y = left + column, top + row
        dark = not game.shogi and (game.height - row + column) % 2 == 1
        floor = Shape("wall" if symbol == HOLE else "dark" if dark else "board", box(1, 1))
        ground.append(Placed(floor, x, y))
        if symbol not in (EMPTY, HOLE):
            pieces.append(Placed(_piece(game, symbol), x, y))
    for column in range(game.width):
        text, y = (
            (game.width - column, 0.3) if game.shogi else (chr(97 + column), game.height + 0.4)
        )
        ground.append(label(str(text), left + column + 0.5, y))
    for row in range(game.height):
        text, x = (
            (kanji_number(row + 1), game.width + 0.4) if game.shogi else (game.height - row, 0.3)
        )
        ground.append(label(str(text), x, top + row + 0.5))
    return Scene(game.width + 0.7, game.height + 0.7, tuple(ground), tuple(pieces))


def _piece(game: Game, symbol: str) -> Shape:
    sign, other = game.piece(symbol).sign, symbol.islower()
    if not game.shogi:
        figure = FIGURES[sign] + "\ufe0e" if sign in FIGURES else sign
        return Shape("piece", text=figure, ink="dark" if other else "light")
    return Shape(
        "pale",
        KOMA,
        sign,
        (0.5, 0.56),
        ink="red" if symbol in UNPROMOTED else "dark",
        upside_down=other,
        serif=True,
    )


def kif(rules: Rules, start: str, moves: Sequence[str]) -> bytes:
    """Black's moves with a pass by White between them, in Shift_JIS as `.kif` requires."""
    game, board = rules.game, start
    lines = ["#KIF version=2.0 encoding=Shift_JIS", "後手の持駒：なし", diagram(game, start)]
    lines += ["先手の持駒：なし", "先手：", "後手：", "手数----指手---------消費時間--"]
    for count, usi in enumerate(moves):
        origin, target, promotes = notation.parse_usi(game, usi)
        if count:
            lines.append(f"{2 * count:4} パス")
        move = japanese.square_name(game, target) + japanese.long_sign(game, board[origin])
        lines.append(
            f"{2 * count + 1:4} {move}{'成' * promotes}({9 - origin % 9}{origin // 9 + 1})"
        )
        board = dict(rules.moves(board))[usi]
    return "\n".join([*lines, ""]).replace("\n", "\r\n").encode("cp932")
