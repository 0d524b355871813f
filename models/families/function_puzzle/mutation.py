"""Catch a position that changes after it was given out.

Comparing hashes is cheap, so it is done for every position. But a hash may be cached, partial or
based on identity. So a sample of mutable positions is also compared with deep copies.
"""

import copy
import time
from collections.abc import Callable, Collection, Hashable, Iterable
from contextlib import suppress
from typing import Any

from saitan.models.errors import InputError, quoted
from saitan.models.families.function_puzzle import tracing
from saitan.models.families.function_puzzle.objects import attributes_of, has_only_identity, inside

FIRST_SECONDS = 0.2  # of processor time, for which every position is sampled
LATER_SHARE = 0.05  # of the time after that
TRACING_SECONDS = 0.3  # of processor time, in all
ADVICE = "make a new position for each move, with its own copy of any list, and never change one"


def changed(position: object) -> InputError:
    now = quoted(position)
    return InputError(f"a position changed after it was given out, and is now {now}; {ADVICE}")


def check_keys(table: Collection[Hashable]) -> None:
    """Compare the hash of each key of a dict or a set with the one under which it was stored."""
    stale = set(table)  # a set made from a dict keeps the stored hashes
    stale.difference_update(iter(table))  # and an iterator has them computed afresh
    if stale:
        raise changed(stale.pop())


class Sampler:
    """Runs the user's functions once more on some positions, with the costly checks."""

    def __init__(self) -> None:
        self.seconds_copying = 0.0
        self.seconds_tracing = 0.0
        self.next_sample = 0.0

    def is_due(self) -> bool:
        return time.monotonic() >= self.next_sample

    def check(
        self,
        position: Hashable,
        successors: Callable[[Any], Iterable[Hashable]],
        solved: Callable[[Any], bool],
    ) -> None:
        began = time.thread_time()
        before = _Snapshot(position)
        with suppress(Exception):  # the search reports a failure, under that function's name
            solved(position)
        afters = [_Snapshot(after) for after in successors(position)]
        for snapshot in (before, *afters):
            snapshot.check()
        copied = time.thread_time()
        self.seconds_copying += copied - began
        if self.seconds_copying > FIRST_SECONDS:
            self.next_sample = time.monotonic() + (copied - began) / LATER_SHARE

        seconds_left = TRACING_SECONDS - self.seconds_tracing
        if seconds_left > 0 and tracing.shared([position, *(each.position for each in afters)]):
            part = tracing.unmade_part(position, successors, deadline=copied + seconds_left)
            self.seconds_tracing += time.thread_time() - copied
            if part is not None:
                raise InputError(
                    f"it changes {quoted(part)} and changes it back, and its results share that, "
                    f"so a position changed after it was given out; {ADVICE}"
                )


class _Snapshot:
    """A position, and what it held when this was made."""

    def __init__(self, position: Hashable) -> None:
        self.position = position
        self.copy = position
        with suppress(Exception):  # a position need not be copyable
            copied = copy.deepcopy(position)
            if copied == position:
                self.copy = copied
        # An object with no __eq__ never equals its copy, so its attributes are compared as text.
        # One that is private or None may be a cache, and is allowed to change.
        self.attributes = [
            (part, name, repr(value))
            for part in filter(has_only_identity, inside(position))
            for name, value in attributes_of(part).items()
            if value is not None and not name.startswith("_")
        ]

    def check(self) -> None:
        is_alike = all(
            repr(getattr(part, name, None)) == was for part, name, was in self.attributes
        )
        if self.copy != self.position or not is_alike:
            raise changed(self.position)
