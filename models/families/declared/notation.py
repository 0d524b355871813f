"""The notation of a puzzle with `paths`: a run may be written whole, or a step at a time."""

from collections.abc import Iterable

from saitan.models.errors import MoveError, quoted
from saitan.models.families.declared.actions import Values
from saitan.models.families.declared.rules import DeclaredRules
from saitan.models.families.declared.runs import JOINT, Path, runs
from saitan.models.parts.named_moves import NamedMoves


class RunNotation(NamedMoves[Values]):
    rules: DeclaredRules

    def __init__(self, rules: DeclaredRules, names: Iterable[str]) -> None:
        super().__init__(rules, names, complete=True)

    def is_name(self, line: str) -> bool:
        return all(map(super().is_name, line.split(JOINT)))

    def read(self, position: Values, written: str, previous: str | None) -> str:
        """The rules list only one run for each path and result, so another is read as that one."""
        names: list[str] = []
        here = position
        for part in written.split(JOINT):
            legal = {unique: after for unique, _, after in self.rules.steps(here)}
            name = self.one_of(list(legal), part.strip())
            if names and not self.continues(names[-1], name):
                raise MoveError(f"{quoted(name)} does not start where {quoted(names[-1])} ends")
            names.append(name)
            here = legal[name]
        if len(names) == 1:
            return names[0]
        meant = self.path(JOINT.join(names)), here
        listed = runs(position, self.rules.steps, self.rules.paths)
        return next(name for name, path, after in listed if (path, after) == meant)

    def continues(self, previous: str, move: str) -> bool:
        before, after = self.path(previous), self.path(move)
        return before is not None and after is not None and before.target == after.origin

    def path(self, move: str) -> Path | None:
        steps = [self.rules.paths.get(self.rules.given_name(step)) for step in move.split(JOINT)]
        return steps[0] and steps[-1] and Path(steps[0].origin, steps[-1].target)
