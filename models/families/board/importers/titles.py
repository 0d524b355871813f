"""Tell the ranks of a diagram that has no frame from the titles and ruled lines around it."""

import re
from itertools import pairwise
from typing import NamedTuple

from saitan.models.errors import InputError, quoted
from saitan.models.families.board.importers.cells import SPACE, Line
from saitan.models.families.board.pieces import EMPTY, FULL_SIDE

RULED_LINE = re.compile(r"\s*[-=+~─━═―ー－＝—┌┐└┘┏┓┗┛┬┴`]{3,}\s*")
HASHES = re.compile(r"\s*#{3,}\s*")
COMMENT = re.compile(r"[ \t]*#[ \t]")
NARROW_BOARD = 5  # up to this width, a title is seldom exactly as wide as the board


class Page(NamedTuple):
    """A diagram's ranks, with notes and assumptions about the lines that were skipped."""

    ranks: list[Line]
    """Blank lines among them are kept."""
    notes: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()
    is_boxed: bool = False
    """Whether ruled lines mark the board's top and bottom."""


def title_note(number: int, text: str) -> str:
    return f"line {number}, {quoted(text.strip())}, is taken as a title"


def without_titles(lines: list[Line], kanji: bool) -> Page:
    """Each skipped line gets a note or, if it could have been a rank, an assumption."""
    understood = [line for line in lines if line.cells and not line.unknown]
    plain = [n for n in understood if not COMMENT.match(n.text) and not HASHES.fullmatch(n.text)]
    width = max((len(line.cells) for line in plain or understood), default=0)
    is_spaced = not plain or any(" " in line.text.strip() for line in plain)

    borders = [line for line in lines if RULED_LINE.fullmatch(line.text)]
    hashes = _hashes_as_borders(understood, width) if kanji else []
    text = [line for line in lines if line not in borders + hashes]
    candidates = [line for line in text if not _is_comment(line, width, is_spaced)]
    box = _box(sorted(borders + hashes), candidates)
    inside = [line for line in candidates if not box or line.number in box]
    numbers = [line.number for line in inside if _is_rank(line, width, in_box=bool(box))]
    ranks = [line for line in inside if numbers and numbers[0] <= line.number <= numbers[-1]]

    skipped = [line for line in text if line not in ranks and line.text.strip()]
    for line in skipped:
        if line in plain and len(line.cells) == width:
            raise InputError(f"line {line.number} is a rank, but is outside the ruled lines")
    has_short_ranks = any(len(line.cells) < width for line in ranks if line.cells)
    doubtful = [line for line in skipped if _could_be_rank(line, width, has_short_ranks)]
    notes = tuple(title_note(line.number, line.text) for line in skipped if line not in doubtful)
    doubtful += [line for line in hashes if len(line.cells) == width]
    assumed = tuple(f"line {line.number} is not a rank" for line in sorted(doubtful))
    return Page(ranks, notes, assumed, bool(box))


def _hashes_as_borders(understood: list[Line], width: int) -> list[Line]:
    """The rows of # at the top and bottom of a kanji diagram that are not ranks of holes.

    They have another width than the board, or enclose the bottom of a 9x9 board.
    """
    edges = [line for line in understood[:1] + understood[1:][-1:] if HASHES.fullmatch(line.text)]
    if len(edges) == 2 and width == FULL_SIDE and len(understood) < FULL_SIDE:
        return edges
    return [line for line in edges if len(line.cells) != width]


def _is_comment(line: Line, width: int, is_spaced: bool) -> bool:
    """Where spaces stand between the squares, "# . K" is a rank that begins with a hole."""
    like_a_rank = is_spaced and (not line.unknown or len(line.cells) == width)
    return bool(COMMENT.match(line.text)) and not like_a_rank


def _box(borders: list[Line], lines: list[Line]) -> range:
    """The numbers of the lines inside the ruled lines that enclose rows of squares, if any do."""
    understood = [line.number for line in lines if line.text.strip() and not line.unknown]
    edges = []
    for top, bottom in pairwise(border.number for border in borders):
        if any(top < number < bottom for number in understood):
            edges += [top, bottom]
    return range(edges[0] + 1, edges[-1]) if edges else range(0)


def _is_rank(line: Line, width: int, in_box: bool) -> bool:
    """Whether a line is meant as a rank. A mistyped rank counts, so that its error is reported."""
    shown = [cell for cell in line.cells if cell != SPACE]
    if not shown:
        return in_box or bool(line.cells)
    dotted = EMPTY in line.cells
    unknown_share = len(line.unknown) / len(shown)
    if len(line.cells) == width:
        all_alike = len(set(line.cells)) == 1
        narrow_with_a_square = width <= NARROW_BOARD and unknown_share < 1
        return dotted or unknown_share <= 1 / 2 or all_alike or narrow_with_a_square
    begins_with_a_rank = len(line.cells) > width and not {*line.unknown} & {*line.cells[:width]}
    return begins_with_a_rank or unknown_share <= (1 / 3 if dotted else 1 / 5)


def _could_be_rank(line: Line, width: int, has_short_ranks: bool) -> bool:
    """Whether a skipped line is about as wide as a rank, or contains a whole rank."""
    shortest = 1 if has_short_ranks else width - 1
    squares = "".join(" " if cell in line.unknown else "x" for cell in line.cells)
    return shortest <= len(line.cells) <= width + 1 or "x" * width in squares
