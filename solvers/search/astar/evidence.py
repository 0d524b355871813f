"""Evidence of the kind `estimates`: the heuristic, and the states that it does not rule out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from saitan.solvers.engine import Evidence
from saitan.solvers.search.astar.graph import NO_WAY, Costs, Graph
from saitan.solvers.search.astar.heuristic import Heuristic
from saitan.solvers.search.astar.potential import SCALE
from saitan.solvers.search.astar.search import Search
from saitan.solvers.search.packed import Batch, Packing
from saitan.solvers.search.stateset import FIRST

CHUNK = 2**16
DEAD_END = -1

Members = dict[str, list[bytes]]


def evidence(search: Search) -> Evidence:
    """docs/certificates.md gives the format."""
    heuristic = search.heuristic
    names = ("weights.bin", "classes.bin", "images.bin", "distances.bin", "shares.bin")
    members: Members = {name: [] for name in names}
    partitions = _add_potentials(heuristic, members)
    tables = [_add_table(graph, heuristic, members) for graph in heuristic.graphs]
    batches = []
    costs = []
    for batch, g in _listed(search):
        batches.append(batch)
        costs.append(_numbers(g))
    keys = {
        "partitions": partitions,
        "tables": tables,
        "states": sum(batch.shape[1] for batch in batches),
    }
    rows = _Rows(heuristic.packing, batches)
    listed: dict[str, Iterable[bytes]] = {"states.bin": rows, "costs.bin": costs}
    return Evidence("estimates", keys, {**members, **listed})


def _add_potentials(heuristic: Heuristic, members: Members) -> list[dict[str, int | None]]:
    """Returns each partition's keys."""
    keys: list[dict[str, int | None]] = []
    for potential in heuristic.potentials:
        if potential is None:
            keys.append({"scale": None})
        else:
            keys.append({"scale": SCALE})
            members["weights.bin"].append(_numbers(list(chain(*potential.weights))))
            members["shares.bin"].append(_numbers(potential.shares))
    return keys


def _add_table(graph: Graph, heuristic: Heuristic, members: Members) -> dict[str, Any]:
    """Returns the table's keys."""
    classes = graph.abstraction.classes
    members["classes.bin"].append(_numbers(list(chain(*classes.values()))))
    images = graph.states.states[:, FIRST : graph.states.end]
    members["images.bin"].append(graph.packing.rows(images).tobytes())
    partitions = []
    for number, partition in enumerate(heuristic.partitions):
        if graph in partition.distances:
            partitions.append(number)
            distances = partition.distances[graph]
            marked = np.where(distances == NO_WAY, DEAD_END, distances)
            members["distances.bin"].append(_numbers(marked[FIRST:]))
            members["shares.bin"].append(_numbers(graph.shares(distances)))
    return {"variables": list(classes), "images": graph.states.count, "partitions": partitions}


def _listed(search: Search) -> Iterator[tuple[Batch, Costs]]:
    """The states whose f is below the optimum, with their g."""
    for begin in range(FIRST, search.seen.end, CHUNK):
        chunk = slice(begin, min(begin + CHUNK, search.seen.end))
        states = search.seen.states[:, chunk]
        g = search.g[chunk]
        is_listed = g + search.heuristic.of(states) < search.best_cost
        yield states[:, is_listed], g[is_listed]


@dataclass
class _Rows:
    """States that stay packed until they are written, since their rows are far larger."""

    packing: Packing
    batches: list[Batch]

    def __iter__(self) -> Iterator[bytes]:
        for batch in self.batches:
            yield self.packing.rows(batch).tobytes()


def _numbers(numbers: ArrayLike) -> bytes:
    return np.asarray(numbers, ">i8").tobytes()
