"""From keys as a person typed them, through their family's importer, to a puzzle."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from saitan.models.families import FAMILIES, resolve
from saitan.models.formats.imported import Imported
from saitan.models.keys import from_keys, without_heading
from saitan.models.puzzle import Puzzle


def from_typed_keys(data: Mapping[str, Any], folder: Path | None) -> Puzzle[Any]:
    """The puzzle that a person meant by these keys. Its `source` holds them in canonical form.

    With no `folder`, the keys cannot name other files.
    """
    keys, heading = without_heading(data)
    importer = FAMILIES[keys["kind"]].importer
    imported: Imported = resolve(importer)(keys, folder) if importer else Imported(keys)
    puzzle = from_keys({**imported.keys, **heading})
    puzzle.notes = imported.notes + puzzle.notes
    puzzle.assumed = imported.assumed
    return puzzle
