"""Python's garbage collector, in the processes that are Saitan's own."""

import gc

NEW_OBJECTS = 100_000  # between two collections; Python's default is 700 or 2,000


def collect_rarely() -> None:
    """A large Task is millions of objects and no garbage, and frequent scans of it are costly."""
    gc.set_threshold(NEW_OBJECTS)
