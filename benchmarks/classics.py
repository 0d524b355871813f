"""Well-known puzzles, each as the keys of a puzzle file, so that any version of Saitan reads it."""

import csv
import itertools
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tomlkit

Keys = dict[str, Any]

# A cube's place is named by its faces, a corner's in clockwise order.
CUBE_PLACES = "DBL DL DLF BL FL ULB UL UFL DB DF UB UF DRB DR DFR BR FR UBR UR URF"
# A clockwise quarter turn of a face takes each of these four faces to the next.
NEIGHBOURS = {"R": "UBDF", "L": "UFDB", "U": "FLBR", "D": "FRBL", "F": "URDL", "B": "ULDR"}
QUARTER_TURNS = {"": 1, "2": 2, "'": 3}
FLOORS = range(4)


def write(keys: Keys, path: Path) -> Path:
    path.write_text(tomlkit.dumps(keys), "utf-8")
    return path


def pancakes(stack: Sequence[int]) -> Keys:
    """Sort a stack by turning its top part over."""
    places = [f"p{i}" for i in range(len(stack))]
    flips = [
        {"name": f"flip {k}", "then": {places[i]: {"copy": places[k - 1 - i]} for i in range(k)}}
        for k in range(2, len(stack) + 1)
    ]
    return {
        "kind": "task",
        "variables": {place: sorted(stack) for place in places},
        "actions": flips,
        "start": dict(zip(places, stack, strict=True)),
        "goal": dict(zip(places, sorted(stack), strict=True)),
    }


def chinese_rings(count: int) -> Keys:
    """Take all off. A ring can move if its neighbour is the only one before it on the bar."""
    rings = [f"ring {number}" for number in range(1, count + 1)]
    actions = []
    for i, ring in enumerate(rings):
        is_free = dict.fromkeys(rings[:i], "off") | ({rings[i - 1]: "on"} if i else {})
        for old, new in (("on", "off"), ("off", "on")):
            when = is_free | {ring: old}
            actions.append({"name": f"{ring} {new}", "when": when, "then": {ring: new}})
    return {
        "kind": "task",
        "variables": {ring: ["off", "on"] for ring in rings},
        "actions": actions,
        "start": dict.fromkeys(rings, "on"),
        "goal": dict.fromkeys(rings, "off"),
    }


def peg_solitaire() -> Keys:
    """The English board, from an empty centre to one peg there. Each jump is a move."""
    holes = {
        (x, y): f"{'abcdefg'[x]}{y + 1}"
        for y, x in itertools.product(range(7), repeat=2)
        if 2 <= x <= 4 or 2 <= y <= 4
    }
    jumps = []
    for (x, y), (dx, dy) in itertools.product(holes, ((1, 0), (-1, 0), (0, 1), (0, -1))):
        source, over, target = (holes.get((x + i * dx, y + i * dy)) for i in range(3))
        if over and target:
            when = {source: "peg", over: "peg", target: "empty"}
            then = {source: "empty", over: "empty", target: "peg"}
            jumps.append({"name": f"{source}>{target}", "when": when, "then": then})
    return {
        "kind": "task",
        "variables": {hole: ["empty", "peg"] for hole in holes.values()},
        "actions": jumps,
        "start": dict.fromkeys(holes.values(), "peg") | {"d4": "empty"},
        "goal": dict.fromkeys(holes.values(), "empty") | {"d4": "peg"},
    }


