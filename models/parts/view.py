"""The view: positions and costs as people see them."""

from typing import Generic

from saitan.models.drawing.scene import Scene
from saitan.models.parts.rules import P


class View(Generic[P]):
    """Every method has a default, so a new family can begin with this class itself."""

    def diagram(self, position: P) -> str:
        """A position as text."""
        return str(position)

    def goal_diagram(self) -> str:
        return "any position that\n`solved` accepts"

    def scene(self, position: P) -> Scene | str:
        """A position for a picture: as shapes, or else as text."""
        return self.diagram(position)

    def describe_cost(self, cost: int) -> str:
        """A cost, with its unit if it has one."""
        return str(cost)
