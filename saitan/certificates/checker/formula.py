"""Encoding 1: "some plan has at most T moves" as plain clauses. Stored certificates depend on
every clause and on their order, so those are frozen; formulations are tuned elsewhere.

A refutation is a lower bound because a plan would satisfy the formula. Take the shortest plan that
`pruning` shows to survive, and pad it with idle steps at its end. Set the literals `holds`,
`takes`, `fires` and `meets` to match that plan. Each method below then gives clauses that this
assignment satisfies.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations, pairwise

from .task import Condition, Task

VERSION = 1
MAX_PAIRWISE = 8  # "at most one" of more literals than this uses a sequential encoding
Clause = list[int]


class Formula:
    """The clauses for one Task and horizon. A clause is a list of literals, as in DIMACS.

    `pruned[a]` lists the actions that may not directly follow a. Idling is one more action, the
    last. Each time has a block of Boolean variables: the facts, and then the actions. They have the
    odd numbers, and the even number after each is its auxiliary in `_exactly_one`. After all the
    blocks comes a variable for each step and conditional effect, and then, if the goal has
    alternatives, one for each of those.
    """

    def __init__(self, task: Task, horizon: int, pruned: Sequence[Sequence[int]]) -> None:
        self.task = task
        self.horizon = horizon
        self.pruned = pruned
        self.offsets = [0, *accumulate(len(variable.values) for variable in task.variables)]
        self.facts = self.offsets[-1]
        self.idle = len(task.actions)
        self.block = 2 * (self.facts + self.idle + 1)
        self.conditional = [
            (a, effect) for a, action in enumerate(task.actions) for effect in action.conditional
        ]
        self.blocks = self.block * (horizon + 1)
        self.before_goals = self.blocks + horizon * len(self.conditional)
        self.alternatives = task.goals if len(task.goals) > 1 else ()
        self.variables = self.before_goals + len(self.alternatives)

    def holds(self, t: int, v: int, x: int) -> int:
        """The literal for "after t steps, variable v has value x"."""
        return t * self.block + 2 * (self.offsets[v] + x) + 1

    def takes(self, t: int, a: int) -> int:
        """The literal for "action a leads from time t to time t + 1"."""
        return t * self.block + 2 * (self.facts + a) + 1

    def fires(self, t: int, e: int) -> int:
        """The literal for "conditional effect e happens between time t and time t + 1"."""
        return self.blocks + t * len(self.conditional) + e + 1

    def meets(self, g: int) -> int:
        """The literal for "the last state meets alternative g of the goal"."""
        return self.before_goals + g + 1

    def clauses(self) -> Iterator[Clause]:
        """The whole formula, in its frozen order."""
        yield from self._one_value_each()
        yield from self._start_and_goal()
        if self.alternatives:
            yield from self._some_alternative()
        for t in range(self.horizon):
            yield from self._one_action(t)
            yield from self._preconditions_and_effects(t)
            yield from self._conditional_effects(t)
            yield from self._frame(t)
            yield from self._nothing_forbidden(t)
            if t + 1 < self.horizon:
                yield from self._consecutive_actions(t)

    def _one_value_each(self) -> Iterator[Clause]:
        for t in range(self.horizon + 1):
            for v in range(len(self.task.variables)):
                yield from _exactly_one([self.holds(t, v, x) for x in self.task.domain(v)])

    def _start_and_goal(self) -> Iterator[Clause]:
        for v, x in enumerate(self.task.start):
            yield [self.holds(0, v, x)]
        goals = self.task.goals
        shared = [v for v in goals[0] if all(v in goal for goal in goals)]
        implied = {v: frozenset().union(*(goal[v] for goal in goals)) for v in shared}
        for literal in self._literals(self.horizon, implied):
            yield [literal]

    def _some_alternative(self) -> Iterator[Clause]:
        """The goal above is only what all the alternatives imply. One must hold in full."""
        yield [self.meets(g) for g in range(len(self.alternatives))]
        for g, alternative in enumerate(self.alternatives):
            for literal in self._literals(self.horizon, alternative):
                yield [-self.meets(g), literal]

    def _one_action(self, t: int) -> Iterator[Clause]:
        return _exactly_one([self.takes(t, a) for a in range(self.idle + 1)])

    def _preconditions_and_effects(self, t: int) -> Iterator[Clause]:
        for a, action in enumerate(self.task.actions):
            taken = self.takes(t, a)
            for literal in self._literals(t, action.pre):
                yield [-taken, literal]
            for v, x in sorted(action.effects.items()):
                yield [-taken, self.holds(t + 1, v, x)]

    def _conditional_effects(self, t: int) -> Iterator[Clause]:
        """An effect fires exactly when its action is taken and its condition holds."""
        for e, (a, (when, v, x)) in enumerate(self.conditional):
            fires = self.fires(t, e)
            needs = [self.takes(t, a), *self._literals(t, when)]
            for literal in needs:
                yield [-fires, literal]
            yield [fires, *(-literal for literal in needs)]
            yield [-fires, self.holds(t + 1, v, x)]

    def _frame(self, t: int) -> Iterator[Clause]:
        """A fact becomes true only if an effect adds it, and false only if one may remove it."""
        task = self.task
        adders = defaultdict(list)
        removers = defaultdict(list)
        for a, action in enumerate(task.actions):
            taken = self.takes(t, a)
            for v, x in action.effects.items():
                adders[v, x].append(taken)
                for old in task.before(action, v) - {x}:
                    removers[v, old].append(taken)
            for v in sorted({effect.variable for effect in action.conditional}):
                for old in task.before(action, v):
                    removers[v, old].append(taken)
        for e, (_, (_, v, x)) in enumerate(self.conditional):
            adders[v, x].append(self.fires(t, e))
        for v in range(len(task.variables)):
            for x in task.domain(v):
                before = self.holds(t, v, x)
                after = self.holds(t + 1, v, x)
                yield [before, -after, *adders[v, x]]
                yield [-before, after, *removers[v, x]]

    def _nothing_forbidden(self, t: int) -> Iterator[Clause]:
        """After a real move, some part of each forbidden condition fails."""
        for condition in self.task.forbidden:
            fails = [-literal for literal in self._literals(t + 1, condition)]
            yield [self.takes(t, self.idle), *fails]

    def _consecutive_actions(self, t: int) -> Iterator[Clause]:
        """Only idling follows idling, and no pruned pair of actions is consecutive."""
        yield [-self.takes(t, self.idle), self.takes(t + 1, self.idle)]
        if t == 0 and self.task.is_forbidden(self.task.start):
            return  # exchanging the first two moves could leave the state still forbidden
        everything = set(range(self.idle + 1))
        for a, banned in enumerate(self.pruned):
            if banned:
                allowed = sorted(everything.difference(banned))
                followers = [self.takes(t + 1, b) for b in allowed]
                yield [-self.takes(t, a), *followers]

    def _literals(self, t: int, condition: Condition) -> Iterator[int]:
        """Literals that are all true exactly when the condition holds at time t."""
        for v, allowed in sorted(condition.items()):
            if len(allowed) == 1:
                yield self.holds(t, v, min(allowed))
                continue
            for x in self.task.domain(v):
                if x not in allowed:
                    yield -self.holds(t, v, x)


def _exactly_one(literals: Clause) -> Iterator[Clause]:
    """In a long list, auxiliary `literal + 1` is true when that literal or an earlier one is."""
    yield literals
    if len(literals) <= MAX_PAIRWISE:
        for p, q in combinations(literals, 2):
            yield [-p, -q]
        return
    for p, q in pairwise(literals):
        up_to_p = p + 1
        up_to_q = q + 1
        yield [-p, up_to_p]
        yield [-up_to_p, up_to_q]
        yield [-up_to_p, -q]
