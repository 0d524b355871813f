"""Which engines run, and for how long. No other module chooses an engine.

A portfolio sees the engines' rows and their progress. It may use one engine's answer to decide whom
to run and which horizon to try next, since a wrong hint only wastes time. No bound, plan or
distance passes between engines, and nothing here can change a verdict.
"""

import math
import time
from dataclasses import dataclass, field, replace
from typing import Any

from saitan.models.errors import InputError
from saitan.models.puzzle import Puzzle
from saitan.running.ledger import Ledger
from saitan.running.pace import Pace
from saitan.running.stops import Cause, Stop
from saitan.running.supervisor import Supervisor
from saitan.solvers.engine import ENGINES, Job, Needs, Takes
from saitan.solvers.hanoi.scope import classic_discs

SOLVER, SEARCH, THEOREM = "cpsat", "bfs", "theorem"
RESERVES = ("symbolic", "reference")
SOLVER_DISCS, SEARCH_DISCS = 8, 14  # the most that each proves in a few seconds

# All times are seconds.
CROSS_CHECK_TIME = 60.0
TO_CONTRADICT = 2.0  # for a bounded engine after "unsolvable", which it can seldom confirm
SHORT = 25  # moves; the solver suits plans up to this long
HEAD_START = 12.0  # of the solver's work on a short plan, before a reserve races it
WARM_UP = 1.5  # of an engine's work, before its pace means anything
SOON = 3.0  # an engine that needs no more than this gets no rival
HOPELESS = 60.0  # one that needs more than this gives up its core
PATIENCE = 3  # times the first proof's time, for a cross-check that is not on course
LEAST_WAIT = 5.0


@dataclass(frozen=True)
class Wishes:
    """What the user asked of the engines."""

    engines: tuple[str, ...] = ()
    gave_options: bool = False
    """Whether there is an option that only the solver takes, such as a formulation."""
    cross_check_time: float | None = None


def first_engines(puzzle: Puzzle[Any], wishes: Wishes) -> tuple[str, ...]:
    """The engines that start together."""
    if wishes.engines:
        return wishes.engines
    discs = classic_discs(puzzle)
    if discs is None or discs <= SOLVER_DISCS:
        return SOLVER, SEARCH
    names = (THEOREM, SEARCH) if discs <= SEARCH_DISCS else (THEOREM,)
    return (*names, SOLVER) if wishes.gave_options else names


