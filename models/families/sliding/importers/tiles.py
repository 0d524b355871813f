"""Sliding tiles as people type them: a line, a flat list or a grid, with any sign for the gap."""

import re
import unicodedata
from collections.abc import Sequence, Sized
from contextlib import suppress
from itertools import combinations
from math import isqrt
from pathlib import Path

from saitan.models.errors import InputError, at, quoted
from saitan.models.families.sliding.keys import TILE_KEYS, in_order, in_rows, tile_rows
from saitan.models.formats import fields
from saitan.models.formats.imported import Imported
from saitan.models.formats.line_collections import LONGEST_LINE
from saitan.models.formats.text import tidy
from saitan.models.puzzle import Keys

FEWEST_CELLS = 4  # of a board with no TOML around it
FEWEST_IN_A_LINE = 9  # of a board in a collection, unless its rows are marked
_GAP = r"0+|_+|\.+|-+|[*xX・□]"
_TILE = r"[0-9]{1,4}"
_CELL = r"""[^\s,;|"'\[\](){}/]+"""
_ROW_END = r"[\n/\])};]"
_COMMENT = r"(?m)^[ \t]*(#(?!\S+(?:[ \t]+\d+){4})|;|//|```).*$"  # '#7' may be a board's number
_WALL_FIRST = r"(?m)^[ \t]*#.*$"
_NAME = r"(?!(?i:start|initial|goal|target|final)\b|開始|目標)#?[^\W\d]"  # not one end of a puzzle
_LABELS = (
    r"#?\d{1,7}[.):]?[\s,]+",
    rf"{_NAME}[^:\n]*:\s*",
    rf"{_NAME}[^\s,]*(?:[ ]+[^\W\d][^\s,]*)*[\s,]+",
    rf"{_NAME}[^\s,]*(?:[ ]+[^\W\d][^\s,]*)*[ ]+#?\d{{1,7}}[\s,]+",
)
"""What may stand before a board on its line: `7`, `Korf 7:`, `very easy` or `Korf 7`."""


def bare_tiles(text: str, goal: str | None) -> Keys | None:
    """The keys for a start, and perhaps a goal, that hold nothing but tiles and a gap."""
    _, start = _label_and_board(text)
    if not _is_tiles(start):
        return None
    if goal is None:
        return {"kind": "tiles", "start": text}
    return {"kind": "tiles", "start": text, "goal": goal} if _is_tiles(goal) else None


def tiles_line(line: str) -> Keys:
    """The keys for a line of a collection."""
    _, board = _label_and_board(line)
    title = " ".join(map(str, _cells_of_a_line(board)))
    return {"kind": "tiles", "start": line, "title": title[: fields.MAX_NAME]}


def _cells_of_a_line(line: str) -> list[int]:
    """The numbers of a whole board on one line. What may be one row of a board is refused."""
    rows = _rows_of_text(line) if _is_tiles(line) else []
    cells = [_number(cell) for row in rows for cell in row]
    if not cells or sorted(cells) != list(range(len(cells))):
        raise InputError(f"{quoted(line)} is not a board with one gap and each tile from 1 up once")
    if len(rows) == 1 and (len(cells) < FEWEST_IN_A_LINE or isqrt(len(cells)) ** 2 != len(cells)):
        raise InputError(f"the shape of {quoted(line)} is in doubt; put / between its rows")
    if len(set(map(len, rows))) > 1:
        raise InputError(f"the rows of {quoted(line)} differ in length")
    return cells


def _label_and_board(text: str) -> tuple[str, str]:
    """Split a label such as `Korf 7:` off a line, if that is needed to leave a whole board."""
    line = unicodedata.normalize("NFKC", text).strip()
    if "\n" not in line and len(line) <= LONGEST_LINE:
        for pattern in ("", *_LABELS):
            label = re.match(pattern, line)
            if label:
                with suppress(InputError):
                    _cells_of_a_line(line[label.end() :])
                    return label[0], line[label.end() :]
    return "", text


def _is_tiles(text: str) -> bool:
    cells = [cell for row in _rows_of_text(text) for cell in row]
    tiles = [cell for cell in cells if not re.fullmatch(_GAP, cell)]
    has_one_gap = len(tiles) == len(cells) - 1
    all_numbers = all(re.fullmatch(_TILE, tile) for tile in tiles)
    return len(cells) >= FEWEST_CELLS and has_one_gap and all_numbers


