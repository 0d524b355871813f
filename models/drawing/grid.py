"""What a user's `draw` returns: a text, or a grid of cells, which is shown as a coloured board."""

import zlib
from collections.abc import Sequence
from functools import lru_cache

from rich.cells import cell_len

from saitan.models.drawing.scene import Placed, Scene, Shape, box
from saitan.models.errors import InputError, quoted

Cell = str | int | None
Drawing = str | Sequence[Sequence[Cell]]
"""A text, or rows of cells. A row may be a string, with a cell in each character."""

MAX_SIDE = 100
MARGIN = 0.1
EMPTY, WALL, OUTSIDE, LIT = ".", "#", " ", "●"
HUES = {"red": 2, "orange": 28, "yellow": 52, "green": 135, "cyan": 185, "blue": 218}
HUES |= {"purple": 275, "pink": 325}


def checked(drawing: object) -> str | list[list[str]]:
    """Validate what `draw` returned. Text is unchanged, and each cell becomes a string."""
    if isinstance(drawing, str):
        return drawing
    if not isinstance(drawing, list | tuple) or not all(
        isinstance(row, list | tuple | str) for row in drawing
    ):
        raise InputError(f"expected a string, or a list of rows of cells, not {quoted(drawing)}")
    if max([len(drawing), *map(len, drawing)]) > MAX_SIDE:
        raise InputError(f"the grid is larger than {MAX_SIDE} by {MAX_SIDE}, the limit")
    return [list(map(_sign, row)) for row in drawing]


def _sign(cell: object) -> str:
    if cell is None or cell is False or cell == "":
        return EMPTY
    if not isinstance(cell, str | int):
        raise InputError(f"a cell is a string, a whole number or None, not {quoted(cell)}")
    return LIT if cell is True else str(cell)


def diagram(drawing: str | list[list[str]]) -> str:
    if isinstance(drawing, str):
        return drawing
    width = max((cell_len(sign) for row in drawing for sign in row), default=1)
    rows = (" ".join(" " * (width - cell_len(sign)) + sign for sign in row) for row in drawing)
    return "\n".join(row.rstrip() for row in rows)


def scene(drawing: str | list[list[str]]) -> Scene | str:
    """Walls are drawn as pieces, not as ground, since they may move in a user's puzzle."""
    if isinstance(drawing, str):
        return drawing
    cells = [
        (sign, column + MARGIN, row + MARGIN)
        for row, signs in enumerate(drawing)
        for column, sign in enumerate(signs)
        if sign != OUTSIDE
    ]
    floor = Shape("floor", box(1, 1))
    return Scene(
        width=max(map(len, drawing), default=0) + 2 * MARGIN,
        height=len(drawing) + 2 * MARGIN,
        ground=tuple(Placed(floor, x, y) for _, x, y in cells),
        pieces=tuple(Placed(_shape(sign), x, y) for sign, x, y in cells if sign != EMPTY),
    )


@lru_cache(maxsize=1000)
def _shape(sign: str) -> Shape:
    """A colour's name is that colour. Any other sign has a colour that depends on it alone."""
    if sign == WALL:
        return Shape("wall", box(1, 1))
    if sign.lower() in HUES:
        return Shape("piece", box(1, 1, 0.08), hue=HUES[sign.lower()])
    hue = zlib.crc32(sign.encode(errors="replace")) % 360
    if len(sign) == 1:  # by the golden angle, so that neighbours in the alphabet differ most
        hue = 137 * ord(sign) % 360
    return Shape("piece", box(1, 1, 0.08), sign, hue=hue)
