"""Dijkstra's algorithm on the plain rules. Where every move costs 1, it is breadth-first search."""

from collections.abc import Hashable, Iterator, Mapping
from functools import partial
from heapq import heappop, heappush
from operator import contains
from typing import Any

from saitan.models.families.declared.bare import refuse_if_swapped
from saitan.models.families.declared.mutation import Kept, Watch, check_all
from saitan.models.puzzle import Puzzle
from saitan.solvers.engine import Report, RulesJob

Way = tuple[int, Hashable]
"""The least cost found so far for a position, and the position before it on that way."""


def run(job: RulesJob) -> Iterator[Report]:
    """Look at positions in order of cost, so that the first solved one is a cheapest."""
    puzzle = job.puzzle
    skips_dead = any(job.dead)
    note = "it shares with the other engines only which positions are dead" if skips_dead else ""
    has_costs = puzzle.has_costs
    measure = "cost" if has_costs else "depth"

    ways: dict[Hashable, Way] = {puzzle.start: (0, puzzle.start)}
    new_queue = partial(Kept, puzzle.name, Watch(puzzle.start))
    queues = {0: new_queue([puzzle.start])}  # one for each cost, since positions have no order
    costs = [0]  # the queues' keys, as a heap
    while costs:
        cost = heappop(costs)
        queues[cost].check()
        yield Report(f"{measure} {cost}, {len(ways):,} positions", lower_bound=cost, note=note)
        for position in queues[cost].positions:  # free moves lengthen the queue as it is read
            if has_costs and ways[position][0] < cost:  # it was queued again, for less
                continue
            if puzzle.solved(position):
                check_all(queues.values())
                yield Report(lower_bound=cost, plan=_plan_to(position, puzzle, ways), note=note)
                return
            for move, after in puzzle.moves(position):
                total = cost + (puzzle.cost(move) if has_costs else 1)
                known = ways.get(after)
                if known is not None and known[0] <= total:
                    continue
                if skips_dead and any(map(contains, job.dead, puzzle.encode(after))):
                    continue
                ways[after] = (total, position)
                if total not in queues:
                    queues[total] = new_queue()
                    heappush(costs, total)
                queues[total].add(after)
        queues[cost].check()
    check_all(queues.values())
    refuse_if_swapped(puzzle)
    tried = f"all {len(ways):,} positions from the start were tried"
    yield Report(unsolvable=True, note=f"{tried}; {note}" if note else tried)


def _plan_to(position: Hashable, puzzle: Puzzle[Any], ways: Mapping[Hashable, Way]) -> list[str]:
    """The moves from the start, found by following the parents back."""
    backwards = []
    while position != puzzle.start:
        _, parent = ways[position]
        joining = [move for move, after in puzzle.moves(parent) if after == position]
        backwards.append(min(joining, key=puzzle.cost))
        position = parent
    return backwards[::-1]
