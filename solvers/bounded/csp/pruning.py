"""The pruning rules of `csp`. Each says whether to prune a legal action as the next step.

Rules that are each sound can together lose every optimum. So all keep one plan: of the shortest
plans, the first in lexicographic order of the actions' numbers. A rule prunes an action only if
every plan within the horizon that continues with it can be made shorter or lexicographically
smaller.

The rules compare whole states, as `Task.apply` gives them. So conditional effects and forbidden
states need no argument of their own.
"""

from collections.abc import Callable
from itertools import pairwise

from saitan.models.task import Task
from saitan.solvers.bounded.csp.heuristics import heuristics
from saitan.solvers.bounded.csp.path import Path

Prunes = Callable[[Path, int], bool]


def all_rules(task: Task) -> dict[str, Prunes]:
    """By name, in the order in which they are tried."""
    return {"too far": TooFar(task), "twin": twin, "detour": detour, "out of order": out_of_order}


class TooFar:
    """The action leads to a state whose heuristic value is more than the steps left.

    Sound because no plan within the horizon has such a state: see `PotentialHeuristic`.
    """

    def __init__(self, task: Task) -> None:
        self.heuristics = heuristics(task)

    def __call__(self, path: Path, a: int) -> bool:
        after = path.here.moves[a]
        steps_left = path.steps_left - 1
        return any(heuristic.rules_out(after, steps_left) for heuristic in self.heuristics)


def twin(path: Path, a: int) -> bool:
    """An action with a lower number leads from here to the same state.

    Sound because taking that action gives a plan as short, and lexicographically smaller.
    """
    return path.here.first_action_to[path.here.moves[a]] < a


def detour(path: Path, a: int) -> bool:
    """The action leads back to the start, or to a state one move from an earlier position.

    Sound because going there directly gives a shorter plan.
    """
    after = path.here.moves[a]
    if after == path.task.start:
        return True
    return any(after in earlier.first_action_to for earlier in path.positions[:-1])


def out_of_order(path: Path, a: int) -> bool:
    """The action can be moved back, one exchange at a time, past one with a higher number.

    Each exchange is played out: both moves must be legal in the other order, and end in the same
    state. Sound because the plan is then as short, and lexicographically smaller.
    """
    for later, earlier in pairwise(reversed(path.positions)):
        if a not in earlier.moves:
            return False
        passed = path.task.actions[later.arrived_by]
        if path.task.apply(passed, earlier.moves[a]) != later.moves[a]:
            return False
        if a < later.arrived_by:
            return True
    return False
