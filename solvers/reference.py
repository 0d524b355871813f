"""Dijkstra's algorithm on the plain rules. Where every move costs 1, it is breadth-first search."""

from collections.abc import Hashable, Iterator, Mapping
from heapq import heappop, heappush
from operator import contains
from typing import Any

from saitan.models.parts.rules import Rules
from saitan.solvers.engine import Report, RulesJob

Way = tuple[int, Hashable]
"""The least cost found so far to a position, and the position's parent on that path."""


def run(job: RulesJob) -> Iterator[Report]:
    """Expand positions in order of cost, so that the first goal reached is a cheapest one."""
    rules = job.puzzle.plain
    skips_dead = any(job.dead)
    note = "it shares with the other engines only which positions are dead" if skips_dead else ""
    has_costs = rules.has_costs
    measure = "cost" if has_costs else "depth"

    ways: dict[Hashable, Way] = {rules.start: (0, rules.start)}
    queues = {0: [rules.start]}  # one for each cost, since positions have no order
    costs = [0]  # the queues' keys, as a heap
    checked = bound = 0
    while costs:
        cost = heappop(costs)
        # A bound is unsound if the user's code has mutated a position. Checking for that takes
        # a pass over all positions, so the bound rises only when their number has grown by half.
        if not rules.users_functions or len(ways) > 1.5 * checked:
            rules.check_positions(ways)
            checked, bound = len(ways), cost
        yield Report(f"{measure} {cost}, {len(ways):,} positions", lower_bound=bound, note=note)
        for position in queues[cost]:  # free moves lengthen the queue as it is read
            if has_costs and ways[position][0] < cost:  # it was queued again, for less
                continue
            if rules.solved(position):
                rules.check_positions(ways)
                yield Report(lower_bound=cost, plan=_plan_to(position, rules, ways), note=note)
                return
            for move, after in rules.moves(position):
                total = cost + (rules.cost(move) if has_costs else 1)
                known = ways.get(after)
                if known is not None and known[0] <= total:
                    continue
                if skips_dead and any(map(contains, job.dead, job.puzzle.encoding.encode(after))):
                    continue
                ways[after] = (total, position)
                if total not in queues:
                    queues[total] = []
                    heappush(costs, total)
                queues[total].append(after)
        del queues[cost]
    rules.check_positions(ways)
    rules.check_unsolvable()
    tried = f"all {len(ways):,} positions from the start were tried"
    yield Report(unsolvable=True, note=f"{tried}; {note}" if note else tried)


def _plan_to(position: Hashable, rules: Rules[Any], ways: Mapping[Hashable, Way]) -> list[str]:
    """The moves from the start, found by following the parents back."""
    backwards = []
    while position != rules.start:
        _, parent = ways[position]
        joining = [move for move, after in rules.moves(parent) if after == position]
        backwards.append(min(joining, key=rules.cost))
        position = parent
    return backwards[::-1]
