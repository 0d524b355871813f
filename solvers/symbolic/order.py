"""An order of the variables that keeps the diagrams small. Any order gives the same answers.

Two variables are *linked* if one action sets one of them and sets or reads the other. A diagram
must keep a variable's values apart down to the last variable linked to it, so linked variables
should be close. This local search minimises the links' squared lengths, as the planner Gamer does.
"""

import random

from saitan.models.task import Task
from saitan.solvers.symbolic.effects import changed_by

RESTARTS = 8
MAX_SWAPS = 20_000  # tried in one restart
SWAPS_PER_PAIR = 4


def variable_order(task: Task) -> list[int]:
    """The variables from the top of a diagram to the bottom. The Task's own order wins ties."""
    links = _links(task)
    rng = random.Random(0)
    variables = range(len(links))
    best = _improved(list(variables), links, rng)
    for _ in range(RESTARTS):
        places = _improved(rng.sample(variables, len(variables)), links, rng)
        if _squared_lengths(places, links) < _squared_lengths(best, links):
            best = places
    # Where moves are in steps, every step reads the `at_rest` variables, so those go on top.
    return sorted(variables, key=lambda v: (v not in task.at_rest, best[v]))


def _links(task: Task) -> list[set[int]]:
    """For each variable, those that it is linked to."""
    links: list[set[int]] = [set() for _ in task.variables]
    for action in task.actions:
        changed = changed_by(action)
        for v in changed:
            links[v].update(action.pre, changed)
        for when, v, _ in action.conditional:
            links[v].update(when)
    for v, others in enumerate(links):
        others.discard(v)
        for w in others:
            links[w].add(v)
    return links


def _squared_lengths(places: list[int], links: list[set[int]]) -> int:
    return sum((places[v] - places[w]) ** 2 for v, others in enumerate(links) for w in others)


def _improved(places: list[int], links: list[set[int]], rng: random.Random) -> list[int]:
    """Swap random pairs of places wherever that lowers the sum of squared lengths."""
    count = len(places)
    swaps = min(MAX_SWAPS, SWAPS_PER_PAIR * count * (count - 1))
    # With the sum of its neighbours' places, the effect of a swap can be computed with no loop.
    neighbour_sum = [sum(places[w] for w in others) for others in links]
    firsts = rng.choices(range(count), k=swaps)
    seconds = rng.choices(range(count), k=swaps)
    for v, w in zip(firsts, seconds, strict=True):
        shift = places[w] - places[v]
        more_links = len(links[v]) - len(links[w])
        change = shift * (
            more_links * (places[v] + places[w]) - 2 * (neighbour_sum[v] - neighbour_sum[w])
        )
        if w in links[v]:
            change += 2 * shift * shift  # their own link keeps its length
        if change < 0:
            places[v], places[w] = places[w], places[v]
            for other in links[v]:
                neighbour_sum[other] += shift
            for other in links[w]:
                neighbour_sum[other] -= shift
    return places
