"""A position as a line for each variable."""

from saitan.models.families.declared.actions import Values
from saitan.models.families.declared.rules import DeclaredRules
from saitan.models.parts.view import View


class DeclaredView(View[Values]):
    def __init__(self, rules: DeclaredRules) -> None:
        self.rules = rules

    def diagram(self, position: Values) -> str:
        return "\n".join(f"{name} = {value}" for name, value in self.rules.named(position).items())

    def goal_diagram(self) -> str:
        lines = []
        for name, v in self.rules.index.items():
            if v in self.rules.goal:
                values = sorted(map(str, self.rules.goal[v]))
                lines.append(f"{name} = {' or '.join(values)}")
        return "\n".join(lines)
