"""All that the census needs to know of a state space.

A *node* is a class of symmetric positions, or a single position where there is no symmetry. Every
symmetry keeps the start and the goal, so the positions of a node are equally far from both. Nodes
are numbered from START in the order in which breadth-first search finds them, so a deeper node has
a higher number. The census sees only these numbers, in arrays.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from saitan.solvers.engine import Plan
from saitan.solvers.search.census.messages import Route

UNKNOWN = 0  # in place of the number of a node that has not been found
START = 1
POSITIONS_SHOWN = 6  # of the farthest, and of the hardest

Nodes = NDArray[np.int64]


class Moves(NamedTuple):
    """A batch of moves. Move i leads from `origins[i]` to `targets[i]`, and costs `costs[i]`."""

    origins: Nodes
    targets: Nodes
    costs: NDArray[np.int64]


MoveFinder = Callable[[Nodes], Iterator[Moves]]
"""Gives the moves out of some nodes, or those into them. Each node's moves are in one batch."""


class Space(ABC):
    """The nodes found so far, in layers by their distance from the start. Layer 0 is the start."""

    @property
    @abstractmethod
    def depth(self) -> int:
        """The index of the last layer."""

    @abstractmethod
    def grow(self) -> None:
        """Add the next layer. It is empty if every reachable node has been found."""

    @abstractmethod
    def layer(self, depth: int) -> range:
        """The nodes of a layer."""

    @abstractmethod
    def goals(self, nodes: range) -> Nodes:
        """Those of the nodes that are goals."""

    @abstractmethod
    def moves_from(self, nodes: Nodes) -> Iterator[Moves]:
        """A MoveFinder for the moves out of one position of each node, in a fixed order."""

    @abstractmethod
    def successors(self, nodes: Nodes) -> Iterator[tuple[Nodes, Nodes]]:
        """Like `moves_from`, but with no costs, and two moves to one position count once."""

    @abstractmethod
    def members(self, nodes: Nodes) -> Iterable[tuple[Hashable, int]]:
        """Each position of these nodes, with its node."""

    @abstractmethod
    def path_to(self, node: int) -> list[int]:
        """A shortest path from the start."""

    @abstractmethod
    def plans_along(self, path: Sequence[int]) -> Iterator[Plan]:
        """A plan of cheapest moves for each sequence of positions in the nodes of a path."""

    @abstractmethod
    def routes(self, path: Sequence[int], stop: int) -> Iterator[Route]:
        """For each position of the node `path[stop]`, a way along the path through it."""

    # A space with no symmetry needs none of the rest, and `inverse` only makes the census faster.

    @property
    def end(self) -> int:
        """One more than the highest number of a node."""
        return self.layer(self.depth).stop

    def positions_in(self, nodes: range | Nodes) -> int:
        return len(nodes)

    def narrowed(self, goals: Nodes) -> "Space":
        """A space that ends with these nearest goals, and has every shortest path to them."""
        return self

    def inverse(self) -> MoveFinder | None:
        """A MoveFinder for the moves into nodes, if the space can compute them."""
        return None

    def check(self, *, found_goal: bool) -> None:  # noqa: B027 - only a user's functions need it
        """Raise InputError if the rules have misbehaved. It is called before each result."""


def routes_through(
    space: Space, nodes: Iterable[int], path_after: Callable[[int], list[int]]
) -> list[Route]:
    """Ways through the first few positions of some nodes."""

    def all_routes() -> Iterator[Route]:
        for node in nodes:
            path = space.path_to(node)
            yield from space.routes(path + path_after(node), stop=len(path) - 1)

    return list(islice(all_routes(), POSITIONS_SHOWN))
