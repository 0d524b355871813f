"""The engine `reference` on a puzzle from `from_rules`, as fast as the user's own script would be.

The inner loops call the user's functions with none of `FunctionRules`' checks. Where a call fails,
it is made again with the checks, which name the cause. A position that changes after it was stored
is caught by its stored hash, before any bound or verdict.
"""

import math
import time
from collections.abc import Collection, Generator, Hashable, Iterator
from heapq import heappop, heappush
from typing import Any

from saitan.models.families.function_puzzle.rules import FunctionRules
from saitan.solvers.engine import Evidence, Positions, Report, path_to

REPORT_EVERY = 0.05  # seconds
FEW_POSITIONS = 5000
GROWTH = 4  # above FEW_POSITIONS, hashes are checked again only after growth by this factor


def run(rules: FunctionRules[Any]) -> Iterator[Report]:
    rules.moves(rules.start)  # with all the checks, which also show whether moves carry costs
    is_decided = False
    if not rules.has_costs and rules.users_estimate is None:
        is_decided = yield from _Search(rules).breadth_first()
    if not is_decided:
        yield from _Search(rules).best_first()


class _Search:
    def __init__(self, rules: FunctionRules[Any]) -> None:
        self.rules = rules
        self.counts: list[tuple[int, int, int]] = []
        """Each cost that is finished, with its number of positions, and of moves from those."""
        self.bound = 0
        self.checked = 0
        """The number of positions when they were last checked, and `bound` last rose."""
        self.next_report = 0.0

    def breadth_first(self) -> Generator[Report, None, bool]:
        """Returns False, with no verdict, on meeting a move that carries a cost.

        Such a move may be free, so a layer is expanded whole before the next is searched for goals.
        """
        rules = self.rules
        moves = rules.unchecked_moves()
        seen = {rules.start}
        order = [rules.start]
        parents = [0]  # by index in `order`, since a set and two lists are quicker than a dict
        begin = 0
        while layer := order[begin:]:
            depth = len(self.counts)
            if time.monotonic() >= self.next_report:
                yield self._progress("depth", depth, seen)
            for goal in rules.goals_among(layer):
                rules.check_positions(seen)
                backwards = [begin + layer.index(goal)]
                while backwards[-1]:
                    backwards.append(parents[backwards[-1]])
                yield from self._solved(Positions([order[i] for i in backwards[::-1]]), depth)
                return True
            made = 0
            try:
                for index, position in enumerate(layer, begin):
                    for _, after in moves(position):
                        made += 1
                        if after not in seen:
                            seen.add(after)
                            order.append(after)
                            parents.append(index)
            except Exception as error:  # noqa: BLE001 - `fail` raises it again
                rules.moves(position)
                if rules.has_costs:
                    return False
                rules.fail("moves", position, error)
            self.counts.append((depth, len(layer), made))
            begin += len(layer)
        yield from self._unsolvable(seen)
        return True

    def best_first(self) -> Iterator[Report]:
        """A*, which with no estimate is Dijkstra's algorithm.

        The estimate is consistent on every move that is met, so no position is expanded twice.
        """
        rules = self.rules
        parents: dict[Hashable, Hashable] = {}
        least = {rules.start: 0}  # the cost of the cheapest way to each position so far
        estimate = rules.estimate if rules.users_estimate else None
        estimates = {rules.start: estimate(rules.start)} if estimate else {}
        first = estimates.get(rules.start, 0)
        queues = {first: [(0, rules.start)]}  # one for each total of cost and estimate
        totals = [first]  # the queues' keys, as a heap
        while totals and (total := heappop(totals)) < math.inf:
            if time.monotonic() >= self.next_report:
                yield self._progress("cost", int(total), least)
            queue = queues[total]
            expanded = made = 0
            while queue:  # the newest first, since with an estimate it is nearest to a goal
                cost, position = queue.pop()
                if least.get(position, cost) < cost:  # it was queued again, for less
                    continue
                if rules.goals_among([position]):
                    rules.check_positions(least)
                    yield from self._solved(path_to(position, parents), cost)
                    return
                expanded += 1
                for name, after, price in rules.unchecked_priced_moves(position):
                    made += 1
                    further = cost + price
                    key: float = further
                    try:
                        known = least.get(after, math.inf)
                    except TypeError as error:  # it is not hashable
                        rules.moves(position)
                        rules.fail("moves", position, error)
                    if estimate:
                        if after not in estimates:
                            estimates[after] = estimate(after)
                        key += estimates[after]
                        if key < total:
                            raise rules.inconsistent(position, name, after, price)
                    if further < known:
                        least[after] = further
                        parents[after] = position
                        if key not in queues:
                            queues[key] = []
                            heappush(totals, key)
                        queues[key].append((further, after))
            del queues[total]
            if expanded:
                self.counts.append((int(total), expanded, made))
        yield from self._unsolvable(least)

    def _progress(self, measure: str, bound: int, reached: Collection[Hashable]) -> Report:
        count = len(reached)
        if count < FEW_POSITIONS or count > GROWTH * self.checked:
            self.rules.check_positions(reached)
            self.checked, self.bound = count, bound
        self.next_report = time.monotonic() + REPORT_EVERY
        return Report(f"{measure} {bound}, {count:,} positions", lower_bound=self.bound)

    def _solved(self, path: Positions, cost: int) -> Iterator[Report]:
        yield Report(lower_bound=cost, plan=path)
        yield from self._evidence()

    def _unsolvable(self, reached: Collection[Hashable]) -> Iterator[Report]:
        self.rules.check_positions(reached)
        self.rules.check_unsolvable()
        note = f"all {len(reached):,} positions from the start were tried"
        if self.rules.users_estimate:
            note = "every position from the start was tried, or has an infinite estimate"
        yield Report(unsolvable=True, note=note)
        yield from self._evidence()

    def _evidence(self) -> Iterator[Report]:
        if self.rules.users_estimate is None:
            yield Report(evidence=Evidence("counts", {"counts": self.counts}))
