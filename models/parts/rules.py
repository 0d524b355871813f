"""The plain rules: a puzzle as ordinary functions on positions.

They share no move logic with the Task. Every plan is replayed on them, and the Task is audited
against them, so a mistake in either one shows up as a disagreement.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, Generic, TypeVar

from saitan.models.errors import InternalError

P = TypeVar("P", bound=Hashable)
"""A position: any hashable value that suits the family."""

AUDITED_POSITIONS = 100


class Rules(ABC, Generic[P]):
    """A family sets `start`, and writes `moves`, `solved` and `describe`."""

    start: P
    has_costs = False
    """Whether any move may cost other than 1. If so, the best solution is the cheapest."""
    has_free_moves = False
    """Whether any move may cost 0."""
    is_independent = True
    """False if `moves` only interprets the data that the Task is compiled from."""
    is_described_in_full = True
    """False if `describe` only identifies the actions, so that a player needs `about`."""
    is_written_twice = False
    """Whether the user wrote both these rules and the actions."""
    audited_positions = AUDITED_POSITIONS
    """How many of the positions nearest the start are compared with the Task before a verdict."""
    users_functions: Sequence[Callable[..., Any]] = ()
    """If the rules are a user's own Python, all the functions that the user gave."""
    rests_on: Sequence[str] = ()
    """The user's code, apart from the rules themselves, that a search of these rules trusts."""

    @abstractmethod
    def moves(self, position: P) -> Iterable[tuple[str, P]]:
        """Each legal move's name, with the position after it."""

    @abstractmethod
    def solved(self, position: P) -> bool: ...

    @abstractmethod
    def describe(self) -> str:
        """The rules and what counts as a move, in a sentence or two."""

    def cost(self, move: str) -> int:
        """What a legal move costs, by its name."""
        return 1

    # Only the moves of `from_rules` may carry costs of their own, so it overrides the next two.

    def priced_moves(self, position: P) -> Iterable[tuple[str, P, int]]:
        """As `moves`, with the cost of each."""
        return ((name, after, self.cost(name)) for name, after in self.moves(position))

    def costs_along(self, moves: Sequence[str]) -> Iterable[int]:
        """The cost of each of some legal moves from the start."""
        return map(self.cost, moves)

    def obstacle(self) -> str | None:
        """A short proof that there is no solution, such as a parity argument, if one is known."""
        return None

    def positions(self, moves: Iterable[str]) -> Iterator[P]:
        """The start, and the position after each of some legal moves."""
        position = self.start
        yield position
        for move in moves:
            position = next(after for name, after in self.moves(position) if name == move)
            yield position

    def moves_along(self, path: Sequence[P]) -> list[str]:
        """Replay a path from the start to a goal, and name the cheapest move for each step."""
        moves: list[str] = []
        for before, wanted in pairwise(path):
            ways = {
                name: cost for name, after, cost in self.priced_moves(before) if after == wanted
            }
            if not ways:
                raise self.disagreement(f"no move makes step {len(moves) + 1} of a plan")
            moves.append(min(ways, key=ways.__getitem__))
        if path[0] != self.start or not self.solved(path[-1]):
            raise self.disagreement("a plan does not lead from the start to the goal")
        return moves

    def disagreement(self, fault: str) -> Exception:
        """The error to raise if these rules contradict their Task, or an earlier search of them."""
        return InternalError(fault)

    def check_positions(self, reached: Collection[P]) -> None:
        """Raise InputError if a user's function has changed a key of this dict of positions.

        A search calls this before it reports what it has found.
        """

    def check_unsolvable(self) -> None:
        """Raise InputError if a mistake in a user's functions may be why no goal was found."""

    def notes_on_search(self) -> Sequence[str]:
        """Notes for the result, once the searches have ended."""
        return ()
