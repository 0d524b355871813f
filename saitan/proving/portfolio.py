"""Which engines run, and for how long: a table of stages, and the pure function `next_step`.

No other module chooses an engine. The choice affects only the running time: no bound, plan or
distance passes between engines, so nothing here can change a verdict.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from saitan.processes.stops import Cause, Stop
from saitan.proving.lineup import (
    CHECKER,
    GUIDED_SEARCH,
    PLAIN_SEARCH,
    SEARCH,
    SOLVER,
    SYMBOLIC_SEARCH,
    Lineup,
)
from saitan.proving.standings import WARM_UP, Standings
from saitan.solvers.engine import ENGINES

# Wall-clock seconds, counted from the first proof.
CROSS_CHECK_TIME = 60.0
LEAST_WAIT = 2.0  # for engines that are off course, and for bounded ones after "unsolvable"

# Seconds of an engine's own processor time.
SOON = 3.0  # after the first proof, an engine that needs less than this is on course
FAR_OFF = 20.0  # an engine that needs more than this is stopped, if its core is needed
HOPELESS = 600.0  # the run ends if no engine can match one that ran out of memory in this time
SHORT_PLAN_ALLOWANCE = 12.0  # the solver is not stopped before this, if the optimal plan is short

CHECKING_FACTOR = 2  # getting and checking evidence takes at least this many times the proof's time

OUT_OF_MEMORY = (Cause.MEMORY_LIMIT, Cause.NO_MEMORY)


class Step(NamedTuple):
    engine: str
    stop: Stop | None = None
    """Why it is to be stopped. None if it is to be started."""


def next_step(lineup: Lineup, state: Standings) -> Step | None:
    """The engine to start or to stop now, if any. Call it again after each step is carried out."""
    if lineup.is_adaptive:
        for name in state.trying:
            if ENGINES[name].method in state.proved_methods:
                return Step(name, Stop(Cause.NOT_NEEDED, "another engine of its method finished"))
        newcomer = _engine_to_start(lineup, state)
        if newcomer is not None:
            return Step(newcomer)
        if step := _second_opinion(lineup, state):
            return step
    stop = _reason_to_end(lineup, state)
    needless = [name for name in state.trying if not _owes_evidence(name, lineup, state)]
    if stop is not None and needless:
        return Step(needless[0], stop)
    if not lineup.is_adaptive:
        return None
    return _stop_if_hopeless(state) or _free_a_core(lineup, state)


def cross_check_time(lineup: Lineup, state: Standings) -> float:
    """The most seconds that the other engines get after the first proof."""
    if lineup.cross_check_time is not None:
        return lineup.cross_check_time
    if lineup.is_adaptive:
        return max(CROSS_CHECK_TIME, _off_course_wait(lineup, state))
    only_bounded = all(ENGINES[name].bounded for name in state.trying)
    return LEAST_WAIT if state.status == "unsolvable" and only_bounded else CROSS_CHECK_TIME


# The stages: who joins the first engines, and when.


def _blind_search_is_out_of_reach(lineup: Lineup, state: Standings) -> bool:
    """Whether `bfs` cannot run, has failed, or is slowing as its states multiply."""
    search = state.engines.get(SEARCH)
    if search is None:
        return SEARCH not in lineup.able
    return not search.is_decided and (not search.is_running or search.is_slowing)


def _lacks_a_method(lineup: Lineup, state: Standings) -> bool:
    """Whether fewer than two methods have a proof or are on course to have one soon.

    If no time is given to a cross-check, a second method is wanted only once the first is slow.
    """
    if lineup.cross_check_time == 0 and not _the_searches_are_slow(lineup, state):
        return False
    if lineup.solvers_head_start and any(own.is_compiling for own in state.engines.values()):
        return False  # the first run must be proved by the same two engines as every later one
    soon = max(SOON, state.first_proof_seconds) if state.is_decided else FAR_OFF
    on_course = [name for name in state.trying if _seconds_left(name, lineup, state) < soon]
    return len(state.proved_methods | {ENGINES[name].method for name in on_course}) < 2


def _a_quick_proof_lacks_a_check(lineup: Lineup, state: Standings) -> bool:
    """Whether a quick proof has no second method on course. Only then is slow `reference` used."""
    if not state.is_decided or state.first_proof_seconds >= SOON:
        return False
    search_failed = SEARCH in state.engines and not state.engines[SEARCH].is_decided
    if search_failed or _solver_is_promising(lineup, state):
        return False
    return _lacks_a_method(lineup, state)


def _the_searches_are_slow(lineup: Lineup, state: Standings) -> bool:
    """Whether the solver should join a batch's puzzle. Outside a batch it starts first."""
    engines = state.engines.values()
    return state.all_have_ended or any(own.cpu_seconds >= lineup.slow_after for own in engines)


