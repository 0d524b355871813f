"""A level: its walls, targets and start, read exactly from rows in the usual signs."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from saitan.models.errors import InputError, quoted
from saitan.models.formats import fields

Square = tuple[int, int]  # row and column, from 0 at the top left

SIGNS = "#@+$*. "
MAX_SIDE = 100


class Position(NamedTuple):
    player: Square
    boxes: frozenset[Square]


class Level(NamedTuple):
    walls: frozenset[Square]
    floor: frozenset[Square]
    """Every square that the walls enclose, even in a room with no door."""
    targets: frozenset[Square]
    start: Position
    ornaments: frozenset[Square]
    """Boxes on targets outside the walls. They take no part."""
    height: int
    width: int


def place(square: Square) -> str:
    return f"row {square[0] + 1}, column {square[1] + 1}"


def rows_of(start: object) -> list[str]:
    """The rows of a `start`, which is a list of them or one text."""
    if isinstance(start, list):
        return [fields.typed(row, str) for row in start]
    return fields.typed(start, str).replace("/", "\n").splitlines()


def read_level(rows: Sequence[str]) -> Level:
    """The level, if it is closed by walls and has one player and a target for each box."""
    height = len(rows)
    width = max(map(len, rows), default=0)
    if max(height, width) > MAX_SIDE:
        raise InputError(f"a level has at most {MAX_SIDE} rows and {MAX_SIDE} columns")
    signs = {(r, c): sign for r, row in enumerate(rows) for c, sign in enumerate(row)}
    for square, sign in signs.items():
        if sign not in SIGNS:
            raise InputError(f"{place(square)}: {quoted(sign)} is none of the signs # @ + $ * .")

    def marked(wanted: str) -> frozenset[Square]:
        return frozenset(square for square, sign in signs.items() if sign in wanted)

    player = _only_player(marked("@+"))
    walls = marked("#")
    outside = _outside(walls, height, width)
    if player in outside:
        raise InputError("the walls are not closed: the player can walk out of the level")
    strays = marked("$.") & outside
    if strays:
        square = min(strays)
        thing = "box" if signs[square] == "$" else "target"
        raise InputError(f"{place(square)}: this {thing} is outside the walls")
    floor = frozenset(signs.keys() - walls - outside)
    boxes = marked("$*") & floor
    targets = marked(".*+") & floor
    _check_numbers(len(boxes), len(targets))
    ornaments = marked("*") & outside
    return Level(walls, floor, targets, Position(player, boxes), ornaments, height, width)


def _only_player(players: frozenset[Square]) -> Square:
    if not players:
        raise InputError("there is no player: mark one square with @, or with + on a target")
    if len(players) > 1:
        first, second, *_ = map(place, sorted(players))
        raise InputError(f"there is more than one player: at {first}, and at {second}")
    return min(players)


def _check_numbers(boxes: int, targets: int) -> None:
    if boxes != targets:
        has_boxes = "1 box" if boxes == 1 else f"{boxes} boxes"
        has_targets = "1 target" if targets == 1 else f"{targets} targets"
        raise InputError(f"it has {has_boxes} and {has_targets}, and needs as many of each")
    if not boxes:
        raise InputError("it has no boxes and no targets")


def _outside(walls: Iterable[Square], height: int, width: int) -> set[Square]:
    """The squares outside the walls, by a flood fill from a margin round the rows."""
    unseen = {(r, c) for r in range(-1, height + 1) for c in range(-1, width + 1)}
    unseen.difference_update(walls)
    queue = [(-1, -1)]
    for r, c in queue:
        beside = unseen.intersection([(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)])
        unseen -= beside
        queue += beside
    return set(queue)
