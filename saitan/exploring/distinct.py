"""Group the shortest solutions by the multiset of their moves' names, without listing them.

The census gives the positions that lie on shortest solutions. The plain rules join them into a
graph whose paths are those solutions. Then, a layer at a time, each position gets the multisets
that lead to it, with the number of ways for each.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any, NamedTuple

from saitan.models.puzzle import Puzzle

MAX_MULTISETS = 100_000  # in one layer, over all its positions
MAX_WORK = 3_000_000  # multisets that are carried along a move

Trail = tuple["Trail", str] | None  # a linked list of the moves so far, from the last


class Edge(NamedTuple):
    """A move of a shortest solution. Positions are numbered within their layers."""

    origin: int
    target: int
    name: str
    piece: str | None


Graph = list[list[Edge]]
"""The moves from each layer to the next."""


def graph_of(
    puzzle: Puzzle[Any], depths: Mapping[Hashable, int], key: Callable[[Any], Hashable]
) -> Graph:
    """The graph of shortest solutions. `depths` maps the `key` of each position to its depth."""
    graph = []
    layer = [puzzle.plain.start]
    for depth in range(1, max(depths.values()) + 1):
        edges = []
        # Equal positions may name their pieces, and so their moves, differently.
        numbers: dict[tuple[Hashable, Hashable], int] = {}
        following: list[Any] = []
        for origin, position in enumerate(layer):
            reached = set()
            for name, after in puzzle.plain.moves(position):
                if after not in reached and depths.get(key(after)) == depth:
                    reached.add(after)
                    target = numbers.setdefault(
                        (after, puzzle.notation.labels(after)), len(numbers)
                    )
                    if target == len(following):
                        following.append(after)
                    edges.append(Edge(origin, target, name, puzzle.notation.piece(position, name)))
        graph.append(edges)
        layer = following
    return graph


def count_paths(graph: Graph) -> int:
    ways = Counter({0: 1})
    for edges in graph:
        onward: Counter[int] = Counter()
        for edge in edges:
            onward[edge.target] += ways[edge.origin]
        ways = onward
    return ways.total()


def groups(graph: Graph) -> list[tuple[int, list[str]]] | None:
    """Each group's size and one solution, the largest first. None if they are too many."""
    # A multiset is one number, with a digit for each name.
    names = dict.fromkeys(edge.name for edges in graph for edge in edges)
    units = {name: 1 << i * len(graph).bit_length() for i, name in enumerate(names)}
    layer: Mapping[int, dict[int, tuple[int, Trail]]] = {0: {0: (1, None)}}
    work = 0
    for edges in graph:
        following: defaultdict[int, dict[int, tuple[int, Trail]]] = defaultdict(dict)
        for origin, target, name, _ in edges:
            known, unit = following[target], units[name]
            for multiset, (ways, trail) in layer[origin].items():
                so_far, first = known.get(multiset + unit) or (0, (trail, name))
                known[multiset + unit] = so_far + ways, first
            work += len(layer[origin])
            if work > MAX_WORK:
                return None
        if sum(map(len, following.values())) > MAX_MULTISETS:
            return None
        layer = following

    sizes: Counter[int] = Counter()
    trails: dict[int, Trail] = {}
    for at_a_goal in layer.values():
        for multiset, (ways, trail) in at_a_goal.items():
            sizes[multiset] += ways
            trails.setdefault(multiset, trail)
    return [(size, [*_backwards(trails[each])][::-1]) for each, size in sizes.most_common()]


def _backwards(trail: Trail) -> Iterator[str]:
    while trail is not None:
        trail, name = trail
        yield name


def ranges(graph: Graph, label: Callable[[Edge], str | None]) -> dict[str, tuple[int, int]]:
    """For each label, the fewest and the most moves that have it in any one solution."""
    import numpy as np

    labels = dict.fromkeys(label(edge) for edges in graph for edge in edges)
    columns = {each: column for column, each in enumerate(labels)}
    fewest = most = np.zeros((1, len(columns)), np.int32)
    for edges in graph:
        origins, targets = np.array([edge[:2] for edge in edges]).T
        moved = np.arange(len(edges)), [columns[label(edge)] for edge in edges]
        order = np.argsort(targets)
        firsts = np.flatnonzero(np.diff(targets[order], prepend=-1))
        fewest, most = fewest[origins], most[origins]
        fewest[moved] += 1
        most[moved] += 1
        fewest = np.minimum.reduceat(fewest[order], firsts)
        most = np.maximum.reduceat(most[order], firsts)
    found = zip(labels, fewest.min(axis=0).tolist(), most.max(axis=0).tolist(), strict=True)
    return {each: (low, high) for each, low, high in found if each is not None}
