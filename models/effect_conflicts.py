"""Find two conditional effects that can give one variable different values at once.

Testing every pair is too slow for a copy of a variable with many values. So the effects are first
sorted by the value of a variable that they all read, and only those that stay together are paired.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from saitan.models.conditions import Condition, may_hold_together
from saitan.models.errors import InputError

MAX_COMPARISONS = 3_000_000  # in one Task

_Case = tuple[Condition, int]  # a condition, and the value that is given where it holds


class ConflictFinder:
    """One instance checks all the actions of a Task, so that they share the limit on work."""

    def __init__(self) -> None:
        self._comparisons = 0

    def conflicting_variable(
        self, pre: Condition, effects: Iterable[tuple[Condition, int, int]]
    ) -> int | None:
        """A variable to which two effects give different values in some state where `pre` holds."""
        cases = defaultdict(list)
        for when, v, x in effects:
            narrowed = {w: xs & pre[w] if w in pre else xs for w, xs in when.items()}
            if all(narrowed.values()):
                cases[v].append((narrowed, x))
        for v, cases_of_v in cases.items():
            if self._two_clash(cases_of_v):
                return v
        return None

    def _two_clash(self, cases: Sequence[_Case]) -> bool:
        pending: list[tuple[Sequence[_Case], frozenset[int]]] = [(cases, frozenset())]
        while pending:
            group, sorted_by = pending.pop()
            if len({x for _, x in group}) < 2:
                continue
            read_by_all = set(group[0][0]).intersection(*(when for when, _ in group)) - sorted_by
            if read_by_all:
                size, v = min((sum(len(when[v]) for when, _ in group), v) for v in read_by_all)
                self._spend(size - len(group))  # a case goes to one part for each value it allows
                pending += [(part, sorted_by | {v}) for part in _parts(group, v) if len(part) > 1]
            elif self._a_pair_clashes(group):
                return True
        return False

    def _a_pair_clashes(self, cases: Sequence[_Case]) -> bool:
        self._spend(len(cases) * (len(cases) - 1) // 2)
        pairs = combinations(cases, 2)
        return any(x != y and may_hold_together(first, second) for (first, x), (second, y) in pairs)

    def _spend(self, comparisons: int) -> None:
        self._comparisons += comparisons
        if self._comparisons > MAX_COMPARISONS:
            raise InputError(
                "there are too many conditional effects on one variable: telling whether two "
                f"can clash takes more than {MAX_COMPARISONS:,} comparisons, the limit"
            )


def _parts(cases: Sequence[_Case], v: int) -> Iterable[list[_Case]]:
    """For each value of `v`, the cases that allow it."""
    parts = defaultdict(list)
    for case in cases:
        when, _ = case
        for x in when[v]:
            parts[x].append(case)
    return parts.values()
