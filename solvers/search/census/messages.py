"""What the census is asked, and what it reports. Each message states only what is established."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from saitan.solvers.engine import Plan

Subject = TypeVar("Subject")


class Request(NamedTuple, Generic[Subject]):
    subject: Subject
    """A Task, or a puzzle whose plain rules are to be searched."""
    plans: int
    """How many shortest plans to list. With 0 they are not counted either."""
    count_only: bool = False
    """Stop once the shortest plans are counted and listed, and report no layers."""
    hardest: bool = False
    """Also find each state's distance to the goal."""
    most_on_shortest: int = 0
    """If it is above 0, report the states on shortest plans, and list them up to this many."""
    memory_mb: float = 4096
    cores: int = 1


class Status(NamedTuple):
    """A line of progress."""

    line: str
    lower_bound: int = 0
    """No plan has fewer moves."""


class Symmetric(NamedTuple):
    """The number of symmetries that the search uses, with the identity."""

    order: int


class Layer(NamedTuple):
    """The number of states at the next distance from the start."""

    states: int


class Shortest(NamedTuple):
    """The length of the shortest plans, their number, and the first of them."""

    length: int
    solutions: int
    plan: Plan


class OnShortest(NamedTuple):
    """The number of states on shortest plans and, unless they are too many, each one's depth."""

    states: int
    depths: Mapping[Hashable, int] | None


class MorePlans(NamedTuple):
    """The next few shortest plans. They come after the count, so a limit cannot lose the count."""

    plans: Sequence[Plan]


class Farthest(NamedTuple):
    """Every reachable state has been found. These paths lead to a few in the last layer."""

    paths: Sequence[Plan]


class Route(NamedTuple):
    """How to reach one of the hardest states, and how to solve it."""

    path: Plan
    """From the start to that state."""
    whole: Plan
    """The same path, followed by a cheapest plan from that state."""


class Distances(NamedTuple):
    """Every state's distance to the goal is known. It is sent only if there is a plan."""

    histogram: Sequence[tuple[int, int]]
    """Each distance that occurs, in rising order, with its number of states."""
    of_start: int
    hardest: Sequence[Route]
    solutions: Sequence[int]
    """From each of those hardest states, the number of shortest plans. Empty with costs."""


Message = Status | Symmetric | Layer | Shortest | OnShortest | MorePlans | Farthest | Distances
