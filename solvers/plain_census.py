"""The census on the plain rules, for a puzzle that has no Task.

Each job is a puzzle and how many of its shortest plans to list, and the messages are those of the
packed searches.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import count
from typing import Any

from saitan.models.families.declared.bare import refuse_if_swapped
from saitan.models.families.declared.mutation import Kept, Watch, check_all
from saitan.models.puzzle import Puzzle
from saitan.solvers.search.census import POSITIONS_SHOWN, Farthest, Layer
from saitan.solvers.search.counting import Deeper, NoPlan
from saitan.solvers.search.hardest import AllMeasured, Measured, Message, Route
from saitan.solvers.search.shortest import MorePlans, Shortest, count_then_list, plans_along

Job = tuple[Puzzle[Any], int]
Ways = dict[Hashable, tuple[Hashable, str] | None]
"""For each position, its neighbour on the way to the start or the goal, and the move between."""


def run(job: Job) -> Iterator[Layer | Shortest | MorePlans | Farthest]:
    """The whole space."""
    puzzle, wanted = job
    return _census(puzzle, wanted, {})


def run_to_the_goal(job: Job) -> Iterator[Deeper | Shortest | MorePlans | NoPlan]:
    """Only as far as the nearest goals, since plain rules cannot be played backwards."""
    puzzle, wanted = job
    layers: list[Kept] = []
    for depth, layer in enumerate(_layers(puzzle, layers, {})):
        yield Deeper(depth, f"depth {depth}")
        goals = list(filter(puzzle.solved, layer))
        if goals:
            yield from _shortest(goals, layers, puzzle, wanted)
            return
    refuse_if_swapped(puzzle)
    yield NoPlan()


def run_and_measure(job: Job) -> Iterator[Message]:
    """The whole space, and then each position's distance to the goal."""
    puzzle, wanted = job
    ways_in: Ways = {}
    yield from _census(puzzle, wanted, ways_in)
    everywhere = Kept(puzzle.name, Watch(puzzle.start), ways_in)
    distances, ways_on = _search_back(puzzle, ways_in)
    everywhere.check()
    for distance, states in sorted(Counter(distances.values()).items()):
        yield Measured(distance, states)
    greatest = max(distances.values(), default=None)
    hardest = [position for position, distance in distances.items() if distance == greatest]
    routes = []
    for position in hardest[:POSITIONS_SHOWN]:
        path = _moves_along(ways_in, position)[::-1]
        routes.append(Route(path, path + _moves_along(ways_on, position)))
    yield AllMeasured(distances.get(puzzle.start), routes)


def _census(
    puzzle: Puzzle[Any], wanted: int, ways_in: Ways
) -> Iterator[Layer | Shortest | MorePlans | Farthest]:
    """It fills `ways_in`. If no shortest plan is `wanted`, they are not counted either."""
    layers: list[Kept] = []
    goals: list[Hashable] = []
    for layer in _layers(puzzle, layers, ways_in):
        yield Layer(len(layer))
        if wanted and not goals:
            goals = list(filter(puzzle.solved, layer))
            if goals:
                yield from _shortest(goals, layers, puzzle, wanted)
    if not goals:
        refuse_if_swapped(puzzle)
    shown = layers[-1].positions[:POSITIONS_SHOWN]
    yield Farthest([_moves_along(ways_in, position)[::-1] for position in shown])


def _layers(puzzle: Puzzle[Any], layers: list[Kept], ways_in: Ways) -> Iterator[list[Hashable]]:
    """The positions at each distance from the start. It fills `layers` and `ways_in` as it goes."""
    watch = Watch(puzzle.start)
    layer = Kept(puzzle.name, watch, [puzzle.start])
    ways_in[puzzle.start] = None
    while layer.positions:
        layers.append(layer)
        yield layer.positions
        layer = Kept(puzzle.name, watch)
        for position in layers[-1].positions:
            for move, after in puzzle.moves(position):
                if after not in ways_in:
                    ways_in[after] = position, move
                    layer.add(after)
        check_all([layers[-1], layer])
    check_all(layers)


def _moves_along(ways: Ways, position: Hashable) -> list[str]:
    moves = []
    way = ways[position]
    while way is not None:
        neighbour, move = way
        moves.append(move)
        way = ways[neighbour]
    return moves


def _shortest(
    goals: Sequence[Hashable],
    layers: Sequence[Kept],
    puzzle: Puzzle[Any],
    wanted: int,
) -> Iterator[Shortest | MorePlans]:
    """Count the shortest plans, working back from the goals of the last layer."""
    earlier = [layer.positions for layer in layers[:-1]]
    steps: defaultdict[Hashable, dict[Hashable, str]] = defaultdict(dict)
    ways = dict.fromkeys(goals, 1)
    for layer in reversed(earlier):
        for position in layer:
            for move, after in puzzle.moves(position):
                if after in ways:
                    steps[position].setdefault(after, move)
        ways = {p: sum(ways[after] for after in steps[p]) for p in layer if p in steps}
    plans = plans_along(lambda _, position: steps[position], puzzle.start, len(earlier))
    check_all(layers)
    return count_then_list(len(earlier), ways[puzzle.start], plans, wanted)


def _search_back(puzzle: Puzzle[Any], positions: Iterable[Hashable]) -> tuple[dict[Any, int], Ways]:
    """Dijkstra's search from the goals: each position's distance, and its way there."""
    moves_into = defaultdict(list)
    arrivals = count()  # breaks ties, since positions may have no order
    heap: list[tuple[int, int, Hashable, tuple[Hashable, str] | None]] = []
    for position in positions:
        if puzzle.solved(position):
            heap.append((0, next(arrivals), position, None))
        for move, after in puzzle.moves(position):
            moves_into[after].append((position, move))
    distances = {}
    ways_on: Ways = {}
    while heap:
        distance, _, position, way = heapq.heappop(heap)
        if position in distances:
            continue
        distances[position] = distance
        ways_on[position] = way
        for before, move in moves_into.pop(position, ()):
            if before not in distances:
                further = distance + puzzle.cost(move)
                heapq.heappush(heap, (further, next(arrivals), before, (position, move)))
    return distances, ways_on
