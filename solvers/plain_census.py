"""The census on the plain rules, for a puzzle that has no Task."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice
from typing import Any

from saitan.models.puzzle import Puzzle
from saitan.solvers.search.census import FARTHEST_SHOWN, Farthest, Layer, Shortest, plans_along

Steps = dict[Hashable, dict[Hashable, str]]  # position -> next position -> a move between
WaysIn = dict[Hashable, tuple[Hashable, str] | None]  # position -> the one before, and the move


def run(job: tuple[Puzzle[Any], int]) -> Iterator[Layer | Shortest | Farthest]:
    """The job is a puzzle, and how many of its shortest plans to list."""
    puzzle, wanted = job
    layers = [[puzzle.start]]
    ways_in: WaysIn = {puzzle.start: None}
    is_solved = False
    while layers[-1]:
        yield Layer(len(layers[-1]))
        goals = [] if is_solved else list(filter(puzzle.solved, layers[-1]))
        if goals:
            is_solved = True
            count, steps = _ways_to(goals, layers[:-1], puzzle)
            plans = list(islice(plans_along(steps, puzzle.start), wanted))
            yield Shortest(len(layers) - 1, count, plans)
        layers.append(_next_layer(layers[-1], ways_in, puzzle))
    yield Farthest([_path_to(position, ways_in) for position in layers[-2][:FARTHEST_SHOWN]])


def _next_layer(layer: Sequence[Hashable], ways_in: WaysIn, puzzle: Puzzle[Any]) -> list[Hashable]:
    new = []
    for position in layer:
        for move, after in puzzle.moves(position):
            if after not in ways_in:
                ways_in[after] = position, move
                new.append(after)
    return new


def _path_to(position: Hashable, ways_in: WaysIn) -> list[str]:
    backwards = []
    way = ways_in[position]
    while way is not None:
        before, move = way
        backwards.append(move)
        way = ways_in[before]
    return backwards[::-1]


def _ways_to(
    goals: Sequence[Hashable], earlier: Sequence[Sequence[Hashable]], puzzle: Puzzle[Any]
) -> tuple[int, Steps]:
    """Count the shortest plans, working back from the goals through the earlier layers."""
    steps: defaultdict[Hashable, dict[Hashable, str]] = defaultdict(dict)
    ways = dict.fromkeys(goals, 1)
    for layer in reversed(earlier):
        for position in layer:
            for move, after in puzzle.moves(position):
                if after in ways:
                    steps[position].setdefault(after, move)
        ways = {p: sum(ways[after] for after in steps[p]) for p in layer if p in steps}
    return ways[puzzle.start], dict(steps)