STAGES: dict[str, Callable[[Lineup, Standings], bool]] = {
    GUIDED_SEARCH: _blind_search_is_out_of_reach,
    SYMBOLIC_SEARCH: _lacks_a_method,
    PLAIN_SEARCH: _a_quick_proof_lacks_a_check,
    SOLVER: _the_searches_are_slow,
}


def _engine_to_start(lineup: Lineup, state: Standings) -> str | None:
    if state.is_past_the_limit and state.engines:
        return None
    is_over = state.is_cross_checked or state.waited >= cross_check_time(lineup, state)
    for name, is_due in STAGES.items():
        is_new = name not in state.engines and ENGINES[name].method not in state.proved_methods
        is_wanted = not is_over or _will_give_evidence(name, lineup, state)
        if name in lineup.able and is_new and is_wanted and is_due(lineup, state):
            return name
    if is_over or not state.all_have_ended or state.waited >= _off_course_wait(lineup, state):
        return None
    # All other engines have failed, so restart one that was stopped to free a core.
    gave_way = (name for name, engine in state.engines.items() if engine.cause is Cause.OFF_COURSE)
    return next(gave_way, None)


def _second_opinion(lineup: Lineup, state: Standings) -> Step | None:
    """Run the checker on a prover's evidence, while no second method is on course."""
    allowed = cross_check_time(lineup, state)
    if state.checker is None:
        proofs = [state.engines[name] for name in lineup.checkable.intersection(state.provers)]
        times = (own.cpu_seconds for own in proofs if not own.is_running)  # its memory is free
        seconds = CHECKING_FACTOR * min(times, default=math.inf)
        has_time = seconds < allowed - state.waited and not state.is_past_the_limit
        return Step(CHECKER) if has_time and _lacks_a_method(lineup, state) else None
    if state.checker.is_running and state.is_cross_checked:
        return Step(CHECKER, Stop(Cause.NOT_NEEDED, "two methods agreed"))
    if state.checker.is_running and state.waited >= allowed:
        return Step(CHECKER, Stop(Cause.CROSS_CHECK_TIME, f"{allowed:g} s"))
    return None


# Judging an engine.


def _seconds_left(name: str, lineup: Lineup, state: Standings) -> float:
    """A guess at the processor time that an engine needs to reach the best bound known."""
    engine = state.engines[name]
    if name == SOLVER:
        return _solvers_seconds_left(lineup, state)
    if engine.cpu_seconds < WARM_UP:
        return 0.0
    is_overtaken = (
        name == SEARCH
        and GUIDED_SEARCH in state.trying
        and state.engines[GUIDED_SEARCH].lower_bound > engine.lower_bound
    )
    if is_overtaken:
        return math.inf
    seconds = engine.seconds_to(state.lower_bound)
    return max(seconds, FAR_OFF) if engine.is_stalled and not state.is_decided else seconds


def _solvers_seconds_left(lineup: Lineup, state: Standings) -> float:
    """Like `_seconds_left`, for the solver.

    Once the solver is told the optimum it jumps to the last horizon, so its bound shows no rate of
    progress. Fixed allowances are used instead.
    """
    solver = state.engines[SOLVER]
    if state.status == "unsolvable":
        return math.inf
    if lineup.insists_on_the_solver:
        return 0.0
    is_short = state.lower_bound <= lineup.short_plan
    seconds = solver.seconds_to(state.lower_bound)
    if not state.is_decided:
        if solver.cpu_seconds < (SOON if is_short else WARM_UP):
            return 0.0
        return max(seconds, FAR_OFF) if solver.is_stalled else seconds
    if is_short and solver.cpu_seconds < lineup.solvers_head_start:
        return 0.0
    return SOON if _solver_is_promising(lineup, state) else max(seconds, SOON)


def _solver_is_promising(lineup: Lineup, state: Standings) -> bool:
    """Whether the solver is running, the optimal plan is short, and its allowance is not spent."""
    is_short = state.status == "optimal" and state.lower_bound <= lineup.short_plan
    if not is_short or SOLVER not in state.trying:
        return False
    return state.engines[SOLVER].cpu_seconds < SHORT_PLAN_ALLOWANCE


