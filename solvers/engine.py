"""The protocol that engines follow, and the table of engines.

An engine is a generator that takes a Job and yields Reports. It may be killed at any moment, so
each Report states only what is already proved. An engine has finished when its lower bound equals
its plan's cost. To give up, it simply returns.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from math import inf, prod
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from saitan.models.puzzle import Puzzle
from saitan.models.task import Task
from saitan.solvers.hanoi.scope import classic_discs
from saitan.solvers.settings import Settings

if TYPE_CHECKING:
    from saitan.solvers.bounded.pruning.trim import Justify

Plan = Sequence[int] | Sequence[str]
"""The Task's actions by index, or the plain rules' moves by name."""


class Positions(NamedTuple):
    """A plan as the plain rules' positions, from start to goal. Its replay names the moves."""

    path: Sequence[Any]


def path_to(position: Hashable, parents: Mapping[Hashable, Hashable]) -> Positions:
    """Follow a search's parents back to the start, which has none."""
    backwards = [position]
    while backwards[-1] in parents:
        backwards.append(parents[backwards[-1]])
    return Positions(backwards[::-1])


@dataclass(frozen=True)
class Horizon:
    """One question put to a solver: is there a plan of at most `horizon` moves?"""

    horizon: int
    status: str
    """`infeasible`, `feasible`, or `unknown` if it was stopped."""
    seconds: float
    """The time to solve it."""
    build_seconds: float = 0.0
    variables: int = 0
    constraints: int = 0
    conflicts: int = 0
    budget: int | None = None
    """The most that the plan may cost, if the question had such a limit."""
    deterministic_seconds: float | None = None
    """CP-SAT's measure of its own work, which does not depend on the machine."""


class Evidence(NamedTuple):
    """What a certificate holds beside the puzzle and its plan."""

    kind: str
    """One of `saitan.certificates.kinds.KINDS`."""
    keys: Mapping[str, Any] = {}
    """The entries of `evidence` in the certificate's manifest."""
    members: Mapping[str, Iterable[bytes]] = {}
    """The archive's other files by name, each as chunks of bytes."""


class Report(NamedTuple):
    """An engine's progress. A field left at its default keeps its value from earlier Reports."""

    doing: str = ""
    """A line of progress."""
    lower_bound: int = 0
    """No plan costs less. Where every move costs 1, this bounds the length."""
    plan: Plan | Positions | None = None
    length: int | None = None
    """The length of a plan that is proved to exist and too long to list."""
    unsolvable: bool = False
    note: str = ""
    """Shown with the final answer: how the engine proved its result, or why it could not."""
    horizon: Horizon | None = None
    evidence: Evidence | None = None
    """For a certificate. It comes in a Report of its own, after the verdict."""
    warnings: Sequence[str] = ()
    """Options that the engine could not honour. Each becomes a note of the Result."""


@dataclass
class Job:
    """The input of an engine on the Task. `cores` and `expected` may change while it runs."""

    task: Task
    settings: Settings = field(default_factory=Settings)
    evidence: bool = False
    """Whether a certificate is wanted."""
    memory_mb: float = 4096
    """The run's memory limit, or the machine's memory if that is less, to size tables by."""
    memory_share: float = 1
    """The part of that memory on which the engine can count, while others run beside it."""
    cores: int = 1
    """How many cores the engine may use now."""
    cache_folder: Path | None = None
    """A folder in which the puzzles of a batch share their large pattern databases."""
    expected: int | None = None
    """The optimum that another engine found: a hint of which horizon to try, never a bound."""
    only_horizon: int | None = None
    """If this is set, a bounded engine decides that one horizon."""
    deadline: float = inf
    """By `time.monotonic`. A bounded engine then stops, and reports its effort on what is open."""
    justify: "Justify | None" = None
    """Checks the smaller Task that the engine builds for a horizon. If None, it builds none."""


class RulesJob(NamedTuple):
    """The input of an engine on the plain rules."""

    puzzle: Puzzle[Any]
    dead: Sequence[set[int]] = ()
    """For each variable of the puzzle's Task, the values that no solution passes through."""


