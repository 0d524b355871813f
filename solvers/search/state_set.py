"""A `kernels.state_set.Store` that grows with need."""

from math import prod
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from saitan.solvers.search.kernels import state_set
from saitan.solvers.search.kernels.compiler import Ints, Rows
from saitan.solvers.search.kernels.state_set import (
    ABSENT,
    DENSE,
    EXACT,
    FIRST,
    FULLEST,
    NUMBERED,
    Store,
)
from saitan.solvers.search.kernels.states import BATCH, EXACT_BITS
from saitan.solvers.search.packing import Packing

MAX_STATES = 2**30
FIRST_SIZE = 2**12
LARGE = 2**20  # states
DENSE_SHARE = 1 / 4  # of the memory, at most
DENSE_ADVANTAGE = 2  # a dense set replaces a hash set when it is at most so many times its size

Element = TypeVar("Element", bound=np.generic)


def enlarged(array: NDArray[Element], rows: int) -> NDArray[Element]:
    """A copy with so many rows. The new ones are zeros."""
    larger = np.zeros((rows, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


class StateSet:
    """Each state is stored once, with a number and the number of its parent."""

    def __init__(self, packing: Packing, memory: float = 0, needs_numbers: bool = True) -> None:
        """`memory` is the most bytes that it could ever use, if that is known.

        Without `needs_numbers` it is quicker, and `find` and `add` give no numbers.
        """
        self.packing = packing
        self.memory = memory
        self.needs_numbers = needs_numbers
        is_short = packing.words == 1 and packing.bits <= EXACT_BITS
        self.store = Store(
            np.zeros((FIRST_SIZE, packing.words), np.int64),
            np.zeros(FIRST_SIZE, np.int32),
            np.array([FIRST], np.int64),
            EXACT if is_short and not needs_numbers else NUMBERED,
            np.zeros(FIRST_SIZE, np.int64),
            packing.sums([]),
        )

    @property
    def end(self) -> int:
        """The next state's number."""
        return int(self.store.end[0])

    @property
    def count(self) -> int:
        return self.end - FIRST

    @property
    def states(self) -> Rows:
        """By number. Row 0 is not a state."""
        return self.store.states[: self.end]

    def bytes_for(self, count: int) -> int:
        """The memory that so many states would take as a hash set, at the peak of its growth."""
        slots = 1 << int(count / FULLEST).bit_length()
        return count * (8 * self.packing.words + 4) + 12 * slots

    def find(self, states: Rows) -> Ints:
        """Each state's number or PRESENT, or else ABSENT."""
        numbers = np.empty(len(states), np.int64)
        state_set.find(self.store, states, len(states), numbers)
        return numbers

    def add(self, states: Rows, parents: Ints | None = None) -> Ints:
        """Store the states that are new. Returns each state's number."""
        self.reserve(len(states))
        numbers = np.empty(len(states), np.int64)
        parents = np.full(len(states), ABSENT) if parents is None else parents
        state_set.insert(self.store, states, len(states), parents, numbers)
        return numbers

    def path_to(self, number: int) -> Ints:
        """The numbers of a state's ancestors, from one that has no parent, and then its own."""
        length = state_set.trace(self.store.parents, number, np.empty(0, np.int64))
        path = np.empty(length, np.int64)
        state_set.trace(self.store.parents, number, path)
        return path[::-1]

    def reserve(self, more: int) -> None:
        """Make room for so many more states."""
        end = self.end + more
        if end > MAX_STATES:
            raise MemoryError
        store = self.store
        if end > len(store.states):
            # Memory that is never written costs nothing, and a late copy would double the peak.
            most = min(MAX_STATES, int(self.memory) // (8 * self.packing.words + 4))
            rows = most if LARGE < end <= most else 4 * end
            states = enlarged(store.states[: self.end], rows)
            parents = enlarged(store.parents[: self.end], rows)
            self.store = store._replace(states=states, parents=parents)
        if store.kind != DENSE and end > FULLEST * len(store.slots):
            self._enlarge_slots(1 << int(end / FULLEST).bit_length())

    def _enlarge_slots(self, size: int) -> None:
        sizes = self.packing.sizes
        dense_size = prod(sizes) // 64 + 1
        fits = dense_size <= DENSE_ADVANTAGE * size and 8 * dense_size <= DENSE_SHARE * self.memory
        if fits and not self.needs_numbers:
            ranks = {v: np.arange(values) * prod(sizes[:v]) for v, values in enumerate(sizes)}
            self.store = self.store._replace(
                slots=np.zeros(dense_size, np.int64),
                kind=DENSE,
                ranks=self.packing.sums([ranks]),
            )
            state_set.set_bits(self.store, np.empty(BATCH, np.int64))
        else:
            slots = np.zeros(size, np.int64)
            state_set.rehash(self.store.slots, slots)
            self.store = self.store._replace(slots=slots)
