"""Textbook breadth-first search on the plain rules: a queue, and each position's parent."""

from collections import deque
from collections.abc import Hashable, Iterator, Mapping
from operator import contains
from typing import Any

from saitan.models.puzzle import Puzzle
from saitan.solvers.engine import Job, Report


def run(job: Job) -> Iterator[Report]:
    """Look at positions in order of distance, so that the first solved one is a nearest."""
    puzzle = job.puzzle
    assert puzzle is not None
    skips_dead = any(job.dead)
    note = "it shares with the other engines only which positions are dead" if skips_dead else ""

    parents: dict[Hashable, Hashable] = {puzzle.start: None}
    queue = deque([(puzzle.start, 0)])
    reported = -1
    while queue:
        position, depth = queue.popleft()
        if depth > reported:  # every nearer position has been looked at
            reported = depth
            yield Report(f"depth {depth}, {len(parents):,} positions", lower_bound=depth, note=note)
        if puzzle.solved(position):
            yield Report(lower_bound=depth, plan=_plan_to(position, puzzle, parents), note=note)
            return
        for _, after in puzzle.moves(position):
            if after in parents:
                continue
            is_dead = skips_dead and any(map(contains, job.dead, puzzle.encode(after)))
            if not is_dead:
                parents[after] = position
                queue.append((after, depth + 1))
    tried = f"all {len(parents):,} positions from the start were tried"
    yield Report(unsolvable=True, note=f"{tried}; {note}" if note else tried)


def _plan_to(
    position: Hashable, puzzle: Puzzle[Any], parents: Mapping[Hashable, Hashable]
) -> list[str]:
    """The moves from the start, found by following the parents back."""
    backwards = []
    while parents[position] is not None:
        parent = parents[position]
        backwards.append(next(move for move, after in puzzle.moves(parent) if after == position))
        position = parent
    return backwards[::-1]
