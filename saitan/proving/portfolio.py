"""Which engines run, and for how long. No other module chooses an engine.

A portfolio sees the engines' rows and their progress. It may use one engine's answer to decide whom
to run and which horizon to try next, since a wrong hint only wastes time. No bound, plan or
distance passes between engines, and nothing here can change a verdict.
"""

import math
import time
from dataclasses import replace
from typing import Any, NamedTuple

from saitan.models.errors import InputError
from saitan.models.puzzle import Puzzle
from saitan.models.task import NO_HORIZON_FOR_STEPS
from saitan.processes.stops import Cause, Stop
from saitan.processes.supervisor import Supervisor
from saitan.proving.evidence import kind_given
from saitan.proving.ledger import Ledger
from saitan.proving.pace import Pace
from saitan.solvers.engine import ENGINES, Job, Needs, Options, Takes
from saitan.solvers.hanoi.scope import classic_discs

SOLVER = "cpsat"
SEARCH = "bfs"
GUIDED_SEARCH = "astar"
THEOREM = "theorem"
PLAIN_SEARCH = "reference"
RESERVES = ("symbolic", GUIDED_SEARCH, PLAIN_SEARCH)
ON_AN_EXECUTOR = "saitan.running.horizons:run"  # the solver's loop, which sends its horizons out
SOLVER_DISCS = 8  # the most that each proves in a few seconds
SEARCH_DISCS = 14
SHORT = 25  # moves; the solver suits plans up to this long

# Seconds on the clock.
CROSS_CHECK_TIME = 60.0
TO_CONTRADICT = 2.0  # for a bounded engine after "unsolvable", which it can seldom confirm
LEAST_WAIT = 2.0
PATIENCE = 1  # times the first proof's time, for a cross-check that is not on course

# Seconds of an engine's own work.
HEAD_START = 12.0  # for the solver on a plan known to be short, before a reserve races it
EARLY_HEAD_START = 3.0  # while the plan may yet be short, or if moves copy, which it finds hard
WARM_UP = 1.2  # before an engine's pace means anything
SOON = 3.0  # once there is an answer, an engine that needs no more than this gets no rival
HOPELESS = 20.0  # one that needs more than this gives up its core, if another wants it


class Wishes(NamedTuple):
    """What the user asked of the engines."""

    engines: tuple[str, ...] = ()
    gave_options: bool = False
    """Whether there is an option that only the solver takes, such as a formulation."""
    cross_check_time: float | None = None
    is_one_of_many: bool = False
    """Whether the puzzle is in a batch, where a process that is killed must be replaced."""


def first_engines(puzzle: Puzzle[Any], wishes: Wishes) -> tuple[str, ...]:
    """The engines that start together, if they can handle the puzzle."""
    if wishes.engines:
        return wishes.engines
    if not puzzle.has_task:
        return (PLAIN_SEARCH,)
    discs = classic_discs(puzzle)
    if discs is None or discs <= SOLVER_DISCS:
        return SOLVER, SEARCH
    names = (THEOREM, SEARCH) if discs <= SEARCH_DISCS else (THEOREM,)
    return (*names, SOLVER) if wishes.gave_options else names


def likely_engines(puzzle: Puzzle[Any], wishes: Wishes) -> tuple[str, ...]:
    """The engines that will run if the puzzle is easy and they can handle it."""
    if not _is_frugal(puzzle, wishes):
        return first_engines(puzzle, wishes)
    search = SEARCH if ENGINES[SEARCH].handles.covers(puzzle) else GUIDED_SEARCH
    return search, RESERVES[0]


def _is_frugal(puzzle: Puzzle[Any], wishes: Wishes) -> bool:
    is_for_the_solver = wishes.gave_options or classic_discs(puzzle) is not None
    is_open = puzzle.has_task and not wishes.engines and not is_for_the_solver
    return wishes.is_one_of_many and is_open


def refusal(name: str, puzzle: Puzzle[Any], options: Options) -> str | None:
    """Why an engine must be left out of this puzzle, if it must."""
    row = ENGINES[name]
    if row.needs is Needs.TASK and not puzzle.has_task:
        return f"the {name} engine needs variables and actions; state the puzzle with saitan.define"
    if not row.handles.covers(puzzle):
        return f"the {name} engine is only for {row.handles.about}"
    if row.bounded and puzzle.moves_in_steps:
        return NO_HORIZON_FOR_STEPS
    if puzzle.has_conditional_effects and not row.handles_conditional_effects:
        return f"the {name} engine does not handle conditional effects"
    if Takes.SAT_SOLVER in row.takes and not options.sat_solver:
        return f"the {name} engine needs a solver, as in --sat-solver cadical"
    if Takes.OPTIONS in row.takes:
        return options.recipe.refusal(puzzle)
    return None


