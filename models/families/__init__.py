"""The families of puzzles, and the one table of them."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any, NamedTuple


class Family(NamedTuple):
    """Where a family's code is, as "module:name" within this package. It is imported on use."""

    puzzle: str
    """The Puzzle class, which is made from canonical keys."""
    importer: str | None = None
    """A function from typed keys and their file's folder to `Imported`. It does all guessing."""
    recogniser: str | None = None
    """A function from a start and perhaps a goal, as text with no TOML around it, to typed keys.

    It gives None unless the text is unmistakably of this family.
    """
    sized: str | None = None
    """A dict of `Sized` built-ins by name, if the family has any."""
    has_metric: bool = False
    """Whether its puzzles have the key `metric`, which `--metric` then sets."""
    collection: str | None = None
    """A function from a file's text, and whether its ending is one of `endings`, to its `Member`s.

    With another ending, it gives none unless the text is unmistakably of this family.
    """
    endings: tuple[str, ...] = ()
    """Of the files that are always its collections."""
    line: str | None = None
    """A `LineReader`, if its puzzles are also kept one to a line."""


class Sized(NamedTuple):
    """A built-in puzzle that comes in sizes, asked for as `name:N`."""

    about: str
    keys: Callable[[int], dict[str, Any]]
    """The keys of its puzzle file for a size, apart from `kind` and `title`."""
    unit: str
    """What N counts, in the plural."""
    largest: int
    japanese: str = ""
    aliases: tuple[str, ...] = ()
    """Other names that it answers to, in small letters."""
    notes: tuple[str, ...] = ()


READING = "the rule is this project's reading"
"""The note on a built-in whose source only names it."""

_BOARD = Family("board:Board", importer="board.importers:import_board", has_metric=True)

FAMILIES = {
    "shogi": _BOARD,
    "chess": _BOARD,
    "hanoi": Family("hanoi:Hanoi", sized="hanoi.variants:VARIANTS"),
    "sliding": Family(
        "sliding:Sliding", importer="sliding.importers.blocks:import_blocks", has_metric=True
    ),
    "tiles": Family(
        "sliding:Sliding",
        importer="sliding.importers.tiles:import_tiles",
        recogniser="sliding.importers.tiles:bare_tiles",
        line="sliding.importers.tiles:tiles_line",
    ),
    "rush-hour": Family(
        "sliding:Sliding",
        importer="sliding.importers.rush_hour:import_rush_hour",
        recogniser="sliding.importers.rush_hour:bare_rush_hour",
        has_metric=True,
        line="sliding.importers.rush_hour:rush_hour_line",
    ),
    "sokoban": Family(
        "sokoban:Sokoban",
        importer="sokoban.importers.levels:import_level",
        has_metric=True,
        collection="sokoban.importers.levels:levels",
        endings=(".xsb", ".sok", ".slc"),
    ),
    "pddl": Family("pddl.puzzle:Pddl"),
    "task": Family("declared.puzzle:Declared"),
}
"""For each `kind` of puzzle file, its family."""


def resolve(name: str) -> Any:
    """The object that an entry of the table names."""
    return resolve_name(f"{__name__}.{name}")
