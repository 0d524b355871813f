"""What formulations and rules have in common: their claims, and their view of the puzzle."""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any, Self

from saitan.models.errors import InputError
from saitan.models.outline import Outline


class Part:
    """A formulation or a pruning rule."""

    handles_costs = False
    """Set it to True in your class's own body, if what you prune keeps a cheapest plan.

    A subclass does not inherit the claim. The engine itself adds the budget, through `takes`.
    """
    handles_conditional_effects = False
    """Set it to True in your class's own body, if it heeds each action's `conditional`."""
    only_for: str | Collection[str] = ()
    """The `kind` of puzzle that it is written for, or several. It is refused on any other."""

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
    def _made(cls, find_outline: Callable[[], Outline] | None, *arguments: Any) -> Self:
        """An instance whose own constructor can already ask for the outline."""
        part = cls.__new__(cls)
        part._find_outline = find_outline
        cls.__init__(part, *arguments)
        return part
