"""Pairs of facts that are never true together in a reachable state (the h2 mutexes of planning).

Call two facts *compatible* if the start has both, or if a usable action can leave both true. That
is so if it sets both, or if it sets one and the other is compatible with all its preconditions and
is not overwritten. An action is usable if its preconditions are compatible. By induction on the
number of moves, all the facts of a reachable state are compatible. Forbidden conditions are
ignored, which only makes more pairs compatible. A set of facts is an integer, with a bit for each.

A conditional effect is treated as an action of its own, with its condition added to the
precondition. Its fact is compatible with those of the other effects that may fire at the same time,
and with any old fact that no effect is sure to overwrite.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from saitan.models.task import Action, Condition, Task

MAX_FACTS = 2000  # the pairs are quadratic
MAX_WORK = 3_000_000  # facts looked up, over all the rounds: about a second


class _Effect(NamedTuple):
    """A conditional effect, in sets of facts."""

    asked: dict[int, int]
    """For each variable of its condition, the facts that it allows."""
    variable: int
    fact: int

    def may_apply(self, possible: int) -> bool:
        return all(possible & facts for facts in self.asked.values())


class ReachablePairs:
    """For each fact, the facts that may be true with it. A reachable fact counts itself."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.first = [0, *accumulate(len(variable.values) for variable in task.variables)]
        """The number of each variable's first fact."""
        self.facts_of = [
            (1 << self.first[v + 1]) - (1 << self.first[v]) for v in range(len(task.variables))
        ]
        self.reached = sum(self._bit(v, x) for v, x in enumerate(task.start))
        self.of = [0] * self.first[-1]
        """For each fact, the set of facts that are compatible with it."""
        for fact in _members(self.reached):
            self.of[fact] = self.reached

    def complete(self) -> bool:
        """Iterate to the fixed point. Returns False if that is too slow; no pair is then valid."""
        work_of_a_round = 1
        for action in self.task.actions:
            work_of_a_round += sum(map(len, action.pre.values())) + len(action.effects)
            work_of_a_round += len(action.conditional) ** 2
            for effect in action.conditional:
                work_of_a_round += sum(map(len, effect.when.values()))
        for _ in range(MAX_WORK // work_of_a_round):
            known = list(self.of)
            for action in self.task.actions:
                self._apply(action)
            if self.of == known:
                return True
        return False

    def values(self, facts: int, v: int) -> frozenset[int]:
        """The values of `v` among `facts`."""
        return frozenset(_members((facts & self.facts_of[v]) >> self.first[v]))

    def _bit(self, v: int, x: int) -> int:
        return 1 << (self.first[v] + x)

    def _compatible(self, condition: Condition) -> int:
        """The facts that may be true where `condition` holds."""
        possible = self.reached
        for v, allowed in condition.items():
            with_any = 0
            for x in allowed:
                with_any |= self.of[self.first[v] + x]
            possible &= with_any
        return possible

    def _apply(self, action: Action) -> None:
        before = self._compatible(action.pre)
        if not all(before & self.facts_of[v] for v in action.pre):
            return
        effects = [self._effect(*effect) for effect in action.conditional]
        after = self._after(action, effects, before)
        for v, x in action.effects.items():
            self._set(v, x, after)
        for effect, (when, v, x) in zip(effects, action.conditional, strict=True):
            there = before & self._compatible(when)
            if effect.may_apply(there):
                after = self._after(action, effects, there)
                self._set(v, x, (after & ~self.facts_of[v]) | effect.fact)

    def _effect(self, when: Condition, v: int, x: int) -> _Effect:
        asked = {u: sum(self._bit(u, y) for y in allowed) for u, allowed in when.items()}
        return _Effect(asked, v, self._bit(v, x))

    def _after(self, action: Action, effects: list[_Effect], before: int) -> int:
        """The facts that may be true after the action, if only these may be true before it."""
        after = before
        if effects:
            applying = [effect for effect in effects if effect.may_apply(before)]
            after &= ~self._overwritten(applying, before)
            for effect in applying:
                after |= effect.fact
        for v, x in action.effects.items():
            after &= ~self.facts_of[v]
            after |= self._bit(v, x)
        return after

    def _overwritten(self, effects: list[_Effect], before: int) -> int:
        """Facts that some effect is sure to overwrite, as when a copy has a case for each value."""
        cases: defaultdict[tuple[int, int], int] = defaultdict(int)  # by target and source
        overwritten = 0
        for asked, v, _ in effects:
            in_doubt = [u for u, facts in asked.items() if before & self.facts_of[u] & ~facts]
            if not in_doubt:
                overwritten |= self.facts_of[v]
            elif len(in_doubt) == 1:
                (source,) = in_doubt
                cases[v, source] |= asked[source]
        for (v, source), covered in cases.items():
            if source == v:
                overwritten |= covered
            elif not before & self.facts_of[source] & ~covered:
                overwritten |= self.facts_of[v]
        return overwritten

    def _set(self, v: int, x: int, compatible: int) -> None:
        """Note that a move can leave `v` at `x`, together with any of these facts."""
        self.reached |= compatible
        fact = self.first[v] + x
        for other in _members(compatible & ~self.of[fact]):
            self.of[other] |= 1 << fact
        self.of[fact] |= compatible


def implications(task: Task) -> Iterator[tuple[int, int, Condition]]:
    """Each (v, x, condition) such that the condition holds in reachable states where v is x."""
    if sum(len(variable.values) for variable in task.variables) > MAX_FACTS:
        return
    pairs = ReachablePairs(task)
    if not pairs.complete():
        return
    for v in range(len(task.variables)):
        for x in task.domain(v):
            compatible = pairs.of[pairs.first[v] + x]
            if not compatible:
                yield v, x, {v: frozenset()}
                continue
            # Each pair is stated once, under the first of its two variables.
            ruled_out = pairs.reached & ~compatible
            later = range(v + 1, len(task.variables))
            narrowed = [w for w in later if ruled_out & pairs.facts_of[w]]
            if narrowed:
                yield v, x, {w: pairs.values(compatible, w) for w in narrowed}


def _members(facts: int) -> Iterator[int]:
    while facts:
        lowest = facts & -facts
        yield lowest.bit_length() - 1
        facts ^= lowest
