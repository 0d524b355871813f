"""Three kinds of puzzle file, read exactly into the same rules: blocks, Rush Hour and tiles.

Importers give each board as a list of rows, and give tiles a goal. Stored certificates may also
hold a board as one string, spaces or other marks, or tiles with no goal, so those are read too.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from math import isqrt
from typing import Any, TypeVar

from saitan.models.errors import InputError, at, quoted
from saitan.models.families.sliding.rules import METRICS, Block, Cell, Layout, SlidingRules
from saitan.models.formats import fields
from saitan.models.formats.text import tidy
from saitan.models.puzzle import Keys

MAX_SIDE = 32
EMPTY = "."
WALL = "#"
ANY = "?"
MARKS = str.maketrans("・□_■", "...#")
RUSH_HOUR_MARKS = str.maketrans("ox", ".#")
MAX_TILE = 9999
TILE_KEYS = ("goal", "alike")
Grid = Sequence[Sequence[str]]
Shape = tuple[Cell, ...]
T = TypeVar("T")


def read_blocks(data: Mapping[str, Any]) -> SlidingRules:
    fields.keys(data, ("kind", "start", "goal"), ("metric",))
    with at("start"):
        start = tray(data["start"])
    with at("goal"):
        goal = tray(data["goal"])
    return _rules(start, goal, _metric(data, "step"), _any_way)


def read_rush_hour(data: Mapping[str, Any]) -> SlidingRules:
    fields.keys(data, ("kind", "start"), ("metric", "car"))
    red = _red_car(data)
    with at("start"):
        start = car_park(data["start"])
        goal = _at_the_exit(start, red)
    return replace(_rules(start, goal, _metric(data, "slide"), _lengthwise), red_car=red)


def read_tiles(data: Mapping[str, Any]) -> SlidingRules:
    fields.keys(data, ("kind", "start"), TILE_KEYS)
    with at("alike"):
        alike = fields.typed(data.get("alike", False), bool)
    with at("start"):
        start = tile_rows(data["start"], alike)
    with at("goal"):
        goal = tile_rows(data.get("goal", in_order(start)), alike)
        if alike:
            _check_same_tiles(start, goal)
    rules = _rules(_with_unique_signs(start), _with_unique_signs(goal), "step", _any_way)
    return _alike_by_number(rules)


READERS = {"sliding": read_blocks, "rush-hour": read_rush_hour, "tiles": read_tiles}


def _red_car(data: Mapping[str, Any]) -> str:
    """The name of the car that must get out."""
    with at("car"):
        name = unicodedata.normalize("NFKC", fields.typed(data.get("car", "A"), str)).strip()
        if len(name) != 1:
            raise InputError(f'give the red car\'s one letter, such as "X", not {quoted(name)}')
        if name in "ox":
            raise InputError("'x' is a wall and 'o' an empty cell; give the car a capital letter")
    return name


def _metric(data: Mapping[str, Any], default: str) -> str:
    with at("metric"):
        return fields.choice(data.get("metric", default), "metric", METRICS)


def _any_way(shape: Shape) -> str:
    return "UDLR"


def _lengthwise(shape: Shape) -> str:
    return "LR" if is_horizontal(shape) else "UD"


# Boards as grids of signs.


def lines(value: object) -> list[str]:
    """A board's lines as typed, from a list or from one string."""
    if isinstance(value, list):
        return [fields.typed(line, str) for line in value]
    return tidy(fields.typed(value, str)).split("\n")


def signs(value: object) -> list[str]:
    """A board's rows with one character for each cell, and no blank rows."""
    rows = ["".join(unicodedata.normalize("NFKC", line).split()) for line in lines(value)]
    return [row.translate(MARKS) for row in rows if row]


def tray(value: object) -> Grid:
    return _checked(signs(value))


def car_park(value: object) -> Grid:
    """A Rush Hour board, from its rows or from the usual one-line notation."""
    rows = [row.translate(RUSH_HOUR_MARKS) for row in signs(value)]
    if len(rows) == 1:
        line = rows[0]
        side = isqrt(len(line))
        if side * side != len(line) or side < 3:
            raise InputError(f"there are {len(line)} cells; a square board such as 6x6 has 36")
        rows = ["".join(row) for row in in_rows(line, side)]
    return _checked(rows)


def in_rows(cells: Sequence[T], width: int) -> list[list[T]]:
    return [list(cells[i : i + width]) for i in range(0, len(cells), width)]


