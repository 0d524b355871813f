"""What an importer returns. Importers guess what a person meant; constructors never do."""

from typing import Any, NamedTuple


class Imported(NamedTuple):
    keys: dict[str, Any]
    """The keys of a puzzle file, in the canonical form that the family's constructor takes."""
    notes: tuple[str, ...] = ()
    """How the input was read, where the reader should know."""
    assumed: tuple[str, ...] = ()
    """What the input does not say and the answer depends on, such as a goal.

    Each is a clause that can follow "assuming that" in the verdict.
    """
