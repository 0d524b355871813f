"""The view: positions and costs as people see them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic

from saitan.models.drawing import grid
from saitan.models.drawing.scene import Scene
from saitan.models.parts.rules import P


class View(Generic[P]):
    """Every method has a default, so a new family can begin with this class itself."""

    is_users = False
    """Whether a user's function draws the positions. It cannot draw the goal."""

    def diagram(self, position: P) -> str:
        """A position as text."""
        return str(position)

    def goal_diagram(self) -> str:
        return "any position that\n`solved` accepts"

    def scene(self, position: P) -> Scene | str:
        """A position for a picture: as shapes, or else as text."""
        return self.diagram(position)

    def side_by_side(self, positions: Sequence[P]) -> Sequence[Scene | str]:
        """Their scenes for one sheet, which may leave out a part that is the same in all."""
        return list(map(self.scene, positions))

    def goal_scene(self) -> Scene | str:
        return self.goal_diagram()

    def describe_cost(self, cost: int) -> str:
        """A cost, with its unit if it has one."""
        return str(cost)


class UsersView(View[P], ABC):
    """Positions as a user's `draw` shows them."""

    is_users = True

    @abstractmethod
    def drawn(self, position: P) -> str | list[list[str]]:
        """What `draw` returns, after `grid.checked`."""

    def diagram(self, position: P) -> str:
        return grid.diagram(self.drawn(position))

    def scene(self, position: P) -> Scene | str:
        return grid.scene(self.drawn(position))
