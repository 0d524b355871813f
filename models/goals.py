"""A goal with alternatives: a state that meets any one of several conditions is a goal state."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from saitan.models.conditions import Condition
from saitan.models.errors import InputError

MAX_GOALS = 10_000


@dataclass(frozen=True)
class AnyOf(Mapping[int, frozenset[int]]):
    """Two or more alternatives. Read as a condition, it is the strongest that they all imply.

    The alternatives are stored in the goal, and not in the Task, so that replacing a Task's goal
    always replaces its alternatives too.
    """

    alternatives: tuple[Condition, ...]

    @cached_property
    def _implied(self) -> Condition:
        first, *others = self.alternatives
        shared = [v for v in first if all(v in other for other in others)]
        return {v: first[v].union(*(other[v] for other in others)) for v in shared}

    def __getitem__(self, v: int) -> frozenset[int]:
        return self._implied[v]

    def __iter__(self) -> Iterator[int]:
        return iter(self._implied)

    def __len__(self) -> int:
        return len(self._implied)


def any_of(alternatives: Iterable[Condition]) -> Condition:
    """The goal that any one of these conditions meets: `Task(..., goal=any_of([...]))`.

    Repeats are left out, and so are conditions that allow some variable no value, unless all do.
    If just one is left, or one is empty, the result is that ordinary condition.
    """
    distinct: dict[frozenset[tuple[int, frozenset[int]]], Condition] = {}
    for condition in alternatives:
        for each in alternatives_of(condition):
            distinct.setdefault(frozenset(each.items()), each)
        if len(distinct) > MAX_GOALS:
            raise InputError(f"the goal has more than {MAX_GOALS:,} alternatives, the limit")
    if not distinct:
        raise InputError("the goal needs one or more alternatives")
    if frozenset() in distinct:  # the empty condition holds everywhere
        return {}
    possible = [each for each in distinct.values() if all(each.values())]
    if not possible:
        return next(iter(distinct.values()))
    return possible[0] if len(possible) == 1 else AnyOf(tuple(possible))


def alternatives_of(goal: Condition) -> tuple[Condition, ...]:
    """An ordinary condition is its own only alternative."""
    return goal.alternatives if isinstance(goal, AnyOf) else (goal,)
