"""Triangular peg solitaire: a peg jumps over a neighbour into a hole, and the neighbour is removed.
One peg must be left. A run of jumps by one peg is one move."""

from functools import partial

import saitan

HOLES = {(r, c): f"{'abcde'[c]}{r + 1}" for r in range(5) for c in range(r + 1)}
WAYS = [(0, 1), (1, 0), (1, 1), (0, -1), (-1, 0), (-1, -1)]
JUMPS = {
    f"{hole}>{HOLES[r + 2 * dr, c + 2 * dc]}": [HOLES[r + i * dr, c + i * dc] for i in range(3)]
    for (r, c), hole in HOLES.items()
    for dr, dc in WAYS
    if (r + 2 * dr, c + 2 * dc) in HOLES
}


def jump(origin, over, target, s):
    if s[origin] and s[over] and not s[target]:
        return {origin: 0, over: 0, target: 1}
    return None


puzzle = saitan.define(
    "peg solitaire",
    variables=dict.fromkeys(HOLES.values(), (0, 1)),
    actions={name: partial(jump, *holes) for name, holes in JUMPS.items()},
    paths={name: (origin, target) for name, (origin, _, target) in JUMPS.items()},
    start={hole: int(hole != "a3") for hole in HOLES.values()},
    goal=[{hole: int(hole == last) for hole in HOLES.values()} for last in HOLES.values()],
    about=__doc__,
)

if __name__ == "__main__":
    result = saitan.prove(puzzle)
    print(result.length, "moves:", ", ".join(result.moves))
