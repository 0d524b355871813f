"""The states from which an action with conditional effects leads to a given state.

A variable that the action may set got its new value from some effect, or kept it because none
fired. Each case requires something of the old state, so regressing the new value gives a necessary
condition on the old state. The states that meet all these conditions include every predecessor, and
each of them is then tested by applying the action.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import product

from saitan.certificates.checker.archive import Tick
from saitan.models.task import Action, Condition, State, Task


class Predecessors:
    """Predecessors under one action. A forbidden state has none, and does not count as one."""

    def __init__(self, task: Task, action: Action, tick: Tick) -> None:
        self.task = task
        self.action = action
        self.tick = tick
        self.before = partial(task.before, action)
        self.effects_on = defaultdict(list)
        for effect in action.conditional:
            self.effects_on[effect.variable].append(effect)
        self.regressed = cache(self._regressed)

    def of(self, state: State) -> Iterator[State]:
        if any(state[v] != x for v, x in self.action.effects.items()):
            return
        possible = [frozenset([x]) for x in state]
        for v in (*self.action.effects, *self.effects_on):
            possible[v] = self.before(v)
        for v in self.effects_on:
            for u, old_values in self.regressed(v, state[v]).items():
                possible[u] &= old_values
        for count, earlier in enumerate(product(*possible)):
            self.tick(f"states before {self.action.name}", count)
            leads_here = self.task.apply(self.action, earlier) == state
            if leads_here and not self.task.is_forbidden(earlier):
                yield earlier

    def _regressed(self, v: int, new: int) -> Condition:
        """A condition that held before the action, if `v` has this value after it."""
        cases = [effect.when for effect in self.effects_on[v] if effect.value == new]
        cases.append(self._untouched(v, new))
        cases = [case for case in cases if all(self.before(u) & case[u] for u in case)]
        regressed: dict[int, frozenset[int]] = {}
        for u in {v}.union(*cases):
            regressed[u] = frozenset().union(*(case.get(u, self.before(u)) for case in cases))
        return regressed

    def _untouched(self, v: int, old: int) -> Condition:
        """A condition that holds wherever `v` has this value and no effect on it applies."""
        known = {v: frozenset([old])}
        condition = dict(known)
        for when, _, _ in self.effects_on[v]:
            in_doubt = [u for u in when if not known.get(u, self.before(u)) <= when[u]]
            if not in_doubt:
                return {v: frozenset()}
            if len(in_doubt) == 1:  # so this is the part that fails
                (u,) = in_doubt
                condition[u] = condition.get(u, self.before(u)) - when[u]
        return condition
