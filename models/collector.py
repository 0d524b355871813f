"""Make Python's garbage collector run less often while Saitan works."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

NEW_OBJECTS = 100_000  # between two collections; Python's default is 700 or 2,000


def collect_rarely() -> None:
    """A large Task is millions of objects and no garbage, and frequent scans of it are costly."""
    gc.set_threshold(NEW_OBJECTS)


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """Collect rarely inside the block, then restore the caller's threshold."""
    before = gc.get_threshold()
    is_frequent = 0 < before[0] < NEW_OBJECTS
    if is_frequent:
        collect_rarely()
    try:
        yield
    finally:
        if is_frequent:
            gc.set_threshold(*before)
