"""A position as a line for each variable, or as a user's function draws it."""

from collections.abc import Callable

from saitan.models.drawing import grid
from saitan.models.errors import at
from saitan.models.families.declared.actions import Allowed, Values
from saitan.models.families.declared.copies import Value
from saitan.models.families.declared.positions import Position, failure
from saitan.models.families.declared.rules import DeclaredRules
from saitan.models.parts.view import UsersView, View

MOST_GOALS_SHOWN = 8
Draw = Callable[[dict[str, Value]], grid.Drawing]


class DeclaredView(View[Values]):
    def __init__(self, rules: DeclaredRules) -> None:
        self.rules = rules

    def diagram(self, position: Values) -> str:
        return "\n".join(f"{name} = {value}" for name, value in self.rules.named(position).items())

    def goal_diagram(self) -> str:
        goals = self.rules.goals
        shown = [self._pattern_diagram(goal) for goal in goals[:MOST_GOALS_SHOWN]]
        if len(goals) > 1:
            shown = [diagram or "anything" for diagram in shown]
        if len(goals) > MOST_GOALS_SHOWN:
            shown.append(f"{len(goals) - MOST_GOALS_SHOWN:,} more, not shown")
        return "\nor\n".join(shown)

    def _pattern_diagram(self, pattern: Allowed) -> str:
        lines = []
        for name, v in self.rules.index.items():
            if v in pattern:
                values = sorted(map(str, pattern[v]))
                lines.append(f"{name} = {' or '.join(values)}")
        return "\n".join(lines)


class DrawnView(UsersView[Values], DeclaredView):
    def __init__(self, name: str, rules: DeclaredRules, draw: Draw) -> None:
        super().__init__(rules)
        self.name = name
        self.draw = draw

    def drawn(self, position: Values) -> str | list[list[str]]:
        s = Position(self.rules.named(position))
        try:
            drawing = self.draw(s)
        except Exception as error:
            raise failure(f"{self.name}: draw", s, error) from error
        with at(f"{self.name}: draw"):
            return grid.checked(drawing)
