"""Encoding 1: "some plan has at most T moves" as plain clauses. Stored certificates depend on
every clause and on their order, so this file is frozen; formulations are tuned elsewhere.

A refutation is a lower bound because a plan would satisfy the formula: of all shortest plans take
the first in the dictionary order that `order` gives, and pad it with idle steps. It has no pair of
neighbours that `check_pruning` accepts, or it would not be legal, shortest or first.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations

from saitan.certificates.checker.justification import Rejected, require
from saitan.models.task import Action, Condition, Task

VERSION = 1
Clause = list[int]


class Formula:
    """`pruned[a]` lists the actions that may not directly follow a. Action number A is idling."""

    def __init__(self, task: Task, horizon: int, pruned: Sequence[Sequence[int]]) -> None:
        self.task, self.horizon, self.pruned = task, horizon, pruned
        self.offsets = [0, *accumulate(len(variable.values) for variable in task.variables)]
        self.idle = len(task.actions)
        self.block = 2 * (self.offsets[-1] + self.idle + 1)  # each variable has a helper after it
        self.variables = self.block * (horizon + 1)

    def holds(self, t: int, v: int, x: int) -> int:
        return t * self.block + 2 * (self.offsets[v] + x) + 1

    def takes(self, t: int, a: int) -> int:
        return t * self.block + 2 * (self.offsets[-1] + a) + 1

    def clauses(self) -> Iterator[Clause]:
        task = self.task
        for t in range(self.horizon + 1):
            for v in range(len(task.variables)):
                yield from _exactly_one([self.holds(t, v, x) for x in task.domain(v)])
        yield from ([self.holds(0, v, x)] for v, x in enumerate(task.start))
        yield from ([literal] for literal in self._literals(self.horizon, task.goal))
        for t in range(self.horizon):
            yield from self._step(t)
            if t + 1 < self.horizon:
                yield from self._neighbours(t)

    def _literals(self, t: int, condition: Condition) -> Iterator[int]:
        for v, allowed in sorted(condition.items()):
            if len(allowed) == 1:
                yield self.holds(t, v, min(allowed))
            else:
                yield from (-self.holds(t, v, x) for x in self.task.domain(v) if x not in allowed)

    def _step(self, t: int) -> Iterator[Clause]:
        task, adders, removers = self.task, defaultdict(list), defaultdict(list)
        yield from _exactly_one([self.takes(t, a) for a in range(self.idle + 1)])
        for a, action in enumerate(task.actions):
            taken = self.takes(t, a)
            yield from ([-taken, literal] for literal in self._literals(t, action.pre))
            for v, x in sorted(action.effects.items()):
                yield [-taken, self.holds(t + 1, v, x)]
                adders[v, x].append(taken)
                for old in task.before(action, v) - {x}:
                    removers[v, old].append(taken)
        for v in range(len(task.variables)):
            for x in task.domain(v):
                yield [self.holds(t, v, x), -self.holds(t + 1, v, x), *adders[v, x]]
                yield [-self.holds(t, v, x), self.holds(t + 1, v, x), *removers[v, x]]
        for condition in task.forbidden:
            yield [self.takes(t, self.idle), *(-n for n in self._literals(t + 1, condition))]

    def _neighbours(self, t: int) -> Iterator[Clause]:
        yield [-self.takes(t, self.idle), self.takes(t + 1, self.idle)]
        if t == 0 and self.task.is_forbidden(self.task.start):
            return  # exchanging the first two moves could leave the start's condition standing
        everything = set(range(self.idle + 1))
        for a, banned in enumerate(self.pruned):
            if banned:
                allowed = sorted(everything.difference(banned))
                yield [-self.takes(t, a), *(self.takes(t + 1, b) for b in allowed)]


def _exactly_one(literals: Clause) -> Iterator[Clause]:
    """In a long list, the helper `literal + 1` is true when that literal or an earlier one is."""
    yield literals
    if len(literals) <= 8:
        yield from ([-p, -q] for p, q in combinations(literals, 2))
        return
    for p, q in zip(literals, literals[1:], strict=False):  # noqa: RUF007
        yield from ([-p, p + 1], [-(p + 1), q + 1], [-(p + 1), -q])


def check_pruning(task: Task, order: Sequence[int], pruned: Sequence[Sequence[int]]) -> None:
    """Each pruned pair must be impossible, replaceable by fewer moves, or out of order."""
    actions, rank = task.actions, {a: place for place, a in enumerate(order)}
    require(sorted(order) == list(range(len(actions))), "the order must name each action once")
    require(len(pruned) <= len(actions), "pruning names an action that does not exist")
    doing: defaultdict[frozenset[tuple[int, int]], list[Action]] = defaultdict(list)
    for action in actions:
        doing[_changes(action.pre, dict(action.effects))].append(action)
    for a, banned in enumerate(pruned):
        for b in banned:
            require(b in rank, "pruning names an action that does not exist")
            first, second = actions[a], actions[b]
            if rank[b] < rank[a] and _exchangeable(task, first, second):
                continue
            needs = dict(first.pre)  # what the two together ask of the state before them
            for v, allowed in second.pre.items():
                if v not in first.effects:
                    needs[v] = task.before(first, v) & allowed
                elif first.effects[v] not in allowed:
                    needs[v] = frozenset()
            changes = _changes(needs, {**first.effects, **second.effects})
            if not all(needs.values()) or not changes:
                continue
            for other in doing.get(changes, ()):
                if all(v in needs and needs[v] <= allowed for v, allowed in other.pre.items()):
                    break
            else:
                raise Rejected(f"nothing justifies pruning {first.name} then {second.name}")


def _changes(before: Condition, effects: dict[int, int]) -> frozenset[tuple[int, int]]:
    return frozenset((v, x) for v, x in effects.items() if before.get(v) != frozenset([x]))


def _exchangeable(task: Task, first: Action, second: Action) -> bool:
    """Whether, wherever first then second is legal, so is second then first, to the same state."""
    return (
        first.effects.keys().isdisjoint(second.effects)
        and all(task.before(first, v) <= second.pre[v] for v in first.effects if v in second.pre)
        and all(x in first.pre[v] for v, x in second.effects.items() if v in first.pre)
        and not any(c.keys() & first.effects and c.keys() & second.effects for c in task.forbidden)
    )
