"""What an engine is: a generator that takes a Job and yields Reports as it learns things.

An engine may be killed at any moment, so each Report states only what is already established, and
no Report means "gave up". It has finished when its lower bound meets its plan's length.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import prod
from typing import TYPE_CHECKING, Any, NamedTuple

from saitan.models.puzzle import Puzzle
from saitan.models.task import Task
from saitan.solvers.bounded.formulations import DEFAULT, Recipe, resolve
from saitan.solvers.bounded.schedules import DEFAULT_SCHEDULE

if TYPE_CHECKING:
    from concurrent.futures import Executor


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


class Evidence(NamedTuple):
    """What a certificate holds beside the puzzle and its plan."""

    kind: str
    """Its name in the checker's table."""
    keys: Mapping[str, Any] = {}
    """For the manifest."""
    members: Mapping[str, Iterable[bytes]] = {}
    """The archive's other files, each in pieces."""


class Report(NamedTuple):
    doing: str = ""
    """A line of progress."""
    lower_bound: int = 0
    """No plan is shorter."""
    plan: Sequence[int] | Sequence[str] | None = None
    """The Task's actions by index, or the plain rules' moves by name."""
    length: int | None = None
    """The length of a plan that is proved to exist and too long to list."""
    unsolvable: bool = False
    note: str = ""
    """For the final answer: how the engine knows, or why it cannot."""
    horizon: Horizon | None = None
    evidence: Evidence | None = None
    """For a certificate. It comes in a Report of its own, after the verdict."""


@dataclass(frozen=True)
class Options:
    """How to put the question to a solver. Search engines have no use for them."""

    recipe: Recipe = field(default_factory=lambda: resolve(DEFAULT))
    schedule: str = DEFAULT_SCHEDULE
    seed: int = 0
    params: Mapping[str, str] = field(default_factory=dict)


@dataclass
class Job:
    task: Task
    options: Options = field(default_factory=Options)
    puzzle: Puzzle[Any] | None = None
    """Only for an engine that works on the plain rules."""
    dead: Sequence[set[int]] = ()
    """With `puzzle`: for each variable of its Task, the values that no solution passes."""
    evidence: bool = False
    """Whether a certificate is wanted."""
    executor: "Executor | None" = None
    cores: int = 1
    """How many the engine may use now. It rises while the engine runs."""


def beyond_every_plan(task: Task) -> int:
    """No shortest plan is longer than this, since it repeats no state."""
    return prod(len(variable.values) for variable in task.variables) - 1


class Engine(NamedTuple):
    run: str
    """`module:function`, so that listing engines imports no solver."""
    about: str
    plain: bool = False
    """Whether it is given the Puzzle itself."""
    bounded: bool = False
    """Whether it tries horizon after horizon, and so can seldom show that there is no plan."""


ENGINES = {
    "cpsat": Engine(
        "saitan.solvers.bounded.cpsat.engine:run",
        "bounded planning in OR-Tools CP-SAT",
        bounded=True,
    ),
    "bfs": Engine(
        "saitan.solvers.search.bfs:run", "vectorised breadth-first search, from both ends"
    ),
    "reference": Engine(
        "saitan.solvers.reference:run",
        "textbook breadth-first search on the plain rules",
        plain=True,
    ),
    "csp": Engine(
        "saitan.solvers.bounded.csp:run",
        "bounded planning in python-constraint, for tiny puzzles",
        bounded=True,
    ),
    "theorem": Engine(
        "saitan.solvers.hanoi.theorem:run", "2^n-1 for the classic Tower of Hanoi", plain=True
    ),
}
