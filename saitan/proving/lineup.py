"""Which engines support a puzzle, and which start first. This is fixed before the race begins."""

import math
from pathlib import Path
from typing import Any, NamedTuple

from saitan.certificates.kinds import KNOW_COSTS
from saitan.models.puzzle import Puzzle
from saitan.models.task import NO_HORIZON_FOR_STEPS, Task
from saitan.proving.standings import WARM_UP
from saitan.solvers.engine import ENGINES, Needs, Takes
from saitan.solvers.hanoi.scope import classic_discs
from saitan.solvers.search.astar.database_cache import DatabaseCache
from saitan.solvers.settings import Settings

SOLVER = "cpsat"
SEARCH = "bfs"
GUIDED_SEARCH = "astar"
SYMBOLIC_SEARCH = "symbolic"
PLAIN_SEARCH = "reference"
THEOREM = "theorem"
CHECKER = "checker"  # not an engine, but its process runs beside the engines

SOLVER_DISCS = 8  # the largest towers that cpsat and bfs each prove in a few seconds
SEARCH_DISCS = 14
SHORT_PLAN = 25  # moves; the solver suits plans up to this long

# On a full shogi board CP-SAT gets a head start, so that it is usually one of the two provers.
FULL_BOARD = 81  # squares
HEAD_START = 20.0  # seconds of processor time
SLOW_WITH_TABLES = 10.0  # processor seconds; enough to build the next level of pattern databases


class Lineup(NamedTuple):
    """What the portfolio knows of the puzzle and the settings."""

    first: tuple[str, ...]
    """The engines that start at once, if they are in `able`."""
    able: frozenset[str]
    """The engines that may run at all."""
    is_adaptive: bool = True
    """False if the user named the engines. They all start at once, and none is replaced."""
    cores: int = 2
    cross_check_time: float | None = None
    certifiers: frozenset[str] = frozenset()
    """The engines that can give evidence, if a certificate is wanted."""
    checkable: frozenset[str] = frozenset()
    """The engines whose evidence the checker can judge during the race."""
    insists_on_the_solver: bool = False
    """Whether the solver must be one of the two provers, however slow it is."""
    short_plan: int = SHORT_PLAN
    """The cost up to which a plan is short."""
    solvers_head_start: float = 0.0
    """The solver's processor seconds on a short plan, before a second search engine joins."""
    slow_after: float = WARM_UP
    """The processor seconds after which the first engines count as slow, and others may join."""


def lineup_for(
    puzzle: Puzzle[Any],
    task: Task | None,
    settings: Settings,
    cores: int,
    wants_evidence: bool,
    cache_folder: Path | None,
) -> Lineup:
    """`task` is the reduced Task, if the puzzle has one. Only a batch has a `cache_folder`."""
    first = first_engines(puzzle, settings, in_a_batch=cache_folder is not None)
    may_start_with_astar = SOLVER not in first and not settings.engines
    has_tables = (
        may_start_with_astar
        and task is not None
        and DatabaseCache(cache_folder).marked_size(task) > 0
    )
    if has_tables:  # a puzzle just like this one needed large pattern databases
        first = (GUIDED_SEARCH,)
    may_add_engines = not settings.engines and (classic_discs(puzzle) or 0) <= SEARCH_DISCS
    reserves = (GUIDED_SEARCH, SYMBOLIC_SEARCH, PLAIN_SEARCH) if may_add_engines else ()
    candidates = {*first, *first_engines(puzzle, settings), *reserves}
    able = frozenset(name for name in candidates if not refusal(name, puzzle, settings))
    give_evidence = frozenset(name for name in able if evidence_kind(name, puzzle))
    least_cost = min((action.cost for action in task.actions), default=1) if task else 1
    is_shogi = puzzle.source.get("kind") == "shogi" and len(puzzle.task.variables) >= FULL_BOARD
    cross_check_time = settings.cross_check_time
    if cross_check_time is None and not puzzle.has_task:
        cross_check_time = math.inf  # the second search is sure to take about as long as the first
    return Lineup(
        first,
        able,
        is_adaptive=not settings.engines,
        cores=cores,
        cross_check_time=cross_check_time,
        certifiers=give_evidence if wants_evidence else frozenset(),
        checkable=give_evidence - {THEOREM},
        insists_on_the_solver=_insists_on_the_solver(puzzle, settings),
        short_plan=SHORT_PLAN * least_cost,
        solvers_head_start=HEAD_START if is_shogi else 0.0,
        slow_after=SLOW_WITH_TABLES if has_tables else WARM_UP,
    )


def first_engines(
    puzzle: Puzzle[Any], settings: Settings, in_a_batch: bool = False
) -> tuple[str, ...]:
    if settings.engines:
        return settings.engines
    if not puzzle.has_task:
        return (PLAIN_SEARCH,)
    if in_a_batch and not _insists_on_the_solver(puzzle, settings):
        # On a tiny puzzle the solver would be killed unfinished, so its process is never reused.
        search = GUIDED_SEARCH if puzzle.has_costs else SEARCH
        return (search,) if settings.cross_check_time == 0 else (search, SYMBOLIC_SEARCH)
    discs = classic_discs(puzzle)
    if discs is None or discs <= SOLVER_DISCS:
        return SOLVER, SEARCH
    names = (THEOREM, SEARCH) if discs <= SEARCH_DISCS else (THEOREM,)
    return (*names, SOLVER) if settings.steers_the_solver else names


def _insists_on_the_solver(puzzle: Puzzle[Any], settings: Settings) -> bool:
    return settings.steers_the_solver or classic_discs(puzzle) is not None


def refusal(name: str, puzzle: Puzzle[Any], settings: Settings) -> str | None:
    """Why an engine cannot run on this puzzle, or None if it can."""
    row = ENGINES[name]
    if row.needs is Needs.TASK and not puzzle.has_task:
        return f"the {name} engine needs variables and actions; state the puzzle with saitan.define"
    if not row.handles.covers(puzzle):
        return f"the {name} engine is only for {row.handles.about}"
    if row.bounded and puzzle.moves_in_steps:
        return NO_HORIZON_FOR_STEPS
    if puzzle.has_conditional_effects and not row.handles_conditional_effects:
        return f"the {name} engine does not handle conditional effects"
    if Takes.SAT_SOLVER in row.takes and not settings.sat_solver:
        return f"the {name} engine needs a solver, as in --sat-solver cadical"
    if Takes.OPTIONS in row.takes:
        return settings.model_spec.refusal(puzzle)
    return None


def evidence_kind(engine: str, puzzle: Puzzle[Any]) -> str | None:
    """The kind of evidence that an engine gives, or None if it gives none valid for this puzzle."""
    kind = ENGINES[engine].gives
    if not puzzle.has_task:
        return kind if kind == "counts" and not puzzle.plain.rests_on else None
    if kind == "counts":
        return None
    return kind if kind in KNOW_COSTS or not puzzle.has_costs else None


def checkers(name: str, puzzle: Puzzle[Any]) -> tuple[str, ...]:
    """The engines that can check this engine's answer in `compare`, the most promising first."""
    candidates: tuple[str, ...] = (SEARCH, SYMBOLIC_SEARCH, GUIDED_SEARCH, PLAIN_SEARCH)
    if (classic_discs(puzzle) or 0) > SEARCH_DISCS:
        candidates = (THEOREM,)
    able = [
        other
        for other in candidates
        if ENGINES[other].method != ENGINES[name].method and not refusal(other, puzzle, Settings())
    ]
    # The plain rules are slow, so they are searched only where nothing else can be.
    return tuple([other for other in able if other != PLAIN_SEARCH] or able)
