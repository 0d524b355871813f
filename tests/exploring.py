"""For the tests of `explore`: a plain search to compare it with, and a quick way to run it."""

import math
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


def positions_up_to(puzzle, most):
    """The positions that the start reaches, or None if they are more than `most`."""
    queue = [puzzle.start]
    seen = {puzzle.start}
    for position in queue:
        new = dict.fromkeys(after for _, after in puzzle.moves(position))
        queue += [after for after in new if after not in seen]
        seen.update(new)
        if len(queue) > most:
            return None
    return queue


def distances_to_the_goal(puzzle, positions):
    """For each position that can be solved. Every move is tried again until nothing changes."""
    moves = [(p, puzzle.cost(name), after) for p in positions for name, after in puzzle.moves(p)]
    distances = {position: 0 for position in positions if puzzle.solved(position)}
    changed = True
    while changed:
        changed = False
        for position, cost, after in reversed(moves):
            if distances.get(after, math.inf) + cost < distances.get(position, math.inf):
                distances[position] = distances[after] + cost
                changed = True
    return distances


def bare(puzzle):
    """The same puzzle with nothing but its plain rules."""
    return saitan.from_rules(
        "bare",
        start=puzzle.start,
        moves=puzzle.moves,
        solved=puzzle.solved,
        costs=puzzle.cost if puzzle.has_costs else None,
        draw=puzzle.diagram,
    )