def checkers(name: str, puzzle: Puzzle[Any]) -> tuple[str, ...]:
    """The engines that can check this one's answer in a comparison, the likeliest first."""
    is_beyond_search = (classic_discs(puzzle) or 0) > SEARCH_DISCS
    candidates = (THEOREM,) if is_beyond_search else (SEARCH, *RESERVES)
    able = [
        other
        for other in candidates
        if ENGINES[other].method != ENGINES[name].method and not refusal(other, puzzle, Options())
    ]
    # The plain rules are slow, so they are searched only where nothing else can be.
    return tuple([other for other in able if other != PLAIN_SEARCH] or able)


class Portfolio:
    """The engines that the user named: all start at once, and none is replaced."""

    def __init__(self, ledger: Ledger, supervisor: Supervisor, job: Job, wishes: Wishes) -> None:
        self.ledger = ledger
        self.supervisor = supervisor
        self.job = job
        self.wishes = wishes
        self.answered_at: float | None = None
        """When the first proof came."""
        self.told: dict[str, dict[str, object]] = {}
        """For each engine that was started, the changes that have been made to its Job."""

    def begin(self) -> None:
        names = self._starters()
        able = [name for name in names if self._refusal(name) is None]
        if self.wishes.engines and not able:
            raise InputError("; ".join(self._refusal(name) or "" for name in names))
        for name in names:
            if name in able:
                self._start(name, others=len(able) - 1)
            else:
                self._leave_out(name)
        if self.wishes.engines and all(ENGINES[name].bounded for name in able):
            self.supervisor.progress(
                "note",
                f"{' and '.join(able)} alone cannot decide that a puzzle is unsolvable, "
                "unless it is tiny; a search engine can",
            )
        self.steer()

    def steer(self) -> None:
        """Act on what the ledger now says. It is called many times a second."""
        if self.ledger.is_decided and self.answered_at is None:
            self.answered_at = time.monotonic()
        self._choose()
        others = len(self.supervisor.working) - 1
        self._tell(Takes.CORES, "cores", self._cores_beside(others))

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

    def _starters(self) -> tuple[str, ...]:
        return first_engines(self.ledger.puzzle, self.wishes)

    def _choose(self) -> None:
        if self._waited >= self.wait():
            self._stop_all(Stop(Cause.CROSS_CHECK_TIME, f"{self.wait():g} s"))

    def _refusal(self, name: str) -> str | None:
        return refusal(name, self.ledger.puzzle, self.job.options)

    def _leave_out(self, name: str) -> None:
        stop = Stop(Cause.UNSUITED, self._refusal(name) or "")
        self.ledger.enter(name)
        self.ledger.stopped(name, stop)
        if self.wishes.engines or (name == SOLVER and self.wishes.gave_options):
            self.ledger.notes.append(f"{name}: {stop}")

    def _start(self, name: str, others: int) -> None:
        row = ENGINES[name]
        puzzle = self.ledger.puzzle
        job = replace(self.job, cores=self._cores_beside(others))
        if row.needs is Needs.PLAIN_RULES:
            job.puzzle = puzzle
            job.dead = self.ledger.reduction.dead if self.ledger.reduction else ()
        if Takes.EXECUTOR not in row.takes:
            job.executor = None
        self.told[name] = {"cores": job.cores}
        self.ledger.enter(name)
        here = job.executor is not None or not puzzle.has_task
        runs_programs = Takes.SAT_SOLVER in row.takes
        target = row.run if job.executor is None else ON_AN_EXECUTOR
        self.supervisor.start(name, target, job, here=here, runs_programs=runs_programs)

    def _stop_all(self, stop: Stop) -> None:
        for name in self.trying:
            if not self._owes_evidence(name):
                self.supervisor.stop(name, stop)

    def _owes_evidence(self, name: str) -> bool:
        """Whether a certificate is wanted that no finished engine can give, and this one may."""
        puzzle = self.ledger.puzzle
        row = ENGINES[name]
        if not self.job.evidence or not kind_given(name, puzzle) or self.ledger.cost == 0:
            return False
        if row.bounded and self.ledger.status == "unsolvable":
            return False
        return not any(kind_given(prover, puzzle) for prover in self.ledger.provers)

    def _cores_beside(self, others: int) -> int:
        return max(1, self.supervisor.limits.cores - others)

    def _tell(self, takes: Takes, key: str, value: object) -> None:
        """Set a field of the Job, in each engine that takes it and does not have it yet."""
        for name in self.trying:
            if takes in ENGINES[name].takes and self.told[name].get(key) != value:
                self.told[name][key] = value
                self.supervisor.tell(name, {key: value})