def in_order(tiles: list[list[int]]) -> list[list[int]]:
    """The same tiles in rising order, with the gaps last."""
    numbers = [number for row in tiles for number in row]
    return in_rows(sorted(numbers, key=lambda number: (number == 0, number)), len(tiles[0]))


def _checked(rows: list[str]) -> Grid:
    _check_rectangle(rows)
    for row in rows:
        fields.printable(row)
    return rows


def tile_rows(value: object, alike: bool) -> list[list[int]]:
    rows = fields.typed(value, list)
    if not all(isinstance(row, list) for row in rows):
        raise InputError("write a list of rows, such as [[1, 2], [3, 0]]")
    numbers = [fields.typed(number, int) for row in rows for number in row]
    _check_rectangle(rows)
    if alike:
        _check_range(numbers)
    else:
        _check_each_once(numbers)
    return rows


def _check_range(numbers: list[int]) -> None:
    for number in numbers:
        if not 0 <= number <= MAX_TILE:
            raise InputError(f"{quoted(number)} is not a tile; write numbers from 1 to {MAX_TILE}")
    if 0 not in numbers:
        raise InputError("there is no gap; write 0 for it")


def _check_each_once(numbers: list[int]) -> None:
    missing = set(range(len(numbers))).difference(numbers)
    if not missing:
        return
    problem = f"{min(missing)} is missing: each of 0 to {len(numbers) - 1} must appear once"
    commonest, count = Counter(numbers).most_common(1)[0]
    if count > 1:
        problem += (
            f"; if {quoted(commonest)} is meant to repeat, a puzzle file can say alike = true"
        )
    raise InputError(problem)


def _check_same_tiles(start: list[list[int]], goal: list[list[int]]) -> None:
    have = Counter(number for row in start for number in row)
    want = Counter(number for row in goal for number in row)
    for number in sorted(have | want):
        if have[number] != want[number]:
            raise InputError(
                f"it has {want[number]} of the number {number}, and the start has {have[number]}"
            )


def _with_unique_signs(rows: list[list[int]]) -> Grid:
    """Give each tile a unique sign, so that it is read as one block: the second 7 is "7 2"."""
    seen: Counter[int] = Counter()
    cells = []
    for row in rows:
        for number in row:
            seen[number] += 1
            cells.append(f"{number} {seen[number]}" if number else EMPTY)
    return in_rows(cells, len(rows[0]))


def _alike_by_number(rules: SlidingRules) -> SlidingRules:
    """Undo `_with_unique_signs`: tiles of one number have that name, and are of one kind."""
    kinds: dict[str, int] = {}
    blocks = []
    for block in rules.blocks:
        number, _ = block.name.split()
        blocks.append(block._replace(name=number, kind=kinds.setdefault(number, len(kinds))))
    return replace(rules, blocks=tuple(blocks))


def _check_rectangle(rows: Sequence[Sequence[object]]) -> None:
    if not rows or not rows[0]:
        raise InputError("there is no board here")
    if max(len(rows), len(rows[0])) > MAX_SIDE:
        raise InputError(f"the board is larger than {MAX_SIDE} by {MAX_SIDE}, the limit")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(
                f"the board is ragged: row {number} has {len(row)} cells, "
                f"and row 1 has {len(rows[0])}"
            )


def cells_by_sign(grid: Grid) -> dict[str, list[Cell]]:
    """Where each sign stands, in reading order."""
    found = defaultdict(list)
    for r, row in enumerate(grid):
        for c, sign in enumerate(row):
            found[sign].append((r, c))
    return dict(found)


# Blocks and cars.


def is_horizontal(cells: Sequence[Cell]) -> bool:
    """Whether these cells, in reading order, are a car that lies from left to right."""
    return len(cells) > 1 and _shape(cells) == tuple((0, i) for i in range(len(cells)))


def is_vertical(cells: Sequence[Cell]) -> bool:
    return len(cells) > 1 and _shape(cells) == tuple((i, 0) for i in range(len(cells)))


def _shape(cells: Sequence[Cell]) -> Shape:
    top, left = cells[0]
    return tuple((row - top, column - left) for row, column in cells)


def _is_connected(cells: list[Cell]) -> bool:
    queue = cells[:1]
    rest = set(cells[1:])
    for r, c in queue:
        beside = rest & {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}
        rest -= beside
        queue += beside
    return not rest


