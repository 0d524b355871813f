"""Three kinds of puzzle file, all read into the same rules: blocks, Rush Hour and tiles."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from math import isqrt
from typing import Any

from saitan.models.errors import InputError, at, quoted
from saitan.models.families.sliding.rules import METRICS, Block, Cell, Rules
from saitan.models.reading import fields
from saitan.models.reading.text import tidy

MAX_SIDE = 32
EMPTY, WALL, ANY = ".", "#", "?"
MARKS = str.maketrans("・□_■", "...#")
RUSH_HOUR_MARKS = MARKS | str.maketrans("ox", ".#")
Grid = Sequence[Sequence[str]]


def read_blocks(data: Mapping[str, Any]) -> Rules:
    fields.keys(data, ("kind", "start", "goal"), ("metric",))
    with at("start"):
        start = _rows(data["start"])
    with at("goal"):
        goal = _rows(data["goal"])
    return _rules(start, goal, _metric(data, "step"))


def read_rush_hour(data: Mapping[str, Any]) -> Rules:
    fields.keys(data, ("kind", "start"), ("metric",))
    with at("start"):
        start = _rows(data["start"], RUSH_HOUR_MARKS)
        cars = _cells(start)
        for name in sorted(cars.keys() - {EMPTY, WALL}):
            (top, left), length = cars[name][0], len(cars[name])
            across = [(top, left + i) for i in range(length)]
            if length < 2 or cars[name] not in (across, [(top + i, left) for i in range(length)]):
                raise InputError(f"car {quoted(name)} must be 2 or more cells in a straight line")
        if "A" not in cars or cars["A"][0][0] != cars["A"][1][0]:
            raise InputError("there must be a car 'A' that lies from left to right")
        row, length = cars["A"][0][0], len(cars["A"])
        if WALL in start[row][-length:]:
            raise InputError("a wall stands where car 'A' must end up")
    goal = [("A" * length * (r == row)).rjust(len(start[0]), ANY) for r in range(len(start))]
    return _rules(start, goal, _metric(data, "slide"), lambda s: "LR" if s[1][0] == 0 else "UD")


def read_tiles(data: Mapping[str, Any]) -> Rules:
    fields.keys(data, ("kind", "start"), ("goal",))
    with at("start"):
        start = _numbers(data["start"])
    height, width = len(start), len(start[0])
    order = [*range(1, height * width), 0]
    with at("goal"):
        goal = _numbers(data.get("goal", [order[r * width :][:width] for r in range(height)]))
    return _rules(start, goal, "step")


def _metric(data: Mapping[str, Any], default: str) -> str:
    with at("metric"):
        return fields.choice(data.get("metric", default), "metric", METRICS)


def _rows(value: object, marks: Mapping[int, int] = MARKS) -> Grid:
    lines = value if isinstance(value, list) else tidy(fields.typed(value, str)).split("\n")
    rows = ["".join(unicodedata.normalize("NFKC", fields.typed(s, str)).split()) for s in lines]
    rows = [row.translate(marks) for row in rows if row]
    if marks is RUSH_HOUR_MARKS and len(rows) == 1:  # the usual one-line notation
        (text,), side = rows, isqrt(len(rows[0]))
        if side * side != len(text) or side < 3:
            raise InputError(f"there are {len(text)} cells; a square board such as 6x6 has 36")
        rows = [text[i : i + side] for i in range(0, len(text), side)]
    grid = _rectangle(rows)
    for row in grid:
        fields.printable(row)
    return grid


def _numbers(value: object) -> Grid:
    if not all(isinstance(row, list) for row in fields.typed(value, list)):
        raise InputError("write a list of rows, such as [[1, 2], [3, 0]]")
    rows = [
        [fields.typed(n, int) for n in fields.typed(r, list)] for r in fields.typed(value, list)
    ]
    grid = _rectangle([[str(n or EMPTY) for n in row] for row in rows])
    count = len(rows) * len(rows[0])
    if missing := set(range(count)).difference(*rows):
        raise InputError(f"{min(missing)} is missing: each of 0 to {count - 1} must appear once")
    return grid


def _rectangle(rows: Grid) -> Grid:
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
    return rows


def _cells(grid: Grid) -> dict[str, list[Cell]]:
    found = defaultdict(list)
    for r, row in enumerate(grid):
        for c, name in enumerate(row):
            found[name].append((r, c))
    return dict(found)


def _shape(cells: list[Cell]) -> tuple[Cell, ...]:
    return tuple((row - cells[0][0], column - cells[0][1]) for row, column in cells)


def _is_connected(cells: list[Cell]) -> bool:
    rest, queue = set(cells[1:]), cells[:1]
    for r, c in queue:
        beside = rest & {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}
        rest -= beside
        queue += beside
    return not rest


def _rules(
    start: Grid, goal: Grid, metric: str, ways: Callable[[tuple[Cell, ...]], str] = lambda _: "UDLR"
) -> Rules:
    height, width = len(start), len(start[0])
    if (len(goal), len(goal[0])) != (height, width):
        raise InputError(f"goal: it must have the start's {height} rows of {width} cells")
    have, want = _cells(start), _cells(goal)
    if ANY in have:
        raise InputError("start: only a goal may have '?'")
    floor = {(r, c) for r in range(height) for c in range(width)}.difference(have.pop(WALL, ()))
    have.pop(EMPTY, None)
    want.pop(ANY, None)
    for name, cells in want.items():
        for r, c in cells:
            if (name == WALL) == ((r, c) in floor):
                raise InputError(f"goal: row {r + 1}, column {c + 1} is a wall at one end only")
    want.pop(WALL, None)
    vacant = frozenset(want.pop(EMPTY, ()))
    for name, cells in want.items():
        if name not in have:
            raise InputError(f"goal: the start has no block {quoted(name)}")
        if _shape(cells) != _shape(have[name]):
            raise InputError(f"goal: block {quoted(name)} has another shape than at the start")
    kinds: dict[object, int] = {}
    blocks = []
    for name, cells in have.items():
        if not _is_connected(cells):
            raise InputError(f"start: block {quoted(name)} is in parts; give each its own letter")
        shape = _shape(cells)
        kind = kinds.setdefault(name if name in want else shape, len(kinds))
        blocks.append(Block(name, shape, ways(shape), kind))
    anchors = tuple(cells[0] for cells in have.values())
    targets = {i: want[name][0] for i, name in enumerate(have) if name in want}
    return Rules(height, width, frozenset(floor), tuple(blocks), anchors, targets, vacant, metric)
