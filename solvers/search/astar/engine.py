"""The engine `astar`: search, and whenever that has taken long enough, build a better heuristic.

The first search is blind. Before each level of the heuristic, the search may do about as much work
as building that level takes, so an easy puzzle pays almost nothing.
"""

import math
import time
from collections.abc import Iterator

from saitan.solvers.engine import Job, Report
from saitan.solvers.search.astar.best_first import BestFirst
from saitan.solvers.search.astar.database_cache import DatabaseCache
from saitan.solvers.search.astar.evidence import evidence
from saitan.solvers.search.astar.heuristic import Heuristic
from saitan.solvers.search.astar.heuristic_builder import HeuristicBuilder, Large, Level, Small
from saitan.solvers.search.astar.searches import Searches
from saitan.solvers.search.classes import fastest_classes
from saitan.solvers.search.kernels.distances import INFINITE
from saitan.solvers.search.kernels.state_set import FIRST
from saitan.solvers.search.symmetry.find import find_group

REPORT_EVERY = 0.2  # seconds, while the bound does not rise
WORK_PER_SUCCESSOR = 300  # in table look-ups
TABLES_SHARE = 0.6  # of the memory, at most, for large pattern databases
NO_EVIDENCE = (
    "A* would have run out of memory, and what took over gives no evidence for a certificate"
)

# Each level, with the search's work before it is built. `searches` defines the unit of work.
BLIND = 200_000
LEVELS: dict[Level, float] = {
    Small(most_states=0, work=0): 0,  # only the potential
    Small(most_states=400, work=500_000): 1_000_000,
    Large(most_entries=2**20): 2_000_000,
    Small(most_states=5_000, work=3_000_000): 4_000_000,
    Small(most_states=60_000, work=12_000_000): 15_000_000,
    Small(most_states=600_000, work=30_000_000): 50_000_000,
    Large(most_entries=2**24): 10_000_000,
    Large(most_entries=2**24, of_pieces=False): 400_000_000,
    Large(most_entries=2**28): 1_000_000_000,
    Large(most_entries=2**28, of_pieces=False): 4_000_000_000,
}


def run(job: Job) -> Iterator[Report]:
    yield Report()  # the kernels are loaded; the engine's progress is timed from here
    searches = Searches(job)
    yield from _searching(searches, BLIND)
    if searches.winner is None and searches.best_first is not None:
        group = find_group(job.task, keep_start=True, only_listed=job.evidence)
        searched = [searches.best_first.seen.states[FIRST:]]
        classes = fastest_classes(searches.packing, group, searched, WORK_PER_SUCCESSOR)
        if classes.order > 1:
            searches.restart(classes)
            yield from _searching(searches, BLIND)
    yield from _improving(job, searches)
    yield from _searching(searches, math.inf)

    winner = searches.winner
    assert winner
    effort = winner.in_words() + searches.heuristic.in_words()
    has_evidence = isinstance(winner, BestFirst) and not searches.heuristic.large_sums
    warnings = [NO_EVIDENCE] if job.evidence and not has_evidence else []
    if winner.best_cost == INFINITE:
        note = f"every way from the start is a dead end; {effort}"
        yield Report(unsolvable=True, note=note, warnings=warnings)
    else:
        yield Report("", winner.best_cost, winner.plan(), note=effort, warnings=warnings)
    if job.evidence and isinstance(winner, BestFirst) and has_evidence:
        yield Report(evidence=evidence(winner))


def _improving(job: Job, searches: Searches) -> Iterator[Report]:
    """Search, and build each level of the heuristic that may help, until the search has ended."""
    if searches.winner is not None:
        return
    builder = HeuristicBuilder(job, searches.packing, TABLES_SHARE * searches.memory)
    cache = DatabaseCache(job.cache_folder)
    levels = list(LEVELS.items())
    # An earlier puzzle of the batch may have built large databases, which then cost nothing.
    cached = Large(cache.marked_size(job.task))
    if cached in LEVELS:
        levels = [(cached, 0), *levels[list(LEVELS).index(cached) + 1 :]]
    if job.evidence:  # a certificate cannot hold a large database, so those come last
        levels.sort(key=lambda row: isinstance(row[0], Large))
    for level, work in levels:
        if not builder.may_gain_from(level):
            continue
        if job.evidence and isinstance(level, Large):
            yield from _searching(searches, math.inf, while_best_first_runs=True)
        yield from _searching(searches, work)
        if searches.winner is not None:
            return
        if not builder.can_build(level):
            continue
        samples = searches.samples()
        searches.make_room(builder.bytes_to_build(level))
        yield from map(Report, builder.improve(level, samples))
        searches.use(Heuristic(searches.packing, builder.parts))
        if isinstance(level, Large) and level.of_pieces and builder.has_only_large_tables:
            cache.mark(job.task, level.most_entries)


def _searching(
    searches: Searches, work: float, while_best_first_runs: bool = False
) -> Iterator[Report]:
    end = searches.work + work
    reported = -1
    next_report = 0.0
    while searches.winner is None and searches.work < end:
        if while_best_first_runs and searches.best_first is None:
            return
        if searches.lower_bound > reported or time.monotonic() > next_report:
            reported = searches.lower_bound
            next_report = time.monotonic() + REPORT_EVERY
            efforts = " and ".join(search.in_words() for search in searches.running)
            yield Report(f"bound {reported}, {efforts}", reported)
        searches.step(end - searches.work)
