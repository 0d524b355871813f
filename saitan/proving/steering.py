"""Carry out the portfolio's steps: read the clocks and the ledger, and start and stop engines."""

import math
import time
from bisect import bisect_right
from dataclasses import replace
from pathlib import Path

from saitan.models.errors import InputError
from saitan.processes.stops import Cause, Stop
from saitan.processes.supervisor import Supervisor
from saitan.proving import portfolio
from saitan.proving.ledger import Ledger
from saitan.proving.lineup import CHECKER, SOLVER, Lineup, first_engines, refusal
from saitan.proving.second_opinion import SecondOpinion
from saitan.proving.standings import Standing, Standings
from saitan.proving.trim_audit import check_trim
from saitan.solvers.engine import ENGINES, Job, Needs, RulesJob, Takes
from saitan.solvers.settings import Settings

SHARE_BESIDE_OTHERS = 0.6  # of the memory limit


class _History:
    """One run of an engine: its bound over processor time, and the Job fields sent to it."""

    def __init__(self, cores: int) -> None:
        self.compiling_seconds = 0.0
        """Time spent compiling or loading kernels. It is left out of `cpu_seconds`."""
        self.cpu_seconds = 0.0
        self.times = [0.0]
        self.bounds = [0]
        self.told: dict[str, object] = {"cores": cores}

    def note(self, cpu_seconds: float, bound: int, is_compiling: bool) -> None:
        if is_compiling:
            self.compiling_seconds = cpu_seconds
        self.cpu_seconds = cpu_seconds - self.compiling_seconds
        if bound > self.bounds[-1]:
            self.times.append(self.cpu_seconds)
            self.bounds.append(bound)

    @property
    def bound_at_half_time(self) -> int:
        return self.bounds[bisect_right(self.times, self.cpu_seconds / 2) - 1]


