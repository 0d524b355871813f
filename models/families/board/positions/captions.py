"""Tell the rows of a diagram that has no frame from the text around it."""

import re
from itertools import pairwise

from saitan.models.families.board.pieces import EMPTY
from saitan.models.families.board.positions.cells import SPACE, Line

RULED_LINE = re.compile(r"\s*[-=+~─━═―ー－＝—┌┐└┘┏┓┗┛┬┴`]{3,}\s*")
NARROW_BOARD = 5  # up to this width, a caption is seldom exactly as wide as the board


def split_captions(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """The lines of the board, and the lines of text before and after it."""
    boxed = _between_ruled_lines(lines)
    lines = boxed or lines
    width = max((len(line.cells) for line in lines if not line.strange), default=0)
    lines = [line for line in lines if not RULED_LINE.fullmatch(line.text)]

    rows = [i for i, line in enumerate(lines) if _is_row(line, width, in_box=bool(boxed))]
    first = rows[0] if rows else 0
    end = rows[-1] + 1 if rows else 0
    captions = [line for line in lines[:first] + lines[end:] if line.strange]
    return lines[first:end], captions


def _between_ruled_lines(lines: list[Line]) -> list[Line]:
    """The lines inside the ruled lines that enclose rows of squares, if any do."""
    ruled = [i for i, line in enumerate(lines) if RULED_LINE.fullmatch(line.text)]
    understood = [i for i, line in enumerate(lines) if line.text.strip() and not line.strange]
    edges = []
    for top, bottom in pairwise(ruled):
        if any(top < i < bottom for i in understood):
            edges += [top, bottom]
    if not edges:
        return []
    return lines[edges[0] + 1 : edges[-1]]


def _is_row(line: Line, width: int, in_box: bool) -> bool:
    """Whether a line is meant as a row.

    The test is generous: a slip in the first or last row must be reported, and not dropped as a
    caption.
    """
    shown = [cell for cell in line.cells if cell != SPACE]
    if not shown:
        return in_box or bool(line.cells)

    strange_share = len(line.strange) / len(shown)
    dotted = EMPTY in line.cells
    mostly_squares = strange_share <= (1 / 3 if dotted else 1 / 5)

    all_alike = len(set(line.cells)) == 1
    narrow_with_a_square = width <= NARROW_BOARD and strange_share < 1
    like_a_row = strange_share <= 1 / 2 or dotted or all_alike or narrow_with_a_square
    as_wide = len(line.cells) == width

    begins_with_a_row = len(line.cells) >= width and set(line.strange).isdisjoint(
        line.cells[:width]
    )
    return mostly_squares or (as_wide and like_a_row) or begins_with_a_row
