"""Triangular peg solitaire: jump pegs over each other until one is left, in the first gap."""

import saitan

CELLS = [(row, place) for row in range(5) for place in range(row + 1)]
HOLES = {cell: str(number) for number, cell in enumerate(CELLS, 1)}
DIRECTIONS = [(0, 1), (1, 0), (1, 1), (0, -1), (-1, 0), (-1, -1)]

jumps = []
for row, place in CELLS:
    for down, right in DIRECTIONS:
        start, over, end = (HOLES.get((row + n * down, place + n * right)) for n in range(3))
        if end:
            when = {start: "peg", over: "peg", end: "gap"}
            then = {start: "gap", over: "gap", end: "peg"}
            jumps.append(saitan.Move(f"{start} to {end}", when, then))

solitaire = saitan.define(
    "triangular peg solitaire",
    variables=dict.fromkeys(HOLES.values(), ("gap", "peg")),
    actions=jumps,
    start=dict.fromkeys(HOLES.values(), "peg") | {"1": "gap"},
    goal=dict.fromkeys(HOLES.values(), "gap") | {"1": "peg"},
)

if __name__ == "__main__":
    result = saitan.prove(solitaire)
    print(result.length, "jumps:", ", ".join(result.moves))
