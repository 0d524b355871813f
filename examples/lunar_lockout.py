"""Lunar Lockout: a robot slides until another stops it. X must come to rest on the centre."""

from functools import partial

import saitan

BOARD = ["a.b.c", ".....", ".....", "....d", ".X..."]
WAYS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
START = {f"{row},{column}": BOARD[row][column] for row in range(5) for column in range(5)}


def slide(row, column, way, s):
    origin = f"{row},{column}"
    if s.has(origin, "."):
        return None
    down, right = WAYS[way]
    while (ahead := f"{row + down},{column + right}") in START:
        if not s.has(ahead, "."):
            here = f"{row},{column}"
            return None if here == origin else {origin: ".", here: saitan.Copy(origin)}
        row, column = row + down, column + right
    return None  # it would be lost in space


CELLS = [(row, column) for row in range(5) for column in range(5)]
puzzle = saitan.define(
    "Lunar Lockout",
    variables={cell: list(".abcdX") for cell in START},
    actions={f"{r},{c} {way}": partial(slide, r, c, way) for r, c in CELLS for way in WAYS},
    start=START,
    goal={"2,2": "X"},
    draw=lambda s: [[s[f"{r},{c}"] for c in range(5)] for r in range(5)],
    about=__doc__,
)

if __name__ == "__main__":
    print(saitan.prove(puzzle).length, "moves")
