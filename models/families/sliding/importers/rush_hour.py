"""Rush Hour boards as people keep them, and which car is the red one."""

import re
import unicodedata
from pathlib import Path

from saitan.models.errors import InputError, at, quoted
from saitan.models.families.sliding.importers.blocks import (
    SPACES_ARE_GAPS,
    check_for_a_gap,
    with_wide_spaces_as_gaps,
)
from saitan.models.families.sliding.keys import (
    EMPTY,
    Grid,
    car_park,
    cells_by_sign,
    in_rows,
    is_horizontal,
    is_vertical,
    lines,
    signs,
)
from saitan.models.formats import fields
from saitan.models.formats.imported import Imported
from saitan.models.puzzle import Keys

SIDE = 6
EXIT_ROW = 3  # on the usual board, counted from 1
OTHER_REDS = "XRr"

_CELLS = r"[\w.#*-]{36}"
_DATABASE_ROW = rf"(?:\d+[\s,]+)?({_CELLS})(?:[\s,]+\d+)?"  # moves, board, positions
# A short board and the figures beside it must not be run together into 36 cells.
_WHOLE_LINE = rf"{_DATABASE_ROW}|[\w.#*-]{{6}}(?:[\s,/]+[\w.#*-]{{6}}){{5}}|\S(?:[\s,]+\S){{35}}"
_RED_CAR = "AA|XX|RR|rr"
_COMMENT = r"#|#+\s.*|(;|//|```).*"
# A row, a board, or a board in six groups. A '#' before one of these is a wall, not a comment.
_SPACED_CELLS = r"\S(?:\s+\S){5}|\S(?:\s+\S){35}|\S{6}(?:\s+\S{5,7}){5}"


def bare_rush_hour(text: str, goal: str | None) -> Keys | None:
    """The keys for six lines, one line or a row of Fogleman's database, with a red car in it."""
    if goal is not None:
        return None
    rows = [line.strip() for line in unicodedata.normalize("NFKC", text).split("\n")]
    rows = [row for row in rows if row and not _is_comment(row)]
    in_line = re.fullmatch(_DATABASE_ROW, "\n".join(rows))
    if in_line and len(rows) == 1:
        board = in_line[1]
    else:
        grid = signs("\n".join(rows).replace(",", "").replace("/", "\n"))
        if [len(row) for row in grid] not in ([SIDE] * SIDE, [SIDE * SIDE]):
            return None
        board = "".join(grid)
    if not (re.fullmatch(_CELLS, board, re.ASCII) and re.search(_RED_CAR, board)):
        return None
    return {"kind": "rush-hour", "start": board}


def _is_comment(line: str) -> bool:
    return bool(re.fullmatch(_COMMENT, line)) and not re.fullmatch(rf"(?=#)({_SPACED_CELLS})", line)


def rush_hour_line(line: str) -> Keys:
    """The keys for a line of a collection."""
    is_one_board = re.fullmatch(_WHOLE_LINE, line)
    keys = bare_rush_hour(line, None) if is_one_board else None
    if keys is None:
        raise InputError(f"{quoted(line)} is not a Rush Hour board of 36 cells with a red car")
    return keys | {"title": keys["start"]}


def import_rush_hour(typed: Keys, folder: Path | None) -> Imported:
    fields.keys(typed, ("kind", "start"), ("metric", "car"))
    with at("start"):
        start = typed["start"]
        in_line = re.fullmatch(_DATABASE_ROW, "\n".join(lines(start)).strip())
        if in_line:
            start = in_line[1]
        filled = with_wide_spaces_as_gaps(start)
        rows = signs(filled or start)
        board = car_park(rows)
        check_for_a_gap(board)
        keys = typed | {"start": board}
        assumed = [SPACES_ARE_GAPS] if filled else []
        if len(rows) == 1 and len(board) != SIDE:
            assumed.append(f"the board is {len(board)} by {len(board)}")
        if _may_have_a_car_named_o(rows, len(board[0])):
            assumed.append("'o' is an empty cell, and no car")
        if "car" not in keys:
            red, is_in_doubt = _red_car(board, "".join(rows))
            if red != "A":
                keys["car"] = red
            if is_in_doubt:
                assumed.append(f"{red} is the red car")
    return Imported(keys, assumed=tuple(assumed))


def _may_have_a_car_named_o(rows: list[str], width: int) -> bool:
    """Whether '.' marks empty cells too, and the cells marked 'o' lie as a car would."""
    cells = cells_by_sign(in_rows("".join(rows), width))
    marked = cells.get("o", [])
    return EMPTY in cells and (is_horizontal(marked) or is_vertical(marked))


def _red_car(board: Grid, cells: str) -> tuple[str, bool]:
    """The red car's name, and whether that is a guess which the verdict must name."""
    horizontal_rows = {
        name: places[0][0] + 1
        for name, places in cells_by_sign(board).items()
        if is_horizontal(places)
    }
    rivals = [name for name in OTHER_REDS if name in horizontal_rows]
    is_usual_board = len(board) == len(board[0]) == SIDE
    if is_usual_board:
        rivals = [name for name in rivals if horizontal_rows[name] == EXIT_ROW]
    if not is_usual_board or horizontal_rows.get("A") == EXIT_ROW:
        return "A", bool(rivals)
    if len(rivals) > 1:
        raise InputError(
            f"{' and '.join(rivals)} lie on row {EXIT_ROW}; "
            f'say which is the red car, as in car = "{rivals[0]}"'
        )
    if rivals:
        return rivals[0], True
    if "xx" in cells[SIDE * (EXIT_ROW - 1) : SIDE * EXIT_ROW]:
        raise InputError(
            f"'x' is a wall, but the 'xx' on row {EXIT_ROW} may be the red car; "
            "write 'XX' if it is, and '##' if it is not"
        )
    return "A", True  # `read_rush_hour` refuses it unless it is horizontal
