"""A set of states, which numbers them in the order of their arrival.

It detects duplicates in one of three ways. Only the first can tell a state's number.

- NUMBERED: a hash set with linear probing. A slot holds half of a state's hash, and its number.
- EXACT: the same, for states so short that a hash identifies them. A slot holds the whole hash.
- DENSE: a bit for every possible state, at the state's rank.

A look-up is mostly a wait for memory, so each one first asks for what later look-ups will read.
"""

from typing import NamedTuple

from saitan.solvers.search.kernels.compiler import Ints, Numbers, Rows, inline, kernel
from saitan.solvers.search.kernels.intrinsics import prefetch
from saitan.solvers.search.kernels.lookups import Lookups, totals
from saitan.solvers.search.kernels.states import are_equal, copy, hash_of

NUMBERED, EXACT, DENSE = range(3)
ABSENT = 0  # in place of a number
FIRST = 1  # the first state's number
PRESENT = -1  # in place of a number that the set cannot tell
NUMBER = 2**32 - 1  # the part of a slot that holds the number
FULLEST = 0.7  # of a hash set's slots
AHEAD = 16  # look-ups


class Store(NamedTuple):
    states: Rows
    """By number."""
    parents: Numbers
    end: Ints
    """Its one element is the next state's number."""
    kind: int
    slots: Ints
    """The hash set's slots, of which a free one is 0, or else the dense set's bits."""
    ranks: Lookups
    """Its one column gives a dense set's ranks."""


@inline
def has_room(store: Store, count: int) -> bool:
    end: int = store.end[0] + count
    return end <= len(store.states) and (store.kind == DENSE or end <= FULLEST * len(store.slots))


@inline
def home_slot(slots: Ints, hashed: int) -> int:
    return ((hashed >> 32) * len(slots)) >> 31


@inline
def probe(store: Store, slot: int, hashed: int) -> int:
    """The first slot from this one on that is free, or that agrees with a hash."""
    ignored = NUMBER if store.kind == NUMBERED else 0
    while store.slots[slot] and (store.slots[slot] ^ hashed) & ~ignored:
        slot = (slot + 1) & (len(store.slots) - 1)
    return slot


@inline
def slot_for(store: Store, hashed: int, states: Rows, i: int) -> int:
    """The slot that holds a state, or else the free slot where it belongs."""
    slot = probe(store, home_slot(store.slots, hashed), hashed)
    while store.kind == NUMBERED and store.slots[slot]:
        if are_equal(store.states, store.slots[slot] & NUMBER, states, i):
            break
        slot = probe(store, (slot + 1) & (len(store.slots) - 1), hashed)
    return slot


@inline
def look_ahead(store: Store, hashes: Ints, i: int, count: int) -> None:
    """Begin to load a later look-up's slots, and the stored state for a nearer one."""
    if i + 2 * AHEAD < count:
        slot = home_slot(store.slots, hashes[i + 2 * AHEAD])
        prefetch(store.slots, slot)
        prefetch(store.slots, slot + 4)  # probing may run into the next line of the cache
    if store.kind == NUMBERED and 0 <= i + AHEAD < count:
        hashed = hashes[i + AHEAD]
        number = store.slots[probe(store, home_slot(store.slots, hashed), hashed)] & NUMBER
        prefetch(store.states, number * store.states.shape[1])


@inline
def make_keys(store: Store, states: Rows, count: int, keys: Ints) -> None:
    """Write each state's rank or hash, and prepare for the first look-ups."""
    if store.kind == DENSE:
        totals(store.ranks, 0, states, count, keys)
        return
    for i in range(count):
        keys[i] = hash_of(states, i)
    for i in range(-2 * AHEAD, min(0, count - AHEAD)):
        look_ahead(store, keys, i, count)


@inline
def has_bit(store: Store, ranks: Ints, i: int, count: int) -> int:
    """1 if a dense set has the state of rank `ranks[i]`, and otherwise 0."""
    prefetch(store.slots, ranks[min(i + 2 * AHEAD, count - 1)] >> 6)
    bit: int = (store.slots[ranks[i] >> 6] >> (ranks[i] & 63)) & 1
    return bit


@kernel
def find(store: Store, states: Rows, count: int, numbers: Ints) -> None:
    """Look up the first `count` states."""
    make_keys(store, states, count, numbers)
    if store.kind == DENSE:
        for i in range(count):
            numbers[i] = PRESENT * has_bit(store, numbers, i, count)
        return
    for i in range(count):
        look_ahead(store, numbers, i, count)
        held = store.slots[slot_for(store, numbers[i], states, i)]
        numbers[i] = held & NUMBER if store.kind == NUMBERED else PRESENT * (held != 0)


@kernel
def insert(store: Store, states: Rows, count: int, parents: Ints, numbers: Ints) -> None:
    """Add those of the first `count` states that are new. There must be room for all of them.

    A NUMBERED set also writes each state's number.
    """
    make_keys(store, states, count, numbers)
    end = store.end[0]
    for i in range(count):
        key = numbers[i]
        if store.kind == DENSE:
            is_new = 1 - has_bit(store, numbers, i, count)
            store.slots[key >> 6] |= 1 << (key & 63)
        else:
            look_ahead(store, numbers, i, count)
            slot = slot_for(store, key, states, i)
            is_new = store.slots[slot] == 0
            if is_new:
                store.slots[slot] = (key & ~NUMBER) | end if store.kind == NUMBERED else key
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
            slot = home_slot(new, held)
            while new[slot]:
                slot = (slot + 1) & (len(new) - 1)
            new[slot] = held


@kernel
def set_bits(store: Store, ranks: Ints) -> None:
    """Enter the stored states in a new dense set. `ranks` is room to work in."""
    for begin in range(FIRST, store.end[0], len(ranks)):
        count = min(len(ranks), store.end[0] - begin)
        totals(store.ranks, 0, store.states[begin:], count, ranks)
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
