"""The horizon loop: try horizons until a plan of L moves and a refutation of L - 1 meet.

It knows no solver. A back end is a function that decides one horizon, and the lower bound comes
only from its answer "infeasible". A free core works on a second horizon.

With costs, once there is a plan of cost C, every question has the budget C - 1. Budgets only fall,
so a refuted horizon stays refuted, and C is proved when one that covers the budget is.
"""

import queue
import threading
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from saitan.models.errors import InternalError
from saitan.solvers.bounded.cost_bounds import Prices
from saitan.solvers.bounded.schedules import Knowledge, Schedule
from saitan.solvers.engine import Horizon, Job, Report

MAX_HORIZON = 8192
HEAD_START = 0.4  # seconds; an easy horizon is better waited for, since building holds the GIL
POLL = 0.02


class Query:
    """Is there a plan of at most `horizon` moves that costs at most `budget`, if there is one?

    The back end may give up once `stop` is set.
    """

    def __init__(self, horizon: int, budget: int | None = None) -> None:
        self.horizon = horizon
        self.budget = budget
        self.stop = threading.Event()
        self.built: float | None = None

    def mark_built(self) -> None:
        """The back end has built its model, and has room for another horizon."""
        self.built = time.monotonic()


class Outcome(NamedTuple):
    tried: Horizon
    plan: list[int] | None
    """The Task's actions, if the horizon is feasible."""
    why: str = ""
    """What the solver did, if it did not decide."""


Backend = Callable[[Query], Outcome]


def try_horizons(
    job: Job, backend: Backend, schedule: Schedule, known: Knowledge
) -> Iterator[Report]:
    """Run an engine to its end, starting from what is `known`."""
    if any(action.cost == 0 for action in job.task.actions):
        yield Report(note="a move is free, so no horizon bounds the cost")
        return
    loop = _Loop(job, backend, schedule, known)
    try:
        yield from loop.reports()
    finally:
        for question in loop.running.values():
            question.stop.set()


