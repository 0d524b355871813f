"""The engine `csp`: the horizon loop, with python-constraint deciding each horizon.

The library backtracks and learns nothing, so its time is exponential in the horizon.
"""

import time
from collections.abc import Collection, Iterator
from functools import partial

from saitan.models.task import Task
from saitan.solvers.bounded.csp.model import find_plan
from saitan.solvers.bounded.csp.pruning import Needless, all_rules
from saitan.solvers.bounded.loop import Outcome, Query, try_horizons
from saitan.solvers.bounded.schedules import Knowledge, linear
from saitan.solvers.engine import Horizon, Job, Report


def run(job: Job) -> Iterator[Report]:
    if job.task.is_goal(job.task.start):
        yield Report(plan=[])
        return
    start_is_no_goal = Knowledge(refuted={0: 0})
    decide = partial(_decide, job.task, all_rules(job.task).values())
    yield from try_horizons(job, decide, linear, start_is_no_goal)


def _decide(task: Task, rules: Collection[Needless], question: Query) -> Outcome:
    began = time.monotonic()
    plan = find_plan(task, question.horizon, rules)
    status = "infeasible" if plan is None else "feasible"
    return Outcome(Horizon(question.horizon, status, time.monotonic() - began), plan)
