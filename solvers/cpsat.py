"""Bounded planning in CP-SAT: try horizons until a plan of L moves and a refutation of L - 1 meet.

The lower bound comes only from the solver's INFEASIBLE. Each free core works on its own horizon.
"""

import queue
import threading
import time
from collections.abc import Iterator

from saitan.solvers import cubes, solving
from saitan.solvers.engine import Horizon, Job, Report, beyond_every_plan
from saitan.solvers.schedules import SCHEDULES, Knowledge

MAX_HORIZON = 8192
MAX_AT_ONCE = 2  # further horizons are far larger than the one that matters, and only use memory
Outcome = tuple[Horizon, list[int] | None]


def run(job: Job) -> Iterator[Report]:
    encoder = solving.Encoder(job.task, job.options.recipe)
    schedule, known = SCHEDULES[job.options.schedule], Knowledge(encoder.pruning.estimate)
    enough = beyond_every_plan(job.task)
    running: dict[int, threading.Event] = {}
    outcomes: queue.SimpleQueue[Outcome | Exception] = queue.SimpleQueue()

    def attempt(horizon: int, stop: threading.Event) -> None:
        try:
            outcomes.put(_attempt(job, encoder, horizon, horizon > known.lower_bound, stop))
        except Exception as error:  # noqa: BLE001 - raised again in the engine's own thread
            outcomes.put(error)

    try:
        while known.best is None or known.lower_bound < known.best:
            if known.best is None and known.lower_bound > min(enough, MAX_HORIZON):
                yield _no_plan(known.lower_bound - 1, enough)
                return
            while len(running) < (1 if job.executor else min(job.cores, MAX_AT_ONCE)):
                horizon = schedule(known, running)
                if horizon is None or (horizon := min(horizon, enough, MAX_HORIZON)) in running:
                    break
                running[horizon] = threading.Event()
                threading.Thread(
                    target=attempt, args=(horizon, running[horizon]), daemon=True
                ).start()
                yield Report(f"trying horizon {' and '.join(map(str, sorted(running)))}")
            try:
                outcome = outcomes.get(timeout=0.1)
            except queue.Empty:
                yield from [Report()] if job.executor else []  # a chance to be closed
                continue
            if isinstance(outcome, Exception):
                raise outcome
            tried, plan = outcome
            wanted = running.pop(tried.horizon, None) is not None
            if tried.status == "infeasible":
                known.refuted[tried.horizon] = tried.conflicts
            elif plan is not None and (known.best is None or len(plan) < known.best):
                known.best = len(plan)
            found = tried.status if plan is None else f"a plan of {len(plan)} moves"
            doing = f"horizon {tried.horizon}: {found} ({tried.seconds:.1f} s)"
            yield Report(doing, known.lower_bound, plan, horizon=tried)
            if tried.status == "unknown" and wanted:
                yield Report(note=f"the solver did not decide horizon {tried.horizon}")
                return
            for horizon in list(running):
                if horizon < known.lower_bound or (
                    known.best is not None and horizon >= known.best
                ):
                    running.pop(horizon).set()
    finally:
        for stop in running.values():
            stop.set()


def _no_plan(refuted: int, enough: int) -> Report:
    if refuted >= enough:
        note = f"no plan has at most {refuted} moves, and a longer one would repeat a state"
        return Report(unsolvable=True, note=note)
    return Report(
        note=f"no plan has at most {refuted} moves, and it cannot decide whether any does"
    )


def _attempt(
    job: Job, encoder: solving.Encoder, horizon: int, shorten: bool, stop: threading.Event
) -> Outcome:
    began, options = time.monotonic(), job.options
    formulation = encoder.encode(horizon)
    if shorten:
        solving.prefer_short(formulation)
    built = time.monotonic()
    if job.executor:
        answer = cubes.solve(job.executor, formulation, options.params, options.seed, stop)
    else:
        answer = solving.solve(formulation.model, options.params, options.seed, stop)
    plan = solving.read_plan(formulation, answer.solution) if answer.status == "feasible" else None
    proto, seconds = formulation.model.proto, time.monotonic() - built
    sizes = len(proto.variables), len(proto.constraints)
    return Horizon(horizon, answer.status, seconds, built - began, *sizes, answer.conflicts), plan