class _Loop:
    def __init__(self, job: Job, backend: Backend, schedule: Schedule, known: Knowledge) -> None:
        self.job = job
        self.backend = backend
        self.schedule = schedule
        self.known = known
        self.prices = Prices(job.task)
        self.highest = min(self.prices.enough, MAX_HORIZON)
        self.cost: int | None = None
        """Of the cheapest plan found."""
        self.bound = self.prices.bound(known.lower_bound - 1, None)
        """No plan costs less."""
        self.running: dict[int, Query] = {}
        self.outcomes: queue.SimpleQueue[tuple[Query, Outcome | BaseException]] = (
            queue.SimpleQueue()
        )

    def reports(self) -> Iterator[Report]:
        while not self.known.is_proved:
            expected = self.job.expected
            ending = self._ending(expected)
            if ending is not None:
                yield ending
                return
            self.known.expected = self._length_to_confirm(expected)
            self._drop_what_is_not_needed()
            if self._start_a_horizon():
                horizons = " and ".join(map(str, sorted(self.running)))
                yield Report(f"trying horizon {horizons}", warnings=tuple(self.known.warnings))
            answered = self._next_answer()
            if answered is None:
                continue
            question, outcome = answered
            yield self._learn(question, outcome)
            if outcome.tried.status == "unknown":
                yield _undecided(question, outcome)
                return

    def _ending(self, expected: int | None) -> Report | None:
        """The last Report, if no horizon that it may try can finish the proof."""
        if self.known.lower_bound > self.highest:
            return self._no_plan() if self.cost is None else self._not_covered(self.cost)
        if expected is not None and self._is_out_of_reach(expected):
            return Report(note=f"it tries no horizon above {MAX_HORIZON:,}")
        return None

    def _next_answer(self) -> tuple[Query, Outcome] | None:
        """Wait a moment for one. A horizon that was dropped counts only if it was decided."""
        try:
            question, outcome = self.outcomes.get(timeout=POLL)
        except queue.Empty:
            return None
        if isinstance(outcome, BaseException):
            raise outcome
        was_dropped = question.stop.is_set()
        if was_dropped and outcome.tried.status == "unknown":
            return None
        if not was_dropped:
            del self.running[question.horizon]
        return question, outcome

    def _budget(self) -> int | None:
        """At unit cost there is none, since the horizon says it all."""
        if self.cost is None or not self.job.task.has_costs:
            return None
        return self.cost - 1

    def _length_to_confirm(self, expected: int | None) -> int | None:
        """The hint, in moves. A cost tells which horizon is the last only once a plan has it."""
        if not self.job.task.has_costs:
            return expected
        return self.known.best if expected == self.cost else None

    def _is_out_of_reach(self, cost: int) -> bool:
        """Whether a proof of this optimum would need a horizon above the limit."""
        if not self.job.task.has_costs:
            return cost > MAX_HORIZON
        return self.prices.covering_horizon(cost - 1) > MAX_HORIZON

    def _learn(self, question: Query, outcome: Outcome) -> Report:
        tried, plan, _ = outcome
        found = tried.status
        if tried.status == "infeasible":
            self.known.refuted[question.horizon] = tried.conflicts
            self.bound = max(self.bound, self.prices.bound(question.horizon, question.budget))
        elif plan is not None:
            self._learn_a_plan(question, plan)
            found = f"a plan of {len(plan)} moves"
            if self.job.task.has_costs:
                found += f" that costs {self.job.task.cost_of(plan)}"
        asked = f"horizon {question.horizon}"
        if question.budget is not None:
            asked += f", budget {question.budget}"
        return Report(f"{asked}: {found} ({tried.seconds:.1f} s)", self.bound, plan, horizon=tried)

    def _learn_a_plan(self, question: Query, plan: list[int]) -> None:
        cost = self.job.task.cost_of(plan)
        if question.budget is not None and cost > question.budget:
            raise InternalError(f"a plan costs {cost}, though its budget was {question.budget}")
        if self.cost is None or cost < self.cost:
            self.cost = cost
            self.known.best = self.prices.covering_horizon(cost - 1) + 1
            self.known.moves = len(plan)

    def _drop_what_is_not_needed(self) -> None:
        """Stop the horizons that are settled, or that the schedule leaves for the expected one."""
        aims = self.known.aims
        follows_aims = bool(aims) and self.schedule(self.known, ()) in aims
        for horizon in list(self.running):
            is_needed = horizon in aims if follows_aims else self.known.is_open(horizon)
            if not is_needed:
                self.running.pop(horizon).stop.set()

    def _start_a_horizon(self) -> bool:
        if not self._has_room():
            return False
        wanted = self.schedule(self.known, self.running)
        if wanted is None:
            return False
        horizon = min(wanted, self.highest)
        if horizon in self.running:
            return False
        question = self.running[horizon] = Query(horizon, self._budget())
        threading.Thread(target=self._ask, args=(question,), daemon=True).start()
        return True

    def _has_room(self) -> bool:
        """Two at most: a third horizon would be far larger than the one that matters."""
        if not self.running:
            return True
        if len(self.running) > 1 or self.job.cores < 2:
            return False
        (first,) = self.running.values()
        if first.built is None:
            return False
        both_are_needed = bool(self.known.aims)
        return both_are_needed or time.monotonic() > first.built + HEAD_START

    def _ask(self, question: Query) -> None:
        try:
            self.outcomes.put((question, self.backend(question)))
        except (Exception, SystemExit) as error:  # noqa: BLE001 - the engine's thread raises it
            self.outcomes.put((question, error))

    def _not_covered(self, cost: int) -> Report:
        needed = self.prices.covering_horizon(cost - 1)
        return Report(
            note=f"a plan that costs less than {cost:,} could have {needed:,} moves, "
            f"and it tries no horizon above {MAX_HORIZON:,}"
        )

    def _no_plan(self) -> Report:
        refuted = self.known.lower_bound - 1
        shown = f"no plan has at most {refuted} moves"
        if refuted >= self.prices.enough:
            return Report(unsolvable=True, note=f"{shown}, and a longer one would repeat a state")
        return Report(note=f"{shown}; it cannot decide whether any exists")


def _undecided(question: Query, outcome: Outcome) -> Report:
    said = f"the solver did not decide horizon {question.horizon}"
    return Report(note=f"{said}: {outcome.why}" if outcome.why else said)
