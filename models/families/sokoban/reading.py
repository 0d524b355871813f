"""From what people keep to exact keys: the `start` of a puzzle file, and a file of levels."""

import re
from pathlib import Path

from saitan.models.errors import InputError, at, quoted
from saitan.models.families.sokoban.collection import Board, boards_in
from saitan.models.families.sokoban.level import read_level
from saitan.models.families.sokoban.rows import has_counts, usual_rows
from saitan.models.families.sokoban.titles import titles_of
from saitan.models.puzzle import Keys
from saitan.models.reading import fields
from saitan.models.reading.imported import Imported
from saitan.models.reading.members import Member

_NUMBER = re.compile(r"(?i)(?:level|maze|puzzle|no\.)?[\s#:]*([0-9]{1,9})\.?")


def lines_of(start: object) -> list[str]:
    """The rows of a `start`, which is a list of them or one text."""
    if isinstance(start, list):
        return [fields.typed(row, str) for row in start]
    return fields.typed(start, str).replace("/", "\n").splitlines()


def import_level(keys: Keys, folder: Path | None) -> Imported:
    fields.keys(keys, ("kind", "start"), ("metric",))
    with at("start"):
        lines = lines_of(keys["start"])
        rows = usual_rows(lines)
        level = read_level(rows)
    notes = []
    if has_counts(lines):
        notes.append("digits in the level were read as counts, so that 3# is ###")
    if level.ornaments:
        notes.append("boxes that stand on targets outside the walls were taken for ornaments")
    return Imported(keys | {"start": rows}, tuple(notes))


def levels(text: str, is_certain: bool) -> list[Member]:
    """A file's levels. Unless it is certain to be Sokoban, something in it must show that."""
    lines = text.split("\n")
    boards = boards_in(lines)
    if is_certain and not boards:
        raise InputError("there is no level in it: no rows of # with @, $ and . among them")
    if not is_certain and not any(map(_is_unmistakable, boards)):
        return []
    found = []
    for number, (board, title) in enumerate(zip(boards, titles_of(lines, boards), strict=True), 1):
        notes: tuple[str, ...] = ()
        numbered = _NUMBER.fullmatch(title)
        if numbered and len(boards) > 1:
            if int(numbered[1]) == number:
                title = ""  # the puzzle's name says as much
            else:
                notes = (f"levels are counted from 1, and this one's title is {quoted(title)}",)
        keys = {"kind": "sokoban", "title": title, "start": list(board.lines)}
        found.append(Member(board.first + 1, keys, board.fault, notes))
    return found


def _is_unmistakable(board: Board) -> bool:
    has_own_signs = "#" in board.signs and ("$" in board.signs or "@" in board.signs)
    return has_own_signs or not board.fault()
