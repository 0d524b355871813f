"""With `paths`, a move is a run of steps, each of which starts where the one before ended."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from saitan.models.families.declared.actions import Values
from saitan.models.families.declared.copies import Value

JOINT = " + "  # between the steps in a run's name


class Path(NamedTuple):
    """Where a step or a run starts and ends. The places are only labels."""

    origin: Value
    target: Value


Steps = Callable[[Values], Iterable[tuple[str, str, Values]]]
"""For each step from a position: its distinct name, its given name, and its result."""


def runs(
    position: Values, steps: Steps, paths: Mapping[str, Path]
) -> Iterator[tuple[str, Path | None, Values]]:
    """Each move's name, path and result. Of the runs with one path and result, the shortest."""
    queue = []
    for unique, name, after in steps(position):
        yield unique, paths.get(name), after
        if name in paths:
            queue.append((unique, paths[name], after))
    seen = {(path, after) for _, path, after in queue}
    for so_far, (origin, end), here in queue:  # it grows as it is read
        for unique, name, after in steps(here):
            if name in paths and paths[name].origin == end:
                path = Path(origin, paths[name].target)
                if (path, after) not in seen:
                    seen.add((path, after))
                    queue.append((so_far + JOINT + unique, path, after))
                    yield queue[-1]