def _owes_evidence(name: str, lineup: Lineup, state: Standings) -> bool:
    """Whether this engine may give the evidence for a certificate, and no finished engine can."""
    costs_nothing = state.status == "optimal" and state.lower_bound == 0
    if name not in lineup.certifiers or costs_nothing:
        return False
    if ENGINES[name].bounded and state.status == "unsolvable":
        return False
    return lineup.certifiers.isdisjoint(state.provers)


def _will_give_evidence(name: str, lineup: Lineup, state: Standings) -> bool:
    return _owes_evidence(name, lineup, state) and not ENGINES[name].bounded


# Stopping.


def _off_course_wait(lineup: Lineup, state: Standings) -> float:
    """How long engines that are off course get: 10 s more, if the first proof took 10 s."""
    if lineup.cross_check_time is not None:
        return lineup.cross_check_time
    return round(max(LEAST_WAIT, state.first_proof_seconds))


def _reason_to_end(lineup: Lineup, state: Standings) -> Stop | None:
    """Why all unfinished engines should stop now, or None if they should go on."""
    waits_for_the_solver = (
        lineup.insists_on_the_solver and SOLVER in state.trying and state.status != "unsolvable"
    )
    if lineup.is_adaptive and state.is_cross_checked and not waits_for_the_solver:
        return Stop(Cause.NOT_NEEDED, "two other methods agreed")
    allowed = cross_check_time(lineup, state)
    if state.waited >= allowed:
        return Stop(Cause.CROSS_CHECK_TIME, f"{allowed:g} s")
    if lineup.is_adaptive and state.waited >= _off_course_wait(lineup, state):
        needed = (_seconds_left(name, lineup, state) for name in state.trying)
        if all(seconds > allowed - state.waited for seconds in needed):
            return Stop(Cause.OFF_COURSE)
    return None


def _stop_if_hopeless(state: Standings) -> Step | None:
    """Stop an engine, if all running engines are far behind one that ran out of memory."""
    gone = [name for name, engine in state.engines.items() if engine.cause in OUT_OF_MEMORY]
    if state.is_decided or not gone or not state.trying:
        return None
    leader = max(gone, key=lambda name: state.engines[name].lower_bound)
    for engine in map(state.engines.__getitem__, state.trying):
        needs = engine.seconds_to(state.engines[leader].lower_bound)
        has_shown_its_pace = engine.cpu_seconds >= (SOON if engine.lower_bound else FAR_OFF)
        if not has_shown_its_pace or needs < HOPELESS:
            return None
    return Step(state.trying[0], Stop(Cause.HOPELESS, leader))


def _free_a_core(lineup: Lineup, state: Standings) -> Step | None:
    """With more engines than cores, stop the one furthest behind, if it needs over FAR_OFF."""
    if len(state.trying) <= lineup.cores:
        return None
    # The only engine that will give the certificate's evidence is never stopped.
    certifiers = [name for name in state.trying if _will_give_evidence(name, lineup, state)]
    stoppable = [name for name in state.trying if [name] != certifiers]
    seconds = {name: _seconds_left(name, lineup, state) for name in stoppable}
    slowest = max(seconds, key=seconds.__getitem__)
    return Step(slowest, Stop(Cause.OFF_COURSE)) if seconds[slowest] > FAR_OFF else None


def advice(lineup: Lineup, state: Standings) -> list[str]:
    """At the end: what the user can try, if there is no answer or no cross-check."""
    causes = {engine.cause for engine in state.engines.values()}
    if not lineup.is_adaptive or state.is_cross_checked or state.is_checked or not any(causes):
        return []
    if not state.is_decided:
        if causes.isdisjoint(OUT_OF_MEMORY):
            return []
        to_run_on = ", or name an engine with --engine to let it run on"
        return [f"try a larger --memory-limit{to_run_on if Cause.HOPELESS in causes else ''}"]
    tries = [f"--cross-check-time {max(600, 10 * cross_check_time(lineup, state)):g}"]
    if Cause.TIME_LIMIT in causes:
        tries = ["a longer --time-limit"]
    if not causes.isdisjoint(OUT_OF_MEMORY):
        tries.append("a larger --memory-limit")
    if not lineup.certifiers:
        tries.append("`saitan prove --certificate FILE` and then `saitan check FILE`")
    return [f"for a second proof, try {', or '.join(tries)}"]
