"""Ricochet Robots: a robot slides until a wall or a robot stops it. Yellow must reach its mark."""

from functools import partial

import saitan

# Cells are numbered row by row, 16 to a row. These have a wall to the right, and these one below.
RIGHT = {1, 9, 19, 29, 33, 42, 54, 98, 109, 118, 120, 122, 134, 136, 147, 161, 167, 172, 186, 205}
RIGHT |= {213, 226, 233, 243, 251, *range(15, 256, 16)}
BELOW = {4, 14, 17, 43, 54, 63, 80, 99, 103, 104, 106, 109, 135, 136, 143, 145, 148, 152, 157, 176}
BELOW |= {186, 198, 206, 217, 226, *range(240, 256)}
WAYS = {"up": (-16, BELOW), "down": (16, BELOW), "left": (-1, RIGHT), "right": (1, RIGHT)}
START = {"red": 0, "blue": 240, "green": 15, "yellow": 255}


def slide(robot, way, s):
    step, walls = WAYS[way]
    others = [other for other in START if other != robot]
    origin = cell = s[robot]
    while min(cell, cell + step) % 256 not in walls:
        if any(s.has(other, cell + step) for other in others):
            break
        cell += step
    return {robot: cell} if cell != origin else None


puzzle = saitan.define(
    "Ricochet Robots",
    variables={robot: range(256) for robot in START},
    actions={f"{robot} {way}": partial(slide, robot, way) for robot in START for way in WAYS},
    start=START,
    goal={"yellow": 122},
    about=__doc__,
)

if __name__ == "__main__":
    print(saitan.prove(puzzle).length, "moves")
