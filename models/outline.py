"""A puzzle as pieces and places, for a formulation or a rule that is written for one family."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from saitan.models.errors import InputError
from saitan.models.task import Action, Task

Cell = tuple[int, int]  # row and column, from 0 at the top left
NamedFact = tuple[str, str]  # a variable's name and a value's, which no reduction changes


class Piece(NamedTuple):
    """A piece, a disc or a block, at a place. Pieces of one kind are alike."""

    kind: str
    place: str


class Motion(NamedTuple):
    """What an action of the Task does."""

    kind: str
    origin: str
    target: str
    becomes: str
    """The piece's kind afterwards. It differs from `kind` only in a promotion."""
    clear: tuple[str, ...]
    """The squares or cells that must be empty beforehand."""


@dataclass(frozen=True)
class Outline:
    """All of a puzzle's places and pieces, even frozen ones, and what each action moves."""

    places: tuple[str, ...]
    pieces: tuple[Piece, ...]
    """As they stand at the start. A peg's discs come bottom first."""
    goal: Mapping[str, tuple[str, ...]]
    """The kinds that each of some places must hold, exactly. The others may hold anything."""
    moves: tuple[Motion, ...] = ()
    """One for each action of the Task, in its order."""
    grid: Mapping[str, Cell] = field(default_factory=dict)
    """Where each square or cell is."""
    shapes: Mapping[str, tuple[Cell, ...]] = field(default_factory=dict)
    """The cells of each kind of block, from its place, which is the first in reading order."""
    rests_on: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """For each kind of disc, the kinds that it may be put on."""
    takes_turns: bool = False
    """Whether capitals and small letters move in turn, capitals first."""
    _standing: Mapping[NamedFact, Piece] = field(default_factory=dict, repr=False)
    """The facts that say that a piece is at a place."""
    _empty: Mapping[NamedFact, str] = field(default_factory=dict, repr=False)
    """The facts that say that a place is empty."""

    def with_moves_of(self, task: Task) -> "Outline":
        """The Task may be the puzzle's own, or what a reduction leaves of it."""
        return replace(self, moves=tuple(self._motion(task, action) for action in task.actions))

    def _motion(self, task: Task, action: Action) -> Motion:
        def named(v: int, x: int) -> NamedFact:
            return task.variables[v].name, task.variables[v].values[x]

        needed = {v: named(v, min(xs)) for v, xs in action.pre.items() if len(xs) == 1}
        lost = [needed[v] for v in action.effects if v in needed]
        gained = [named(v, x) for v, x in action.effects.items()]
        left = [self._standing[fact] for fact in lost if fact in self._standing]
        reached = [self._standing[fact] for fact in gained if fact in self._standing]
        if len(left) != 1 or len(reached) != 1:
            raise InputError(f"the action {action.name} does not move exactly one piece")
        clear = tuple(self._empty[fact] for fact in needed.values() if fact in self._empty)
        return Motion(left[0].kind, left[0].place, reached[0].place, reached[0].kind, clear)
