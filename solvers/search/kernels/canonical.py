"""The canonical form of a state: the one state of its class under a `symmetry.Group` that is kept.

Sorting the rows of the interchangeable objects gives one state for all their permutations. The
canonical form is the least of the sorted images of a state under the listed symmetries.
"""

from typing import NamedTuple

from saitan.solvers.search.kernels.compiler import Ints, Rows, inline, kernel
from saitan.solvers.search.kernels.lookups import OFFSET, Lookups, totals, value_of
from saitan.solvers.search.kernels.states import BATCH

ROW, COLUMN, WEIGHT = range(3)


class Objects(NamedTuple):
    """All the interchangeable objects. Their rows are numbered in one sequence."""

    variables: Rows
    """A field for each variable that has a fact in a row. Its OFFSET is its first fact."""
    facts: Rows
    """For each fact: its ROW, or -1 if it is in none; its COLUMN; and that column's WEIGHT."""
    kinds: Ints
    """The rows from `kinds[k]` up to `kinds[k + 1]` are interchangeable."""
    firsts: Ints
    """Where each row begins in `cells`."""
    cells: Rows
    """To make a row's column true: a word, the bits to keep of it, and the bits to put in."""


class Symmetries(NamedTuple):
    listed: int
    words: Lookups
    """For each listed symmetry and each word, a column that sums to that word of the image."""
    objects: Objects
    # Room to work in, so each thread needs its own.
    given: Rows
    images: Rows
    sums: Ints
    true_facts: Ints
    keys: Ints
    order: Ints
    places: Ints


@inline
def find_keys(symmetries: Symmetries, states: Rows, i: int) -> None:
    """Set `true_facts` and `keys` for a state."""
    objects = symmetries.objects
    keys = symmetries.keys
    for row in range(len(keys)):
        keys[row] = 0
    for v in range(len(objects.variables)):
        fact = objects.variables[v, OFFSET] + value_of(objects.variables, v, states, i)
        symmetries.true_facts[v] = fact
        if objects.facts[fact, ROW] >= 0:
            keys[objects.facts[fact, ROW]] += objects.facts[fact, WEIGHT]


@inline
def sort_state(symmetries: Symmetries, states: Rows, i: int) -> None:
    objects = symmetries.objects
    keys = symmetries.keys
    order = symmetries.order
    find_keys(symmetries, states, i)
    for kind in range(len(objects.kinds) - 1):
        for row in range(objects.kinds[kind], objects.kinds[kind + 1]):  # insertion sort
            place = row
            while place > objects.kinds[kind] and keys[order[place - 1]] > keys[row]:
                order[place] = order[place - 1]
                place -= 1
            order[place] = row
    for place in range(len(order)):
        symmetries.places[order[place]] = place
    for v in range(len(objects.variables)):
        fact = symmetries.true_facts[v]
        if objects.facts[fact, ROW] >= 0:
            place = symmetries.places[objects.facts[fact, ROW]]
            cell = objects.firsts[place] + objects.facts[fact, COLUMN]
            word = objects.cells[cell, 0]
            states[i, word] = (states[i, word] & objects.cells[cell, 1]) | objects.cells[cell, 2]


@inline
def sort_objects(symmetries: Symmetries, states: Rows, count: int) -> None:
    """Permute the objects of each of the first `count` states, so that each kind's keys rise."""
    for i in range(count):
        sort_state(symmetries, states, i)


@inline
def make_images(symmetries: Symmetries, listed: int, states: Rows, count: int) -> None:
    """Put in `images` the sorted images of at most BATCH states under one listed symmetry."""
    words = states.shape[1]
    for word in range(words):
        totals(symmetries.words, listed * words + word, states, count, symmetries.sums)
        for i in range(count):
            symmetries.images[i, word] = symmetries.sums[i]
    if len(symmetries.keys):
        sort_objects(symmetries, symmetries.images, count)


@inline
def keep_least(candidates: Rows, least: Rows, count: int, is_less: Ints) -> None:
    """Replace each state by its candidate, if that is less. The last word counts the most."""
    for i in range(count):
        is_less[i] = candidates[i, 0] < least[i, 0]
    for word in range(1, least.shape[1]):
        for i in range(count):
            is_tied = candidates[i, word] == least[i, word]
            is_less[i] = (candidates[i, word] < least[i, word]) | (is_tied & is_less[i])
    for word in range(least.shape[1]):
        for i in range(count):
            # Arithmetic, since a branch would be mispredicted half the time.
            least[i, word] ^= (least[i, word] ^ candidates[i, word]) & -is_less[i]


@kernel
def canonicalise(symmetries: Symmetries, states: Rows, count: int) -> None:
    """Replace each of the first `count` states by its canonical form."""
    if len(symmetries.keys):
        sort_objects(symmetries, states, count)
    if not symmetries.listed:
        return
    for begin in range(0, count, BATCH):
        least = states[begin:]
        size = min(BATCH, count - begin)
        for word in range(states.shape[1]):
            for i in range(size):
                symmetries.given[i, word] = least[i, word]
        for listed in range(symmetries.listed):
            make_images(symmetries, listed, symmetries.given, size)
            keep_least(symmetries.images, least, size, symmetries.sums)
