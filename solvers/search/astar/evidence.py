"""Evidence of the kind `estimates`: the heuristic, and the closed set."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from saitan.solvers.engine import Evidence
from saitan.solvers.search.astar.best_first import BestFirst
from saitan.solvers.search.astar.heuristic import Heuristic
from saitan.solvers.search.astar.transition_system import Costs, TransitionSystem
from saitan.solvers.search.kernels.compiler import Rows
from saitan.solvers.search.kernels.distances import INFINITE
from saitan.solvers.search.kernels.estimates import SCALE
from saitan.solvers.search.kernels.state_set import FIRST

CHUNK = 2**16
DEAD_END = -1

Members = dict[str, list[bytes]]


def evidence(search: BestFirst) -> Evidence:
    """docs/certificate-format.md gives the format."""
    heuristic = search.heuristic
    names = ("weights.bin", "classes.bin", "images.bin", "distances.bin", "shares.bin")
    members: Members = {name: [] for name in names}
    partitions = _add_potentials(heuristic, members)
    databases = [_add_database(system, heuristic, members) for system in heuristic.systems]
    batches = []
    costs = []
    for batch, g in _closed_set(search):
        batches.append(batch)
        costs.append(_numbers(g))
    keys = {
        "symmetries": [symmetry.tolist() for symmetry in search.classes.group.listed],
        "partitions": partitions,
        "tables": databases,
        "states": sum(map(len, batches)),
    }
    rows = heuristic.packing.stored(batches)
    listed: dict[str, Iterable[bytes]] = {"states.bin": rows, "costs.bin": costs}
    return Evidence("estimates", keys, {**members, **listed})


def _add_potentials(heuristic: Heuristic, members: Members) -> list[dict[str, int | None]]:
    """Write the potentials to the members. Returns each partition's keys for the manifest."""
    keys: list[dict[str, int | None]] = []
    for _, potential in heuristic.partitions:
        if potential is None:
            keys.append({"scale": None})
        else:
            keys.append({"scale": SCALE})
            members["weights.bin"].append(_numbers(list(chain(*potential.weights))))
            members["shares.bin"].append(_numbers(potential.saturated_costs))
    return keys


def _add_database(
    system: TransitionSystem, heuristic: Heuristic, members: Members
) -> dict[str, Any]:
    """Write a pattern database to the members. Returns its keys for the manifest."""
    value_maps = system.abstraction.value_maps
    members["classes.bin"].append(_numbers(list(chain(*value_maps.values()))))
    states = system.states[FIRST:]
    members["images.bin"].append(system.packing.rows(states).tobytes())
    partitions = []
    for number, partition in enumerate(heuristic.partitions):
        if system in partition.distances:
            partitions.append(number)
            distances = partition.distances[system]
            marked = np.where(distances == INFINITE, DEAD_END, distances)
            members["distances.bin"].append(_numbers(marked[FIRST:]))
            members["shares.bin"].append(_numbers(system.saturated_costs(distances)))
    return {"variables": list(value_maps), "images": len(states), "partitions": partitions}


def _closed_set(search: BestFirst) -> Iterator[tuple[Rows, Costs]]:
    """The states whose f is below the optimum, with their g."""
    for begin in range(FIRST, search.seen.end, CHUNK):
        chunk = slice(begin, min(begin + CHUNK, search.seen.end))
        states = search.seen.states[chunk]
        g = search.nodes.g[chunk]
        is_closed = g + search.heuristic.of(states) < search.best_cost
        yield states[is_closed], g[is_closed]


def _numbers(numbers: ArrayLike) -> bytes:
    return np.asarray(numbers, ">i8").tobytes()