def _at_the_exit(start: Grid, red: str) -> Grid:
    """Check the cars, and give the goal: the red one touches the right edge."""
    cars = cells_by_sign(start)
    cars.pop(EMPTY, None)
    cars.pop(WALL, None)
    for name, cells in sorted(cars.items()):
        if not (is_horizontal(cells) or is_vertical(cells)):
            raise InputError(f"car {quoted(name)} must be 2 or more cells in a straight line")
    if red not in cars or not is_horizontal(cars[red]):
        raise InputError(
            f"there must be a car {quoted(red)} that lies from left to right; "
            'if the red car has another letter, give it as in car = "X"'
        )
    row, _ = cars[red][0]
    length = len(cars[red])
    if WALL in start[row][-length:]:
        raise InputError(f"a wall stands where car {quoted(red)} must end up")
    width = len(start[0])
    goal = [ANY * width] * len(start)
    goal[row] = (red * length).rjust(width, ANY)
    return goal


def _rules(start: Grid, goal: Grid, metric: str, ways: Callable[[Shape], str]) -> SlidingRules:
    """`ways` gives the directions in which a block of some shape can go."""
    height, width = len(start), len(start[0])
    if (len(goal), len(goal[0])) != (height, width):
        raise InputError(f"goal: it must have the start's {height} rows of {width} cells")
    have = cells_by_sign(start)
    want = cells_by_sign(goal)
    if ANY in have:
        raise InputError("start: only a goal may have '?'")
    walls = set(have.pop(WALL, ()))
    have.pop(EMPTY, None)
    want.pop(ANY, None)
    _check_walls(walls, want)
    want.pop(WALL, None)
    vacant = frozenset(want.pop(EMPTY, ()))
    _check_wanted_blocks(have, want)
    return SlidingRules(
        height,
        width,
        floor=frozenset((r, c) for r in range(height) for c in range(width)) - walls,
        blocks=_blocks(have, want, ways),
        start_anchors=tuple(cells[0] for cells in have.values()),
        targets={i: want[name][0] for i, name in enumerate(have) if name in want},
        vacant=vacant,
        metric=metric,
    )


def _check_walls(walls: set[Cell], want: Mapping[str, list[Cell]]) -> None:
    for sign, cells in want.items():
        for r, c in cells:
            if (sign == WALL) != ((r, c) in walls):
                raise InputError(f"goal: row {r + 1}, column {c + 1} is a wall at one end only")


def _check_wanted_blocks(have: Mapping[str, list[Cell]], want: Mapping[str, list[Cell]]) -> None:
    for name, cells in want.items():
        if name not in have:
            raise InputError(
                f"goal: the start has no block {quoted(name)}; "
                "'?' is a cell that may hold anything, and '.' an empty one"
            )
        if _shape(cells) != _shape(have[name]):
            raise InputError(f"goal: block {quoted(name)} has another shape than at the start")


def _blocks(
    have: Mapping[str, list[Cell]], want: Mapping[str, list[Cell]], ways: Callable[[Shape], str]
) -> tuple[Block, ...]:
    """A block that the goal names is of a kind of its own. The others are alike by shape."""
    kinds: dict[str | Shape, int] = {}
    blocks = []
    for name, cells in have.items():
        if not _is_connected(cells):
            raise InputError(f"start: block {quoted(name)} is in parts; give each its own letter")
        shape = _shape(cells)
        kind = kinds.setdefault(name if name in want else shape, len(kinds))
        blocks.append(Block(name, shape, ways(shape), kind))
    return tuple(blocks)


# From a layout back to keys.


def keys_with_start(source: Keys, rules: SlidingRules, layout: Layout) -> Keys:
    """The goal and the red car are spelt out, so that nothing is guessed from the new start."""
    start = _grid(rules, dict(enumerate(layout.anchors)))
    if source["kind"] == "tiles":
        return {**source, "start": _numbers(start), "goal": _numbers(_grid(rules, rules.targets))}
    keys = {**source, "start": ["".join(row) for row in start]}
    if source["kind"] == "rush-hour":
        return {**keys, "car": rules.red_car}
    return {**keys, "goal": signs(source["goal"])}


def _grid(rules: SlidingRules, anchors: Mapping[int, Cell]) -> list[list[str]]:
    names = dict.fromkeys(rules.floor, EMPTY) | rules.covering(anchors)
    return [[names.get((r, c), WALL) for c in range(rules.width)] for r in range(rules.height)]


def _numbers(grid: list[list[str]]) -> list[list[int]]:
    return [[0 if name == EMPTY else int(name) for name in row] for row in grid]
