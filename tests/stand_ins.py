"""Engines that misbehave, and a pruning rule from outside."""

import os
import signal
import time
from dataclasses import replace

from saitan.solvers.bounded.pruning.rule import Rule
from saitan.solvers.engine import Report


def _bfs(job):
    from saitan.solvers.search import bfs  # the other stand-ins need not pay for loading Numba

    return bfs.run(job)


def _plan(job):
    return next(report.plan for report in _bfs(job) if report.plan is not None)


def overstates(job):
    yield Report(lower_bound=len(_plan(job)) + 1)


def denies(job):
    yield Report(unsolvable=True)


def sells_a_longer_plan(job):
    task, plan = job.task, _plan(job)
    out, away = next(task.successors(task.start))
    back = next(a for a, state in task.successors(away) if state == task.start)
    yield Report(lower_bound=len(plan) + 2, plan=[out, back, *plan])


def sells_a_longer_plan_with_evidence(job):
    yield from sells_a_longer_plan(job)
    if job.evidence:
        yield list(_bfs(job))[-1]


def _in_one_move(job):
    task = job.task
    plan = [a for a, after in task.successors(task.start) if task.is_goal(after)]
    return Report(lower_bound=1, plan=plan)


def dawdles_over_evidence(job):
    yield _in_one_move(job)
    if job.evidence:
        time.sleep(600)


def crashes_over_evidence(job):
    yield _in_one_move(job)
    if job.evidence:
        raise RuntimeError("out of cheese")


def stops_short(job):
    yield Report(lower_bound=1, plan=_plan(job)[:1])


def cheats(job):
    yield Report(lower_bound=2, plan=["A>C", "A>C"])


def raises(job):
    yield Report(lower_bound=2)
    raise RuntimeError("out of cheese")


def is_killed(job):
    yield Report(lower_bound=2)
    os.kill(os.getpid(), signal.SIGKILL)


def dawdles(job):
    yield Report(lower_bound=2)
    time.sleep(600)


def spins(job):
    """It works hard, and gets nowhere."""
    while True:
        yield Report("spinning", lower_bound=1)
        sum(range(10**6))


def runs_out_of_memory(job):
    yield Report(lower_bound=2)
    raise MemoryError


def gets_far_and_runs_out_of_memory(job):
    yield Report(lower_bound=70)
    raise MemoryError


def is_late(job):
    time.sleep(3)
    yield from _bfs(job)


def waits_for_the_length(job):
    while job.expected is None:
        time.sleep(0.01)
    yield Report(note=f"it was told {job.expected}")


def hoards(job):
    heap = []
    while len(heap) < 500:
        heap.append(b"x" * 2**22)
        time.sleep(0.005)
        yield Report(lower_bound=2)


def waits_for_a_core(job):
    while job.cores < 2:
        time.sleep(0.01)
    yield from _bfs(job)


def dies_over_its_evidence(job):
    yield from (report for report in _bfs(job) if report.evidence is None)
    raise MemoryError


def begins_with_large_tables(job):
    """`astar`, with a note of whether it filled any."""
    from searching import Large, astar, with_levels

    with with_levels(Large(300)):
        *reports, verdict = astar.run(job)
    has_filled = any("pattern database" in report.doing for report in reports)
    yield verdict._replace(note=f"{'filled' if has_filled else 'found'}: {verdict.note}")


def has_no_memory_for_best_first(job):
    from searching import astar

    yield from astar.run(replace(job, memory_mb=0.001))


class NeverIdle(Rule):
    def apply(self, formulation):
        for t in range(formulation.horizon):
            formulation.model.add_bool_or([~formulation.takes(t, formulation.idle)])