def import_tiles(typed: Keys, folder: Path | None) -> Imported:
    fields.keys(typed, ("kind", "start"), TILE_KEYS)
    keys = dict(typed)
    assumed = _drop_the_label(keys)
    ends = [end for end in ("start", "goal") if end in keys and not _is_exact(keys[end])]
    for end in ends:
        with at(end):
            keys[end] = [[_number(cell) for cell in row] for row in _rows(keys[end])]
    for end in ends:
        if len(keys[end]) == 1:
            (cells,) = keys[end]
            other = keys.get("goal" if end == "start" else "start", [])
            if _has_rows_for(other, len(cells)):
                keys[end] = in_rows(cells, len(other[0]))
            else:
                with at(end):
                    keys[end] = _square(cells)
                assumed.append(f"the board is {len(keys[end])} by {len(keys[end])}")
    if "goal" not in keys:
        with at("alike"):
            alike = fields.typed(keys.get("alike", False), bool)
        with at("start"):
            start = tile_rows(keys["start"], alike)
        if ends:
            _refuse_if_the_gap_belongs_first(start)
        keys["goal"] = in_order(start)
        assumed.append("the goal is the tiles in order with the gap last")
    return Imported(keys, assumed=tuple(assumed))


def _drop_the_label(keys: Keys) -> list[str]:
    """Remove a number or a name before the start. Return an assumption if it could be a tile."""
    if not isinstance(keys["start"], str) or keys.get("alike"):
        return []
    label, board = _label_and_board(keys["start"])
    number = label.strip(", \t")
    if not number.isdecimal():
        keys["start"] = board
        return []
    cells = _cells_of_a_line(board)
    with suppress(InputError):  # a bad goal is refused later
        if _has_rows_for(_rows(keys.get("goal", [])), len(cells) + 1):
            return []
    keys["start"] = board
    # The line may be a board that is not square, or a board with a figure after it.
    return ["the first number is no tile"] if int(number) in (len(cells), cells[-1]) else []


def _refuse_if_the_gap_belongs_first(rows: list[list[int]]) -> None:
    """Refuse a shuffled start that is solvable only if the goal has the gap first, as Korf's do."""
    cells = [cell for row in rows for cell in row]
    if len(rows[0]) % 2 or len(rows) % 2 or sorted(cells) != list(range(len(cells))):
        return
    tiles = [cell for cell in cells if cell]
    inversions = sum(first > second for first, second in combinations(tiles, 2))
    gap_row = cells.index(0) // len(rows[0])
    suits_gap_first = (inversions + gap_row) % 2 == 0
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
        rows = _rows_of_text(board)
        _refuse_a_row_with_a_wall(board, rows)
        return [list(row) for row in rows]
    items = fields.typed(board, list)
    if all(isinstance(item, list) for item in items):
        return items
    if all(isinstance(item, str) for item in items):
        return _rows("\n".join(items))
    return [items]


def _rows_of_text(text: str) -> list[list[str]]:
    board = re.sub(_COMMENT, "", unicodedata.normalize("NFKC", tidy(text))).strip()
    if "\n" in board:  # then a semicolon stands between cells
        board = board.replace(";", " ")
    rows = [re.findall(_CELL, line) for line in re.split(_ROW_END, board)]
    rows = [row for row in rows if row]
    if _begins_with_its_size(rows):
        return rows[1:]
    if not rows or any(len(row) > 1 for row in rows):
        return rows
    words = [word for (word,) in rows]
    if any(len(word) == 1 for word in words):  # a flat list, with a tile on each line
        return [words]
    return [list(word) for word in words]  # one-digit tiles, with nothing between them


def _refuse_a_row_with_a_wall(text: str, rows: list[list[str]]) -> None:
    """Taken for a comment, `# 6 7` would leave a smaller board that may be valid."""
    for line in re.findall(_WALL_FIRST, unicodedata.normalize("NFKC", text)):
        cells = re.findall(_CELL, line)
        is_a_row = all(re.fullmatch(f"#|{_TILE}|{_GAP}", cell) for cell in cells)
        has_a_tile = bool(re.search(r"\d", line))
        if is_a_row and has_a_tile and len(rows) > 1 and len(cells) == len(rows[-1]) > 1:
            raise InputError(
                f"{quoted(line.strip())} may be a comment or a row; a comment needs a word, "
                'and walls need kind = "sliding"'
            )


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


def _has_rows_for(board: Sequence[Sized], cells: int) -> bool:
    """Whether this board has rows and so many cells, so that a flat list can take its shape."""
    return len(board) > 1 and len(board) * len(board[0]) == cells


def _square(cells: list[int]) -> list[list[int]]:
    side = isqrt(len(cells))
    if side * side != len(cells):
        raise InputError(f"{len(cells)} cells make no square board; write them in rows")
    return in_rows(cells, side)
