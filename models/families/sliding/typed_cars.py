"""Rush Hour boards as people keep them, and which car is the red one."""

import re
import unicodedata
from pathlib import Path

from saitan.models.errors import InputError, at, quoted
from saitan.models.families.sliding.reading import (
    Grid,
    car_park,
    cells_by_sign,
    is_level,
    lines,
    signs,
)
from saitan.models.families.sliding.typed_blocks import check_for_a_gap, with_wide_spaces_as_gaps
from saitan.models.puzzle import Keys
from saitan.models.reading import fields
from saitan.models.reading.imported import Imported

SIDE = 6
EXIT_ROW = 3  # on the usual board, counted from 1
OTHER_REDS = "XRr"

_CELLS = r"[\w.#*-]{36}"
_DATABASE_ROW = rf"(?:\d+[\s,]+)?({_CELLS})(?:[\s,]+\d+)?"  # moves, board, positions
# A short board and the figures beside it must not be run together into 36 cells.
_WHOLE_LINE = rf"{_DATABASE_ROW}|[\w.#*-]{{6}}(?:[\s,/]+[\w.#*-]{{6}}){{5}}|\S(?:[\s,]+\S){{35}}"
_RED_CAR = "AA|XX|RR|rr"
_COMMENT = r"#\s.*[A-Za-z]{3}.*|(;|//|```).*"  # '#' alone is a wall


def bare_rush_hour(text: str, goal: str | None) -> Keys | None:
    """The keys for six lines, one line or a row of Fogleman's database, with a red car in it."""
    if goal is not None:
        return None
    rows = [line.strip() for line in unicodedata.normalize("NFKC", text).split("\n")]
    rows = [row for row in rows if row and not re.fullmatch(_COMMENT, row)]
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


def rush_hour_line(line: str) -> Keys:
    """The keys for a line of a collection."""
    is_one_board = re.fullmatch(_WHOLE_LINE, line)
    keys = bare_rush_hour(line, None) if is_one_board else None
    if keys is None:
        raise InputError(f"{quoted(line)} is not a Rush Hour board of 36 cells with a red car")
    return keys | {"title": keys["start"]}


def import_rush_hour(typed: Keys, folder: Path | None) -> Imported:
    fields.keys(typed, ("kind", "start"), ("metric", "car"))
    keys = dict(typed)
    notes = []
    with at("start"):
        in_line = re.fullmatch(_DATABASE_ROW, "\n".join(lines(keys["start"])).strip())
        if in_line and in_line[1] != in_line[0]:
            keys["start"] = in_line[1]
        filled = with_wide_spaces_as_gaps(keys["start"])
        if filled:
            keys["start"] = filled
            notes.append("start: full-width spaces are taken as empty cells")
        board = car_park(keys["start"])
        check_for_a_gap(board)
        if "car" in keys:
            return Imported(keys, tuple(notes))
        red, note = _red_car(board, "".join(signs(keys["start"])))
    if red != "A":
        keys["car"] = red
    if note:
        notes.append(f'{note}; in a puzzle file, the key "car" names another')
    return Imported(keys, tuple(notes))


def _red_car(board: Grid, cells: str) -> tuple[str, str]:
    """The car that is meant to be red, and a note if there was anything to decide."""
    level_rows = {
        name: places[0][0] + 1 for name, places in cells_by_sign(board).items() if is_level(places)
    }
    rivals = [name for name in OTHER_REDS if name in level_rows]
    is_usual_board = len(board) == len(board[0]) == SIDE
    if is_usual_board:
        rivals = [name for name in rivals if level_rows[name] == EXIT_ROW]
    if not is_usual_board or level_rows.get("A") == EXIT_ROW:
        return "A", f"A is taken as the red car, not {rivals[0]}" if rivals else ""
    if len(rivals) > 1:
        raise InputError(
            f"{' and '.join(rivals)} lie on row {EXIT_ROW}; "
            f'say which is the red car, as in car = "{rivals[0]}"'
        )
    if rivals:
        return rivals[0], f"{rivals[0]} is taken as the red car, since it lies on row {EXIT_ROW}"
    if "xx" in cells[SIDE * (EXIT_ROW - 1) : SIDE * EXIT_ROW]:
        raise InputError(
            f"'x' is a wall, but the 'xx' on row {EXIT_ROW} may be the red car; "
            "write 'XX' if it is, and '##' if it is not"
        )
    if "A" not in level_rows:
        return "A", ""  # the exact reading refuses this
    return "A", (
        f"A is taken as the red car, though it lies on row {level_rows['A']} "
        f"and the exit is usually on row {EXIT_ROW}"
    )
