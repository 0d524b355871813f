"""Bounded planning in CP-SAT: try horizons until a plan of L moves and a refutation of L - 1 meet.

The lower bound comes only from the solver's INFEASIBLE. A free core works on a second horizon.
"""

import math
import queue
import threading
import time
from collections.abc import Iterator

from saitan.solvers.bounded.cpsat import cubes, solving
from saitan.solvers.bounded.cpsat.parameters import for_horizon
from saitan.solvers.bounded.schedules import SCHEDULES, Knowledge
from saitan.solvers.engine import Horizon, Job, Report, beyond_every_plan

MAX_HORIZON = 8192
HEAD_START = 0.4  # seconds; an easy horizon is better waited for, since building holds the GIL
Outcome = tuple[Horizon, list[int] | None]


class _Attempt:
    """One horizon, built and solved in a thread of its own."""

    def __init__(
        self,
        job: Job,
        encoder: solving.Encoder,
        horizon: int,
        outcomes: "queue.SimpleQueue[Outcome | Exception]",
    ) -> None:
        self.job, self.encoder, self.horizon, self.outcomes = job, encoder, horizon, outcomes
        self.stop, self.built = threading.Event(), math.inf
        threading.Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        try:
            self.outcomes.put(self._solve())
        except Exception as error:  # noqa: BLE001 - raised again in the engine's own thread
            self.outcomes.put(error)

    def _solve(self) -> Outcome:
        began, job = time.monotonic(), self.job
        params, seed = for_horizon(self.horizon) | dict(job.options.params), job.options.seed
        formulation = self.encoder.encode(self.horizon)
        solving.prefer_short(formulation)
        self.built = time.monotonic()
        if job.executor:
            answer = cubes.solve(job.executor, formulation, params, seed, self.stop)
        else:
            answer = solving.solve(formulation.model, params, seed, self.stop)
        proto, seconds = formulation.model.proto, time.monotonic() - self.built
        sizes = len(proto.variables), len(proto.constraints), answer.conflicts
        tried = Horizon(self.horizon, answer.status, seconds, self.built - began, *sizes)
        found = answer.status == "feasible"
        return tried, solving.read_plan(formulation, answer.solution) if found else None


def run(job: Job) -> Iterator[Report]:
    encoder = solving.Encoder(job.task, job.options.recipe)
    schedule, known = SCHEDULES[job.options.schedule], Knowledge(encoder.pruning.estimate)
    enough = beyond_every_plan(job.task)
    running: dict[int, _Attempt] = {}
    outcomes: queue.SimpleQueue[Outcome | Exception] = queue.SimpleQueue()
    try:
        while known.best is None or known.lower_bound < known.best:
            if known.best is None and known.lower_bound > min(enough, MAX_HORIZON):
                yield _no_plan(known.lower_bound - 1, enough)
                return
            horizon = schedule(known, running) if _has_room(job, running) else None
            if (
                horizon is not None
                and (horizon := min(horizon, enough, MAX_HORIZON)) not in running
            ):
                running[horizon] = _Attempt(job, encoder, horizon, outcomes)
                yield Report(f"trying horizon {' and '.join(map(str, sorted(running)))}")
            try:
                outcome = outcomes.get(timeout=0.05)
            except queue.Empty:
                yield from [Report()] if job.executor else []  # a chance to be closed
                continue
            if isinstance(outcome, Exception):
                raise outcome
            tried, plan = outcome
            wanted = running.pop(tried.horizon, None) is not None
            known.learn(tried.horizon, tried.status, tried.conflicts, plan)
            found = tried.status if plan is None else f"a plan of {len(plan)} moves"
            doing = f"horizon {tried.horizon}: {found} ({tried.seconds:.1f} s)"
            if wanted or tried.status != "unknown":
                yield Report(doing, known.lower_bound, plan, horizon=tried)
            if wanted and tried.status == "unknown":
                yield Report(note=f"the solver did not decide horizon {tried.horizon}")
                return
            for horizon in [horizon for horizon in running if not known.is_open(horizon)]:
                running.pop(horizon).stop.set()
    finally:
        for attempt in running.values():
            attempt.stop.set()


def _has_room(job: Job, running: dict[int, _Attempt]) -> bool:
    """Two at most: a third horizon would be far larger than the one that matters."""
    if len(running) != 1 or job.cores < 2 or job.executor:
        return not running
    return all(time.monotonic() > attempt.built + HEAD_START for attempt in running.values())


def _no_plan(refuted: int, enough: int) -> Report:
    if refuted >= enough:
        note = f"no plan has at most {refuted} moves, and a longer one would repeat a state"
        return Report(unsolvable=True, note=note)
    return Report(note=f"no plan has at most {refuted} moves; it cannot decide whether any exists")
