"""What a page needs, besides the Task, to let a reader play: its facts drawn, its actions written.

The page's script knows no family. A family only says how to show its Task's facts and actions.
"""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from saitan.models.drawing.scene import Placed, Scene
from saitan.models.families.paths import ONWARD
from saitan.models.puzzle import Puzzle
from saitan.models.task import Action, Task


class Glyph(NamedTuple):
    """A part of a picture in text. Those of one row are joined, in the order of their columns."""

    text: str
    column: int
    row: int


class Ground(NamedTuple):
    """A scene without its pieces."""

    items: tuple[Placed, ...]
    width: float
    height: float


Mark = Placed | Glyph | Ground
Marks = Mapping[int, Mapping[int, Sequence[Mark]]]
"""For some variables, in the order of drawing, what each of some values draws."""


class Wording(NamedTuple):
    """An action in words. The wordings of a run's actions are concatenated."""

    written: str
    """As `verify` reads it."""
    shown: str = ""
    """As players say it, if that differs."""


class Playing:
    """The defaults suit any Task: a line for each variable, and steps as planners write them."""

    between_moves = "\n"
    numbers_twins = False
    """Whether a second legal move with one name is written `name #2`."""
    stacking = 0.0
    """The height by which a variable's marks are lifted, for each earlier one with its value."""

    def __init__(self, puzzle: Puzzle[Any]) -> None:
        self.puzzle = puzzle

    @property
    def task(self) -> Task:
        return self.puzzle.task

    def marks(self) -> Marks:
        variables = self.task.variables
        return {
            v: {x: [Glyph(f"{name} = {value}", 0, v)] for x, value in enumerate(values)}
            for v, (name, values) in enumerate(variables)
            if v not in self.task.at_rest
        }

    def backdrop(self) -> Sequence[Mark]:
        """What every position has, under the other marks."""
        return []

    def places(self, action: Action) -> tuple[Hashable, Hashable] | None:
        """Where a piece starts and ends, if a move that starts there next may continue it."""
        return None

    def wording(self, action: Action) -> Wording:
        if self.continues(action):
            return Wording(f"\n({action.name})", f", {action.name}")
        return Wording(f"({action.name})", action.name)

    def continues(self, action: Action) -> bool:
        """Whether an action is a later step of a run, or its stop."""
        return self.task.moves_in_steps and action.cost == 0

    def is_stop(self, action: Action) -> bool:
        return self.continues(action) and not action.name.endswith(ONWARD)

    def named_pieces(self) -> Mapping[Placed, str]:
        """The start's pieces, if alike ones have names of their own, which the Task forgets.

        Each keeps its shape as it moves, and its name is put before its moves.
        """
        return {}

    def rules_in_japanese(self) -> str | None:
        return None


class ScenePlaying(Playing):
    """For a family whose positions are scenes, all on one ground."""

    def backdrop(self) -> Sequence[Mark]:
        return marks_in(self.puzzle.view.scene(self.puzzle.plain.start))[:1]


def marks_in(scene: Scene | str) -> list[Mark]:
    if isinstance(scene, Scene):
        return [Ground(scene.ground, scene.width, scene.height), *scene.pieces]
    return [Glyph(line, 0, row) for row, line in enumerate(scene.split("\n"))]
