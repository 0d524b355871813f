"""Find states in a list, exactly: there is no hashing, so no two states can be confused.

A state may be too long for one integer, so its variables are split into groups. Each group gives a
state an integer *key*. That combines the state's values in the group with the *rank* of its key for
the previous group, which is that key's index among the sorted keys of the list. So two states have
the same key exactly when they agree on the variables of this group and all earlier ones.
"""

from collections.abc import Iterable, Sequence
from math import prod

import numpy as np

from saitan.certificates.checker.archive import Tick
from saitan.certificates.checker.estimates.members import Batch, Numbers
from saitan.certificates.checker.rejection import require

ABSENT = -1
KEYS = 2**62  # every key is below this
FEW_KEYS = 2**12  # more than these are searched far faster in rising order


class Index:
    """The index of each state in a list of `count` states, which must all differ."""

    def __init__(
        self, sizes: Sequence[int], count: int, batches: Iterable[Batch], what: str, tick: Tick
    ) -> None:
        self.sizes = sizes
        self.groups = _groups(sizes, KEYS // max(count, 1))
        digits: list[list[Numbers]] = [[np.zeros(0, np.int64)] for _ in self.groups]
        for batch in batches:
            for group, pieces in zip(self.groups, digits, strict=True):
                pieces.append(self._digits(group, batch))

        self.sorted_keys: list[Numbers] = []
        ranks = np.zeros(count, np.int64)
        for group in self.groups:
            tick(f"sorting {what}", len(self.sorted_keys))
            keys = ranks * self._span(group) + np.concatenate(digits.pop(0))
            sorted_keys, ranks = np.unique(keys, return_inverse=True)
            self.sorted_keys.append(sorted_keys)
        require(len(self.sorted_keys[-1]) == count, f"{what} repeat")
        self.places = np.empty(count, np.int64)
        """Each state's index in the list, by the rank of its last key."""
        self.places[ranks] = np.arange(count)

    def find(self, batch: Batch) -> Numbers:
        """Each state's index in the list, or ABSENT."""
        length = batch.shape[1]
        if not len(self.places):
            return np.full(length, ABSENT)
        ranks = np.zeros(length, np.int64)
        is_listed = np.ones(length, bool)
        for group, sorted_keys in zip(self.groups, self.sorted_keys, strict=True):
            keys = ranks * self._span(group) + self._digits(group, batch)
            ranks = _nearest(sorted_keys, keys)
            is_listed &= sorted_keys[ranks] == keys
        return np.where(is_listed, self.places[ranks], ABSENT)

    def _span(self, group: list[int]) -> int:
        return prod(self.sizes[v] for v in group)

    def _digits(self, group: list[int], batch: Batch) -> Numbers:
        """Each state's values in the group, as the digits of one number below the group's span."""
        number = np.zeros(batch.shape[1], np.int64)
        for v in group:
            number *= self.sizes[v]
            number += batch[v]
        return number


def _groups(sizes: Sequence[int], widest_span: int) -> list[list[int]]:
    """The variables, in one or more groups."""
    groups: list[list[int]] = [[]]
    span = 1
    for v, size in enumerate(sizes):
        if span * size > widest_span:
            groups.append([])
            span = 1
        groups[-1].append(v)
        span *= size
    return groups


def _nearest(sorted_keys: Numbers, keys: Numbers) -> Numbers:
    """Each key's rank, or some other rank if it is not among the sorted keys."""
    if len(sorted_keys) <= FEW_KEYS:
        ranks = np.searchsorted(sorted_keys, keys)
    else:
        rising = np.argsort(keys)
        ranks = np.empty(len(keys), np.int64)
        ranks[rising] = np.searchsorted(sorted_keys, keys[rising])
    return np.minimum(ranks, len(sorted_keys) - 1)
