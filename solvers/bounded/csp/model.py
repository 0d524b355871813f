"""One horizon as a problem for python-constraint, which chooses the values and backtracks.

Variable t is the action of step t, counted from 1. The states are not variables: they follow from
the steps, and the library pays for every variable at every node. Each constraint propagates by
forward checking: when a step is assigned, it removes values from the domain of the next.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from constraint import Constraint, OptimizedBacktrackingSolver, Problem

from saitan.models.task import Task
from saitan.solvers.bounded.csp.path import IDLE, Path
from saitan.solvers.bounded.csp.pruning import Prunes

START = 0  # a dummy variable with one value, so that forward checking also narrows step 1


def find_plan(task: Task, horizon: int, rules: Iterable[Prunes]) -> list[int] | None:
    """A plan of at most `horizon` moves, or None if there is none."""
    if horizon == 0:
        return [] if task.is_goal(task.start) else None
    path = Path(task, horizon)
    steps = range(1, horizon + 1)
    problem = Problem(InTimeOrder())
    problem.addVariable(START, [IDLE])
    problem.addVariables(steps, range(IDLE, len(task.actions)))
    # The library calls them in this order, and the first keeps the path up to date for the rest.
    problem.addConstraint(LegalSteps(path))
    problem.addConstraint(EndsInTheGoal(path))
    for rule in rules:
        problem.addConstraint(NotPruned(path, rule))
    solution = problem.getSolution()
    if solution is None:
        return None
    return [solution[step] for step in steps if solution[step] != IDLE]


class InTimeOrder(OptimizedBacktrackingSolver):  # type: ignore[misc]
    """The library's search, with the steps assigned from first to last."""

    def getSortedVariables(self, domains: Mapping[int, Any], _: object) -> list[int]:  # noqa: N802
        return sorted(domains)


class OnEveryStep(Constraint):  # type: ignore[misc]
    """A constraint on all the steps, which narrows the first one that is not yet assigned."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def __call__(
        self,
        variables: Sequence[int],
        domains: Mapping[int, Any],
        assignments: Mapping[int, int],
        forwardcheck: object = False,
    ) -> bool:
        step = len(assignments) - 1
        if step != START:
            self.assigned(step, assignments[step])
        if step == self.path.horizon:
            return True
        domain = domains[step + 1]
        for a in self.excluded(domain):
            domain.hideValue(a)  # the library restores it when it backtracks
        return len(domain) > 0

    def assigned(self, step: int, a: int) -> None:
        """The library has given this step the action `a`."""

    def excluded(self, actions: Sequence[int]) -> list[int]:
        """Those of the actions that the next step cannot take."""
        raise NotImplementedError


class LegalSteps(OnEveryStep):
    """Each step takes a legal action until the goal holds, and idles from then on."""

    def assigned(self, step: int, a: int) -> None:
        self.path.take(step, a)

    def excluded(self, actions: Sequence[int]) -> list[int]:
        here = self.path.here
        allowed = {IDLE} if self.path.task.is_goal(here.state) else here.moves.keys()
        return [a for a in actions if a not in allowed]


class EndsInTheGoal(OnEveryStep):
    """Unless it idles, the last step leads to a goal state."""

    def excluded(self, actions: Sequence[int]) -> list[int]:
        if self.path.steps_left > 1:
            return []
        moves = self.path.here.moves
        return [a for a in actions if a != IDLE and not self.path.task.is_goal(moves[a])]


class NotPruned(OnEveryStep):
    """No step takes an action that the rule prunes."""

    def __init__(self, path: Path, rule: Prunes) -> None:
        super().__init__(path)
        self.rule = rule

    def excluded(self, actions: Sequence[int]) -> list[int]:
        return [a for a in actions if a != IDLE and self.rule(self.path, a)]
