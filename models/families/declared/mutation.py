"""Catch a position that changes after it was given out. A search takes positions for values.

Every position's hash is noted, and compared later. A hash can miss a change: it may be cached, or
cover only a part, or go by identity. So unless the start is immutable, positions are copied too, as
far as that takes a small share of the time.
"""

import copy
import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from enum import Enum
from numbers import Number
from typing import NamedTuple

from saitan.models.errors import InputError, at, quoted

COPYING_SECONDS = 0.2  # of processor time, which covers some thousands of positions
COPYING_SHARE = 0.05  # of the time after that
ADVICE = "make a new position for each move, with its own copy of any list, and never change one"


class Snapshot(NamedTuple):
    """A position as it was."""

    hash: int
    copy: object
    """None if it was not copied, or if no copy equals it."""
    attributes: Sequence[tuple[object, str, str]]
    """For its parts that are equal only to themselves: the part, a name, and that value's repr."""

    def matches(self, position: Hashable) -> bool:
        return (
            hash(position) == self.hash
            and (self.copy is None or self.copy == position)
            and all(repr(getattr(part, name, None)) == was for part, name, was in self.attributes)
        )


Mark = int | Snapshot
"""A position's hash, or more."""


class Watch:
    """Takes a mark of a position, by which a change can be seen later."""

    def __init__(self, start: Hashable) -> None:
        self.copies = not is_immutable(start)
        self.mark: Callable[[Hashable], Mark] = self._snapshot if self.copies else hash
        self.seconds_copying = 0.0
        self.next_copy = 0.0

    def _snapshot(self, position: Hashable) -> Mark:
        if time.monotonic() < self.next_copy:
            return hash(position)
        began = time.thread_time()
        snapshot = Snapshot(hash(position), _equal_copy(position), list(_identities(position)))
        seconds = time.thread_time() - began
        self.seconds_copying += seconds
        if self.seconds_copying > COPYING_SECONDS:
            self.next_copy = time.monotonic() + seconds / COPYING_SHARE
        return snapshot


def expect_unchanged(position: Hashable, mark: Mark) -> None:
    if not (hash(position) == mark if isinstance(mark, int) else mark.matches(position)):
        now = quoted(position)
        raise InputError(f"a position changed after it was given out, and is now {now}; {ADVICE}")


def expect_all_unchanged(positions: Sequence[Hashable], marks: list[Mark]) -> None:
    if list(map(hash, positions)) != marks:  # as it always is with a Snapshot among them
        for position, mark in zip(positions, marks, strict=True):
            expect_unchanged(position, mark)


class Kept:
    """Positions that a search keeps for later, each with its mark."""

    def __init__(self, name: str, watch: Watch, positions: Iterable[Hashable] = ()) -> None:
        """`name` is the puzzle's."""
        self.name = name
        self.watch = watch
        self.positions = list(positions)
        self.marks = list(map(watch.mark, self.positions))

    def add(self, position: Hashable) -> None:
        self.positions.append(position)
        self.marks.append(self.watch.mark(position))

    def check(self) -> None:
        with at(self.name):
            expect_all_unchanged(self.positions, self.marks)


def check_all(groups: Iterable[Kept]) -> None:
    """A search calls this before its verdict, on every position that it has kept."""
    for kept in groups:
        kept.check()


def is_immutable(value: object) -> bool:
    """Whether it is made only of Python's immutable types and of frozen dataclasses."""
    if isinstance(value, tuple | frozenset):
        return all(map(is_immutable, value))
    options = getattr(value, "__dataclass_params__", None)
    if options is not None:
        return options.frozen and all(map(is_immutable, attributes_of(value).values()))
    return value is None or isinstance(value, str | bytes | Number | Enum)


def refuse_a_shared_buffer(before: Hashable, results: Sequence[Hashable]) -> None:
    """Moves that are made in one list and returned together have all changed before they are seen.

    They are then equal objects around that one list. It may be the old position's own list only if
    the moves were undone, since a position that is not changed may share its parts.
    """
    if len(results) < 2 or results[0] != results[1]:
        return
    first, *others = results
    if any(other is first or other != first for other in others):
        return
    shared = set(_buffers(first)).intersection(*map(_buffers, others))
    if first != before:
        shared -= set(_buffers(before))
    if shared:
        raise InputError(
            f"all of its moves lead to {quoted(first)}, and share a list or another buffer, "
            f"as when a position changed after it was given out; {ADVICE}"
        )


def has_only_identity(value: object) -> bool:
    """Whether it is an object that equals only itself, and whose attributes may change."""
    return type(value).__eq__ is object.__eq__ and not is_immutable(value)


def _equal_copy(position: Hashable) -> object:
    try:
        copied = copy.deepcopy(position)
        return copied if copied == position else None
    except Exception:  # noqa: BLE001 - nothing says that a position can be copied
        return None


def _identities(position: object) -> Iterator[tuple[object, str, str]]:
    """An attribute that is private or None may be a cache, so it may change."""
    for part in filter(has_only_identity, _parts(position)):
        for name, value in attributes_of(part).items():
            if value is not None and not name.startswith("_"):
                yield part, name, repr(value)


def _buffers(position: object) -> Iterator[int]:
    """The identities of the lists, dicts, sets and arrays that it holds."""
    for part in _parts(position):
        yield from (id(value) for value in attributes_of(part).values() if value.__hash__ is None)


def _parts(position: object) -> Iterator[object]:
    if isinstance(position, tuple | frozenset):
        for item in position:
            yield from _parts(item)
    else:
        yield position


def attributes_of(value: object) -> dict[str, object]:
    names = [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]
    return {name: getattr(value, name, None) for name in names}
