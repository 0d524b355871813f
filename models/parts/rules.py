"""The plain rules: a puzzle as ordinary functions on positions.

They share no move logic with the Task. Every plan is replayed on them, and the Task is audited
against them, so a mistake in either one shows up as a disagreement.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar

P = TypeVar("P", bound=Hashable)
"""A position: any hashable value that suits the family."""


class Rules(ABC, Generic[P]):
    """A family sets `start`, and writes `moves`, `solved` and `describe`."""

    start: P
    has_costs = False
    """Whether any move may cost other than 1. If so, the best solution is the cheapest."""
    has_free_moves = False
    """Whether any move may cost 0."""
    is_independent = True
    """False if `moves` only interprets the data that the Task is compiled from."""
    users_functions: Sequence[Callable[..., Any]] = ()
    """If the rules are a user's own Python, all the functions that the user gave."""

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

    def check_positions(self, reached: Collection[P]) -> None:
        """Raise InputError if a user's function has changed a key of this dict of positions.

        A search calls this before it reports what it has found.
        """

    def check_unsolvable(self) -> None:
        """Raise InputError if a mistake in a user's functions may be why no goal was found."""

    def notes_on_search(self) -> Sequence[str]:
        """Notes for the result, once the searches have ended."""
        return ()
