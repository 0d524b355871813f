"""Evidence of the kind `estimates`: the heuristic, and the states that it does not rule out."""

from typing import Any

import numpy as np

from saitan.models.task import Task
from saitan.solvers.engine import Evidence
from saitan.solvers.search.astar.graph import NO_WAY, Costs, Graph
from saitan.solvers.search.astar.heuristic import Partition
from saitan.solvers.search.astar.potential import SCALE
from saitan.solvers.search.astar.search import Search
from saitan.solvers.search.packed import Batch, Packing
from saitan.solvers.search.stateset import FIRST

CHUNK = 2**16
DEAD_END = -1


def evidence(task: Task, search: Search) -> Evidence:
    """docs/certificates.md gives the format."""
    heuristic = search.heuristic
    is_wide = any(len(variable.values) > 256 for variable in task.variables)
    value_type = ">u4" if is_wide else "u1"
    members: dict[str, list[bytes]] = {
        f"{name}.bin": [] for name in ("images", "distances", "shares", "states", "costs")
    }
    for graph in heuristic.graphs:
        images = graph.states.states[:, FIRST : graph.states.end]
        members["images.bin"].append(_rows(graph.packing, images, value_type))
    for partition in heuristic.partitions:
        if partition.potential is not None:
            members["shares.bin"].append(_numbers(partition.potential.shares))
        for graph, distances in partition.distances.items():
            marked = np.where(distances == NO_WAY, DEAD_END, distances)
            members["distances.bin"].append(_numbers(marked[FIRST:]))
            members["shares.bin"].append(_numbers(graph.shares(distances)))
    count = 0
    for begin in range(FIRST, search.seen.end, CHUNK):
        chunk = slice(begin, min(begin + CHUNK, search.seen.end))
        states = search.seen.states[:, chunk]
        g = search.g[chunk]
        is_listed = g + heuristic.of(states) < search.best_cost
        members["states.bin"].append(_rows(heuristic.packing, states[:, is_listed], value_type))
        members["costs.bin"].append(_numbers(g[is_listed]))
        count += int(is_listed.sum())
    keys = {
        "tables": [_table(graph) for graph in heuristic.graphs],
        "partitions": [_partition(each, heuristic.graphs) for each in heuristic.partitions],
        "states": count,
    }
    return Evidence("estimates", keys, members)


def _table(graph: Graph) -> dict[str, Any]:
    classes = graph.abstraction.classes
    return {
        "variables": list(classes),
        "classes": list(classes.values()),
        "images": graph.states.count,
    }


def _partition(partition: Partition, graphs: list[Graph]) -> dict[str, Any]:
    potential = None
    if partition.potential is not None:
        potential = {"scale": SCALE, "weights": partition.potential.weights}
    return {"potential": potential, "tables": [graphs.index(g) for g in partition.distances]}


def _rows(packing: Packing, batch: Batch, value_type: str) -> bytes:
    rows = np.empty((batch.shape[1], len(packing.fields)), value_type)
    for v in range(len(packing.fields)):
        rows[:, v] = packing.values(batch, v)
    return rows.tobytes()


def _numbers(numbers: Costs) -> bytes:
    return numbers.astype(">i8").tobytes()
