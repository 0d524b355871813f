"""A hash set of packed states that works on whole batches, and numbers states as they arrive."""

import numpy as np
from numpy.typing import NDArray

from saitan.solvers.search.packed import Batch, Indices

GOLDEN = np.uint64(0x9E3779B97F4A7C15)
SPARSE_UP_TO = 2**24  # slots; a small table is kept emptier, since each extra probe costs a pass
MAX_STATES = 2**31 - 1


class StateSet:
    """States are numbered from 1, and 0 marks a free slot. Each remembers a parent's number."""

    def __init__(self, words: int) -> None:
        self.end = 1
        self.states = np.zeros((words, 1024), np.uint64)
        self.parents = np.zeros(1024, np.int32)
        self.table = np.zeros(2**14, np.int32)

    def _slots(self, batch: Batch) -> Indices:
        mixed = batch[0] * GOLDEN
        for word in batch[1:]:
            mixed = (mixed ^ (mixed >> np.uint64(32)) ^ word) * GOLDEN
        mixed = (mixed ^ (mixed >> np.uint64(29))) * GOLDEN
        slots: Indices = (mixed >> np.uint64(65 - len(self.table).bit_length())).view(np.intp)
        return slots

    def _differs(self, numbers: NDArray[np.int32], batch: Batch) -> NDArray[np.bool_]:
        differs: NDArray[np.bool_] = self.states[0].take(numbers) != batch[0]
        for stored, word in zip(self.states[1:], batch[1:], strict=True):
            differs |= stored.take(numbers) != word
        return differs

    def find(self, batch: Batch) -> NDArray[np.int32]:
        """Each state's number, or 0."""
        slots, stride = self._slots(batch), 0
        found = held = self.table.take(slots)
        asking = np.arange(len(slots))
        while len(more := np.flatnonzero((held != 0) & self._differs(held, batch))):
            stride += 1
            asking, batch = asking.take(more), batch.take(more, axis=1)
            slots = (slots.take(more) + stride) & (len(self.table) - 1)
            found[asking] = held = self.table.take(slots)
        return found

    def add(self, batch: Batch, parents: Indices) -> None:
        """Store the states that are new, each once."""
        self._reserve(self.end + batch.shape[1])
        slots, stride = self._slots(batch), 0
        while len(slots):
            held = self.table.take(slots)
            if len(free := np.flatnonzero(held == 0)):
                # All who want a free slot write to it, and whoever is read back has won it.
                wanted = slots.take(free)
                self.table[wanted] = free
                won = free.compress(self.table.take(wanted) == free)
                new = slice(self.end, self.end + len(won))
                self.states[:, new], self.parents[new] = batch.take(won, axis=1), parents.take(won)
                self.table[slots.take(won)] = np.arange(new.start, new.stop)
                self.end = new.stop
                held[free] = self.table.take(wanted)
            more, stride = np.flatnonzero(self._differs(held, batch)), stride + 1
            batch, parents = batch.take(more, axis=1), parents.take(more)
            slots = (slots.take(more) + stride) & (len(self.table) - 1)

    def _reserve(self, end: int) -> None:
        if end > MAX_STATES:
            raise MemoryError
        if end > len(self.parents):
            states, parents = (
                np.empty((len(self.states), 2 * end), np.uint64),
                np.empty(2 * end, np.int32),
            )
            states[:, : self.end], parents[: self.end] = (
                self.states[:, : self.end],
                self.parents[: self.end],
            )
            self.states, self.parents = states, parents
        size = len(self.table)
        while end * (6 if size < SPARSE_UP_TO else 2) > size:
            size *= 4 if 4 * size <= SPARSE_UP_TO else 2
        if size > len(self.table):
            self.table = np.zeros(size, np.int32)
            for begin in range(1, self.end, 2**16):
                self._rehash(begin, min(begin + 2**16, self.end))

    def _rehash(self, begin: int, end: int) -> None:
        slots, stride = self._slots(self.states[:, begin:end]), 0
        numbers = np.arange(begin, end, dtype=np.int32)
        while len(slots):
            free = self.table.take(slots) == 0
            self.table[slots[free]] = numbers[free]
            lost, stride = self.table.take(slots) != numbers, stride + 1
            slots, numbers = (slots[lost] + stride) & (len(self.table) - 1), numbers[lost]

    def trail(self, number: int) -> Batch:
        """A state, its parent, and so on back to one that has none."""
        numbers = []
        while number:
            numbers.append(number)
            number = self.parents.item(number)
        return self.states.take(numbers, axis=1)
