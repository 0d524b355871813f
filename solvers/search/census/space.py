"""All that the census needs to know of a state space.

States are numbered from START in the order in which breadth-first search finds them, so a deeper
state has a higher number. The census sees only these numbers, in arrays.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from saitan.solvers.engine import Plan
from saitan.solvers.search.census.messages import Status
from saitan.solvers.search.packed import Indices
from saitan.solvers.search.stateset import FIRST

START = FIRST
UNKNOWN = 0  # in place of the number of a state that has not been found
POSITIONS_SHOWN = 6  # of the farthest, and of the hardest


class Moves(NamedTuple):
    """A batch of moves. Move i leads from `origins[i]` to `targets[i]`, and costs `costs[i]`."""

    origins: Indices
    targets: Indices
    costs: Indices


MoveFinder = Callable[[Indices], Iterator[Moves]]
"""Gives the moves out of some states, or those into them. Each state's moves are in one batch."""


class Space(ABC):
    """The states found so far, in layers by their distance from the start. Layer 0 is the start."""

    @property
    @abstractmethod
    def depth(self) -> int:
        """The index of the last layer."""

    @property
    @abstractmethod
    def end(self) -> int:
        """One more than the highest number of a state."""

    @abstractmethod
    def grow(self) -> None:
        """Add the next layer. It is empty if every reachable state has been found."""

    @abstractmethod
    def layer(self, depth: int) -> Indices:
        """The states of a layer, in rising order."""

    @abstractmethod
    def goals(self, states: Indices) -> Indices:
        """Those of the states that are goals."""

    @abstractmethod
    def moves_from(self, states: Indices) -> Iterator[Moves]:
        """A MoveFinder for the moves out of states. For a single state, their order is fixed."""

    @abstractmethod
    def parent(self, state: int) -> int:
        """A state of the layer before that has a move to this one. The start's is UNKNOWN."""

    @abstractmethod
    def plan_along(self, path: Sequence[int]) -> Plan:
        """The cheapest move from each state of a path to the next."""

    def path_to(self, state: int) -> list[int]:
        """A shortest path from the start."""
        path = []
        while state != UNKNOWN:
            path.append(state)
            state = self.parent(state)
        return path[::-1]

    # A space needs none of the rest. The first two only make the census faster.

    def inverse(self) -> MoveFinder | None:
        """A MoveFinder for the moves into states, if the space can compute them."""
        return None

    def skip_to_goal(self) -> Iterator[Status]:
        """Add layers up to the first goal, or up to an empty layer if there is no plan.

        These layers may leave out states that are on no shortest plan.
        """
        return iter(())

    def check(self, *, found_goal: bool) -> None:  # noqa: B027 - only a user's functions need it
        """Raise InputError if the rules have misbehaved. It is called before each result."""
