"""Sliding tiles as people type them: a line, a flat list or a grid, with any sign for the gap."""

import re
import unicodedata
from itertools import combinations
from math import isqrt
from pathlib import Path

from saitan.models.errors import InputError, at, quoted
from saitan.models.families.sliding.reading import TILE_KEYS, in_rows
from saitan.models.puzzle import Keys
from saitan.models.reading import fields
from saitan.models.reading.imported import Imported
from saitan.models.reading.moves import COMMENT
from saitan.models.reading.text import tidy

FEWEST_CELLS = 4  # of a board with no TOML around it
FEWEST_IN_A_LINE = 9  # of a board in a collection, unless its rows are marked
_GAP = r"0+|_+|\.+|-+|[*xX・□]"
_TILE = r"[0-9]{1,4}"
_CELL = r"""[^\s,;|"'\[\](){}/]+"""
_ROW_END = r"[\n/\])};]"


def bare_tiles(text: str, goal: str | None) -> Keys | None:
    """The keys for a start, and perhaps a goal, that hold nothing but tiles and a gap."""
    ends = {"start": text} if goal is None else {"start": text, "goal": goal}
    if all(map(_is_tiles, ends.values())):
        return {"kind": "tiles", **ends}
    return None


def tiles_line(line: str) -> Keys:
    """The keys for a line of a collection. One row of a larger board is not taken for a board."""
    rows = _rows_of_text(line) if _is_tiles(line) else []
    cells = [_number(cell) for row in rows for cell in row]
    if not cells or sorted(cells) != list(range(len(cells))):
        raise InputError(f"{quoted(line)} is not a board with one gap and each tile from 1 up once")
    if len(rows) == 1 and (len(cells) < FEWEST_IN_A_LINE or isqrt(len(cells)) ** 2 != len(cells)):
        raise InputError(f"the shape of {quoted(line)} is in doubt; put / between its rows")
    title = " ".join(map(str, cells))
    return {"kind": "tiles", "start": line, "title": title[: fields.MAX_NAME]}


def _is_tiles(text: str) -> bool:
    cells = [cell for row in _rows_of_text(text) for cell in row]
    tiles = [cell for cell in cells if not re.fullmatch(_GAP, cell)]
    has_one_gap = len(tiles) == len(cells) - 1
    all_numbers = all(re.fullmatch(_TILE, tile) for tile in tiles)
    return len(cells) >= FEWEST_CELLS and has_one_gap and all_numbers


def import_tiles(typed: Keys, folder: Path | None) -> Imported:
    fields.keys(typed, ("kind", "start"), TILE_KEYS)
    keys = dict(typed)
    ends = [end for end in ("start", "goal") if end in keys and not _is_exact(keys[end])]
    for end in ends:
        with at(end):
            keys[end] = [[_number(cell) for cell in row] for row in _rows(keys[end])]
    for end in ends:
        if len(keys[end]) == 1:
            other = keys.get("goal" if end == "start" else "start", [])
            with at(end):
                keys[end] = _folded(keys[end][0], other)
    notes = []
    if "goal" not in keys and ends:
        _doubt_the_usual_goal(keys["start"])
        notes.append("the goal is taken as the tiles in order, with the gap last, as none is given")
    return Imported(keys, tuple(notes))


def _doubt_the_usual_goal(rows: list[list[int]]) -> None:
    """Many collections put the gap first. On an even width that can turn the answer round."""
    cells = [cell for row in rows for cell in row]
    if not rows or len(rows[0]) % 2 or len(rows) % 2 or sorted(cells) != list(range(len(cells))):
        return
    tiles = [cell for cell in cells if cell]
    out_of_order = sum(first > second for first, second in combinations(tiles, 2))
    gap_row = cells.index(0) // len(rows[0])
    suits_gap_first = (out_of_order + gap_row) % 2 == 0
    at_home = sum(cell == place for place, cell in enumerate(cells, 1))
    if suits_gap_first and 2 * at_home < len(tiles):
        raise InputError(
            "no goal is given, and this start can reach the tiles in order only with the gap "
            "first, not last; give the goal (--goal, or the key `goal`)"
        )


def _is_exact(board: object) -> bool:
    """Whether this is a list of rows of numbers already."""
    if not isinstance(board, list) or not all(isinstance(row, list) for row in board):
        return False
    return not any(isinstance(cell, str) for row in board for cell in row)


def _rows(board: object) -> list[list[object]]:
    if isinstance(board, str):
        return [list(row) for row in _rows_of_text(board)]
    items = fields.typed(board, list)
    if all(isinstance(item, list) for item in items):
        return items
    if all(isinstance(item, str) for item in items):
        return _rows("\n".join(items))
    return [items]


def _rows_of_text(text: str) -> list[list[str]]:
    text = COMMENT.sub("", unicodedata.normalize("NFKC", tidy(text)))
    rows = [re.findall(_CELL, line) for line in re.split(_ROW_END, text)]
    rows = [row for row in rows if row]
    if _begins_with_its_size(rows):
        return rows[1:]
    if not rows or any(len(row) > 1 for row in rows):
        return rows
    words = [word for (word,) in rows]
    if any(len(word) == 1 for word in words):  # a flat list, with a tile on each line
        return [words]
    return [list(word) for word in words]  # one-digit tiles, with nothing between them


def _begins_with_its_size(rows: list[list[str]]) -> bool:
    side = len(rows) - 1
    return side > 1 and rows[0] == [str(side)] and all(len(row) == side for row in rows[1:])


def _number(cell: object) -> int:
    if not isinstance(cell, str):
        return fields.typed(cell, int)
    if not cell.strip() or re.fullmatch(_GAP, cell):
        return 0
    if not re.fullmatch(_TILE, cell):
        raise InputError(f"{quoted(cell)} is not a tile; write numbers, and 0 for the gap")
    return int(cell)


def _folded(cells: list[int], other: list[list[int]]) -> list[list[int]]:
    """A flat list in the shape of the puzzle's other end, if that has rows, or else as a square."""
    if len(other) > 1 and len(other) * len(other[0]) == len(cells):
        return in_rows(cells, len(other[0]))
    side = isqrt(len(cells))
    if side * side != len(cells):
        raise InputError(f"{len(cells)} cells make no square board; write them in rows")
    return in_rows(cells, side)
