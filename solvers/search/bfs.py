"""The engine `bfs`: bidirectional breadth-first search on packed states."""

import time
from collections.abc import Iterator

import numpy as np

from saitan.solvers.engine import Evidence, Job, Report
from saitan.solvers.search.bidirectional import Graph, Search
from saitan.solvers.search.classes import Classes, fastest_classes
from saitan.solvers.search.kernels.compiler import Rows
from saitan.solvers.search.kernels.state_set import FIRST
from saitan.solvers.search.side import Side
from saitan.solvers.search.symmetry.find import find_group

FORWARD_FIRST = 100_000  # states; forward layers are checked on the plain rules, so prefer them
WITHOUT_SYMMETRY = 20_000  # successors; so small a search ends before symmetries could be found
WORK_PER_SUCCESSOR = 100  # in table look-ups
REPORT_EVERY = 0.05  # seconds


def run(job: Job) -> Iterator[Report]:
    yield Report()  # the kernels are loaded; the engine's progress is timed from here
    task = job.task
    if task.is_goal(task.start):
        yield Report(plan=[])
        return
    graph = Graph(task)
    memory = job.memory_mb * 2**20
    forward_first = FORWARD_FIRST if job.evidence else 0
    search = Search(graph, Classes(graph.packing), memory, forward_first)
    while not search.is_over and sum(side.generated for side in search.sides) < WITHOUT_SYMMETRY:
        search.step(job.cores, budget=WITHOUT_SYMMETRY)
    # The states in the middle of a move are added to the evidence later, with no regard to classes.
    if not search.is_over and not (job.evidence and task.moves_in_steps):
        yield Report(search.in_words(), search.lower_bound)
        group = find_group(task, keep_start=False, only_listed=job.evidence)
        searched = [side.seen.states[FIRST:] for side in search.sides]
        classes = fastest_classes(graph.packing, group, searched, WORK_PER_SUCCESSOR)
        if classes.order > 1:
            search = Search(graph, classes, memory, forward_first // classes.order)

    next_report = 0.0
    while not search.is_over:
        if time.monotonic() >= next_report or search.is_probed:
            next_report = time.monotonic() + REPORT_EVERY
            yield Report(search.in_words(), search.lower_bound)
        search.step(job.cores)
    yield _unsolvable(search) if search.meeting is None else _solved(search)
    if job.evidence:
        # After the verdict, which must not be lost if there is no memory for this.
        yield Report(evidence=_evidence(search))


def _solved(search: Search) -> Report:
    depths = f"{search.forward.depth} from the start"
    if search.backward is not None:
        depths += f" and {search.backward.depth} from the goal"
    return Report(
        lower_bound=search.lower_bound,
        plan=search.graph.forwards.plan_along(search.path(), search.classes),
        note=f"{search.classes.in_words(search.count)}, with all those to depth {depths}",
    )


def _unsolvable(search: Search) -> Report:
    which = "from the start" if search.forward.frontier == 0 else "that could reach the goal"
    count = min(side.seen.count for side in search.sides if side.frontier == 0)
    return Report(unsolvable=True, note=f"all {search.classes.in_words(count)} {which} were tried")


def _evidence(search: Search) -> Evidence:
    """The complete layers of each side, for a certificate."""
    layers = {"forward": _layers(search.forward), "backward": []}
    backward = search.backward
    # The goal states alone add nothing to the proof, unless there are none.
    if backward is not None and (backward.depth > 0 or backward.frontier == 0):
        layers["backward"] = _layers(backward)
        if search.meeting is not None and search.forward.depth > 0:
            layers["forward"].pop()  # its states are covered, since no backward layer has them
    keys = {"symmetries": [symmetry.tolist() for symmetry in search.classes.group.listed]}
    members = {}
    for end, found in layers.items():
        keys[end] = list(map(len, found))
        members[f"{end}.bin"] = search.graph.packing.stored(found)
    return Evidence("layers", keys, members)


def _layers(side: Side) -> list[Rows]:
    """Each layer's states in order, since sorted rows compress well."""
    layers = map(side.states_at, range(side.depth + 1))
    return [states[np.lexsort(states.T)] for states in layers]
