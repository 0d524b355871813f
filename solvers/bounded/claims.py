"""What a formulation or a rule must say of itself before it is trusted with a puzzle."""

from enum import Enum
from typing import Any

from saitan.models.puzzle import Puzzle
from saitan.models.task import Task


class Claim(Enum):
    """Each value is the class attribute that makes the claim."""

    COSTS = "handles_costs"
    CONDITIONAL_EFFECTS = "handles_conditional_effects"

    def __str__(self) -> str:
        return self.value.removeprefix("handles_").replace("_", " ")

    def is_made_by(self, kind: type) -> bool:
        """Only the class's own body counts: a subclass may add what is unsound."""
        return vars(kind).get(self.value) is True


def claims_needed(subject: Puzzle[Any] | Task) -> list[Claim]:
    needed = []
    if subject.has_costs:
        needed.append(Claim.COSTS)
    if subject.has_conditional_effects:
        needed.append(Claim.CONDITIONAL_EFFECTS)
    return needed
