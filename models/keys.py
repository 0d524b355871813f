"""From the keys of a puzzle file to a puzzle of the family that their `kind` names."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from saitan.models.errors import InputError, at
from saitan.models.families import FAMILIES, resolve
from saitan.models.puzzle import Keys, Puzzle
from saitan.models.reading import fields

FORMAT = 1


def from_keys(data: Mapping[str, Any], folder: Path | None) -> Puzzle[Any]:
    """The puzzle that a file's keys give, read exactly, as a certificate's keys must be.

    With no `folder`, the keys cannot name other files.
    """
    keys, title = _without_heading(data)
    puzzle: Puzzle[Any] = puzzle_class(keys["kind"])(keys, folder)
    puzzle.title = title
    return puzzle


def from_typed_keys(data: Mapping[str, Any], folder: Path | None) -> Puzzle[Any]:
    """The puzzle that a person meant by these keys. Its `source` holds them in their exact form."""
    keys, title = _without_heading(data)
    exact, notes = puzzle_class(keys["kind"]).interpret(keys)
    puzzle = from_keys({**exact, "title": title}, folder)
    puzzle.notes += tuple(notes)
    return puzzle


def puzzle_class(kind: str) -> Any:
    """The subclass of Puzzle for a kind. Its family is imported here, on first use."""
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
