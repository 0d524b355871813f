"""A lift takes one or two items up or down a floor, and all must reach the top. A chip may share a
floor with another's generator only if its own is there too. From Advent of Code 2016, day 11."""

from functools import partial
from itertools import combinations

import saitan

PAIRS = range(7)
START = {f"{kind}{i}": 0 for i in PAIRS for kind in "GC"} | {"C1": 1, "C2": 1}
LOADS = [*combinations(START, 1), *combinations(START, 2)]
WAYS = {"up": 1, "down": -1}


def ride(load, way, s):
    floor = s["lift"]
    if floor + WAYS[way] in range(4) and all(s.has(item, floor) for item in load):
        return dict.fromkeys(("lift", *load), floor + WAYS[way])
    return None


def is_fried(i, s):
    floor = s[f"C{i}"]
    return not s.has(f"G{i}", floor) and any(s.has(f"G{j}", floor) for j in PAIRS)


# Saitan finds by itself that the pairs are interchangeable.
puzzle = saitan.define(
    "the lift",
    variables={name: range(4) for name in ("lift", *START)},
    actions={" ".join([*load, way]): partial(ride, load, way) for load in LOADS for way in WAYS},
    start={"lift": 0, **START},
    goal=dict.fromkeys(("lift", *START), 3),
    forbidden=[partial(is_fried, i) for i in PAIRS],
    about=__doc__,
)

if __name__ == "__main__":
    print(saitan.prove(puzzle).length, "moves")