@dataclass
class Portfolio:
    """The engines that the user named: all start at once, and none is replaced."""

    ledger: Ledger
    supervisor: Supervisor
    job: Job
    wishes: Wishes
    began: float = field(default_factory=time.monotonic)
    answered_at: float | None = None
    """When the first proof came."""
    told: dict[str, dict[str, object]] = field(default_factory=dict)
    """The changes that have been made to each engine's Job."""

    def begin(self) -> None:
        names = first_engines(self.ledger.puzzle, self.wishes)
        for name in names:
            scope = ENGINES[name].handles
            if not scope.covers(self.ledger.puzzle):
                raise InputError(f"the {name} engine is only for {scope.about}")
        for name in names:
            self._start(name, others=len(names) - 1)
        if all(ENGINES[name].bounded for name in names):
            self.supervisor.progress(
                "note",
                f"{' and '.join(names)} alone cannot decide that a puzzle is unsolvable, "
                f"unless it is tiny; the {SEARCH} engine can",
            )

    def steer(self) -> None:
        """Act on what the ledger now says. It is called many times a second."""
        if self.ledger.is_decided and self.answered_at is None:
            self.answered_at = time.monotonic()
        self._choose()
        self._share_the_cores()

    def wait(self) -> float:
        """The longest that the other engines get, from the first proof."""
        if self.wishes.cross_check_time is not None:
            return self.wishes.cross_check_time
        only_bounded = all(ENGINES[name].bounded for name in self.trying)
        if self.ledger.status == "unsolvable" and only_bounded:
            return TO_CONTRADICT
        return CROSS_CHECK_TIME

    def advice(self) -> list[str]:
        """At the end: what the user can try, if the answer was not cross-checked."""
        return []

    @property
    def trying(self) -> list[str]:
        """The engines that are at work and have no verdict yet."""
        engines = self.ledger.engines
        return [name for name in self.supervisor.working if not engines[name].is_decided]

    @property
    def _waited(self) -> float:
        return -math.inf if self.answered_at is None else time.monotonic() - self.answered_at

    def _choose(self) -> None:
        if self._waited >= self.wait():
            self._stop_all(Stop(Cause.CROSS_CHECK_TIME, f"{self.wait():g} s"))

    def _start(self, name: str, others: int) -> None:
        row = ENGINES[name]
        job = replace(self.job, cores=self._cores_beside(others))
        if row.needs is Needs.PLAIN_RULES:
            assert self.ledger.reduction
            job.puzzle = self.ledger.puzzle
            job.dead = self.ledger.reduction.dead
        if Takes.EXECUTOR not in row.takes:
            job.executor = None
        self.told[name] = {"cores": job.cores}
        self.ledger.enter(name)
        self.supervisor.start(name, row.run, job, here=job.executor is not None)

    def _stop_all(self, stop: Stop) -> None:
        for name in self.trying:
            if not self._owes_evidence(name):
                self.supervisor.stop(name, stop)

    def _owes_evidence(self, name: str) -> bool:
        """Whether a certificate is wanted that no finished engine can give, and this one may."""
        row = ENGINES[name]
        if not self.job.evidence or not row.gives:
            return False
        if row.bounded and self.ledger.status == "unsolvable":
            return False
        return not any(ENGINES[prover].gives for prover in self.ledger.provers)

    def _cores_beside(self, others: int) -> int:
        return max(1, self.supervisor.limits.cores - others)

    def _share_the_cores(self) -> None:
        others = len(self.supervisor.working) - 1
        self._tell(Takes.CORES, "cores", self._cores_beside(others))

    def _tell(self, takes: Takes, key: str, value: object) -> None:
        """Set a field of the Job, in each engine that takes it and does not have it yet."""
        for name in self.trying:
            if takes in ENGINES[name].takes and self.told[name].get(key) != value:
                self.told[name][key] = value
                self.supervisor.tell(name, {key: value})


