"""Catch moves that are made and unmade in one list, in a function that returns them all at once.

By the time that its results can be seen, the list is as it was, and they look like positions that
honestly share a part. So for the first few that share one, the function is traced line by line.
"""

import copy
import sys
import time
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from types import FrameType
from typing import Any

from saitan.models.errors import InputError, quoted
from saitan.models.families.declared.mutation import (
    ADVICE,
    attributes_of,
    has_only_identity,
    is_immutable,
)

POSITIONS = 30  # the first so many are looked at
SECONDS = 0.3  # of processor time, in all
MOST_PARTS = 200  # of one position

Parts = dict[int, object]  # by their identities


class Tracer:
    def __init__(self) -> None:
        self.positions = 0
        self.seconds_left = SECONDS

    def check(
        self, before: Hashable, results: Sequence[Hashable], moves: Callable[[Any], list[Any]]
    ) -> None:
        """`moves` gives the results again."""
        if self.positions >= POSITIONS or self.seconds_left <= 0:
            return
        self.positions += 1
        deadline = time.thread_time() + self.seconds_left
        if _shared([before, *results]):
            _refuse_unmaking(before, moves, deadline)
        self.seconds_left = deadline - time.thread_time()


def _refuse_unmaking(before: Hashable, moves: Callable[[Any], list[Any]], deadline: float) -> None:
    history = _History(before, deadline)
    debugger = sys.gettrace()
    sys.settrace(history.trace)
    try:
        results = moves(before)
    finally:
        sys.settrace(debugger)
    for part in _shared([before, *results]).values():
        midway = history.undone(part)
        # One result alone may well share it, as when a move passes and the others make copies.
        if midway is not None and all(_depends_on(after, part, midway) for after in results):
            raise InputError(
                f"it changes {quoted(part)} and changes it back, and its results share that, "
                f"so a position changed after it was given out; {ADVICE}"
            )


class _History:
    """The values that the old position's parts, and the function's own lists, have had."""

    def __init__(self, before: Hashable, deadline: float) -> None:
        self.deadline = deadline
        self.parts = _parts(before)
        self.values: dict[int, list[tuple[str, object]]] = {}
        """For each part, its repr and a copy after each change."""

    def trace(self, frame: FrameType, event: str, argument: object) -> Any:
        if time.thread_time() > self.deadline:
            return None
        for value in frame.f_locals.values():
            if value.__class__.__hash__ is None:
                self.parts[id(value)] = value
        for key, part in self.parts.items():
            with suppress(Exception):  # it may be half made, or hold what cannot be copied
                values = self.values.setdefault(key, [])
                text = repr(attributes_of(part) or part)
                if not values or values[-1][0] != text:
                    values.append((text, _copied(part, {})))
        return self.trace

    def undone(self, part: object) -> object:
        """A value that the part had between two times at which it was as it is now, or None."""
        values = self.values.get(id(part), [])
        for place, (text, _) in enumerate(values[:-1]):
            if text == values[-1][0]:
                return values[place + 1][1]
        return None


def _depends_on(position: Hashable, part: object, other: object) -> bool:
    """Whether it would be another position with `other` in place of its part."""
    with suppress(Exception):  # nothing says that a position can be copied
        return bool(_copied(position, {}) == position != _copied(position, {id(part): other}))
    return False


def _copied(value: object, replacements: Parts) -> object:
    """A deep copy. Objects that equal only themselves are kept, or no copy would be equal."""
    kept = {id(inner): inner for inner in _inside(value) if has_only_identity(inner)}
    return copy.deepcopy(value, kept | replacements)


def _shared(positions: Iterable[Hashable]) -> Parts:
    """The parts that more than one of the positions has."""
    each = [_parts(position) for position in positions]
    holders = Counter(key for parts in each for key in parts)
    return {key: part for parts in each for key, part in parts.items() if holders[key] > 1}


def _parts(position: object) -> Parts:
    """The lists, arrays and objects in it that can change. It may be one of them itself."""
    return {
        id(inner): inner
        for inner in _inside(position)
        if not isinstance(inner, tuple | frozenset) and not has_only_identity(inner)
    }


def _inside(position: object) -> Iterator[object]:
    """It and what it holds, outermost first, but for what is immutable."""
    queue = deque([] if is_immutable(position) else [position])
    for _ in range(MOST_PARTS):
        if not queue:
            return
        value = queue.popleft()
        yield value
        inner: Iterable[object] = ()
        if isinstance(value, tuple | list | frozenset):
            inner = value
        elif not has_only_identity(value):
            inner = (value if isinstance(value, dict) else attributes_of(value)).values()
        queue.extend(item for item in islice(inner, MOST_PARTS) if not is_immutable(item))
