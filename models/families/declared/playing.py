"""How the page writes the actions of a puzzle of kind `task`."""

from saitan.models.families.declared.actions import Values
from saitan.models.families.declared.notation import RunNotation
from saitan.models.families.declared.runs import JOINT, Path
from saitan.models.families.paths import ONWARD
from saitan.models.families.playing import Playing, Wording
from saitan.models.puzzle import Puzzle
from saitan.models.task import Action


class DeclaredPlaying(Playing):
    def __init__(self, puzzle: Puzzle[Values]) -> None:
        super().__init__(puzzle)
        self.numbers_twins = not puzzle.plain.is_written_twice

    def places(self, action: Action) -> Path | None:
        notation = self.puzzle.notation
        if not isinstance(notation, RunNotation) or self.is_stop(action):
            return None
        return notation.path(action.name.removesuffix(ONWARD * self.continues(action)))

    def wording(self, action: Action) -> Wording:
        if self.puzzle.plain.is_written_twice:  # the plain rules may have other names
            return super().wording(action)
        if not self.continues(action):
            return Wording(action.name)
        return Wording("" if self.is_stop(action) else JOINT + action.name.removesuffix(ONWARD))
