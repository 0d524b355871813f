"""The engine `astar`: search, and if that takes too long, build a better heuristic and restart.

The first search is blind, and the second has only the potential heuristic. Each search may do about
as much work as building the next heuristic would take, so an easy puzzle pays almost nothing.
"""

import math
import time
from collections.abc import Iterator

from saitan.solvers.engine import Job, Report
from saitan.solvers.search.astar.evidence import evidence
from saitan.solvers.search.astar.heuristic import Heuristic
from saitan.solvers.search.astar.heuristic_builder import HeuristicBuilder, Level
from saitan.solvers.search.astar.search import Search
from saitan.solvers.search.astar.transition_system import INFINITE
from saitan.solvers.search.expander import Expander
from saitan.solvers.search.packed import Packing

SAMPLES = 500
REPORT_EVERY = 0.2  # seconds, while the bound does not rise

# The successors that each search may generate.
BLIND = 10_000
WITH_THE_POTENTIAL = 30_000
LEVELS = {
    Level(most_states=400, work=500_000): 400_000,
    Level(most_states=5_000, work=3_000_000): 2_000_000,
    Level(most_states=60_000, work=12_000_000): 6_000_000,
    Level(most_states=600_000, work=30_000_000): math.inf,
}


def run(job: Job) -> Iterator[Report]:
    task = job.task
    packing = Packing(task)
    expander = Expander(task, packing, task.actions)
    search = Search(task, expander, Heuristic(packing))
    yield from _searching(search, BLIND)
    if not search.is_over:
        builder = HeuristicBuilder(task, packing)
        search = Search(task, expander, Heuristic(packing, builder.partitions))
        yield from _searching(search, WITH_THE_POTENTIAL)
    for level, most_generated in LEVELS.items():
        if search.is_over:
            break
        yield Report(f"building pattern databases of up to {level.most_states:,} states")
        samples = search.samples(SAMPLES)
        del search  # its memory is needed
        builder.improve(level, samples)
        search = Search(task, expander, Heuristic(packing, builder.partitions))
        yield from _searching(search, most_generated)
    yield _verdict(search)
    if job.evidence:
        yield Report(evidence=evidence(search))


def _searching(search: Search, most_generated: float) -> Iterator[Report]:
    reported = -1
    next_report = 0.0
    while not search.is_over and search.generated < most_generated:
        if search.lower_bound > reported or time.monotonic() > next_report:
            reported = search.lower_bound
            next_report = time.monotonic() + REPORT_EVERY
            yield Report(f"bound {reported}, {search.expanded:,} states expanded", reported)
        search.step()


def _verdict(search: Search) -> Report:
    databases = len(search.heuristic.databases)
    effort = f"{search.expanded:,} states expanded"
    if databases:
        noun = "pattern database" if databases == 1 else "pattern databases"
        effort += f", with {databases} {noun}"
    if search.lower_bound == INFINITE:
        return Report(unsolvable=True, note=f"every way from the start is a dead end; {effort}")
    return Report("", search.lower_bound, search.plan(), note=effort)
