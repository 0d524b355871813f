"""One proof: reduce the puzzle, run the portfolio's engines, and record their Reports."""

import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from saitan.models.puzzle import Puzzle
from saitan.processes.child import Ended
from saitan.processes.stops import Cause, LimitReachedError, Stop
from saitan.processes.supervisor import POLL, Supervisor
from saitan.proving import portfolio, preparing
from saitan.proving.evidence import ArchiveBuilder
from saitan.proving.ledger import Ledger
from saitan.proving.lineup import CHECKER, PLAIN_SEARCH, SEARCH, SOLVER, first_engines, lineup_for
from saitan.proving.result import EngineResult, Result, assuming
from saitan.proving.second_opinion import SecondOpinion
from saitan.proving.steering import Steering
from saitan.solvers.engine import Report
from saitan.solvers.settings import Settings


class Race:
    """One run of the engines on one puzzle. However it ends, `ledger` holds what was proved."""

    def __init__(
        self,
        puzzle: Puzzle[Any],
        settings: Settings,
        supervisor: Supervisor,
        cache_folder: Path | None = None,
    ) -> None:
        """`cache_folder` is given for a puzzle of a batch. See `Job.cache_folder`."""
        self.ledger = Ledger(puzzle)
        self.settings = settings
        self.supervisor = supervisor
        self.cache_folder = cache_folder
        self.second_opinion = SecondOpinion(self.ledger, supervisor)
        self.archive: ArchiveBuilder | None = None
        """Where evidence goes, if a certificate is wanted."""
        self.on_answer: Callable[[Result], None] | None = None
        """Called with the first proof, if a cross-check is still to come."""

    def run(self) -> Result:
        with closing(self.second_opinion), self.supervisor:
            try:
                self._prepare()
                if self.ledger.obstacle is None:
                    self._run_engines()
            except LimitReachedError as error:
                self.end(error.stop)
        return self.ledger.result()

    def end(self, stop: Stop) -> None:
        """Stop all engines. Each one without a verdict, started or not, gets this cause."""
        self.supervisor.stop_all()
        _record_stop(self.ledger, self.settings, stop)

    def _prepare(self) -> None:
        """Put the reduced Task in the ledger, or else a short proof that there is no plan."""
        ledger = self.ledger
        puzzle = ledger.puzzle
        if not puzzle.has_task:
            return
        if not puzzle.plain.is_independent:
            ledger.notes.append(
                "this puzzle has no plain rules, so a replay has only the Task to go on"
            )
        ledger.obstacle = self.supervisor.do("compiling", puzzle.plain.obstacle)
        if ledger.obstacle is not None:
            return
        ledger.reduction = preparing.reduced(self.supervisor, puzzle)
        obstacle = ledger.reduction.obstacle(puzzle.encoding.describe_unreachable)
        if obstacle is not None:
            self._survey()
            ledger.obstacle = obstacle
            ledger.checked = True  # its evidence is the traps, which the checker has just accepted

    def _survey(self) -> None:
        """Compare the Task with the plain rules. No verdict is recorded before this has ended."""
        self.ledger.notes += preparing.survey(self.supervisor, self.ledger.puzzle)

    def _run_engines(self) -> None:
        ledger = self.ledger
        lineup = lineup_for(
            ledger.puzzle,
            ledger.reduction.task if ledger.reduction else None,
            self.settings,
            self.supervisor.limits.cores,
            wants_evidence=self.archive is not None,
            cache_folder=self.cache_folder,
        )
        steering = Steering(
            lineup, self.settings, ledger, self.supervisor, self.second_opinion, self.cache_folder
        )
        steering.begin()
        if ledger.puzzle.has_task:
            self._survey()  # while the engines start
        announced = False
        next_steer = 0.0
        while self.supervisor.running:
            received = self.supervisor.receive()
            is_news = received is not None and self._record(*received)
            if is_news or time.monotonic() >= next_steer:
                steering.steer()
                next_steer = time.monotonic() + POLL
            if ledger.is_decided and not announced:
                announced = True
                self._announce(steering)
        steering.finish()

    def _record(self, name: str, message: Any) -> bool:
        """Record a message in the ledger. True if its sender has ended or has a verdict."""
        if name != CHECKER:
            return self._record_from_engine(name, message)
        self.second_opinion.record(message)
        return isinstance(message, Ended)

    def _record_from_engine(self, name: str, message: Report | Ended) -> bool:
        ledger = self.ledger
        if isinstance(message, Ended):
            if message.stop and message.stop.cause is Cause.USERS_ERROR:
                ledger.notes.append(f"your own code failed: {message.stop.detail}")
            is_late = time.monotonic() >= self.supervisor.limits.deadline
            stop = message.stop or Stop(Cause.TIME_LIMIT if is_late else Cause.GAVE_UP)
            ledger.ended(name, stop, message.cpu_seconds)
            engine = ledger.engines[name]
            self._show(name, engine.stopped or f"{engine.status} after {engine.seconds:.1f} s")
            return True
        seconds = ledger.seconds(name)
        moves = None
        if message.plan is not None:
            ledger.record(name, message, None, seconds)  # keep the bound if the replay times out
            moves = self.supervisor.do("replaying", partial(ledger.replayed, name, message.plan))
            message = message._replace(horizon=None)
        ledger.record(name, message, moves, seconds)
        if message.doing:
            self._show(name, message.doing)
        if message.evidence is not None and self.archive is not None:
            self.archive.write_smallest_evidence()
        return ledger.engines[name].is_decided

    def _show(self, name: str, doing: str) -> None:
        """Show an engine's progress. Until there is an answer, add the best bound of all."""
        engines = self.ledger.engines
        leader = max(engines, key=lambda each: engines[each].lower_bound)
        if not self.ledger.is_decided and engines[leader].lower_bound:
            doing += f"; best bound {engines[leader].lower_bound}, by {leader}"
        self.supervisor.progress(name, doing)

    def _announce(self, steering: Steering) -> None:
        ledger = self.ledger
        standings = steering.standings()
        lineup = steering.lineup
        seconds = portfolio.cross_check_time(lineup, standings)
        waiting = f"{' and '.join(standings.trying)} may take up to {seconds:g} s to cross-check it"
        if PLAIN_SEARCH in lineup.checkable and lineup.is_adaptive and seconds:
            waiting = "a second search will check it"
        elif not standings.trying:
            return
        if self.on_answer is not None:
            self.on_answer(ledger.result())
        verdict = "unsolvable" if ledger.length is None else f"{ledger.length} moves"
        if ledger.cost is not None and ledger.cost != ledger.length:
            verdict += f" at a cost of {ledger.puzzle.view.describe_cost(ledger.cost)}"
        verdict += assuming(ledger.puzzle.assumed)
        provers = " and ".join(ledger.provers or ledger.engines)
        self.supervisor.progress("answer", f"{verdict}, says {provers}; {waiting}")


def unproved(puzzle: Puzzle[Any], settings: Settings, stop: Stop) -> Result:
    """The undecided Result for a proof that never started, or whose job was lost."""
    ledger = Ledger(puzzle)
    _record_stop(ledger, settings, stop)
    return ledger.result()


def unread(name: str, settings: Settings, stop: Stop) -> Result:
    """The Result for a puzzle that was not read within the limits."""
    engine = EngineResult(stopped=str(stop), _cause=stop.cause)
    return Result(name, engines=dict.fromkeys(settings.engines or (SOLVER, SEARCH), engine))


def _record_stop(ledger: Ledger, settings: Settings, stop: Stop) -> None:
    if ledger.obstacle is not None:
        return
    for name in first_engines(ledger.puzzle, settings):
        if name not in ledger.engines:
            ledger.enter(name)
    for name in ledger.engines:
        ledger.stopped(name, stop)
