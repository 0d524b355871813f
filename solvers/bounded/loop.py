"""The horizon loop: try horizons until a plan of L moves and a refutation of L - 1 meet.

The loop knows no solver. A *back end* is a function that decides one horizon, and only its answer
"infeasible" raises the lower bound. If a core is free, two horizons are decided at once.

With costs, once there is a plan of cost C, every query has the budget C - 1. Budgets only fall, so
a refuted horizon stays refuted. C is proved by refuting a horizon that *covers* the budget: one
with room for the moves of any cheaper optimum.
"""

import queue
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from saitan.models.errors import InternalError
from saitan.solvers.bounded.cost_bounds import CostBounds
from saitan.solvers.bounded.schedules import NO_ESTIMATE, Bounds, Estimate, Schedule
from saitan.solvers.engine import Horizon, Job, Report

MAX_HORIZON = 8192
SECOND_QUERY_DELAY = 0.4  # seconds; building a model holds the GIL, and would delay an easy query
POLL = 0.02  # seconds
SECONDS_TO_STOP = 1.5  # seconds for a back end to stop, at the deadline


class Query:
    """Is there a plan of at most `horizon` moves that costs at most `budget`?

    A budget of None allows any cost. The back end may give up once `stop` is set.
    """

    def __init__(self, horizon: int, budget: int | None = None) -> None:
        self.horizon = horizon
        self.budget = budget
        self.stop = threading.Event()
        self.began = time.monotonic()
        self.built: float | None = None

    def mark_built(self) -> None:
        """The back end calls this once its model is built. Only then may a second query start."""
        self.built = time.monotonic()


class Outcome(NamedTuple):
    tried: Horizon
    plan: list[int] | None
    """The Task's actions, if the horizon is feasible."""
    why: str = ""
    """Why the solver did not decide, if the back end knows."""


Backend = Callable[[Query], Outcome]


def try_horizons(
    job: Job, backend: Backend, schedule: Schedule, estimate: Estimate = NO_ESTIMATE
) -> Iterator[Report]:
    """The Reports of a bounded engine."""
    if any(action.cost == 0 for action in job.task.actions):
        yield Report(note="a move is free, so no horizon bounds the cost")
        return
    loop = _Loop(job, backend, schedule, Bounds(estimate))
    try:
        yield from loop.reports() if job.only_horizon is None else loop.only(job.only_horizon)
    finally:
        for query in loop.running.values():
            query.stop.set()


