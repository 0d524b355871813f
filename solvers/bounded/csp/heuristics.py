"""How far a state is from the goal at the least, judged from one variable at a time."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from saitan.models.task import Action, State, Task

Scores = Mapping[int, Sequence[int]]  # for some of the goal's variables, a score for each value


class Change(NamedTuple):
    """An action may take a variable from any of the `old` values to the `new` one."""

    variable: int
    old: frozenset[int]
    new: int


class Measure:
    """A state's score is the sum of its values' scores. A value that the goal allows scores 0.

    So a goal state scores 0, and no action lowers a score by more than `most`. A state that scores
    more than `most` times the steps left cannot reach the goal in time. That holds for any scores.
    """

    def __init__(self, scores: Scores, changes: Sequence[Sequence[Change]]) -> None:
        self.scores = scores
        self.most = max(map(self._greatest_fall, changes), default=0)

    def rules_out(self, state: State, steps_left: int) -> bool:
        score = sum(scores[state[v]] for v, scores in self.scores.items())
        return score > self.most * steps_left

    def _greatest_fall(self, changes: Sequence[Change]) -> int:
        """Of one action. A rise counts as no fall, since a conditional effect may not happen."""
        falls: defaultdict[int, int] = defaultdict(int)
        for v, old, new in changes:
            if v in self.scores and old:
                highest = max(self.scores[v][x] for x in old)
                falls[v] = max(falls[v], highest - self.scores[v][new])
        return sum(falls.values())


def measures(task: Task) -> list[Measure]:
    """A count of unmet goals, the sum of the variables' own distances, and each long one alone."""
    changes = [list(_changes(task, action)) for action in task.actions]
    unmet = {}
    for v in _met_one_at_a_time(task, changes):
        unmet[v] = [0 if x in task.goal[v] else 1 for x in task.domain(v)]
    distances = _distances(task, changes)
    alone = [{v: scores} for v, scores in distances.items() if max(scores) > 2]
    return [Measure(scores, changes) for scores in (unmet, distances, *alone)]


def _changes(task: Task, action: Action) -> Iterator[Change]:
    for v, x in action.effects.items():
        yield Change(v, task.before(action, v), x)
    for when, v, x in action.conditional:
        old = task.before(action, v)
        yield Change(v, old & when.get(v, old), x)


def _met_one_at_a_time(task: Task, changes: Sequence[Sequence[Change]]) -> list[int]:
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


def _distances(task: Task, changes: Sequence[Sequence[Change]]) -> Scores:
    """For each value of a goal's variable, the fewest changes that lead to a wanted value."""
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
