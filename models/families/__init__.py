"""The families of puzzles, and the one table of them."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any, NamedTuple


class Family(NamedTuple):
    """Where a family's code is, as "module:name" within this package. It is imported on use."""

    constructor: str
    """A function from canonical keys to a Puzzle. It guesses nothing.

    Stored certificates hold such keys, so it must always read them the same way.
    """
    importer: str | None = None
    """A function from keys as typed, and their file's folder, to `Imported`. It may guess."""
    exporter: str | None = None
    """A function from a puzzle's keys, its rules and a position, to the keys with that start.

    If anything else has to change, a `title` among them says what. A family with no exporter is
    written as a file of kind `task`.
    """
    recogniser: str | None = None
    """A function from a start and perhaps a goal, as text with no TOML around it, to typed keys.

    It gives None unless the text is unmistakably of this family.
    """
    sized: str | None = None
    """A dict of `Sized` built-ins by name, if the family has any."""
    has_metric: bool = False
    """Whether its puzzles have the key `metric`, which `--metric` then sets."""
    collection: str | None = None
    """A function from a file's text, and whether its ending is one of `endings`, to its levels.

    With another ending, it gives none unless the text is unmistakably of this family.
    """
    endings: tuple[str, ...] = ()
    """A file with one of these endings is always a collection of this family."""
    line: str | None = None
    """A `LineReader`, if the family has collections with a puzzle on each line."""
    playing: str = "playing:Playing"
    """A `Playing`, which tells the page how to draw the Task's facts and write its actions."""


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
    """Its other names, in small letters."""
    notes: tuple[str, ...] = ()


READING = "the rule is this project's reading"
"""The note on a built-in whose source names the variant, and does not give its rule."""

_BOARD = Family(
    "board.puzzle:build",
    importer="board.importers.start_and_goal:import_board",
    exporter="board.keys:keys_with_start",
    has_metric=True,
    playing="board.playing:BoardPlaying",
)
_SLIDING = Family(
    "sliding.puzzle:build",
    exporter="sliding.keys:keys_with_start",
    playing="sliding.playing:SlidingPlaying",
)

FAMILIES = {
    "shogi": _BOARD,
    "chess": _BOARD,
    "hanoi": Family(
        "hanoi.puzzle:build",
        exporter="hanoi.keys:keys_with_start",
        sized="hanoi.variants:VARIANTS",
        playing="hanoi.playing:HanoiPlaying",
    ),
    "sliding": _SLIDING._replace(
        importer="sliding.importers.blocks:import_blocks", has_metric=True
    ),
    "tiles": _SLIDING._replace(
        importer="sliding.importers.tiles:import_tiles",
        recogniser="sliding.importers.tiles:bare_tiles",
        line="sliding.importers.tiles:tiles_line",
    ),
    "rush-hour": _SLIDING._replace(
        importer="sliding.importers.rush_hour:import_rush_hour",
        recogniser="sliding.importers.rush_hour:bare_rush_hour",
        has_metric=True,
        line="sliding.importers.rush_hour:rush_hour_line",
    ),
    "sokoban": Family(
        "sokoban.puzzle:build",
        importer="sokoban.importers.levels:import_level",
        exporter="sokoban.puzzle:keys_with_start",
        has_metric=True,
        collection="sokoban.importers.levels:levels",
        endings=(".xsb", ".sok", ".slc"),
        playing="sokoban.playing:SokobanPlaying",
    ),
    "pddl": Family("pddl.puzzle:build", playing="pddl.playing:PddlPlaying"),
    "task": Family(
        "declared.puzzle:build",
        exporter="declared.puzzle:keys_with_start",
        playing="declared.playing:DeclaredPlaying",
    ),
}
"""For each `kind` of puzzle file, its family."""


def resolve(name: str) -> Any:
    """The object that an entry of the table names."""
    return resolve_name(f"{__name__}.{name}")
