"""For the tests of `explore`: a quick way to run it."""

from unittest.mock import patch

import saitan
from saitan.processes.supervisor import Supervisor
from saitan.solvers.search import expander

stream = Supervisor.stream


def in_a_thread(self, *args, **options):
    return stream(self, *args, **options | {"here": True})


def explored(puzzle, chunk=4096, **options):
    """With no new process. A small chunk makes even a tiny search use inverse actions."""
    with (
        patch.object(Supervisor, "stream", in_a_thread),
        patch.multiple(expander, CHUNK_WORDS=0, MIN_CHUNK=chunk),
    ):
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
