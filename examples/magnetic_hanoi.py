"""The magnetic Tower of Hanoi: a disc turns over as it moves, and like faces may not touch."""

from functools import partial
from itertools import permutations

import saitan

DISCS = [f"disc {size}" for size in range(1, 7)]  # the smallest first
TURNED = {"north": "south", "south": "north"}


def on(peg):
    """A disc's values on a peg. Each names the face that is up."""
    return [f"{peg} {face}" for face in TURNED]


def move(origin, target, s):
    disc = next((disc for disc in DISCS if s.has(disc, *on(origin), *on(target))), None)
    if disc is None or s.has(disc, *on(target)):
        return None
    _, face = s[disc].split()  # it will face down
    below = next((other for other in DISCS if s.has(other, *on(target))), None)
    if below is not None and s.has(below, f"{target} {face}"):
        return None
    return {disc: f"{target} {TURNED[face]}"}


puzzle = saitan.define(
    "magnetic Hanoi",
    variables={disc: on("A") + on("B") + on("C") for disc in DISCS},
    actions={f"{a}>{b}": partial(move, a, b) for a, b in permutations("ABC", 2)},
    start=dict.fromkeys(DISCS, "A north"),
    goal=dict.fromkeys(DISCS, on("C")),
    about=__doc__,
)

if __name__ == "__main__":
    print(saitan.prove(puzzle).length, "moves")