class Adaptive(Portfolio):
    """With no engines named: keep two methods on course, and end when two agree."""

    def __init__(self, ledger: Ledger, supervisor: Supervisor, job: Job, wishes: Wishes) -> None:
        super().__init__(ledger, supervisor, job, wishes)
        self.paces: dict[str, Pace] = {}
        """Of each engine that was started."""
        self.set_aside: list[str] = []
        """Engines that gave up their cores. They run again if all the others fail."""
        self.least_cost = min((action.cost for action in job.task.actions), default=1)

    def wait(self) -> float:
        if self.wishes.cross_check_time is not None:
            return self.wishes.cross_check_time
        return max(CROSS_CHECK_TIME, self._patience)

    def advice(self) -> list[str]:
        causes = {self.ledger.engines[name]._cause for name in self.paces}
        if not self.ledger.is_decided or self.ledger.is_cross_checked or not any(causes):
            return []
        tries = [f"--cross-check-time {max(600, 10 * self.wait()):g}"]
        if Cause.TIME_LIMIT in causes:
            tries = ["a longer --time-limit"]
        if causes & {Cause.MEMORY_LIMIT, Cause.NO_MEMORY}:
            tries.append("a larger --memory-limit")
        if not self.job.evidence:
            command = "`saitan prove` with " if self.wishes.is_one_of_many else ""
            tries.append(f"{command}--certificate FILE and then `saitan check FILE`")
        return [f"for a second proof, try {', or '.join(tries)}"]

    def _start(self, name: str, others: int) -> None:
        self.paces[name] = Pace()
        super()._start(name, others)

    def _choose(self) -> None:
        for name in self.trying:
            worked = self.supervisor.running[name].worked()
            self.paces[name].note(worked, self.ledger.engines[name].lower_bound)
        if self.ledger.status == "optimal":
            self._tell(Takes.EXPECTED, "expected", self.ledger.cost)
        self._stop_the_twins_of_provers()

        newcomer = self._newcomer()
        if newcomer is not None:
            self._start(newcomer, others=len(self.supervisor.working))
        elif self.ledger.is_cross_checked and not any(map(self._is_wanted, self.trying)):
            self._stop_all(Stop(Cause.NOT_NEEDED, "two other methods agreed"))
        elif self._waited >= self.wait():
            self._stop_all(Stop(Cause.CROSS_CHECK_TIME, f"{self.wait():g} s"))
        elif self._is_in_vain():
            self._stop_all(Stop(Cause.OFF_COURSE))
        self._free_a_core()

    # Judging the engines.

    @property
    def _first_proof_took(self) -> float:
        engines = self.ledger.engines
        return min((engines[name].seconds for name in self.ledger.provers), default=0)

    @property
    def _patience(self) -> float:
        """How long a cross-check goes on when no engine is on course."""
        if self.wishes.cross_check_time is not None:
            return self.wishes.cross_check_time
        return round(max(LEAST_WAIT, PATIENCE * self._first_proof_took))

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
            is_promising = self.ledger.is_decided and not self.job.task.has_conditional_effects
            head_start = HEAD_START if is_promising else EARLY_HEAD_START
            if target <= SHORT * self.least_cost and pace.worked < head_start:
                return 0.0
            if self.ledger.is_decided:
                return max(pace.seconds_to(target), SOON)
        if pace.worked < WARM_UP:
            return 0.0
        if name == SEARCH and self._search_is_overtaken():
            return math.inf
        if not self.ledger.is_decided and pace.is_stalled:
            return max(pace.seconds_to(target), HOPELESS)
        return pace.seconds_to(target)

    def _lacks_a_method(self) -> bool:
        """Whether fewer than two methods have a proof or look likely to have one soon."""
        soon = max(SOON, self._first_proof_took) if self.ledger.is_decided else HOPELESS
        likely = [name for name in self.trying if self._seconds_left(name) < soon]
        return len({ENGINES[name].method for name in (*self.ledger.provers, *likely)}) < 2

    def _search_is_out_of_reach(self) -> bool:
        """Whether blind search cannot run, has failed, or is slowing as its states multiply."""
        search = self.ledger.engines.get(SEARCH)
        if search is None or search.is_decided:
            return False
        if SEARCH not in self.trying:
            return True
        pace = self.paces[SEARCH]
        return pace.worked >= WARM_UP and pace.is_slowing

    def _search_is_overtaken(self) -> bool:
        """Whether the guided search, which began later, is already ahead of the blind one."""
        if GUIDED_SEARCH not in self.trying:
            return False
        return self.paces[GUIDED_SEARCH].bound > self.paces[SEARCH].bound

    def _is_in_vain(self) -> bool:
        """Whether the wait for a cross-check is over, with no engine on course to end it."""
        if self._waited < self._patience:
            return False
        time_left = self.wait() - self._waited
        return all(self._seconds_left(name) > time_left for name in self.trying)

    # Replacing them.

    def _newcomer(self) -> str | None:
        """The engine to start now, if one is needed."""
        if self.paces and time.monotonic() >= self.supervisor.limits.deadline:
            return None
        reserves = [name for name in RESERVES if self._may_join(name)]
        owing = [name for name in reserves if self._owes_evidence(name)]
        if owing and self._search_is_out_of_reach() and self.ledger.is_decided:
            return owing[0]
        if self.ledger.is_cross_checked or self._waited >= self.wait():
            return None
        if GUIDED_SEARCH in reserves and self._search_is_out_of_reach():
            return GUIDED_SEARCH
        if not self._lacks_a_method():
            return None
        busy = {ENGINES[name].method for name in self.trying}
        for name in reserves:
            if ENGINES[name].method not in busy:
                return name
        all_others_failed = not self.supervisor.running and self._waited < self._patience
        return self.set_aside.pop(0) if all_others_failed and self.set_aside else None

    def _is_sure_of_evidence(self, name: str) -> bool:
        return self._owes_evidence(name) and not ENGINES[name].bounded

    def _may_join(self, name: str) -> bool:
        ledger = self.ledger
        row = ENGINES[name]
        if name in self.paces or self._refusal(name) or self._has_a_twin_that_proved(name):
            return False
        if (classic_discs(ledger.puzzle) or 0) > SEARCH_DISCS:
            return False
        if row.needs is Needs.TASK:
            return True
        # The plain rules are slow, so they follow only a quick proof, and never where bfs failed.
        search_failed = SEARCH in self.paces and SEARCH not in ledger.provers
        return ledger.is_decided and self._first_proof_took < SOON and not search_failed

    def _has_a_twin_that_proved(self, name: str) -> bool:
        return ENGINES[name].method in {ENGINES[prover].method for prover in self.ledger.provers}

    def _stop_the_twins_of_provers(self) -> None:
        for name in self.trying:
            if self._has_a_twin_that_proved(name):
                stop = Stop(Cause.NOT_NEEDED, "another engine of its method finished")
                self.supervisor.stop(name, stop)

    def _free_a_core(self) -> None:
        """With more engines than cores, set the one furthest behind aside, if it is hopeless."""
        if len(self.trying) <= self.supervisor.limits.cores:
            return
        sure = [name for name in self.trying if self._is_sure_of_evidence(name)]
        spare = [name for name in self.trying if [name] != sure]
        last = max(spare, key=self._seconds_left)
        if self._seconds_left(last) > HOPELESS:
            self.supervisor.stop(last, Stop(Cause.OFF_COURSE))
            self.set_aside.append(last)


