"""Admissible heuristics for `csp`, each a sum over single variables."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from saitan.models.task import Action, State, Task

Weights = Mapping[int, Sequence[int]]  # for some of the goal's variables, a weight for each value


class Change(NamedTuple):
    """An action may take a variable from any of the `old` values to the `new` one."""

    variable: int
    old: frozenset[int]
    new: int


class PotentialHeuristic:
    """A state's potential is the sum of its values' weights. A value that the goal allows weighs 0.

    So a goal state has potential 0, and no action lowers a potential by more than `max_decrease`.
    A state whose potential is above `max_decrease` times the steps left cannot reach the goal in
    time. That holds for any such weights.
    """

    def __init__(self, weights: Weights, changes: Sequence[Sequence[Change]]) -> None:
        self.weights = weights
        self.max_decrease = max(map(self._max_decrease, changes), default=0)

    def rules_out(self, state: State, steps_left: int) -> bool:
        potential = sum(weights[state[v]] for v, weights in self.weights.items())
        return potential > self.max_decrease * steps_left

    def _max_decrease(self, changes: Sequence[Change]) -> int:
        """For one action. An increase counts as 0, since a conditional effect may not happen."""
        decreases: defaultdict[int, int] = defaultdict(int)
        for v, old, new in changes:
            if v in self.weights and old:
                highest = max(self.weights[v][x] for x in old)
                decreases[v] = max(decreases[v], highest - self.weights[v][new])
        return sum(decreases.values())


def heuristics(task: Task) -> list[PotentialHeuristic]:
    """Goal counting, the sum of the variables' goal distances, and each long distance alone."""
    changes = [list(_changes(task, action)) for action in task.actions]
    unmet = {}
    for v in _independent_goals(task, changes):
        unmet[v] = [0 if x in task.goal[v] else 1 for x in task.domain(v)]
    distances = _distances(task, changes)
    alone = [{v: weights} for v, weights in distances.items() if max(weights) > 2]
    return [PotentialHeuristic(weights, changes) for weights in (unmet, distances, *alone)]


def _changes(task: Task, action: Action) -> Iterator[Change]:
    for v, x in action.effects.items():
        yield Change(v, task.before(action, v), x)
    for when, v, x in action.conditional:
        old = task.before(action, v)
        yield Change(v, old & when.get(v, old), x)


def _independent_goals(task: Task, changes: Sequence[Sequence[Change]]) -> list[int]:
    """Some of the goal's variables, no two of which get a wanted value from one action."""
    achievers: dict[int, set[int]] = {v: set() for v in task.goal}
    for a, of_action in enumerate(changes):
        for v, _, new in of_action:
            if new in task.goal.get(v, ()):
                achievers[v].add(a)
    chosen = []
    used: set[int] = set()
    for v in sorted(achievers, key=lambda v: len(achievers[v])):
        if used.isdisjoint(achievers[v]):
            chosen.append(v)
            used |= achievers[v]
    return chosen


def _distances(task: Task, changes: Sequence[Sequence[Change]]) -> Weights:
    """For each value of a goal's variable, its goal distance in the domain transition graph."""
    sources: defaultdict[tuple[int, int], set[int]] = defaultdict(set)
    for of_action in changes:
        for v, old, new in of_action:
            sources[v, new] |= old
    distances = {}
    for v, wanted in task.goal.items():
        found = dict.fromkeys(wanted, 0)
        queue = list(wanted)
        for new in queue:  # it grows as it is read
            for x in sources[v, new].difference(found):
                found[x] = found[new] + 1
                queue.append(x)
        dead_end = max(found.values(), default=0) + 1
        distances[v] = [found.get(x, dead_end) for x in task.domain(v)]
    return distances
