"""Python's garbage collector, while Saitan works."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

NEW_OBJECTS = 100_000  # between two collections; Python's default is 700 or 2,000


def collect_rarely() -> None:
    """A large Task is millions of objects and no garbage, and frequent scans of it are costly."""
    gc.set_threshold(NEW_OBJECTS)


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """The same for a while, in a process that is the caller's."""
    before = gc.get_threshold()
    is_ours = 0 < before[0] < NEW_OBJECTS
    if is_ours:
        collect_rarely()
    try:
        yield
    finally:
        if is_ours:
            gc.set_threshold(*before)
