"""Find states in a list, exactly: two states have the same key only if they are equal."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..archive import Tick
from ..rejection import require
from .members import Batch, Numbers

Keys = NDArray[np.uint64]
"""`keys[w]` holds word w of each state's key."""

ABSENT = -1
WORD_VALUES = 2**64
MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2^64 divided by the golden ratio, as in Knuth's hashing


class Packing:
    """A state's key has its values as the digits of one or more words."""

    def __init__(self, sizes: Sequence[int]) -> None:
        self.sizes = sizes
        self.words: list[list[int]] = [[]]
        """The variables in each."""
        span = 1
        for v, size in enumerate(sizes):
            if span * size > WORD_VALUES:
                self.words.append([])
                span = 1
            self.words[-1].append(v)
            span *= size

    def keys(self, states: Batch) -> Keys:
        keys = np.zeros((len(self.words), states.shape[1]), np.uint64)
        for word, variables in zip(keys, self.words, strict=True):
            for v in variables:
                word *= np.uint64(self.sizes[v])
                word += states[v]
        return keys


class Index:
    """A hash table with linear probing, from each key of a list to its place in the list."""

    def __init__(self, batches: Sequence[Keys], what: str, tick: Tick) -> None:
        self.keys = np.hstack(batches) if batches else np.empty((1, 0), np.uint64)
        count = self.keys.shape[1]
        self.bits = (4 * count + 1).bit_length()  # a sparse table needs few rounds of probing
        self.table = np.full(2**self.bits, ABSENT, np.int32)
        places = np.arange(count)
        slots = self._first_slots(self.keys)
        while len(places):
            tick(f"indexing {what}", count - len(places))
            is_free = self.table[slots] == ABSENT
            self.table[slots[is_free]] = places[is_free]  # of several in one slot, one stays
            occupants = self.table[slots]
            lost = occupants != places
            places, slots = places[lost], self._next(slots[lost])
            require(not self._are_at(occupants[lost], self.keys[:, places]).any(), f"{what} repeat")

    def find(self, keys: Keys) -> Numbers:
        """Each key's place in the list, or ABSENT."""
        found = np.full(keys.shape[1], ABSENT)
        waiting = np.arange(keys.shape[1] if self.keys.size else 0)
        slots = self._first_slots(keys)
        while len(waiting):
            occupants = self.table.take(slots)
            is_taken = occupants != ABSENT
            is_here = is_taken & self._are_at(occupants, keys)
            found[waiting[is_here]] = occupants[is_here]
            (going_on,) = (is_taken & ~is_here).nonzero()
            waiting, keys = waiting.take(going_on), keys.take(going_on, axis=1)
            slots = self._next(slots.take(going_on))
        return found

    def _are_at(self, places: NDArray[np.int32], keys: Keys) -> NDArray[np.bool_]:
        return np.asarray((self.keys.take(places, axis=1) == keys).all(axis=0))

    def _first_slots(self, keys: Keys) -> Numbers:
        mixed = np.zeros(keys.shape[1], np.uint64)
        for word in keys:
            mixed = (mixed ^ word) * MIXER
            mixed ^= mixed >> np.uint64(32)
        return ((mixed * MIXER) >> np.uint64(64 - self.bits)).astype(np.int64)

    def _next(self, slots: Numbers) -> Numbers:
        return (slots + 1) & (len(self.table) - 1)