class Steering:
    def __init__(
        self,
        lineup: Lineup,
        settings: Settings,
        ledger: Ledger,
        supervisor: Supervisor,
        second_opinion: SecondOpinion,
        cache_folder: Path | None = None,
    ) -> None:
        self.second_opinion = second_opinion
        self.cache_folder = cache_folder
        self.lineup = lineup
        self.settings = settings
        self.ledger = ledger
        self.supervisor = supervisor
        self.histories: dict[str, _History] = {}
        self.answered_at: float | None = None

    def begin(self) -> None:
        lineup = self.lineup
        able = [name for name in lineup.first if name in lineup.able]
        if not lineup.is_adaptive and not able:
            raise InputError("; ".join(map(self._refusal, lineup.first)))
        for name in lineup.first:
            if name in able:
                self._start(name, others=len(able) - 1)
            else:
                self._leave_out(name)
        if not lineup.is_adaptive and all(ENGINES[name].bounded for name in able):
            self.supervisor.progress(
                "note",
                f"{' and '.join(able)} alone cannot decide that a puzzle is unsolvable, "
                "unless it is tiny; a search engine can",
            )
        self.steer()

    def steer(self) -> None:
        """Start and stop engines as the portfolio says. This is called many times a second."""
        if self.ledger.is_decided and self.answered_at is None:
            self.answered_at = time.monotonic()
        while step := portfolio.next_step(self.lineup, self.standings()):
            others = len(self.supervisor.working)
            if step.stop is not None:
                self.supervisor.stop(step.engine, step.stop)
            elif step.engine == CHECKER:
                self.second_opinion.start(self.lineup, self._cores_beside(others))
            else:
                self._start(step.engine, others)
        self._tell(Takes.CORES, "cores", self._cores_beside(len(self.supervisor.working) - 1))
        if self.lineup.is_adaptive and self.ledger.status == "optimal":
            self._tell(Takes.EXPECTED, "expected", self.ledger.cost)

    def finish(self) -> None:
        """Add the portfolio's advice, and list the engines that a batch did not need to start."""
        ledger = self.ledger
        self.second_opinion.finish(self.lineup)
        ledger.notes += portfolio.advice(self.lineup, self.standings())
        for name in first_engines(ledger.puzzle, self.settings):
            if name not in self.lineup.able and name not in ledger.engines:
                self._leave_out(name)
            elif name not in ledger.engines:
                ledger.enter(name)
                reason = Cause.NOT_NEEDED if ledger.is_decided else Cause.TIME_LIMIT
                detail = "other engines finished" if ledger.is_decided else ""
                ledger.stopped(name, Stop(reason, detail))

    def standings(self) -> Standings:
        ledger = self.ledger
        now = time.monotonic()
        proof_times = (ledger.engines[name].seconds for name in ledger.provers)
        return Standings(
            {name: self._standing(name) for name in self.histories},
            ledger.status,
            first_proof_seconds=min(proof_times, default=0),
            waited=-math.inf if self.answered_at is None else now - self.answered_at,
            all_have_ended=self.histories.keys().isdisjoint(self.supervisor.running),
            is_past_the_limit=now >= self.supervisor.limits.deadline,
            checker=self.second_opinion.standing(),
        )

    def _standing(self, name: str) -> Standing:
        engine = self.ledger.engines[name]
        history = self.histories[name]
        is_running = name in self.supervisor.working
        if is_running and self.lineup.is_adaptive and not engine.is_decided:
            cpu_seconds = self.supervisor.running[name].cpu_seconds()
            history.note(cpu_seconds, engine.lower_bound, name in self.supervisor.compiling)
        return Standing(
            history.cpu_seconds,
            engine.lower_bound,
            history.bound_at_half_time,
            engine.is_decided,
            is_running,
            engine._cause,
            is_running and name in self.supervisor.compiling,
        )

    def _refusal(self, name: str) -> str:
        return refusal(name, self.ledger.puzzle, self.settings) or ""

    def _leave_out(self, name: str) -> None:
        stop = Stop(Cause.UNSUITED, self._refusal(name))
        self.ledger.enter(name)
        self.ledger.stopped(name, stop)
        if self.settings.engines or (name == SOLVER and self.settings.steers_the_solver):
            self.ledger.notes.append(f"{name}: {stop}")

    def _start(self, name: str, others: int) -> None:
        row = ENGINES[name]
        cores = self._cores_beside(others)
        if name not in self.histories:
            self._note_what_is_trusted(name)
        self.histories[name] = _History(cores)
        self.ledger.enter(name)
        self.supervisor.start(
            name,
            row.run,
            self._job(name, cores),
            here=row.needs is Needs.PLAIN_RULES and bool(self.ledger.puzzle.plain.users_functions),
            runs_programs=Takes.SAT_SOLVER in row.takes,
        )

    def _job(self, name: str, cores: int) -> Job | RulesJob:
        puzzle = self.ledger.puzzle
        reduction = self.ledger.reduction
        if reduction is None or ENGINES[name].needs is Needs.PLAIN_RULES:
            return RulesJob(puzzle, reduction.dead if reduction else ())
        owes_evidence = name in self.lineup.certifiers
        is_alone = len(self.lineup.able) == 1
        job = Job(
            reduction.task,
            evidence=owes_evidence,
            memory_mb=self.supervisor.limits.usable_memory_mb,
            memory_share=1 if is_alone or owes_evidence else SHARE_BESIDE_OTHERS,
            cores=cores,
            cache_folder=self.cache_folder,
            only_horizon=self.settings.only_horizon,
        )
        if self.supervisor.limits.engines_grace:
            job.deadline = self.supervisor.limits.deadline
        if Takes.OPTIONS in ENGINES[name].takes:  # the user's code reaches no other engine
            job.settings = replace(
                self.settings, model_spec=self.settings.model_spec.for_puzzle(puzzle)
            )
            job.justify = check_trim
        return job

    def _note_what_is_trusted(self, name: str) -> None:
        """Record which of the user's code this engine's bound relies on."""
        model_spec = self.settings.model_spec
        takes = ENGINES[name].takes
        trusted = self.ledger.trusted[name] = list(self.ledger.puzzle.plain.rests_on)
        self.ledger.notes += [f"{name}'s lower bound is only as sound as {it}" for it in trusted]
        if Takes.OPTIONS in takes and model_spec.trusted:
            trusted += model_spec.trusted
            what = "rule" if isinstance(model_spec.formulation, str) else "formulation"
            self.ledger.notes.append(
                f"{name}'s lower bound is only as sound as the {what} supplied"
            )
        if Takes.SAT_SOLVER in takes:
            trusted.append(f"the SAT solver {Path(self.settings.sat_solver[0]).name}")

    def _cores_beside(self, others: int) -> int:
        return max(1, self.lineup.cores - others)

    def _tell(self, takes: Takes, key: str, value: object) -> None:
        """Send a new value of a Job field to each running engine that uses the field."""
        for name in self.histories.keys() & self.supervisor.working:
            told = self.histories[name].told
            if takes in ENGINES[name].takes and told.get(key) != value:
                told[key] = value
                self.supervisor.tell(name, {key: value})
