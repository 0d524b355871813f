"""The canonical form of a state: the one state of its class under a `symmetry.Group` that is kept.

Sorting the rows of the interchangeable objects gives one state for all their permutations. The
canonical form is the least of the sorted images of a state under the listed symmetries.
"""

from typing import NamedTuple

from saitan.solvers.search.kernels.compiler import Ints, Rows, inline, kernel
from saitan.solvers.search.kernels.lookups import OFFSET, Lookups, total, value_of
from saitan.solvers.search.kernels.states import copy, precedes

ROW, COLUMN, WEIGHT = range(3)
GIVEN, IMAGE = range(2)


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
    images: Lookups
    """For each listed symmetry and each word, a column that sums to that word of the image."""
    objects: Objects
    # Room to work in, so each thread needs its own.
    scratch: Rows
    true_facts: Ints
    keys: Ints
    order: Ints
    places: Ints


@inline
def sort_objects(symmetries: Symmetries, states: Rows, i: int) -> None:
    """Permute the objects of a state so that each kind's keys rise."""
    objects = symmetries.objects
    keys = symmetries.keys
    order = symmetries.order
    for row in range(len(keys)):
        keys[row] = 0
    for v in range(len(objects.variables)):
        fact = objects.variables[v, OFFSET] + value_of(objects.variables, v, states, i)
        symmetries.true_facts[v] = fact
        if objects.facts[fact, ROW] >= 0:
            keys[objects.facts[fact, ROW]] += objects.facts[fact, WEIGHT]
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
def make_image(symmetries: Symmetries, listed: int, states: Rows, i: int) -> None:
    """Put the sorted image of a state under one listed symmetry in the row IMAGE of `scratch`."""
    words = states.shape[1]
    for word in range(words):
        symmetries.scratch[IMAGE, word] = total(symmetries.images, listed * words + word, states, i)
    if len(symmetries.keys):
        sort_objects(symmetries, symmetries.scratch, IMAGE)


@kernel
def canonicalise(symmetries: Symmetries, states: Rows, count: int) -> None:
    """Replace each of the first `count` states by its canonical form."""
    if not symmetries.listed and not len(symmetries.keys):
        return
    scratch = symmetries.scratch
    for i in range(count):
        if len(symmetries.keys):
            sort_objects(symmetries, states, i)
        copy(states, i, scratch, GIVEN)
        for listed in range(symmetries.listed):
            make_image(symmetries, listed, scratch, GIVEN)
            if precedes(scratch, IMAGE, states, i):
                copy(scratch, IMAGE, states, i)
