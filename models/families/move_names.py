"""Distinct names for moves, where the puzzle's author may have given two moves one name."""

from collections.abc import Container, Iterable, Iterator

from saitan.models.parts.rules import P


def distinctly_named(
    outcomes: Iterable[tuple[str, P]], reserved: Container[str] = ()
) -> Iterator[tuple[str, str, P]]:
    """For each move from one position: its distinct name, its given name, and its result.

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
