"""The engine `csp`: the horizon loop, with python-constraint deciding each horizon.

The library backtracks and learns nothing, so its time is exponential in the horizon.
"""

import time
from collections.abc import Collection, Iterator
from functools import partial

from saitan.models.task import Task
from saitan.solvers.bounded.csp.model import find_plan
from saitan.solvers.bounded.csp.pruning import Prunes, all_rules
from saitan.solvers.bounded.loop import Outcome, Query, try_horizons
from saitan.solvers.bounded.schedules import linear
from saitan.solvers.engine import Horizon, Job, Report


def run(job: Job) -> Iterator[Report]:
    decide = partial(_decide, job.task, all_rules(job.task).values())
    yield from try_horizons(job, decide, linear)


def _decide(task: Task, rules: Collection[Prunes], query: Query) -> Outcome:
    began = time.monotonic()
    plan = find_plan(task, query.horizon, rules)
    status = "infeasible" if plan is None else "feasible"
    return Outcome(Horizon(query.horizon, status, time.monotonic() - began), plan)
