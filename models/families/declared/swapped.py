"""Tell whether a user's function yields (position, name) where (name, position) is wanted.

Such a function makes a puzzle of a few senseless positions, which looks unsolvable. Where names and
positions are of one type, the evidence is a short search of each reading.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from enum import Enum
from itertools import islice
from numbers import Number
from typing import Any

Pair = tuple[Any, Any]
Pairs = Callable[[Any], Iterable[Pair]]

MOST_POSITIONS = 5000
MOST_MOVES = 200  # from one position
FAR_MORE = 4  # times as many


def is_swapped_by_type(start: Hashable, pairs: Sequence[Pair]) -> bool:
    """Whether the start's moves are named like positions, and lead to names or costs.

    A string may be a mere label for the start, so that case needs a search.
    """
    if not pairs or isinstance(start, str):
        return False
    labels = (str,) if isinstance(start, Number | Enum) else (str, Number, Enum)
    return all(type(name) is type(start) and isinstance(after, labels) for name, after in pairs)


def is_swapped_by_search(start: Hashable, pairs: Pairs, solved: Callable[[Any], bool]) -> bool:
    """Whether the function makes a puzzle with its pairs turned round, and none as they are."""
    first = _moves(pairs, start)
    if not first or any(type(name) is not type(start) for name, _ in first):
        return False
    given = _Search(start, pairs, solved)
    if given.is_solved or len(given.positions) >= MOST_POSITIONS:
        return False
    # Any number can be a position, so they are doubted only if, like costs, they lead no further.
    if isinstance(start, Number) and given.positions - {start, *(after for _, after in first)}:
        return False
    turned = _Search(start, _turned(pairs), solved)
    if len(turned.positions) < len(given.positions):
        return False
    if turned.is_like_a_puzzle:
        return True
    if not isinstance(start, str) or not turned.names.isdisjoint(turned.positions):
        return False
    names, afters = zip(*first, strict=True)
    lead = _likeness(start, names) - _likeness(start, afters)
    if turned.is_solved:
        return lead >= 0 or not any(_moves(pairs, after) for after in afters)
    return lead > 0 and turned.has_few_names


def is_solved_by_a_name(start: Hashable, pairs: Pairs, solved: Callable[[Any], bool]) -> bool:
    """Whether the pairs are swapped, and a move's name passes for a goal, as 0 may for a bit mask.

    That would look like a solution in one move. Names lead to nothing but the same names.
    """
    first = _moves(pairs, start)
    afters = {after for _, after in first}
    is_typed_alike = all(type(name) is type(start) for name, _ in first)
    if not is_typed_alike or not any(_accepts(solved, after) for after in afters):
        return False
    if any(onward not in afters for after in afters for _, onward in _moves(pairs, after)):
        return False
    return _Search(start, _turned(pairs), solved).is_like_a_puzzle


def _turned(pairs: Pairs) -> Pairs:
    return lambda position: ((name, after) for after, name in pairs(position))


class _Search:
    """Breadth first, for a few thousand positions, most of which may make no sense."""

    def __init__(self, start: Hashable, pairs: Pairs, solved: Callable[[Any], bool]) -> None:
        self.positions = {start}
        self.names: set[Hashable] = set()
        self.returns = False
        """Whether a move leads back to the start."""
        queue = [start]
        for position in queue:
            for name, after in _moves(pairs, position):
                self.names.add(name)
                self.returns |= after == start and position != start
                is_new = after not in self.positions and len(queue) < MOST_POSITIONS
                if is_new and not _is_huge(after, start):
                    self.positions.add(after)
                    queue.append(after)
        self.is_solved = any(_accepts(solved, position) for position in queue)
        # A puzzle has a few names, and many positions.
        self.has_few_names = len(self.positions) > FAR_MORE * max(len(self.names), 1)
        self.is_like_a_puzzle = self.has_few_names and (self.is_solved or self.returns)


def _moves(pairs: Pairs, position: Hashable) -> list[Pair]:
    """None at all if the function fails there, or gives what can be no position."""
    try:
        found = list(islice(pairs(position), MOST_MOVES))
        hash(tuple(found))
    except Exception:  # noqa: BLE001 - it was given what may be no position
        return []
    return found


def _accepts(solved: Callable[[Any], bool], position: Hashable) -> bool:
    try:
        return solved(position)
    except Exception:  # noqa: BLE001 - as above
        return False


def _is_huge(position: Hashable, start: Hashable) -> bool:
    """Names that are fed back may double in size at each step, and so may the function's work."""
    if isinstance(position, int) and isinstance(start, int):
        return abs(position) > 10 * abs(start) + 100_000
    return len(repr(position)) > 2 * len(repr(start)) + 100


def _likeness(start: str, others: Sequence[object]) -> int:
    """A point for the start's length, and a point for having only its characters, for each."""
    return sum(
        (len(other) == len(start)) + (set(other) <= set(start)) if isinstance(other, str) else 0
        for other in others
    )