def lift(pairs: Sequence[tuple[int, int]]) -> Keys:
    """Advent of Code 2016, day 11. Each pair has the floors of a generator and of its chip.

    Bring all to the top. The lift goes one floor at a time, with one or two items. A chip may share
    a floor with another's generator only if its own is there too.
    """
    items = {}
    for pair, (generator, chip) in enumerate(pairs):
        items |= {f"G{pair}": generator, f"C{pair}": chip}
    loads = [*itertools.combinations(items, 1), *itertools.combinations(items, 2)]
    rides = [
        {
            "name": f"{'+'.join(load)} from {old} to {new}",
            "when": dict.fromkeys([*load, "lift"], old),
            "then": dict.fromkeys([*load, "lift"], new),
        }
        for load in loads
        for old, new in itertools.permutations(FLOORS, 2)
        if abs(old - new) == 1
    ]
    unshielded = [
        {f"C{own}": floor, f"G{other}": floor, f"G{own}": [f for f in FLOORS if f != floor]}
        for own, other in itertools.permutations(range(len(pairs)), 2)
        for floor in FLOORS
    ]
    return {
        "kind": "task",
        "variables": {name: list(FLOORS) for name in [*items, "lift"]},
        "actions": rides,
        "forbidden": unshielded,
        "start": items | {"lift": FLOORS[0]},
        "goal": dict.fromkeys(items, FLOORS[-1]),
    }


def _turn(places: list[str], face: str, quarters: int) -> Keys:
    """The copies that turn a face. A cubie's twist says on which of its place's faces its first
    sticker lies.
    """
    ring = NEIGHBOURS[face]
    rotation = str.maketrans(ring, ring[quarters:] + ring[:quarters])
    copies: Keys = {}
    for source in places:
        if face in source:
            faces = source.translate(rotation)
            target = next(place for place in places if set(place) == set(faces))
            twists = {str(twist): target.index(each) for twist, each in enumerate(faces)}
            copies[target] = {"copy": source}
            copies[f"{target}+"] = {"copy": f"{source}+", "table": twists}
    return copies


def _after(position: Keys, copies: Keys) -> Keys:
    changed = {}
    for variable, copy in copies.items():
        value = position[copy["copy"]]
        changed[variable] = copy["table"][str(value)] if "table" in copy else value
    return position | changed


def _cube(places: list[str], faces: str, scramble: str) -> Keys:
    """The place UF has the variables `UF`, its cubie, and `UF+`, that cubie's twist."""
    turns = {
        face + suffix: _turn(places, face, quarters)
        for face in faces
        for suffix, quarters in QUARTER_TURNS.items()
    }
    cubies = {place: [home for home in places if len(home) == len(place)] for place in places}
    twists = {f"{place}+": list(range(len(place))) for place in places}
    solved = {place: place for place in places} | dict.fromkeys(twists, 0)
    start = solved
    for name in scramble.split():
        start = _after(start, turns[name])
    return {
        "kind": "task",
        "variables": cubies | twists,
        "actions": [{"name": name, "then": copies} for name, copies in turns.items()],
        "start": start,
        "goal": solved,
    }


def rubiks_cube(scramble: str) -> Keys:
    """The 3x3x3 cube. A half turn is one move."""
    return _cube(CUBE_PLACES.split(), "RLUDFB", scramble)


def pocket_cube(scramble: str) -> Keys:
    """The 2x2x2 cube, held by the corner DBL."""
    corners = [place for place in CUBE_PLACES.split() if len(place) == 3 and place != "DBL"]
    return _cube(corners, "RUF", scramble)


def rows_of(numbers: Sequence[int]) -> list[list[int]]:
    side = math.isqrt(len(numbers))
    return [list(numbers[i : i + side]) for i in range(0, len(numbers), side)]


def tiles(numbers: Sequence[int]) -> Keys:
    """A square sliding puzzle with Korf's goal, in which the gap, 0, comes first."""
    return {"kind": "tiles", "start": rows_of(numbers), "goal": rows_of(sorted(numbers))}


def korf_instances(table: Path) -> dict[str, tuple[list[int], int]]:
    """Tiles and optimum by number, from a TSV file with the columns number, tiles and optimum."""
    entries = csv.DictReader(table.read_text("utf-8").splitlines(), delimiter="\t")
    return {
        entry["number"]: (list(map(int, entry["tiles"].split())), int(entry["optimum"]))
        for entry in entries
    }
