"""Textbook breadth-first search on the plain rules: a queue, and each position's parent."""

from collections import deque
from collections.abc import Hashable, Iterator
from operator import contains

from saitan.solvers.engine import Job, Report


def run(job: Job) -> Iterator[Report]:
    puzzle = job.puzzle
    assert puzzle is not None
    skips = any(job.dead)
    note = "it shares with the other engines only which positions are dead" if skips else ""
    parents: dict[Hashable, Hashable] = {puzzle.start: None}
    queue = deque([(puzzle.start, 0)])
    reported = -1
    while queue:
        position, depth = queue.popleft()
        if depth > reported:  # every nearer position has been looked at
            reported = depth
            yield Report(f"depth {depth}, {len(parents):,} positions", depth, note=note)
        if puzzle.solved(position):
            plan = []
            while (parent := parents[position]) is not None:
                plan.append(next(move for move, to in puzzle.moves(parent) if to == position))
                position = parent
            yield Report(lower_bound=depth, plan=plan[::-1], note=note)
            return
        for _, after in puzzle.moves(position):
            if after in parents or (skips and any(map(contains, job.dead, puzzle.encode(after)))):
                continue
            parents[after] = position
            queue.append((after, depth + 1))
    tried = f"all {len(parents):,} positions from the start were tried"
    yield Report(unsolvable=True, note=f"{tried}; {note}" if note else tried)
