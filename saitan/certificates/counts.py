"""Check the evidence `counts`, about a puzzle from `from_rules`, by searching its functions again.

The plan shows that the claimed cost is enough. This search expands every position that costs less,
and finds none of them solved, so less is not enough. The certificate gives the numbers of positions
and of moves at each such cost, and a function that gives other numbers is another puzzle.

No code is shared with the engine's search, or with `FunctionRules.moves`. Nothing depends on the
order of moves or on hashes, which may differ in another process.
"""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from itertools import zip_longest
from numbers import Integral
from typing import Any

from saitan.certificates.checker.archive import Tick, no_tick
from saitan.certificates.checker.rejection import Rejected, require
from saitan.models.families.function_puzzle.rules import FunctionRules


def confirm(rules: FunctionRules[Any], manifest: Mapping[str, Any], tick: Tick) -> None:
    """Raise Rejected unless the manifest's claim is true of these rules, and its counts too."""
    plan, cost = manifest["plan"], manifest["cost"]
    if cost is None:
        require(plan is manifest["length"] is None, "a plan is given, and no cost")
    else:
        require(type(cost) is type(manifest["length"]) is int, "a cost and a length are numbers")
        require(type(plan) is list and len(plan) == manifest["length"], "the plan's length differs")
        _replay(rules, plan, cost)
    claimed = [tuple(row) for row in manifest["evidence"]["counts"]]
    most = sum(positions for _, positions, _ in claimed)
    counted = layers(rules, math.inf if cost is None else cost, most, tick, has_no_goal=True)
    for ours, theirs in zip_longest(counted, claimed):
        if ours != theirs:
            raise Rejected(f"this search has {_in_words(ours)}, and the first {_in_words(theirs)}")
    if cost is None:
        rules.check_unsolvable()


def _replay(rules: FunctionRules[Any], plan: list[str], claimed: int) -> None:
    """`jump #2` may be any move called `jump`, so every reading of the plan is followed."""
    readings = {rules.start: 0}
    for number, written in enumerate(plan, 1):
        names = (written, re.sub(r" #\d+$", "", written))
        reached: dict[Hashable, int] = {}
        for position, cost in readings.items():
            for name, after, price in _moves(rules, position):
                if name in names:
                    reached[after] = min(cost + price, reached.get(after, cost + price))
        require(reached, f"move {number} of the plan is illegal")
        readings = reached
    costs = [cost for position, cost in readings.items() if rules.solved(position)]
    require(costs, "the plan does not reach the goal")
    require(min(costs) == claimed, f"the plan costs {min(costs)}, not {claimed}")


def layers(
    rules: FunctionRules[Any],
    below: float,
    most: int,
    tick: Tick = no_tick,
    has_no_goal: bool = False,
) -> Iterator[tuple[int, int, int]]:
    """Each cost under `below` that some position has, with its numbers of positions and moves.

    Raises Rejected past `most` positions, or with `has_no_goal` at a solved one.
    """
    settled: set[Hashable] = set()
    reached: defaultdict[int, set[Hashable]] = defaultdict(set, {0: {rules.start}})
    costs = [0]
    while costs and (cost := heapq.heappop(costs)) < below:
        before = len(settled)
        moves = 0
        while fresh := reached.pop(cost, set()) - settled:  # free moves fill it again
            settled |= fresh
            tick("positions", len(settled))
            require(len(settled) <= most, f"at a cost of {cost}, this search has more positions")
            for position in fresh:
                if has_no_goal and rules.solved(position):
                    raise Rejected(f"a position that costs {cost} is solved")
                for _, after, price in _moves(rules, position):
                    moves += 1
                    if cost + price < below and after not in settled:
                        if price and cost + price not in reached:
                            heapq.heappush(costs, cost + price)
                        reached[cost + price].add(after)
        if len(settled) > before:
            yield cost, len(settled) - before, moves
    rules.check_positions(settled)


def _moves(rules: FunctionRules[Any], position: Hashable) -> Iterator[tuple[str, Hashable, int]]:
    try:
        given = rules.users_moves(position)
        for move in list(given.items() if isinstance(given, Mapping) else given):
            name, after = str(move[0]).strip(" \u3000"), move[1]
            (price,) = move[2:] or (rules.cost(move[0]),)
            if not (type(price) is int or isinstance(price, Integral)) or price < 0:
                raise ValueError(f"{price!r} is no cost")
            hash(after)
            yield name, after, int(price)
    except Exception as error:  # noqa: BLE001 - `fail` raises it again
        rules.fail("moves", position, error)


def _in_words(row: tuple[Any, ...] | None) -> str:
    if row is None:
        return "no more positions"
    cost, positions, moves = row
    return f"{positions:,} positions with {moves:,} moves at a cost of {cost}"
