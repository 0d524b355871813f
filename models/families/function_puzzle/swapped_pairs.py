"""Tell whether a user's function yields (position, name) where (name, position) is wanted.

A search would then visit a few names as if they were positions, and report "unsolvable". Usually
the types show the mistake. If names and positions have one type, both readings are searched: a
puzzle has few names and many positions, so the right reading reaches far more.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from enum import Enum
from itertools import islice
from numbers import Number
from typing import Any

from saitan.models.errors import quoted

Pair = tuple[Any, Any]
Pairs = Callable[[Any], Iterable[Pair]]

MOST_POSITIONS = 5000
MOST_MOVES = 200  # from one position
FAR_MORE = 4  # times as many


def is_swapped_by_type(start: Hashable, pairs: Sequence[Pair]) -> bool:
    """Whether each of the start's pairs has a position first, and a name or a cost second.

    A start that is a string may be a mere label, so that case is left to the search.
    """
    if not pairs or isinstance(start, str):
        return False
    labels = (str,) if isinstance(start, Number | Enum) else (str, Number, Enum)
    return all(type(name) is type(start) and isinstance(after, labels) for name, after in pairs)


def is_swapped_by_search(start: Hashable, pairs: Pairs, solved: Callable[[Any], bool]) -> bool:
    first = _moves(pairs, start)
    if not first or any(type(name) is not type(start) for name, _ in first):
        return False
    _, as_given = _search(start, pairs)
    # Any number can be a position, so suspect a swap only if the search ends after one move.
    if isinstance(start, Number) and as_given - {start, *(after for _, after in first)}:
        return False
    names, swapped = _search(start, lambda p: ((name, after) for after, name in pairs(p)))
    if len(swapped) < len(as_given):
        return False
    if len(swapped) > FAR_MORE * len(names):
        return True
    # In a small puzzle the counts prove little, but reaching the goal does.
    is_solved = any(accepts(solved, position) for position in swapped)
    return is_solved and isinstance(start, str) and names.isdisjoint(swapped)


def the_wrong_way_round(pairs: Sequence[tuple[object, object]]) -> str:
    are_costs = all(isinstance(second, Number) for _, second in pairs)
    seen = f"such as {quoted(pairs[0])}"
    if are_costs:
        return (
            f"it yields (position, cost) or (position, name) pairs, {seen}; put the name first, "
            "the position second, and any cost third"
        )
    return f"it yields (position, name) pairs, {seen}; put the name first and the position second"


def accepts(solved: Callable[[Any], bool], position: Hashable) -> bool:
    try:
        return solved(position)
    except Exception:  # noqa: BLE001 - it may have been given a name
        return False


def _search(start: Hashable, pairs: Pairs) -> tuple[set[Hashable], set[Hashable]]:
    """The names and the positions that a short breadth-first search meets."""
    names = set()
    positions = {start}
    queue = [start]
    for position in queue:
        for name, after in _moves(pairs, position):
            names.add(name)
            is_new = after not in positions and len(queue) < MOST_POSITIONS
            if is_new and not _is_huge(after, start):
                positions.add(after)
                queue.append(after)
    return names, positions


def _moves(pairs: Pairs, position: Hashable) -> list[Pair]:
    """No moves at all if the function fails, or gives something unhashable."""
    try:
        found = list(islice(pairs(position), MOST_MOVES))
        hash(tuple(found))
    except Exception:  # noqa: BLE001 - it may have been given a name
        return []
    return found


def _is_huge(position: Hashable, start: Hashable) -> bool:
    """Names that are fed back may double in size at each step, and so may the function's work."""
    if isinstance(position, int) and isinstance(start, int):
        return abs(position) > 10 * abs(start) + 100_000
    return len(repr(position)) > 2 * len(repr(start)) + 100
