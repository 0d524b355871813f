"""One proof: reduce the puzzle, run the portfolio's engines, and enter what they say."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from saitan.models.errors import ClusterError
from saitan.models.task import Task
from saitan.processes.child import Ended
from saitan.processes.stops import Cause, LimitReachedError, Stop
from saitan.processes.supervisor import POLL, Supervisor
from saitan.proving import preparing
from saitan.proving.evidence import Archive
from saitan.proving.ledger import Ledger
from saitan.proving.portfolio import Portfolio, Wishes, first_engines, portfolio_for
from saitan.proving.result import Verdict, assuming
from saitan.proving.trim_audit import check_trim
from saitan.solvers.engine import ENGINES, Job, Options, Report, Takes

if TYPE_CHECKING:
    from concurrent.futures import Executor

NO_TASK = Task((), (), (), {})  # fills the Job of a puzzle that has only plain rules


class Race:
    """What it establishes is in the ledger, however it ends."""

    def __init__(self, ledger: Ledger, supervisor: Supervisor, wishes: Wishes) -> None:
        self.ledger = ledger
        self.supervisor = supervisor
        self.wishes = wishes
        self.archive: Archive | None = None
        """Where evidence goes, if a certificate is wanted."""
        self.on_answer: Callable[[Verdict], None] | None = None
        """Called with the first proof, if a cross-check is still to come."""

    def run(self, options: Options, executor: "Executor | None" = None) -> None:
        try:
            task = self._prepare()
            if task is not None:
                job = Job(
                    task,
                    replace(options, recipe=options.recipe.for_puzzle(self.ledger.puzzle)),
                    evidence=self.archive is not None,
                    executor=executor,
                    deadline=self.supervisor.limits.deadline,
                    memory_mb=self.supervisor.limits.memory_mb,
                    justify=check_trim,
                )
                self._run_engines(job)
        except LimitReachedError as error:
            self.end(error.stop)
        except ClusterError as error:
            self.end(Stop(Cause.CLUSTER, str(error)))

    def end(self, stop: Stop) -> None:
        """Stop everything, and give each engine without a verdict this cause, begun or not."""
        self.supervisor.stop_all()
        ledger = self.ledger
        if ledger.obstacle is not None:
            return
        for name in first_engines(ledger.puzzle, self.wishes):
            if name not in ledger.engines:
                ledger.enter(name)
        for name in ledger.engines:
            ledger.stopped(name, stop)

    def _prepare(self) -> Task | None:
        """The reduced Task, or None if the ledger has a short proof that there is no plan."""
        ledger = self.ledger
        puzzle = ledger.puzzle
        if not puzzle.has_task:
            return NO_TASK
        if not puzzle.has_plain_rules:
            ledger.notes.append(
                "this puzzle has no plain rules, so a replay has only the Task to go on"
            )
        ledger.obstacle = self.supervisor.do("compiling", puzzle.obstacle)
        if ledger.obstacle is not None:
            return None
        ledger.reduction = preparing.reduced(self.supervisor, puzzle)
        obstacle = ledger.reduction.obstacle(puzzle.describe_unreachable)
        if obstacle is not None:
            self._survey()
            ledger.obstacle = obstacle
            return None
        return ledger.reduction.task

    def _survey(self) -> None:
        """Compare the Task with the plain rules. No verdict is entered before this has ended."""
        self.ledger.notes += preparing.survey(self.supervisor, self.ledger.puzzle)

    def _run_engines(self, job: Job) -> None:
        portfolio = portfolio_for(self.ledger, self.supervisor, job, self.wishes)
        portfolio.begin()
        self._note_what_is_trusted(job.options)
        if self.ledger.puzzle.has_task:
            self._survey()  # while the engines start
        announced = False
        next_steer = 0.0
        while self.supervisor.running:
            received = self.supervisor.receive()
            is_news = received is not None and self._enter(*received)
            if is_news or time.monotonic() >= next_steer:
                portfolio.steer()
                next_steer = time.monotonic() + POLL
            if self.ledger.is_decided and not announced:
                announced = True
                self._announce(portfolio)
        self.ledger.notes += portfolio.advice()

    def _note_what_is_trusted(self, options: Options) -> None:
        """Tell the ledger which engines rely on something that the user supplied."""
        parts = options.recipe.trusted
        for name in self.supervisor.running:
            takes = ENGINES[name].takes
            trusted = []
            if parts and Takes.OPTIONS in takes:
                trusted += parts
                what = "rule" if isinstance(options.recipe.formulation, str) else "formulation"
                note = f"{name}'s lower bound is only as sound as the {what} supplied"
                self.ledger.notes.append(note)
            if Takes.SAT_SOLVER in takes:
                trusted.append(f"the SAT solver {Path(options.sat_solver[0]).name}")
            self.ledger.trusted[name] = trusted

    def _enter(self, name: str, message: Report | Ended) -> bool:
        """Put a message in the ledger. True if it is more than an engine's step on its way."""
        ledger = self.ledger
        if isinstance(message, Ended):
            if message.stop and message.stop.cause is Cause.USERS_ERROR:
                ledger.notes.append(f"your own code failed: {message.stop.detail}")
            ledger.stopped(name, message.stop or Stop(Cause.GAVE_UP))
            engine = ledger.engines[name]
            ending = engine.stopped or f"{engine.status} after {engine.seconds:.1f} s"
            self.supervisor.progress(name, ending)
            return True
        seconds = ledger.seconds(name)
        moves = None
        if message.plan is not None:
            ledger.record(name, message, None, seconds)  # the bound stands if the replay is cut
            moves = self.supervisor.do("replaying", partial(ledger.replayed, name, message.plan))
            message = message._replace(horizon=None)
        ledger.record(name, message, moves, seconds)
        if message.doing:
            self.supervisor.progress(name, message.doing)
        if message.evidence is not None and self.archive is not None:
            self.archive.write_what_is_in_hand()
        return ledger.engines[name].is_decided

    def _announce(self, portfolio: Portfolio) -> None:
        ledger = self.ledger
        if not portfolio.trying:
            return
        if self.on_answer is not None:
            self.on_answer(ledger.verdict())
        verdict = "unsolvable" if ledger.length is None else f"{ledger.length} moves"
        if ledger.cost is not None and ledger.cost != ledger.length:
            verdict += f" at a cost of {ledger.puzzle.describe_cost(ledger.cost)}"
        verdict += assuming(ledger.puzzle.assumed)
        provers = " and ".join(ledger.provers or ledger.engines)
        checkers = " and ".join(portfolio.trying)
        waiting = f"{checkers} may take up to {portfolio.wait():g} s to cross-check it"
        self.supervisor.progress("answer", f"{verdict}, says {provers}; {waiting}")
