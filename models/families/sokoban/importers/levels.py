"""The `start` of a Sokoban puzzle file, and a file of levels in text or in XML."""

import re
from pathlib import Path

from saitan.models.errors import InputError, at, quoted
from saitan.models.families.sokoban.importers import slc
from saitan.models.families.sokoban.importers.collection import Board, boards_in
from saitan.models.families.sokoban.importers.rows import has_counts, usual_rows
from saitan.models.families.sokoban.importers.titles import safe_title, titles_of
from saitan.models.families.sokoban.level import read_level, rows_of
from saitan.models.formats import fields
from saitan.models.formats.imported import Imported
from saitan.models.formats.levels import LevelEntry
from saitan.models.puzzle import Keys

_NUMBER = re.compile(r"(?i)(?:level|maze|puzzle|no\.)?[\s#:]*([0-9]{1,9})\.?")


def import_level(keys: Keys, folder: Path | None) -> Imported:
    fields.keys(keys, ("kind", "start"), ("metric",))
    with at("start"):
        lines = rows_of(keys["start"])
        rows = usual_rows(lines)
        level = read_level(rows)
    notes = []
    if level.ornaments:
        notes.append("boxes that stand on targets outside the walls were taken for ornaments")
    assumed = []
    is_plainly_run_length = any("|" in line for line in lines)
    if has_counts(lines) and not is_plainly_run_length:
        assumed.append("digits in the level are counts, so that 3# is ###")
    return Imported(keys | {"start": rows}, tuple(notes), tuple(assumed))


def levels(text: str, is_certain: bool) -> list[LevelEntry]:
    """A file's levels. Unless it is certain to be Sokoban, something in it must show that."""
    entries = _levels_in_xml(text) if slc.is_slc(text) else _levels_in_text(text, is_certain)
    if len(entries) == 1:
        return entries
    return [_with_title_checked(entry, number) for number, entry in enumerate(entries, 1)]


def _levels_in_xml(text: str) -> list[LevelEntry]:
    elements = slc.level_elements(text)
    if not elements:
        raise InputError("there is no level in it: no <Level> element")
    return [
        LevelEntry(level.line, _keys(level.attributes.get("id", ""), level.rows), level.fault)
        for level in elements
    ]


def _levels_in_text(text: str, is_certain: bool) -> list[LevelEntry]:
    lines = text.split("\n")
    boards = boards_in(lines)
    if is_certain and not boards:
        raise InputError("there is no level in it: no rows of # with @, $ and . among them")
    if not is_certain and not any(map(_is_unmistakable, boards)):
        return []
    return [
        LevelEntry(board.first + 1, _keys(title, list(board.lines)), board.fault)
        for board, title in zip(boards, titles_of(lines, boards), strict=True)
    ]


def _keys(title: str, rows: list[str]) -> Keys:
    return {"kind": "sokoban", "title": safe_title(title), "start": rows}


def _with_title_checked(entry: LevelEntry, number: int) -> LevelEntry:
    """A title that is the level's number is dropped. One that is another number gets a note."""
    title = entry.keys["title"]
    numbered = _NUMBER.fullmatch(title)
    if not numbered:
        return entry
    if int(numbered[1]) == number:
        return entry._replace(keys=entry.keys | {"title": ""})
    note = f"levels are counted from 1, and this one's title is {quoted(title)}"
    return entry._replace(notes=(note,))


def _is_unmistakable(board: Board) -> bool:
    has_own_signs = "#" in board.signs and ("$" in board.signs or "@" in board.signs)
    return has_own_signs or not board.fault()
