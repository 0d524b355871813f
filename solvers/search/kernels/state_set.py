"""A set of states, which numbers them in the order of their arrival.

Duplicates are detected in one of two ways. A *hash set* uses linear probing, and each slot holds a
state's hash above its number. A *dense set* has a bit for every possible state, at the state's
rank. It is smaller and quicker, but it cannot tell a state's number.

Each kernel first asks for all the memory that its batch will need, so the cache misses overlap.
"""

from typing import NamedTuple

from saitan.solvers.search.kernels.compiler import Ints, Numbers, Rows, inline, kernel
from saitan.solvers.search.kernels.intrinsics import prefetch
from saitan.solvers.search.kernels.lookups import Lookups, totals
from saitan.solvers.search.kernels.states import BATCH, are_equal, copy, hash_of

ABSENT = 0  # in place of a number
FIRST = 1  # the first state's number
PRESENT = -1  # what a dense set gives in place of a number
NUMBER = 2**32 - 1  # the part of a slot that holds the number
FULLEST = 0.7  # of a hash set's slots


class Store(NamedTuple):
    states: Rows
    """By number."""
    parents: Numbers
    end: Ints
    """Its one element is the next state's number."""
    slots: Ints
    """The hash set's slots, or the dense set's bits."""
    is_dense: bool
    ranks: Lookups
    """Its one column gives a dense set's ranks."""


@inline
def has_room(store: Store, count: int) -> bool:
    end: int = store.end[0] + count
    return end <= len(store.states) and (store.is_dense or end <= FULLEST * len(store.slots))


@inline
def home_slot(slots: Ints, hashed: int) -> int:
    return (hashed * len(slots)) >> 31


@inline
def slot_for(store: Store, hashed: int, states: Rows, i: int) -> int:
    """The slot that holds a state, or else the free slot where it belongs."""
    slot = home_slot(store.slots, hashed)
    while store.slots[slot]:
        held = store.slots[slot]
        if held >> 32 == hashed and are_equal(store.states, held & NUMBER, states, i):
            break
        slot = (slot + 1) & (len(store.slots) - 1)
    return slot


@kernel
def locate(store: Store, states: Rows, count: int, keys: Ints) -> None:
    """Put each state's rank or hash in `keys`, and begin to load what a look-up will read."""
    if store.is_dense:
        totals(store.ranks, 0, states, count, keys)
        for i in range(count):
            prefetch(store.slots, keys[i] >> 6)
        return
    for i in range(count):
        keys[i] = hash_of(states, i)
        prefetch(store.slots, home_slot(store.slots, keys[i]))
    for i in range(count):
        held = store.slots[home_slot(store.slots, keys[i])]
        number = held & NUMBER if held >> 32 == keys[i] else ABSENT
        prefetch(store.states, number * states.shape[1])


@kernel
def find(store: Store, states: Rows, count: int, numbers: Ints) -> None:
    """Look up the first `count` states."""
    for begin in range(0, count, BATCH):
        end = min(begin + BATCH, count)
        locate(store, states[begin:], end - begin, numbers[begin:])
        for i in range(begin, end):
            key = numbers[i]
            if store.is_dense:
                numbers[i] = PRESENT * ((store.slots[key >> 6] >> (key & 63)) & 1)
            else:
                numbers[i] = store.slots[slot_for(store, key, states, i)] & NUMBER


@kernel
def insert(store: Store, states: Rows, count: int, parents: Ints, numbers: Ints) -> None:
    """Add those of the first `count` states that are new. There must be room for all of them.

    A hash set also writes each state's number.
    """
    end = store.end[0]
    for i in range(count):
        if i % BATCH == 0:
            locate(store, states[i:], min(BATCH, count - i), numbers[i:])
        key = numbers[i]
        if store.is_dense:
            is_new = ~(store.slots[key >> 6] >> (key & 63)) & 1
            store.slots[key >> 6] |= 1 << (key & 63)
        else:
            slot = slot_for(store, key, states, i)
            is_new = store.slots[slot] == 0
            if is_new:
                store.slots[slot] = key << 32 | end
            numbers[i] = store.slots[slot] & NUMBER
        # Writing a duplicate too, for the next state to overwrite, avoids an unpredictable branch.
        copy(states, i, store.states, end)
        store.parents[end] = parents[i]
        end += is_new
    store.end[0] = end


@kernel
def rehash(old: Ints, new: Ints) -> None:
    """Move a hash set's slots to a larger table. Both are read in order, which is quick."""
    for held in old:
        if held:
            slot = home_slot(new, held >> 32)
            while new[slot]:
                slot = (slot + 1) & (len(new) - 1)
            new[slot] = held


@kernel
def set_bits(store: Store, ranks: Ints) -> None:
    """Enter the stored states in a new dense set. `ranks` is room to work in."""
    for begin in range(FIRST, store.end[0], len(ranks)):
        count = min(len(ranks), store.end[0] - begin)
        locate(store, store.states[begin:], count, ranks)
        for i in range(count):
            store.slots[ranks[i] >> 6] |= 1 << (ranks[i] & 63)


@kernel
def trace(parents: Numbers, number: int, path: Ints) -> int:
    """Write a state's number, its parent's, and so on, while they fit. Returns their count."""
    length = 0
    while number != ABSENT:
        if length < len(path):
            path[length] = number
        length += 1
        number = parents[number]
    return length