@dataclass
class Adaptive(Portfolio):
    """With no engines named: keep two methods on course, and end when two agree."""

    paces: dict[str, Pace] = field(default_factory=dict)
    set_aside: list[str] = field(default_factory=list)
    """Engines that gave up their cores. They run again if all the others fail."""

    def wait(self) -> float:
        if self.wishes.cross_check_time is not None:
            return self.wishes.cross_check_time
        return max(CROSS_CHECK_TIME, self._patience)

    def advice(self) -> list[str]:
        causes = {engine._cause for engine in self.ledger.engines.values()}
        if not self.ledger.is_decided or self.ledger.is_cross_checked or not any(causes):
            return []
        tries = [f"--cross-check-time {max(600, 10 * self.wait()):g}"]
        if Cause.TIME_LIMIT in causes:
            tries = ["a longer --time-limit"]
        if causes & {Cause.MEMORY_LIMIT, Cause.NO_MEMORY}:
            tries.append("a larger --memory-limit")
        if not self.job.evidence:
            tries.append("--certificate FILE and then `saitan check FILE`")
        return [f"for a second proof, try {', or '.join(tries)}"]

    @property
    def _first_proof_took(self) -> float:
        return 0.0 if self.answered_at is None else self.answered_at - self.began

    @property
    def _patience(self) -> float:
        """How long a cross-check goes on when no engine is on course."""
        return round(max(LEAST_WAIT, PATIENCE * self._first_proof_took))

    def _start(self, name: str, others: int) -> None:
        self.paces[name] = Pace()
        super()._start(name, others)

    def _choose(self) -> None:
        for name in self.trying:
            worked = self.supervisor.running[name].worked()
            self.paces[name].note(worked, self.ledger.engines[name].lower_bound)
        if self.ledger.status == "optimal":
            self._tell(Takes.EXPECTED, "expected", self.ledger.length)

        if self.ledger.is_cross_checked and not any(map(self._is_wanted, self.trying)):
            self._stop_all(Stop(Cause.NOT_NEEDED))
        elif self._waited >= self.wait():
            self._stop_all(Stop(Cause.CROSS_CHECK_TIME, f"{self.wait():g} s"))
        elif self._lacks_a_method() and self._next_engine() is not None:
            self._bring_in_the_next()
        elif self._is_in_vain():
            self._stop_all(Stop(Cause.OFF_COURSE))

    # Judging the engines.

    def _is_wanted(self, name: str) -> bool:
        """Whether this is the solver, and must be one of the two however slow it is."""
        if name != SOLVER or self.ledger.status == "unsolvable":
            return False
        return self.wishes.gave_options or classic_discs(self.ledger.puzzle) is not None

    def _seconds_left(self, name: str) -> float:
        """A guess at the work that an engine needs to reach the best bound known."""
        pace = self.paces[name]
        target = self.ledger.lower_bound
        if self._is_wanted(name):
            return 0.0
        if ENGINES[name].bounded:
            if self.ledger.status == "unsolvable":
                return math.inf
            # It goes straight to the last horizon, so on a short plan it shows no pace.
            if target <= SHORT and pace.worked < HEAD_START:
                return 0.0
            if self.ledger.is_decided:
                return max(pace.seconds_to(target), SOON)
        if pace.worked < WARM_UP:
            return 0.0
        if not self.ledger.is_decided and pace.is_stalled:
            return max(pace.seconds_to(target), HOPELESS)
        return pace.seconds_to(target)

    def _lacks_a_method(self) -> bool:
        """Whether fewer than two methods have a proof or look likely to have one soon."""
        soon = max(SOON, self._first_proof_took) if self.ledger.is_decided else HOPELESS
        likely = [name for name in self.trying if self._seconds_left(name) < soon]
        return len({ENGINES[name].method for name in (*self.ledger.provers, *likely)}) < 2

    def _is_in_vain(self) -> bool:
        """Whether the wait for a cross-check is over, with no engine on course to end it."""
        if self.wishes.cross_check_time is not None or self._waited < self._patience:
            return False
        time_left = self.wait() - self._waited
        return all(self._seconds_left(name) > time_left for name in self.trying)

    # Replacing them.

    def _bring_in_the_next(self) -> None:
        name = self._next_engine()
        assert name is not None
        if name in self.set_aside:
            self.set_aside.remove(name)
        self._free_a_core()
        self._start(name, others=len(self.supervisor.working))

    def _next_engine(self) -> str | None:
        if time.monotonic() >= self.supervisor.limits.deadline:
            return None
        reserve = self._next_reserve()
        all_others_failed = not self.supervisor.running and self._waited < self._patience
        if reserve is None and all_others_failed and self.set_aside:
            return self.set_aside[0]
        return reserve

    def _next_reserve(self) -> str | None:
        if (classic_discs(self.ledger.puzzle) or 0) > SEARCH_DISCS:
            return None
        # The plain rules are slow, so they can only follow where a search was quick.
        was_quick = self.ledger.is_decided and self._first_proof_took < SOON
        for name in RESERVES:
            row = ENGINES[name]
            suits = row.handles.covers(self.ledger.puzzle)
            if name not in self.paces and suits and (was_quick or row.needs is Needs.TASK):
                return name
        return None

    def _free_a_core(self) -> None:
        """Set the engine that is furthest behind aside, if no core is free and it is hopeless."""
        if len(self.trying) < self.supervisor.limits.cores:
            return
        behind = [name for name in self.trying if self._may_be_set_aside(name)]
        if behind:
            last = max(behind, key=self._seconds_left)
            self.supervisor.stop(last, Stop(Cause.OFF_COURSE))
            self.set_aside.append(last)

    def _may_be_set_aside(self, name: str) -> bool:
        if self._owes_evidence(name) and not ENGINES[name].bounded:
            return False
        return self._seconds_left(name) > HOPELESS


def portfolio_for(ledger: Ledger, supervisor: Supervisor, job: Job, wishes: Wishes) -> Portfolio:
    kind = Portfolio if wishes.engines else Adaptive
    return kind(ledger, supervisor, job, wishes)