class Frugal(Adaptive):
    """For a batch: two searches go first, and the solver joins them only if they are not quick.

    On a tiny puzzle the solver would finish last, and killing it would cost the next a process.
    """

    def _starters(self) -> tuple[str, ...]:
        return tuple(name for name in super()._starters() if name != SOLVER or self._refusal(name))

    def _choose(self) -> None:
        super()._choose()
        if SOLVER in self.ledger.engines:
            return
        if self.ledger.is_cross_checked:
            self._pass_over_the_solver(Stop(Cause.NOT_NEEDED, "two other methods agreed"))
        elif time.monotonic() >= self.supervisor.limits.deadline:
            self._pass_over_the_solver(Stop(Cause.TIME_LIMIT))
        elif self._waited >= self.wait():
            self._pass_over_the_solver(Stop(Cause.CROSS_CHECK_TIME, f"{self.wait():g} s"))
        elif not self.supervisor.running or self._is_slow():
            self._start(SOLVER, others=len(self.supervisor.working))

    def _is_slow(self) -> bool:
        return any(pace.worked >= WARM_UP for pace in self.paces.values())

    def _pass_over_the_solver(self, stop: Stop) -> None:
        self.ledger.enter(SOLVER)
        self.ledger.stopped(SOLVER, stop)


def portfolio_for(ledger: Ledger, supervisor: Supervisor, job: Job, wishes: Wishes) -> Portfolio:
    if _is_frugal(ledger.puzzle, wishes):
        return Frugal(ledger, supervisor, job, wishes)
    kind = Portfolio if wishes.engines else Adaptive
    return kind(ledger, supervisor, job, wishes)
