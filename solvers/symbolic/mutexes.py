"""Pairs of facts that no state within reach of the start has (the h2 mutexes of planning).

Call two facts *companions* if the start has both, or if a usable action can leave both true: it
sets both, or it sets one and the other can stand beside all its preconditions and is not
overwritten. An action is usable if its preconditions can stand together. By induction on the number
of moves, all the facts of a reachable state are companions. Forbidden conditions are ignored, which
only makes more companions. A set of facts is an integer, with a bit for each fact.
"""

from collections.abc import Iterator
from itertools import accumulate

from saitan.models.task import Action, Condition, Task

MAX_FACTS = 2000  # the pairs are quadratic
MAX_WORK = 3_000_000  # facts looked up, over all the rounds: about a second


class Companions:
    """For each fact, the facts that may be true with it. A fact in reach is its own companion."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.first = [0, *accumulate(len(variable.values) for variable in task.variables)]
        """The number of each variable's first fact."""
        self.facts_of = [
            (1 << self.first[v + 1]) - (1 << self.first[v]) for v in range(len(task.variables))
        ]
        self.reached = sum(self._bit(v, x) for v, x in enumerate(task.start))
        self.of = [0] * self.first[-1]
        for fact in _members(self.reached):
            self.of[fact] = self.reached

    def complete(self) -> bool:
        """Take the actions until nothing is new. If that is too slow, nothing may be concluded."""
        work_of_a_round = 1
        for action in self.task.actions:
            work_of_a_round += sum(map(len, action.pre.values())) + len(action.effects)
        for _ in range(MAX_WORK // work_of_a_round):
            known = list(self.of)
            for action in self.task.actions:
                self._take(action)
            if self.of == known:
                return True
        return False

    def values(self, facts: int, v: int) -> frozenset[int]:
        """The values of `v` among `facts`."""
        return frozenset(_members((facts & self.facts_of[v]) >> self.first[v]))

    def _bit(self, v: int, x: int) -> int:
        return 1 << (self.first[v] + x)

    def _beside(self, condition: Condition) -> int:
        """The facts that may be true where `condition` holds."""
        possible = self.reached
        for v, allowed in condition.items():
            beside_any = 0
            for x in allowed:
                beside_any |= self.of[self.first[v] + x]
            possible &= beside_any
        return possible

    def _take(self, action: Action) -> None:
        after = self._beside(action.pre)
        if not all(after & self.facts_of[v] for v in action.pre):
            return
        for v, x in action.effects.items():
            after &= ~self.facts_of[v]
            after |= self._bit(v, x)
        self.reached |= after
        for v, x in action.effects.items():
            fact = self.first[v] + x
            for other in _members(after & ~self.of[fact]):
                self.of[other] |= 1 << fact
            self.of[fact] |= after


def implications(task: Task) -> Iterator[tuple[int, int, Condition]]:
    """Each (v, x, condition) such that the condition holds in reachable states where v is x."""
    if sum(len(variable.values) for variable in task.variables) > MAX_FACTS:
        return
    companions = Companions(task)
    if not companions.complete():
        return
    for v in range(len(task.variables)):
        for x in task.domain(v):
            beside = companions.of[companions.first[v] + x]
            if not beside:
                yield v, x, {v: frozenset()}
                continue
            # Each pair is stated once, under the first of its two variables.
            ruled_out = companions.reached & ~beside
            later = range(v + 1, len(task.variables))
            narrowed = [w for w in later if ruled_out & companions.facts_of[w]]
            if narrowed:
                yield v, x, {w: companions.values(beside, w) for w in narrowed}


def _members(facts: int) -> Iterator[int]:
    while facts:
        lowest = facts & -facts
        yield lowest.bit_length() - 1
        facts ^= lowest
