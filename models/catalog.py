"""Find a puzzle: by its built-in name, in a file, or in the keys that a file holds."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from saitan.models import builtin
from saitan.models.builtin import entries
from saitan.models.errors import InputError, at, quoted, unknown
from saitan.models.families import FAMILIES, READING, resolve
from saitan.models.puzzle import Keys, Puzzle
from saitan.models.reading import fields
from saitan.models.reading.text import MAX_TASK_FILE, is_file, read_text
from saitan.models.reading.toml import looks_like_toml, read_toml

__all__ = ["READING", "entries", "from_keys", "from_typed_keys", "load"]

FORMAT = 1
LONGEST_PLACE = 300  # a longer argument is cut short in a message


def load(
    name_or_path: str | Path,
    *,
    goal: str | Path | None = None,
    domain: str | Path | None = None,
    unit_cost: bool = False,
) -> Puzzle[Any]:
    """A built-in puzzle, or one from a `.toml`, `.sas` or `.pddl` file.

    With `goal`, both arguments are shogi positions: `startpos`, SFEN text, or files. `domain` is a
    PDDL problem's domain. `unit_cost` ignores action costs in SAS and PDDL.
    """
    name = str(name_or_path)
    if goal is not None:
        return _from_two_positions(name, str(goal))
    found = builtin.find(name)
    if found:
        with at(found.name):
            puzzle = from_keys(found.keys, None)
        puzzle.notes += found.notes
        return _named(puzzle, found.name)
    with at(_place(name)):
        loaded = _from_argument(name, domain, unit_cost)
    if loaded is None:
        raise unknown("puzzle", name.partition(":")[0], builtin.names())
    return _named(loaded, name)


def from_keys(data: Mapping[str, Any], folder: Path | None) -> Puzzle[Any]:
    """The puzzle that a file's keys give, read exactly, as a certificate's keys must be.

    With no `folder`, the keys cannot name other files.
    """
    keys, title = _without_heading(data)
    puzzle: Puzzle[Any] = _puzzle_class(keys["kind"])(keys, folder)
    puzzle.title = title
    return puzzle


def from_typed_keys(data: Mapping[str, Any], folder: Path | None) -> Puzzle[Any]:
    """The puzzle that a person meant by these keys. Its `source` holds them in their exact form."""
    keys, title = _without_heading(data)
    exact, notes = _puzzle_class(keys["kind"]).interpret(keys)
    puzzle = from_keys({**exact, "title": title}, folder)
    puzzle.notes += tuple(notes)
    return puzzle


def _puzzle_class(kind: str) -> Any:
    return resolve(FAMILIES[kind].puzzle)


def _without_heading(data: Mapping[str, Any]) -> tuple[Keys, str]:
    """Check the keys that every file has. Give those that are for its family, and the title."""
    keys = {key.strip().lower(): value for key, value in data.items()}
    if len(keys) < len(data):
        raise InputError("a key is repeated, in small and capital letters")
    with at("format"):
        version = fields.typed(keys.pop("format", FORMAT), int)
        if version != FORMAT:
            raise InputError(f"this release reads format {FORMAT}, not {version}")
    with at("title"):
        title = fields.typed(keys.pop("title", ""), str).strip()
        if title:
            title = fields.printable(title)
    if "kind" not in keys:
        # Which other keys are right depends on the kind, so blame only one that resembles it.
        unlike_kind = [key for key in keys if len(set(key) & set("kind")) < 3]
        fields.keys(keys, ["kind"], unlike_kind)
    with at("kind"):
        keys["kind"] = fields.choice(keys["kind"], "kind", FAMILIES)
    return keys, title


def _from_two_positions(start: str, goal: str) -> Puzzle[Any]:
    from saitan.models.families.board.arguments import keys_for

    keys = keys_for(start, goal)
    name = f"{start} to {goal}" if is_file(start) and is_file(goal) else keys["kind"]
    return _named(from_typed_keys(keys, Path()), name)


def _from_argument(name: str, domain: str | Path | None, unit_cost: bool) -> Puzzle[Any] | None:
    """The puzzle in the file that `name` names, or None if it is nothing like a file's name."""
    path = Path(name)
    ending = path.suffix.lower()
    if ending in (".sas", ".pddl"):
        return from_keys(_planning_task(path, domain, unit_cost), None)
    if ending == ".toml" or (is_file(name) and looks_like_toml(read_text(path))):
        return from_typed_keys(read_toml(read_text(path)), path.parent)
    if ending == ".py":
        raise InputError("puzzle files are never executed: run it with python instead")

    from saitan.models.families.board.arguments import looks_like_position

    if is_file(name) or looks_like_position(name):
        raise InputError("this is not a .toml, .sas or .pddl puzzle; a shogi position needs --goal")
    if ending or "/" in name:
        raise InputError("there is no such file")
    return None


def _planning_task(path: Path, domain: str | Path | None, unit_cost: bool) -> Keys:
    from saitan.models.reading import pddl, sas

    if path.suffix.lower() == ".sas":
        return sas.read_sas(read_text(path, MAX_TASK_FILE), unit_cost)
    text = pddl.translate(path, Path(domain or path.with_name("domain.pddl")))
    try:
        return sas.read_sas(text, unit_cost)
    except InputError as error:  # a line of the translator's output means nothing to the user
        raise InputError(re.sub(r"^line \d+: ", "", str(error))) from None


def _place(name: str) -> str:
    """An argument as it stands before a message."""
    if name.isprintable() and 0 < len(name) < LONGEST_PLACE:
        return name
    return quoted(name)


def _named(puzzle: Puzzle[Any], name: str) -> Puzzle[Any]:
    shown = "".join(c if c.isprintable() else "?" for c in name.strip())
    puzzle.name = shown[-fields.MAX_NAME :]
    return puzzle
