"""For the tests of `explore`: a quick way to run it."""

from unittest.mock import patch

from searching import small_sizes

import saitan
from saitan.processes.supervisor import Supervisor

stream = Supervisor.stream


def in_a_thread(self, *args, **options):
    return stream(self, *args, **options | {"here": True})


def explored(puzzle, small=False, **options):
    """With no new process. With `small`, even a tiny search works as a huge one does."""
    with patch.object(Supervisor, "stream", in_a_thread), small_sizes(small):
        return saitan.explore(puzzle, **options)


def bare(puzzle):
    """The same puzzle with nothing but its plain rules."""
    return saitan.from_rules(
        "bare",
        start=puzzle.plain.start,
        moves=puzzle.plain.moves,
        solved=puzzle.plain.solved,
        costs=puzzle.plain.cost if puzzle.has_costs else None,
        draw=puzzle.view.diagram,
    )
