"""The recursive solution of the classic tower. Pegs are 0, 1 and 2; disc 1 is the smallest."""

from collections.abc import Iterator
from typing import NamedTuple


class Move(NamedTuple):
    disc: int
    origin: int
    target: int


def third(peg: int, other: int) -> int:
    """The peg that is neither of two."""
    return 3 - peg - other


def moves(discs: int, origin: int = 0, target: int = 2) -> Iterator[Move]:
    """The whole solution, in memory that grows with the discs and not with the moves."""
    if discs:
        spare = third(origin, target)
        yield from moves(discs - 1, origin, spare)
        yield Move(discs, origin, target)
        yield from moves(discs - 1, spare, target)


def at(discs: int, k: int) -> tuple[Move | None, tuple[int, ...]]:
    """The k-th move, and each disc's peg after it, smallest first. Move 0 is None.

    The largest disc moves in the middle, at 2^(n-1), so each binary digit of k picks a half.
    """
    origin = 0
    target = 2
    move = None
    pegs = []
    for disc in range(discs, 0, -1):
        spare = third(origin, target)
        has_moved = k & (1 << (disc - 1))
        if has_moved:
            move = Move(disc, origin, target)
            pegs.append(target)
            origin = spare
        else:
            pegs.append(origin)
            target = spare
    return move, tuple(reversed(pegs))
