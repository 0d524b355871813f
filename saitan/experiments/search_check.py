"""Check the runs of a comparison on one puzzle: against each other, and against a search.

A run's plan has already been replayed, so only its lower bound needs checking. The searches on a
puzzle are shared by all of its runs. They run between the timed runs, and count towards no run's
time.
"""

import math
from dataclasses import replace
from itertools import product
from typing import Any

from saitan.experiments.runs import run_in_words
from saitan.models.errors import InputError, InternalError
from saitan.models.puzzle import Puzzle
from saitan.processes.limits import Limits, Progress
from saitan.processes.supervisor import Supervisor
from saitan.proving.ledger import cross_check
from saitan.proving.lineup import checkers
from saitan.proving.race import Race
from saitan.proving.result import EngineResult, Run
from saitan.solvers.engine import ENGINES
from saitan.solvers.settings import Settings

FIRST_SEARCH_SECONDS = 3.0  # for the most promising search alone, which usually suffices


class SearchCheck:
    """Collects the results of the runs and searches on one puzzle, and checks that they agree."""

    def __init__(self, puzzle: Puzzle[Any], settings: Settings, progress: Progress) -> None:
        """The searches have the limits of `settings`."""
        self.puzzle = puzzle
        self.time_limit = settings.time_limit or math.inf
        self.memory_limit = settings.memory_limit
        self.progress = progress
        self.claims: dict[EngineResult, str] = {}
        """Each distinct result, with the first run or search that gave it."""
        self.searched: list[tuple[str, EngineResult]] = []
        self.refuted: dict[str, int] = {}
        """The horizon that each run of a race on one horizon refuted."""
        self.attempts: set[tuple[tuple[str, ...], float]] = set()

    def checked(self, run: Run) -> Run:
        """The run, with `checked_by` set to the search engine that confirms it, if any does.

        Raises InternalError if it disagrees with a search or with an earlier run.
        """
        self._record(run_in_words(run.puzzle, run.method, run.seed), run)
        if not run.is_decided and run.lower_bound == 0:
            return run
        engines = checkers(run.engine, self.puzzle)
        if (
            len(engines) > 1
            and self.time_limit > FIRST_SEARCH_SECONDS
            and not self._confirmed_by(run)
        ):
            self._search(engines[:1], FIRST_SEARCH_SECONDS)
        if engines and not self._confirmed_by(run):
            self._search(engines, self.time_limit)
        return replace(run, checked_by=self._confirmed_by(run))

    def _confirmed_by(self, run: Run) -> str | None:
        """The name of an independent search engine that proved at least as much as the run."""
        for name, found in self.searched:
            if ENGINES[name].method == ENGINES[run.engine].method:
                continue
            if run.status == "infeasible" and self.puzzle.has_costs:
                if found.status == "unsolvable":
                    return name
                continue  # the cheapest plan may not be the one of fewest moves
            is_a_bound = run.status == "infeasible" or not run.is_decided
            reached_the_bound = is_a_bound and found.lower_bound >= run.lower_bound
            if found.is_decided or reached_the_bound:
                return name
        return None

    def _search(self, engines: tuple[str, ...], seconds: float) -> None:
        """Run these engines together until one has the answer, unless that was already tried."""
        if (engines, seconds) in self.attempts:
            return
        self.attempts.add((engines, seconds))
        self.progress("compare", f"checking {self.puzzle.name} with {' and '.join(engines)}")
        supervisor = Supervisor(Limits(seconds, self.memory_limit))
        race = Race(self.puzzle, Settings(engines, cross_check_time=0), supervisor)
        try:
            race.run()
        except InputError as error:  # too large to search, which says nothing about the run
            self.progress("note", f"checking {self.puzzle.name}: {error}")
        for name, found in race.ledger.engines.items():
            self.searched.append((name, found))
            self._record(f"the check by {name}", found)

    def _record(self, who: str, found: Run | EngineResult) -> None:
        status = "unknown" if found.status == "infeasible" else found.status
        claim = EngineResult(status, found.lower_bound, found.length, cost=found.cost)
        self.claims.setdefault(claim, who)
        cross_check({first: claim for claim, first in self.claims.items()})
        if isinstance(found, Run) and found.status == "infeasible" and found.horizon is not None:
            self.refuted[who] = found.horizon
        # With costs, the bounds above are on cost, and say nothing of a plan's length.
        for (refuter, horizon), (plan, finder) in product(
            self.refuted.items(), self.claims.items()
        ):
            if plan.length is not None and plan.length <= horizon:
                raise InternalError(
                    f"{refuter} refuted horizon {horizon}, but {finder} found {plan.length} moves"
                )
