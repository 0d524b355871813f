"""Sliding blocks as people type them. Mistakes that would change the puzzle are refused."""

import json
import re
from collections import Counter
from pathlib import Path

from saitan.models.errors import InputError, at, quoted
from saitan.models.families.sliding.keys import (
    ANY,
    EMPTY,
    MAX_SIDE,
    WALL,
    Grid,
    lines,
    signs,
    tray,
)
from saitan.models.formats import fields
from saitan.models.formats.imported import Imported
from saitan.models.puzzle import Keys

WIDE_SPACE = "\u3000"
LIKELY_GAPS = "0-*+oO〇○空"
SPACES_ARE_GAPS = "full-width spaces are empty cells"


def import_blocks(typed: Keys, folder: Path | None) -> Imported:
    fields.keys(typed, ("kind", "start", "goal"), ("metric",))
    keys = dict(typed)
    assumed: tuple[str, ...] = ()
    for end in ("start", "goal"):
        with at(end):
            filled = with_wide_spaces_as_gaps(keys[end])
            keys[end] = tray(filled or keys[end])
        if filled:
            assumed = (SPACES_ARE_GAPS,)
    with at("start"):
        check_for_a_gap(keys["start"])
    with at("goal"):
        _check_gaps_of_goal(keys["start"], keys["goal"])
    return Imported(keys, assumed=assumed)


def refuse_a_bare_tray(text: str) -> None:
    """A grid of blocks says nothing of its goal. Show the puzzle file that it needs."""
    rows = signs([line for line in lines(text) if not re.match(r"\s*(#\s.*\w\w|;|//|```)", line)])
    is_a_grid = 1 < len(rows) <= MAX_SIDE and {len(row) for row in rows} == {len(rows[0])}
    cells = "".join(rows)
    if not is_a_grid or len(rows[0]) > MAX_SIDE or not re.fullmatch(r"[\w.#*+-]+", cells):
        return
    if not re.search(r"[^\W\d]", cells) or not re.search("[.0-]", cells):  # tiles, or prose
        return
    goal = [ANY * len(row) for row in rows]
    raise InputError(
        "this board has no goal. A shogi or chess position needs --goal. Sliding blocks need a "
        'puzzle file with the three lines `kind = "sliding"`, '
        f"`start = {json.dumps(rows, ensure_ascii=False)}` and `goal = {json.dumps(goal)}`, "
        f"and the blocks that must arrive written over the goal's '{ANY}'. "
        'For Rush Hour, write kind = "rush-hour", and in place of the goal car = "A"'
    )


def with_wide_spaces_as_gaps(board: object) -> list[str] | None:
    """The rows with '.' for each full-width space, if the board is ragged without them."""
    if isinstance(board, list) and any(re.fullmatch(" +", row) for row in lines(board)):
        raise InputError("a row holds only spaces; write '.' for each empty cell")
    filled = signs([line.replace(WIDE_SPACE, EMPTY) for line in lines(board)])
    if len(set(map(len, filled))) != 1:
        return None
    plain = signs(board)
    if len(set(map(len, plain))) == 1:
        if len(plain) < len(filled) and len(plain[0]) == len(filled[0]):
            raise InputError("a row holds only full-width spaces; write '.' for each empty cell")
        return None
    # A column of spaces from top to bottom only indents the rows, or sets the cells apart.
    marked = ["".join(line.replace(WIDE_SPACE, "\0").split()) for line in lines(board)]
    columns = zip(*filter(None, marked), strict=False)
    if any(set(column) == {"\0"} for column in columns):
        return None
    return filled


def check_for_a_gap(start: Grid) -> None:
    """Refuse a board with no empty cell, since its gaps must have been written wrongly."""
    count = _count(start)
    if count[EMPTY] > 0:
        return
    for sign in LIKELY_GAPS:
        if sign in count:
            raise InputError(
                f"no cell is empty, since {quoted(sign)} names a block; write '.' for an empty cell"
            )
    raise InputError("no cell is empty, so nothing can move; write '.' for an empty cell")


def _check_gaps_of_goal(start: Grid, goal: Grid) -> None:
    have = _count(start)
    want = _count(goal)
    same_tray = have.total() == want.total() and have[WALL] >= want[WALL]
    if same_tray and want[EMPTY] > have[EMPTY]:  # `read_blocks` reports any other mismatch
        raise InputError(
            f"it has {want[EMPTY]} empty cells, and the start has only {have[EMPTY]}; "
            f"write '{ANY}' for a cell that may hold anything"
        )


def _count(grid: Grid) -> Counter[str]:
    return Counter(sign for row in grid for sign in row)
