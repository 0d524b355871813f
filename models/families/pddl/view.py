"""Positions and the goal, written in PDDL."""

from saitan.models.families.pddl.problem import Problem, conjuncts, text_of, written
from saitan.models.families.pddl.rules import Facts
from saitan.models.parts.view import View


class PddlView(View[Facts]):
    def __init__(self, problem: Problem) -> None:
        self.goal = problem.goal

    def diagram(self, position: Facts) -> str:
        return "\n".join(map(text_of, sorted(position))) or "no fact is true"

    def goal_diagram(self) -> str:
        return "\n".join(written(part, {}) for part in conjuncts(self.goal))
