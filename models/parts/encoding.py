"""The encoding: a puzzle as a Task, and what the Task's variables mean in the family's words."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from math import prod
from typing import Generic

from saitan.models.errors import listing
from saitan.models.outline import Outline
from saitan.models.parts.rules import P
from saitan.models.task import State, Task, Unreachable


class Encoding(ABC, Generic[P]):
    """A family writes `compile` and `encode`.

    Stored certificates rely on the order of the Task's variables, values and actions.
    """

    has_conditional_effects = False
    """Whether the Task may have any. Engines are chosen by this, before it is compiled."""
    has_alternative_goals = False
    """Likewise, whether the Task's goal may have alternatives."""
    is_projection = False
    """Whether the Task leaves out parts of a position on which the goal does not depend."""

    @abstractmethod
    def compile(self) -> Task: ...

    @abstractmethod
    def encode(self, position: P) -> State:
        """The Task's state for a position."""

    @cached_property
    def task(self) -> Task:
        return self.compile()

    @property
    def moves_in_steps(self) -> bool:
        """Whether a move is a run of the Task's actions. Asking may compile the Task."""
        return False

    def without_projection(self) -> "Encoding[P]":
        """An encoding with a state for each position, for counting positions or solutions."""
        return self

    def outline(self) -> Outline | None:
        """The puzzle as pieces and places, if the family has such things."""
        return None

    def count_arrangements(self, live: Sequence[int]) -> int:
        """About how many positions there are, reachable or not, if only these variables change."""
        return prod(len(self.task.domain(v)) for v in live)

    def describe_frozen(self, variables: Sequence[int]) -> str:
        """These variables, which no solution changes, in words."""
        names = listing([self.task.variables[v].name for v in variables], 12)
        return f"{len(variables)} of {len(self.task.variables)} variables ({names})"

    def describe_goal(self, variable: int) -> str:
        """What the goal asks of one variable, in words."""
        return self.describe_values(variable, self.task.goal[variable])

    def describe_values(self, variable: int, allowed: Iterable[int]) -> str:
        """What one alternative of the goal asks of a variable, in words."""
        name, values = self.task.variables[variable]
        wanted = [values[x] for x in sorted(allowed)]
        return f"{name} = {' or '.join(wanted) or 'no value at all'}"

    def describe_unreachable(self, facts: Unreachable) -> str:
        """Why the reduction finds no solution, in words."""
        return facts.in_words(self.task.variables)
