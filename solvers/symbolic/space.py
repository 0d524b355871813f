"""Sets of a Task's states as binary decision diagrams.

A value is written in binary. Each bit is there twice, side by side: once for the state before a
move and once for the state after it. A set of states uses only the first copy.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from oxidd.bcdd import BCDDFunction, BCDDManager

from saitan.models.task import Condition, State, Task

Diagram = BCDDFunction
Part = TypeVar("Part")

BEFORE = 0
AFTER = 1

BYTES_PER_NODE = 32  # 16 in the table, and the rest in its index while that grows
MAX_NODES = 2**31 - 2  # oxidd's own limit
MAX_CACHE_ENTRIES = 2**20  # 16 MB, all paid for at once; more gains little
FIRST_COLLECTION = 2**20  # nodes


class Space:
    """The node table and the binary encoding. When the table is full, MemoryError is raised."""

    def __init__(self, task: Task, order: Sequence[int], memory_mb: float) -> None:
        self.task = task
        self.bits: dict[int, range] = {}
        """For each variable in order, the first copy of each of its bits, the highest first."""
        levels = 0
        for v in order:
            width = (len(task.domain(v)) - 1).bit_length()
            self.bits[v] = range(levels, levels + 2 * width, 2)
            levels += 2 * width
        self.place = {v: place for place, v in enumerate(order)}
        self.capacity = _capacity(memory_mb)
        cache_entries = min(2**levels, self.capacity // 4, MAX_CACHE_ENTRIES)
        self.manager = BCDDManager(self.capacity, cache_entries, threads=1)
        self.manager.add_vars(levels)
        self.everything = self.manager.true()
        self.nothing = self.manager.false()
        self._collect_at = min(FIRST_COLLECTION, self.capacity // 2)
        self._facts: dict[tuple[int, int, int], Diagram] = {}
        self._sets: dict[tuple[int, frozenset[int]], Diagram] = {}

    def fact(self, v: int, x: int, copy: int = BEFORE) -> Diagram:
        """Variable `v` has value `x`."""
        if (v, x, copy) not in self._facts:
            code = self.everything
            for power, bit in enumerate(reversed(self.bits[v])):
                literal = self.manager.var(bit + copy)
                code &= literal if x & (1 << power) else ~literal
            self._facts[v, x, copy] = code
        return self._facts[v, x, copy]

    def among(self, v: int, values: frozenset[int]) -> Diagram:
        """Variable `v` has one of `values`, which also excludes unused bit patterns."""
        if (v, values) not in self._sets:
            union = self.nothing
            for x in values:
                union |= self.fact(v, x)
            self._sets[v, values] = union
        return self._sets[v, values]

    def where(self, condition: Condition) -> Diagram:
        """The condition holds."""
        states = self.everything
        for v in self.bottom_up(condition):
            states &= self.among(v, condition[v])
        return states

    def only(self, state: State) -> Diagram:
        """The set of one state."""
        states = self.everything
        for v in reversed(self.bits):
            states &= self.fact(v, state[v])
        return states

    def unchanged(self, variables: Iterable[int]) -> Diagram:
        """Each of `variables` is the same after a move as before it."""
        same = self.everything
        for bit in self.bits_of(variables):
            same &= self.manager.var(bit + BEFORE).equiv(self.manager.var(bit + AFTER))
        return same

    def cube(self, variables: Iterable[int]) -> Diagram:
        """The first copy of their bits, in the form in which the library quantifies over them."""
        cube = self.everything
        for bit in self.bits_of(variables):
            cube &= self.manager.var(bit + BEFORE)
        return cube

    def bottom_up(self, variables: Iterable[int]) -> list[int]:
        """The order in which a conjunction is cheapest to build."""
        return sorted(variables, key=self.place.__getitem__, reverse=True)

    def bits_of(self, variables: Iterable[int]) -> list[int]:
        """The first copy of each of their bits, from the bottom up."""
        return [bit for v in self.bottom_up(variables) for bit in reversed(self.bits[v])]

    def pick(self, states: Diagram) -> State:
        """One state of a set that is not empty."""
        assignment = states.pick_cube()
        assert assignment is not None
        state = [0] * len(self.bits)
        for v, bits in self.bits.items():
            for bit in bits:
                state[v] *= 2
                if assignment[bit]:  # None means that either will do
                    state[v] += 1
        return tuple(state)

    def count(self, states: Diagram) -> int:
        """How many states a set has."""
        levels = self.manager.num_vars()
        free_bits = levels // 2  # the second copies
        return states.sat_count(levels) >> free_bits

    def collect_garbage(self) -> None:
        """Free the unused nodes, if the table has doubled. More often would cost the cache."""
        if self.manager.num_inner_nodes() > self._collect_at:
            self.manager.gc()
            live = self.manager.num_inner_nodes()
            halfway_to_full = (live + self.capacity) // 2
            self._collect_at = min(max(FIRST_COLLECTION, 2 * live), halfway_to_full)


def _capacity(memory_mb: float) -> int:
    """How many nodes fit. The table is only reserved: a node costs memory once it is used."""
    return min(int(memory_mb * 2**20 / BYTES_PER_NODE), MAX_NODES)


def merged(parts: Iterable[Part], join: Callable[[Part, Part], Part | None]) -> list[Part]:
    """Join neighbours in pairs, round after round. `join` gives None if a pair is too large."""
    finished: list[Part] = []
    waiting = list(parts)
    while len(waiting) > 1:
        joined = []
        for first, second in zip(waiting[::2], waiting[1::2], strict=False):
            both = join(first, second)
            if both is None:
                finished += [first, second]
            else:
                joined.append(both)
        if len(waiting) % 2 == 1:
            joined.append(waiting[-1])
        waiting = joined
    return finished + waiting
