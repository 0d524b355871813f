"""A hash set of packed states that works on whole batches, and numbers states as they arrive.

The table holds states' numbers, by open addressing. A whole batch probes at once, and the states
that collide probe again, with a stride that grows by one each time (quadratic probing).
"""

import numpy as np
from numpy.typing import NDArray

from saitan.solvers.search.packed import WORD, Batch, Indices

FIRST = 1  # the first state's number; 0 marks a free slot, or no parent
GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio, which mixes bits well
SPARSE_UP_TO = 2**24  # slots; a small table is kept emptier, since each extra probe costs a pass
MAX_STATES = 2**31 - 1
REHASH_CHUNK = 2**16


class StateSet:
    """Each state is stored once, with a number and the number of its parent."""

    def __init__(self, words: int) -> None:
        self.end = FIRST  # the next state's number
        self.states = np.zeros((words, 1024), np.uint64)
        self.parents = np.zeros(1024, np.int32)
        self.table = np.zeros(2**14, np.int32)

    @property
    def count(self) -> int:
        return self.end - FIRST

    def find(self, batch: Batch) -> NDArray[np.int32]:
        """Each state's number, or 0."""
        slots = self._first_slots(batch)
        held = self.table.take(slots)
        found = held
        asking = np.arange(len(slots))
        stride = 0
        while True:
            collided = np.flatnonzero((held != 0) & self._differs(held, batch))
            if not len(collided):
                return found
            stride += 1
            asking = asking.take(collided)
            batch = batch.take(collided, axis=1)
            slots = self._next_slots(slots.take(collided), stride)
            held = self.table.take(slots)
            found[asking] = held

    def add(self, batch: Batch, parents: Indices) -> NDArray[np.int32]:
        """Store the states that are new, each once. Returns each state's number."""
        self._reserve(self.end + batch.shape[1])
        slots = self._first_slots(batch)
        numbers = np.empty(len(slots), np.int32)
        asking = np.arange(len(slots))
        stride = 0
        while True:
            held = self.table.take(slots)
            free = np.flatnonzero(held == 0)
            if len(free):
                # Each state that probes a free slot writes to it, and the last writer wins.
                wanted = slots.take(free)
                self.table[wanted] = free
                won = free.compress(self.table.take(wanted) == free)
                self._store(batch.take(won, axis=1), parents.take(won), slots.take(won))
                held[free] = self.table.take(wanted)
            numbers[asking] = held
            collided = np.flatnonzero(self._differs(held, batch))
            if not len(collided):
                return numbers
            stride += 1
            asking = asking.take(collided)
            batch = batch.take(collided, axis=1)
            parents = parents.take(collided)
            slots = self._next_slots(slots.take(collided), stride)

    def path_to_root(self, number: int) -> Batch:
        """A state, its parent, and so on back to one that has none."""
        numbers = []
        while number:
            numbers.append(number)
            number = self.parents.item(number)
        return self.states.take(numbers, axis=1)

    def _first_slots(self, batch: Batch) -> Indices:
        """A hash of each state. Its top bits are the best mixed, so they pick the slot."""
        mixed = batch[0] * GOLDEN
        for word in batch[1:]:
            mixed = (mixed ^ (mixed >> np.uint64(32)) ^ word) * GOLDEN
        mixed = (mixed ^ (mixed >> np.uint64(29))) * GOLDEN
        slot_bits = len(self.table).bit_length() - 1
        slots: Indices = (mixed >> np.uint64(WORD - slot_bits)).view(np.intp)
        return slots

    def _next_slots(self, slots: Indices, stride: int) -> Indices:
        return (slots + stride) & (len(self.table) - 1)  # the size is a power of two

    def _differs(self, numbers: NDArray[np.int32], batch: Batch) -> NDArray[np.bool_]:
        """Whether each state of the batch differs from the stored state with that number."""
        differs: NDArray[np.bool_] = self.states[0].take(numbers) != batch[0]
        for stored, word in zip(self.states[1:], batch[1:], strict=True):
            differs |= stored.take(numbers) != word
        return differs

    def _store(self, batch: Batch, parents: Indices, slots: Indices) -> None:
        """Give the next numbers to states that are new and all different."""
        begin = self.end
        self.end += len(slots)
        self.states[:, begin : self.end] = batch
        self.parents[begin : self.end] = parents
        self.table[slots] = np.arange(begin, self.end)

    def _reserve(self, end: int) -> None:
        """Make room for states numbered up to `end`."""
        if end > MAX_STATES:
            raise MemoryError
        if end > len(self.parents):
            self._enlarge_store(2 * end)
        size = _table_size(len(self.table), end)
        if size > len(self.table):
            self.table = np.zeros(size, np.int32)
            for begin in range(FIRST, self.end, REHASH_CHUNK):
                self._rehash(begin, min(begin + REHASH_CHUNK, self.end))

    def _enlarge_store(self, room: int) -> None:
        states = np.empty((len(self.states), room), np.uint64)
        states[:, : self.end] = self.states[:, : self.end]
        self.states = states
        parents = np.empty(room, np.int32)
        parents[: self.end] = self.parents[: self.end]
        self.parents = parents

    def _rehash(self, begin: int, end: int) -> None:
        """Enter stored states in a new table. They all differ, so none need be compared."""
        slots = self._first_slots(self.states[:, begin:end])
        numbers = np.arange(begin, end, dtype=np.int32)
        stride = 0
        while len(slots):
            free = self.table.take(slots) == 0
            self.table[slots[free]] = numbers[free]
            lost = self.table.take(slots) != numbers
            stride += 1
            slots = self._next_slots(slots[lost], stride)
            numbers = numbers[lost]


def _table_size(size: int, states: int) -> int:
    """The size, or a larger power of two, at which a table is empty enough for so many states."""
    while True:
        slots_per_state = 6 if size < SPARSE_UP_TO else 2
        if states * slots_per_state <= size:
            return size
        growth = 4 if 4 * size <= SPARSE_UP_TO else 2
        size *= growth
