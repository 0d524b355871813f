"""Read a kanji diagram whose empty squares are full-width spaces, which editors trim."""

from saitan.models.errors import InputError
from saitan.models.families.board.importers import cells
from saitan.models.families.board.importers.cells import SPACE, Line
from saitan.models.families.board.importers.position import Position
from saitan.models.families.board.pieces import EMPTY, FULL_SIDE, check_size


def read_spaced(lines: list[Line], is_boxed: bool) -> Position:
    """The board. If trailing spaces are gone, its rows are left as short as they were written."""
    filled = [line for line in lines if line.cells]
    _refuse_ambiguous(filled)
    longest = max(len("".join(line.cells).rstrip(SPACE)) for line in filled)
    width = max(cells.usual_width(filled), longest)
    if not any(line.cells[-1] == SPACE for line in filled):
        return _read_trimmed(lines, width)

    # Trailing spaces survived, so a line with nothing on it was never a rank.
    cropped = [line._replace(cells=line.cells[:width]) for line in filled]
    rows = tuple(row.replace(SPACE, EMPTY) for row in cells.rectangle(cropped, "line"))
    ends_are_intact = is_boxed or filled[-1].cells[-1] == SPACE
    return Position(rows, states_size=ends_are_intact and cropped == filled)


def _read_trimmed(lines: list[Line], width: int) -> Position:
    """A blank line is an empty rank, unless it could be mere spacing, which is refused."""
    blank = [line for line in lines if not line.cells]
    some_are_short = any(0 < len(line.cells) < width for line in lines)
    if blank and len(lines) != FULL_SIDE and not some_are_short:
        raise InputError(
            f"line {blank[0].number} is blank: delete it, or write an empty rank with ・"
        )
    check_size(len(lines), width)
    has_dots = any(EMPTY in line.cells for line in lines)
    rows = tuple("".join(line.cells).replace(SPACE, EMPTY) for line in lines)
    return Position(rows, trimmed=True, states_size=has_dots)


def _refuse_ambiguous(lines: list[Line]) -> None:
    """Refuse unknown pieces, and half-width spaces that stand for empty squares."""
    half_width = _uses_half_width_spaces(lines)
    widest = max(len(line.cells) for line in lines)
    for line in lines:
        cells.refuse_unknown(line, "line")
        # Spaces may stand between all the squares of a full row, but not for some empty ones.
        evenly_spaced = len(line.text.split()) in (1, len(line.cells))
        full_row = len(line.cells) == widest and evenly_spaced
        if half_width and not full_row:
            raise InputError(
                f"line {line.number}: half-width spaces do not say how many squares are empty; "
                "write each empty square as ・ or as a full-width space"
            )


def _uses_half_width_spaces(lines: list[Line]) -> bool:
    """Whether the diagram is laid out with them alone: inside rows, or to indent short rows."""
    if any(SPACE in line.cells for line in lines):
        return False
    if any(" " in line.text.strip() for line in lines):
        return True
    indents = {len(line.text) - len(line.text.lstrip()) for line in lines}
    widths = {len(line.cells) for line in lines}
    return len(indents) > 1 and len(widths) > 1