def completeness_threshold(task: Task) -> int:
    """A completeness threshold: a shortest plan repeats no state, so none is longer than this."""
    return prod(len(variable.values) for variable in task.variables) - 1


class Needs(Enum):
    """What an engine works on: a Job has the Task, and a RulesJob the plain rules."""

    TASK = auto()
    PLAIN_RULES = auto()


class Scope(NamedTuple):
    """The puzzles that an engine handles."""

    about: str
    covers: Callable[[Puzzle[Any]], bool]


EVERY_PUZZLE = Scope("every puzzle", lambda puzzle: True)
NO_FREE_MOVES = Scope(
    "puzzles in which no move is free", lambda puzzle: not puzzle.plain.has_free_moves
)
UNIT_COSTS = Scope("puzzles in which every move costs 1", lambda puzzle: not puzzle.has_costs)
CLASSIC_TOWERS = Scope(
    "one whole tower on three free pegs", lambda puzzle: classic_discs(puzzle) is not None
)


class Takes(Enum):
    """A part of the Job that only some engines use."""

    OPTIONS = auto()
    SAT_SOLVER = auto()
    CORES = auto()
    EXPECTED = auto()


class Engine(NamedTuple):
    """A row of `ENGINES`: all that the rest of the program knows about an engine."""

    run: str
    """`module:function`, so that listing engines imports no solver."""
    about: str
    method: str
    """Engines that share search or encoding code have the same method, and never cross-check."""
    needs: Needs = Needs.TASK
    handles: Scope = UNIT_COSTS
    handles_conditional_effects: bool = False
    takes: tuple[Takes, ...] = ()
    gives: str | None = None
    """The kind of evidence that a certificate of its proof holds."""
    bounded: bool = False
    """Whether it tries horizon after horizon, and so can seldom show that there is no plan."""


ENGINES = {
    "cpsat": Engine(
        "saitan.solvers.bounded.cpsat.engine:run",
        "bounded planning in OR-Tools CP-SAT",
        method="clause learning",
        handles=NO_FREE_MOVES,
        handles_conditional_effects=True,
        takes=(Takes.OPTIONS, Takes.CORES, Takes.EXPECTED),
        gives="lrat",
        bounded=True,
    ),
    "bfs": Engine(
        "saitan.solvers.search.bfs:run",
        "bidirectional breadth-first search on packed states",
        method="search on packed states",
        handles_conditional_effects=True,
        takes=(Takes.CORES,),
        gives="layers",
    ),
    "astar": Engine(
        "saitan.solvers.search.astar.engine:run",
        "A* and IDA* with pattern databases that it builds by itself",
        method="search on packed states",
        handles=EVERY_PUZZLE,
        handles_conditional_effects=True,
        takes=(Takes.CORES,),
        gives="estimates",
    ),
    "symbolic": Engine(
        "saitan.solvers.symbolic.search:run",
        "bidirectional search on binary decision diagrams",
        method="search on decision diagrams",
        handles=EVERY_PUZZLE,
        handles_conditional_effects=True,
    ),
    "reference": Engine(
        "saitan.solvers.reference:run",
        "textbook search on the plain rules",
        method="search on the plain rules",
        needs=Needs.PLAIN_RULES,
        handles=EVERY_PUZZLE,
        handles_conditional_effects=True,
        gives="counts",
    ),
    "sat": Engine(
        "saitan.solvers.bounded.sat.engine:run",
        "bounded planning in the SAT solver that --sat-solver names",
        method="clause learning",
        handles_conditional_effects=True,
        takes=(Takes.OPTIONS, Takes.SAT_SOLVER, Takes.CORES, Takes.EXPECTED),
        bounded=True,
    ),
    "csp": Engine(
        "saitan.solvers.bounded.csp.engine:run",
        "bounded planning in python-constraint, for small puzzles",
        method="backtracking",
        handles_conditional_effects=True,
        bounded=True,
    ),
    "theorem": Engine(
        "saitan.solvers.hanoi.theorem:run",
        "2^n-1 for the classic Tower of Hanoi",
        method="induction",
        needs=Needs.PLAIN_RULES,
        handles=CLASSIC_TOWERS,
        gives="invariant",
    ),
}
