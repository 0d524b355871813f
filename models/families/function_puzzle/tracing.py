"""Catch a function that makes and unmakes its moves in one list, and then returns all the results.

By the time it returns, the list is as it was, and the results look like positions that merely
share a part. Only the list's history shows the mistake, so the function is traced line by line.
"""

import copy
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from types import FrameType
from typing import Any

from saitan.models.families.function_puzzle.objects import attributes_of, has_only_identity, inside

Parts = dict[int, object]  # mutable objects, by `id`


def shared(positions: Iterable[Hashable]) -> Parts:
    """The mutable parts that more than one of the positions holds."""
    each = [_parts(position) for position in positions]
    holders = Counter(key for parts in each for key in parts)
    return {key: part for parts in each for key, part in parts.items() if holders[key] > 1}


def unmade_part(
    position: Hashable, successors: Callable[[Any], Iterable[Hashable]], deadline: float
) -> object:
    """A part that the function changes and changes back, and on which all its results depend."""
    parts = _parts(position)
    history: defaultdict[int, list[tuple[str, object]]] = defaultdict(list)  # a repr and a copy

    def trace(frame: FrameType, *_: object) -> Any:
        if time.thread_time() > deadline:
            return None
        unhashable = (v for v in frame.f_locals.values() if v.__class__.__hash__ is None)
        parts.update({id(value): value for value in unhashable})
        for key, part in parts.items():
            with suppress(Exception):  # it may be half constructed, or not copyable
                text = repr(attributes_of(part) or part)
                if not history[key] or history[key][-1][0] != text:
                    history[key].append((text, _copied(part, {})))
        return trace

    debugger = sys.gettrace()
    sys.settrace(trace)
    try:
        results = list(successors(position))
    finally:
        sys.settrace(debugger)

    for key, part in shared([position, *results]).items():
        texts = [text for text, _ in history[key]]
        if texts and texts[-1] in texts[:-1]:
            _, midway = history[key][texts.index(texts[-1]) + 1]
            # One result alone may rightly share it, as when a move passes and the others copy.
            if all(_depends_on(after, part, midway) for after in results):
                return part
    return None


def _depends_on(position: Hashable, part: object, other: object) -> bool:
    """Whether replacing `part` by `other` gives a different position."""
    with suppress(Exception):  # a position need not be copyable
        return bool(_copied(position, {}) == position != _copied(position, {id(part): other}))
    return False


def _copied(value: object, replacements: Parts) -> object:
    """A deep copy. Objects that equal only themselves are kept, or no copy would be equal."""
    kept = {id(inner): inner for inner in inside(value) if has_only_identity(inner)}
    return copy.deepcopy(value, kept | replacements)


def _parts(position: object) -> Parts:
    return {
        id(inner): inner
        for inner in inside(position)
        if not isinstance(inner, tuple | frozenset) and not has_only_identity(inner)
    }
