"""Dijkstra's algorithm on the plain rules. Where every move costs 1, it is breadth-first search."""

from collections.abc import Hashable, Iterator
from heapq import heappop, heappush

from saitan.models.families.function_puzzle.rules import FunctionRules
from saitan.models.task import has_one_of
from saitan.solvers import function_search
from saitan.solvers.engine import Report, RulesJob, path_to


def run(job: RulesJob) -> Iterator[Report]:
    if isinstance(job.puzzle.plain, FunctionRules):
        return function_search.run(job.puzzle.plain)
    return _search(job)


def _search(job: RulesJob) -> Iterator[Report]:
    """Expand positions in order of cost, so that the first goal reached is a cheapest one."""
    rules = job.puzzle.plain
    encode = job.puzzle.encoding.encode
    skips_dead = any(job.dead)
    note = "it shares with the other engines only which positions are dead" if skips_dead else ""
    measure = "cost" if rules.has_costs else "depth"

    least = {rules.start: 0}  # the cost of the cheapest way to each position so far
    parents: dict[Hashable, Hashable] = {}
    queues = {0: [rules.start]}  # one for each cost, since positions have no order
    costs = [0]  # the queues' keys, as a heap
    while costs:
        cost = heappop(costs)
        yield Report(f"{measure} {cost}, {len(least):,} positions", lower_bound=cost, note=note)
        for position in queues[cost]:  # free moves lengthen the queue as it is read
            if least[position] < cost:  # it was queued again, for less
                continue
            if rules.solved(position):
                yield Report(lower_bound=cost, plan=path_to(position, parents), note=note)
                return
            for _, after, price in rules.priced_moves(position):
                total = cost + price
                if least.get(after, total + 1) <= total:
                    continue
                if skips_dead and has_one_of(job.dead, encode(after)):
                    continue
                least[after] = total
                parents[after] = position
                if total not in queues:
                    queues[total] = []
                    heappush(costs, total)
                queues[total].append(after)
        del queues[cost]
    tried = f"all {len(least):,} positions from the start were tried"
    yield Report(unsolvable=True, note=f"{tried}; {note}" if note else tried)
