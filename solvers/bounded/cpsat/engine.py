"""The engine `cpsat`: the horizon loop, with CP-SAT deciding each horizon."""

import time
from collections.abc import Iterator
from functools import partial

from saitan.solvers.bounded.cpsat import cubes, solving
from saitan.solvers.bounded.cpsat.parameters import for_horizon
from saitan.solvers.bounded.loop import Outcome, Question, try_horizons
from saitan.solvers.bounded.schedules import SCHEDULES, Knowledge
from saitan.solvers.engine import Horizon, Job, Report


def run(job: Job) -> Iterator[Report]:
    encoder = solving.Encoder(job.task, job.options.recipe)
    schedule = SCHEDULES[job.options.schedule]
    known = Knowledge(encoder.pruning.estimate)
    yield from try_horizons(job, partial(_decide, job, encoder), schedule, known)


def _decide(job: Job, encoder: solving.Encoder, question: Question) -> Outcome:
    began = time.monotonic()
    formulation = encoder.encode(question.horizon)
    solving.prefer_short(formulation)
    question.mark_built()
    built = time.monotonic()

    params = for_horizon(question.horizon) | dict(job.options.params)
    seed = job.options.seed
    if job.executor:
        answer = cubes.solve(job.executor, formulation, params, seed, question.stop)
    else:
        answer = solving.solve(formulation.model, params, seed, question.stop)

    tried = Horizon(
        question.horizon,
        answer.status,
        seconds=time.monotonic() - built,
        build_seconds=built - began,
        variables=len(formulation.model.proto.variables),
        constraints=len(formulation.model.proto.constraints),
        conflicts=answer.conflicts,
    )
    if answer.status != "feasible":
        return Outcome(tried, None)
    return Outcome(tried, solving.read_plan(formulation, answer.solution))
