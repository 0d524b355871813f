"""The engine `cpsat` through an executor: the loop stays here, and each horizon goes out whole.

A worker does all that a local engine does for a horizon: it trims the Task and justifies that,
builds the model, and solves it. So one answer settles a horizon, and answers are never combined.
Spare workers try the same horizons with other seeds. The first to answer calls off the others.
"""

import math
import os
import pickle
import queue
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from saitan.jobs.pickling import shipped
from saitan.processes.child import Ended
from saitan.processes.limits import Limits, Progress
from saitan.processes.stops import Cause, LimitReachedError, Stop
from saitan.processes.supervisor import POLL, Supervisor
from saitan.running.pieces import LostError, UnderWay
from saitan.running.pools import Pool
from saitan.solvers.bounded.cpsat import engine
from saitan.solvers.bounded.loop import Outcome, Question
from saitan.solvers.engine import Horizon, Job, Report

HARD = 1.0  # seconds; a horizon that has taken this long is worth other seeds
SEEDS = 2**31  # CP-SAT's are below this


class Trial(NamedTuple):
    """One horizon with one seed: a piece of work."""

    request: str
    """Tells its proof from any other."""
    job: bytes
    horizon: int
    budget: int | None
    number: int
    """How many seeds were tried on the horizon before."""
    seconds: float
    """Until the proof's time limit."""


Found = Report | Stop
"""What a worker's engine reported of the horizon, or why it could not."""


# In the caller's process.


def run(job: Job) -> Iterator[Report | Ended]:
    assert job.executor is not None
    request = os.urandom(16).hex()
    try:
        with UnderWay(try_on_a_worker, job.executor) as under_way:
            dealer = _Dealer(job, request, under_way)
            with closing(engine.run(job, dealer.decide)) as reports:
                for report in reports:  # many a second, since the loop has a heartbeat
                    yield report._replace(warnings=(*report.warnings, *dealer.notes))
                    dealer.deal()
                    if dealer.stop is not None:
                        yield Ended(dealer.stop)
                        return
    finally:
        Pool.of(request).end()


@dataclass
class _Open:
    """A question of the loop's that has no answer yet."""

    question: Question
    reply: queue.SimpleQueue[Outcome] = field(default_factory=queue.SimpleQueue)
    asked: float = field(default_factory=time.monotonic)
    trials: list[Trial] = field(default_factory=list)
    """Those under way, the oldest first."""
    seeds_tried: int = 0
    has_given_up: bool = False
    """Whether a trial has ended at a limit, as new ones would."""


class _Dealer:
    """Shares the workers among the open horizons. Only `decide` runs in the loop's threads."""

    def __init__(self, job: Job, request: str, under_way: UnderWay[Trial, Found]) -> None:
        self.request = request
        self.deadline = job.deadline
        self.job = shipped(replace(job, executor=None))
        self.under_way = under_way
        self.asked: queue.SimpleQueue[_Open] = queue.SimpleQueue()
        self.open: list[_Open] = []
        self.notes: list[str] = []
        """What was asked for, and was left out of some model."""
        self.stop: Stop | None = None
        """Why a horizon cannot be decided, such as an error in the user's code."""

    def decide(self, question: Question) -> Outcome:
        asked = _Open(question)
        self.asked.put(asked)
        while not question.stop.is_set():
            with suppress(queue.Empty):
                return asked.reply.get(timeout=POLL)
        return Outcome(Horizon(question.horizon, "unknown", seconds=0.0), None)

    def deal(self) -> None:
        """Pass on the answers that have come, and keep the workers on what is still needed."""
        while not self.asked.empty():
            self.open.append(self.asked.get())
        for trial, found in self.under_way.arrived(0):
            self._take(trial, found)
        for asked in [asked for asked in self.open if asked.question.stop.is_set()]:
            self._close(asked)
        slots = self.under_way.workers.slots or 1
        for place, asked in enumerate(self.open):
            # An equal share each. The older horizon has the odd worker.
            share = math.ceil((slots - place) / len(self.open))
            self._staff(asked, max(share, 1))
            if slots > 1 and asked.question.built is None:
                asked.question.mark_built()  # so the loop may ask a second horizon

    def _staff(self, asked: _Open, share: int) -> None:
        """Give a horizon its share of the workers, or only one while it may yet be easy."""
        while len(asked.trials) > share:
            self.under_way.call_off(asked.trials.pop())
        now = time.monotonic()
        wanted = share if now > asked.asked + HARD else 1
        while len(asked.trials) < wanted and not asked.has_given_up:
            question = asked.question
            what = self.job, question.horizon, question.budget, asked.seeds_tried
            trial = Trial(self.request, *what, max(self.deadline - now, POLL))
            asked.trials.append(trial)
            asked.seeds_tried += 1
            self.under_way.send(trial)

    def _take(self, trial: Trial, found: Found) -> None:
        for asked in [asked for asked in self.open if trial in asked.trials]:
            asked.trials.remove(trial)
            if asked.trials and not _decides(found):
                asked.has_given_up = True  # but another seed may still decide it
                return
            self._close(asked)
            if isinstance(found, Stop):
                self.stop = found
                return
            assert found.horizon is not None
            self.notes += [note for note in found.warnings if note not in self.notes]
            plan = None if found.plan is None else list(map(int, found.plan))
            asked.reply.put(Outcome(found.horizon, plan))

    def _close(self, asked: _Open) -> None:
        self.open.remove(asked)
        for trial in asked.trials:
            self.under_way.call_off(trial)


def _decides(found: Found) -> bool:
    tried = None if isinstance(found, Stop) else found.horizon
    return tried is not None and tried.status != "unknown"


# On a worker.


def try_on_a_worker(trial: Trial, progress: Progress) -> Found:
    """The solver runs in a child process, which can be killed and whose crash harms no worker."""
    job = _job_of(trial)
    # The caller calls it off at the limit. This one is for a worker that cannot hear that.
    limits = Limits(trial.seconds + HARD, job.memory_mb)
    with (
        Pool.of(trial.request).in_use() as pool,
        Supervisor(limits, progress, pool.spares) as supervisor,
    ):
        try:
            first, *_ = supervisor.stream("horizon", f"{engine.__name__}:decide_one", job)
        except LimitReachedError as error:
            return error.stop
    if isinstance(first, Report):
        return first
    stop: Stop = first.stop
    if stop.cause is Cause.CRASH:
        raise LostError(f"on horizon {trial.horizon}, {stop}")
    return stop


def _job_of(trial: Trial) -> engine.HorizonJob:
    whole: Job = pickle.loads(trial.job)  # from the caller, never from a file
    job = engine.HorizonJob(**vars(whole), horizon=trial.horizon, budget=trial.budget)
    if trial.number:
        params = dict(job.options.params)
        params.pop("random_seed", None)  # it would override the seed
        seed = (job.options.seed + trial.number) % SEEDS
        job.options = replace(job.options, seed=seed, params=params)
    return job
