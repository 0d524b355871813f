"""Recognise the format of a file or an argument, by its ending or its text, and read it."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from saitan.models.errors import InputError
from saitan.models.families import FAMILIES, resolve
from saitan.models.families.pddl.importer import load_pddl, looks_like_pddl
from saitan.models.formats.levels import LevelEntry
from saitan.models.formats.line_collections import (
    LineCollection,
    LineReader,
    first_mistyped_board,
    recognised_lines,
)
from saitan.models.formats.text import (
    ENCODINGS,
    MAX_FILE,
    MAX_TASK_FILE,
    WESTERN,
    is_file,
    is_large,
    read_beginning,
    read_lines,
    read_text,
    tidy,
    too_large,
)
from saitan.models.formats.toml import looks_like_toml, read_toml
from saitan.models.importing import from_typed_keys
from saitan.models.puzzle import Keys, Puzzle

LevelEntries = list[LevelEntry] | LineCollection

NO_PUZZLE = (
    "this is not a .toml, .sas or .pddl puzzle, nor a board of Rush Hour or tiles, "
    "nor a collection of Sokoban levels or of boards on a line each; "
    "a shogi or chess position needs --goal"
)
BOARD_AS_TYPED = r"[A-Za-z.#*]{30,40}|[\d\s,._/]+"  # unlike any built-in's name, or a file's


def from_argument(
    name: str, domain: Path | None, unit_cost: bool
) -> Puzzle[Any] | LevelEntries | None:
    """The puzzle or collection in the file `name`, or in the text `name`. None if neither."""
    path = Path(name)
    ending = path.suffix.lower()
    if ending == ".py":
        raise InputError("puzzle files are never executed: run it with python instead")
    if ending in (".sas", ".pddl"):
        return _planning_task(path, domain, unit_cost)
    collection = _collection_by_ending(ending) if is_file(name) else None
    if ending != ".toml" and is_large(name):
        return _large_collection(path)
    encodings = WESTERN if collection else ENCODINGS
    text = (
        read_text(path, MAX_FILE, encodings) if ending == ".toml" or is_file(name) else tidy(name)
    )
    if ending == ".toml" or (is_file(name) and looks_like_toml(text)):
        return from_typed_keys(read_toml(text), path.parent)
    if is_file(name) and looks_like_pddl(text):
        return _planning_task(path, domain, unit_cost)
    if collection:
        return collection(text)
    keys = _recognised_position(text, None)
    if keys:
        return from_typed_keys(keys, None)
    # A saved Sokoban solution can read as a Rush Hour board, so levels come before lines.
    members = _recognised_collection(text) or _recognised_lines(partial(text.split, "\n"))
    if members is not None:
        return members
    _refuse(name, text)
    return None


def keys_of_two_positions(start: str, goal: str) -> Keys:
    """Each is text or a file's name. What no family recognises is taken for shogi or chess."""
    from saitan.models.families.board.importers.arguments import keys_for

    keys = None
    with suppress(InputError):  # the board family will say what is wrong with a file
        keys = _recognised_position(text_of(start), text_of(goal))
    return keys or keys_for(start, goal)


def lines_in_file(name: str) -> LineCollection | None:
    """The collection, if `name` is a file with a board on each line."""
    if not os.path.isfile(name):
        return None
    with suppress(InputError):  # the error is reported when it is read as a position
        if is_large(name) or not _recognised_position(text_of(name), None):
            return _recognised_lines(partial(read_lines, Path(name)))
    return None


def text_of(argument: str) -> str:
    """The text of the file that an argument names, or else the argument. A pipe is left unread."""
    return read_text(Path(argument)) if os.path.isfile(argument) else tidy(argument)


def _large_collection(path: Path) -> LevelEntries:
    """A file over MAX_FILE must be a collection. With a board on each line, it is streamed."""
    collection = _collection_by_ending(path.suffix.lower())
    if collection:
        return collection(read_text(path, MAX_TASK_FILE, WESTERN))
    beginning = read_beginning(path)
    is_xml = beginning.lstrip().startswith("<")  # which cannot be read in part
    if is_xml or _recognised_collection(beginning):
        members: LevelEntries | None = (
            _recognised_collection(read_text(path, MAX_TASK_FILE)) or None
        )
    else:
        members = _recognised_lines(partial(read_lines, path))
    if members is None:
        raise too_large(MAX_FILE)
    return members


def _collection_by_ending(ending: str) -> Callable[[str], list[LevelEntry]] | None:
    """The reader of the family whose collections have this ending."""
    for family in FAMILIES.values():
        if family.collection and ending in family.endings:
            return partial(resolve(family.collection), is_certain=True)
    return None


def _recognised_lines(lines: Callable[[], Iterable[str]]) -> LineCollection | None:
    return recognised_lines(lines, _line_readers())


def _line_readers() -> list[LineReader]:
    return [resolve(family.line) for family in FAMILIES.values() if family.line]


def _planning_task(path: Path, domain: Path | None, unit_cost: bool) -> Puzzle[Any]:
    from saitan.models.families.declared.sas import load_sas

    if path.suffix.lower() == ".sas":
        return load_sas(path, unit_cost)
    return load_pddl(path, domain, unit_cost)


def _recognised_position(text: str, goal: str | None) -> Keys | None:
    """The keys for a position with no TOML around it, from the first family to recognise it."""
    for family in FAMILIES.values():
        keys: Keys | None = resolve(family.recogniser)(text, goal) if family.recogniser else None
        if keys:
            return keys
    return None


def _recognised_collection(text: str) -> list[LevelEntry]:
    """The levels of a collection, from the first family that recognises its text."""
    for family in FAMILIES.values():
        if family.collection:
            members: list[LevelEntry] = resolve(family.collection)(text, is_certain=False)
            if members:
                return members
    return []


def _refuse(name: str, text: str) -> None:
    """Raise an InputError that says why this is no puzzle, unless it may be a mistyped name."""
    from saitan.models.families.board.importers.arguments import looks_like_position
    from saitan.models.families.sliding.importers.blocks import refuse_a_bare_tray

    ending = Path(name).suffix.lower()
    if is_file(name) and not text.strip():
        raise InputError("the file is empty")
    if os.path.isdir(name):
        raise InputError("this is a folder; name a file in it")
    if looks_like_position(text.strip()):
        raise InputError(NO_PUZZLE)
    refuse_a_bare_tray(text)
    line, fault = first_mistyped_board(partial(text.split, "\n"), _line_readers()) or (0, "")
    if is_file(name):
        detail = f". As boards on a line each, it fails at line {line}: {fault}" if fault else ""
        raise InputError(NO_PUZZLE + detail)
    if fault and re.fullmatch(BOARD_AS_TYPED, name):
        raise InputError(fault)
    if ending or "/" in name:
        raise InputError("there is no such file")
