"""The names of moves, where the puzzle's author chose them."""

from collections.abc import Container, Hashable, Iterable, Iterator
from typing import Any, TypeVar

from saitan.models.puzzle import Puzzle

P = TypeVar("P", bound=Hashable)
NAMED_POSITIONS = 1000


def distinctly_named(
    outcomes: Iterable[tuple[str, P]], reserved: Container[str] = ()
) -> Iterator[tuple[str, str, P]]:
    """Each move from one position: a name of its own, the name that it was given, and its result.

    A name must mean one move, or a plan could not be replayed from its names. So a second move with
    one name becomes `name #2`, or has the next number that is not `reserved`.
    """
    taken: dict[str, P] = {}
    for name, after in outcomes:
        unique = name
        count = 1
        while taken.get(unique, after) != after or (unique != name and unique in reserved):
            count += 1
            unique = f"{name} #{count}"
        if unique not in taken:
            taken[unique] = after
            yield unique, name, after


def names_near_the_start(puzzle: Puzzle[Any]) -> set[str]:
    """Plain rules may name moves as they please, and tell their names only when asked."""
    names = set()
    queue = [puzzle.start]
    seen = {puzzle.start}
    for position in queue:
        for name, after in puzzle.moves(position):
            names.add(name)
            if after not in seen and len(seen) < NAMED_POSITIONS:
                seen.add(after)
                queue.append(after)
    return names
