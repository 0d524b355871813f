"""What formulations and pruning rules have in common: each declares the puzzles that it handles."""

from collections.abc import Callable, Collection
from enum import Enum
from functools import cached_property
from typing import Any, Self

from saitan.models.errors import InputError, at, unknown
from saitan.models.families import FAMILIES
from saitan.models.outline import Outline
from saitan.models.puzzle import Puzzle
from saitan.models.task import Task


class Component:
    """The base class of `Formulation` and `Rule`."""

    handles_costs = False
    """Set it to True in your class's own body, if your pruning keeps a cheapest plan.

    A subclass does not inherit the claim. The engine itself adds the budget, through `takes`.
    """
    handles_conditional_effects = False
    """Set it to True in your class's own body, if the class allows for `action.conditional`."""
    handles_alternative_goals = False
    """Set it to True in your class's own body, if the class allows for any one of `task.goals`.

    `task.goal` then holds in every goal state, but perhaps in other states too.
    """
    only_for: str | Collection[str] = ()
    """The `kind` of puzzle that the class is written for, or several. Any other is refused."""

    _find_outline: Callable[[], Outline] | None = None

    @cached_property
    def outline(self) -> Outline:
        """The puzzle's pieces and places, and what each action of `self.task` does to them."""
        if self._find_outline is None:
            raise InputError(
                f"{type(self).__name__} asks for an outline, which only a board, "
                "a Hanoi puzzle or a sliding puzzle has"
            )
        return self._find_outline()

    @classmethod
    def _create(cls, find_outline: Callable[[], Outline] | None, *arguments: Any) -> Self:
        """Like `cls(*arguments)`, except that `self.outline` already works inside `__init__`."""
        component = cls.__new__(cls)
        component._find_outline = find_outline
        cls.__init__(component, *arguments)
        return component


class Claim(Enum):
    """A feature of puzzles that a component must say it handles. The value names the attribute."""

    COSTS = "handles_costs"
    CONDITIONAL_EFFECTS = "handles_conditional_effects"
    ALTERNATIVE_GOALS = "handles_alternative_goals"

    def __str__(self) -> str:
        return self.value.removeprefix("handles_").replace("_", " ")

    def is_made_by(self, component: type) -> bool:
        """Only the class's own body counts, since a subclass may add unsound constraints."""
        return vars(component).get(self.value) is True


def claims_needed(subject: Puzzle[Any] | Task) -> list[Claim]:
    needed = []
    if subject.has_costs:
        needed.append(Claim.COSTS)
    if subject.has_conditional_effects:
        needed.append(Claim.CONDITIONAL_EFFECTS)
    if subject.has_alternative_goals:
        needed.append(Claim.ALTERNATIVE_GOALS)
    return needed


def only_for(component: type[Component]) -> tuple[str, ...]:
    """The class's `only_for`, checked and as a tuple. It is empty if any puzzle will do."""
    declared = component.only_for or ()
    kinds = (declared,) if isinstance(declared, str) else tuple(declared)
    for kind in kinds:
        if kind not in FAMILIES:
            with at(f"{component.__name__}.only_for"):
                raise unknown("kind", kind, FAMILIES)
    return kinds