class _Loop:
    def __init__(self, job: Job, backend: Backend, schedule: Schedule, bounds: Bounds) -> None:
        self.job = job
        self.backend = backend
        self.schedule = schedule
        self.bounds = bounds
        """The bounds on a plan's length. `best_cost` and `lower_bound` are those on its cost."""
        self.cost_bounds = CostBounds(job.task)
        self.max_horizon = min(self.cost_bounds.completeness_threshold, MAX_HORIZON)
        self.best_cost: int | None = None
        self.lower_bound = 0
        """No plan costs less."""
        self.running: dict[int, Query] = {}
        self.outcomes: queue.SimpleQueue[tuple[Query, Outcome | BaseException]] = (
            queue.SimpleQueue()
        )

    def reports(self) -> Iterator[Report]:
        while not self.bounds.is_proved:
            if time.monotonic() >= self.job.deadline:
                yield from self._unfinished()
                return
            expected = self.job.expected
            ending = self._final_report(expected)
            if ending is not None:
                yield ending
                return
            self.bounds.expected = self._hint_in_moves(expected)
            self._stop_unneeded_queries()
            if self._start_a_horizon():
                horizons = " and ".join(map(str, sorted(self.running)))
                yield Report(f"trying horizon {horizons}", warnings=tuple(self.bounds.warnings))
            answered = self._next_outcome()
            if answered is None:
                continue
            query, outcome = answered
            yield self._record(query, outcome)
            if outcome.tried.status == "unknown":
                yield _undecided(query, outcome)
                return

    def only(self, horizon: int) -> Iterator[Report]:
        """Decide this one horizon, with no schedule."""
        self._start(horizon)
        while time.monotonic() < self.job.deadline:
            if answered := self._next_outcome():
                query, outcome = answered
                yield self._record(query, outcome)
                if outcome.tried.status == "unknown":
                    yield _undecided(query, outcome)
                return
        yield from self._unfinished()

    def _unfinished(self) -> Iterator[Report]:
        """The effort on each open horizon. An answer that comes after the deadline is not used."""
        for query in self.running.values():
            query.stop.set()
        while self.running:
            try:
                query, outcome = self.outcomes.get(timeout=SECONDS_TO_STOP)
            except queue.Empty:  # they are still being built
                for query in self.running.values():
                    building = time.monotonic() - query.began
                    yield Report(horizon=Horizon(query.horizon, "unknown", 0.0, building))
                return
            if isinstance(outcome, Outcome) and self.running.get(query.horizon) is query:
                del self.running[query.horizon]
                yield Report(horizon=replace(outcome.tried, status="unknown"))

    def _final_report(self, expected: int | None) -> Report | None:
        """The last Report, if no horizon up to the limit can finish the proof."""
        if self.bounds.lower > self.max_horizon:
            return self._no_plan() if self.best_cost is None else self._not_covered(self.best_cost)
        if expected is not None and self._is_out_of_reach(expected):
            return Report(note=f"it tries no horizon above {MAX_HORIZON:,}")
        return None

    def _next_outcome(self) -> tuple[Query, Outcome] | None:
        """Wait up to POLL for an outcome. A stopped query counts only if it was still decided."""
        try:
            query, outcome = self.outcomes.get(timeout=POLL)
        except queue.Empty:
            return None
        if isinstance(outcome, BaseException):
            raise outcome
        was_stopped = query.stop.is_set()
        if was_stopped and outcome.tried.status == "unknown":
            return None
        if not was_stopped:
            del self.running[query.horizon]
        return query, outcome

    def _budget(self) -> int | None:
        """At unit cost no budget is needed, since the horizon already bounds the cost."""
        if self.best_cost is None or not self.job.task.has_costs:
            return None
        return self.best_cost - 1

    def _hint_in_moves(self, expected: int | None) -> int | None:
        """Turn another engine's optimum into a hint for the schedule, which counts moves.

        With costs, the hint is used only once this engine has its own plan of that cost.
        """
        if not self.job.task.has_costs:
            return expected
        return self.bounds.upper if expected == self.best_cost else None

    def _is_out_of_reach(self, cost: int) -> bool:
        """Whether a proof of this optimum would need a horizon above the limit."""
        if not self.job.task.has_costs:
            return cost > MAX_HORIZON
        return self.cost_bounds.covering_horizon(cost - 1) > MAX_HORIZON

    def _record(self, query: Query, outcome: Outcome) -> Report:
        tried, plan, _ = outcome
        found = tried.status
        if tried.status == "infeasible":
            self.bounds.refuted[query.horizon] = tried.conflicts
            implied = self.cost_bounds.lower_bound(query.horizon, query.budget)
            self.lower_bound = max(self.lower_bound, implied)
        elif plan is not None:
            self._record_plan(query, plan)
            found = f"a plan of {len(plan)} moves"
            if self.job.task.has_costs:
                found += f" that costs {self.job.task.cost_of(plan)}"
        asked = f"horizon {query.horizon}"
        if query.budget is not None:
            asked += f", budget {query.budget}"
        doing = f"{asked}: {found} ({tried.seconds:.1f} s)"
        return Report(doing, self.lower_bound, plan, horizon=tried)

    def _record_plan(self, query: Query, plan: list[int]) -> None:
        cost = self.job.task.cost_of(plan)
        if query.budget is not None and cost > query.budget:
            raise InternalError(f"a plan costs {cost}, though its budget was {query.budget}")
        if self.best_cost is None or cost < self.best_cost:
            self.best_cost = cost
            self.bounds.upper = self.cost_bounds.covering_horizon(cost - 1) + 1
            self.bounds.best_length = len(plan)

    def _stop_unneeded_queries(self) -> None:
        """Stop each settled horizon. If the schedule follows the hint, stop all unhinted ones."""
        hinted = self.bounds.hinted
        follows_the_hint = bool(hinted) and self.schedule(self.bounds, ()) in hinted
        for horizon in list(self.running):
            is_needed = horizon in hinted if follows_the_hint else self.bounds.is_open(horizon)
            if not is_needed:
                self.running.pop(horizon).stop.set()

    def _start_a_horizon(self) -> bool:
        if not self._can_start_another():
            return False
        wanted = self.schedule(self.bounds, self.running)
        if wanted is None:
            return False
        horizon = min(wanted, self.max_horizon)
        if horizon in self.running:
            return False
        self._start(horizon)
        return True

    def _start(self, horizon: int) -> None:
        query = self.running[horizon] = Query(horizon, self._budget())
        threading.Thread(target=self._ask, args=(query,), daemon=True).start()

    def _can_start_another(self) -> bool:
        """Two at most: a third horizon would be far larger than the one that matters."""
        if not self.running:
            return True
        if len(self.running) > 1 or self.job.cores < 2:
            return False
        (first,) = self.running.values()
        if first.built is None:
            return False
        both_are_needed = bool(self.bounds.hinted)
        return both_are_needed or time.monotonic() > first.built + SECOND_QUERY_DELAY

    def _ask(self, query: Query) -> None:
        try:
            self.outcomes.put((query, self.backend(query)))
        except (Exception, SystemExit) as error:  # noqa: BLE001 - `_next_outcome` raises it again
            self.outcomes.put((query, error))

    def _not_covered(self, cost: int) -> Report:
        needed = self.cost_bounds.covering_horizon(cost - 1)
        return Report(
            note=f"a plan that costs less than {cost:,} could have {needed:,} moves, "
            f"and it tries no horizon above {MAX_HORIZON:,}"
        )

    def _no_plan(self) -> Report:
        refuted = self.bounds.lower - 1
        shown = f"no plan has at most {refuted} moves"
        if refuted >= self.cost_bounds.completeness_threshold:
            return Report(unsolvable=True, note=f"{shown}, and a longer one would repeat a state")
        return Report(note=f"{shown}; it cannot decide whether any exists")


def _undecided(query: Query, outcome: Outcome) -> Report:
    said = f"the solver did not decide horizon {query.horizon}"
    return Report(note=f"{said}: {outcome.why}" if outcome.why else said)
