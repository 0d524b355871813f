"""From the keys of a puzzle file to a puzzle of the family that their `kind` names."""

from collections.abc import Mapping
from typing import Any

from saitan.models.errors import InputError, at
from saitan.models.families import FAMILIES, resolve
from saitan.models.formats import fields
from saitan.models.formats.task_keys import keys_of_task
from saitan.models.puzzle import Keys, Puzzle

FORMAT = 1


def from_keys(data: Mapping[str, Any]) -> Puzzle[Any]:
    """The puzzle that canonical keys give. No importer runs, so nothing is guessed."""
    keys, heading = without_heading(data)
    puzzle: Puzzle[Any] = resolve(FAMILIES[keys["kind"]].constructor)(keys)
    puzzle.title = heading["title"]
    puzzle.about = heading["about"]
    return puzzle


def without_heading(data: Mapping[str, Any]) -> tuple[Keys, dict[str, str]]:
    """Check the keys that all kinds share. Return the family's keys, and `title` with `about`."""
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
    heading = {"title": title, "about": fields.about(keys.pop("about", ""))}
    if "kind" not in keys:
        # Which other keys are right depends on the kind, so blame only one that resembles it.
        unlike_kind = [key for key in keys if len(set(key) & set("kind")) < 3]
        fields.keys(keys, ["kind"], unlike_kind)
    with at("kind"):
        keys["kind"] = fields.choice(keys["kind"], "kind", FAMILIES)
    return keys, heading


def keys_with_start(puzzle: Puzzle[Any], position: Any) -> Keys:
    """The keys for the same rules and goal, with another start."""
    if not puzzle.has_task:
        raise InputError("no puzzle file can hold this puzzle")
    exporter = FAMILIES[puzzle.source["kind"]].exporter
    if exporter is None:
        return keys_of_task(puzzle.task, puzzle.encoding.encode(position))
    keys: Keys = resolve(exporter)(puzzle.source, puzzle.plain, position)
    return keys
