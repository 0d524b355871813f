"""A group of symmetries, in a shape that makes a state's canonical form quick to compute.

A *symmetry* is a permutation of facts that maps variables to variables, and maps the actions, the
forbidden conditions, `at_rest` and the alternative goals onto themselves. Facts are numbered
variable by variable: fact (v, x) is `sum(sizes[:v]) + x`. A symmetry `p` maps fact f to `p[f]`.

A state's *class* is its orbit under the group. To *sort* a state is to permute the rows of each
Interchangeable into the order of their keys. Apply the identity and each listed symmetry to a
state, and sort each image. The least result is the same for the whole class: its *canonical form*.
The class has `order / (ties * runs)` states, where `ties` is the number of images that give the
least result, and `runs` is the product of the factorials of the lengths of its runs of equal keys.
"""

from math import factorial, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Permutation = NDArray[np.int64]


class Interchangeable(NamedTuple):
    """Objects that can be permuted at will, such as alike pieces or alike pegs."""

    facts: NDArray[np.int64]
    """A row for each object. Every permutation of the rows that fixes all other facts is a
    symmetry."""
    weights: NDArray[np.int64]
    """For each column; none is negative. A row's *key* in a state is the sum of the weights of its
    true facts. Keys are below 2^63, and are equal only for rows whose true columns are the same."""


class Group(NamedTuple):
    """Each element is, in exactly one way, a listed symmetry or the identity, followed by a
    permutation of rows. `Group()` is the trivial group."""

    listed: tuple[Permutation, ...] = ()
    """With the identity, which is left out, these form a group. Each maps every Interchangeable
    onto an Interchangeable, column to column, and keeps the order of the rows."""
    interchangeable: tuple[Interchangeable, ...] = ()
    """No two share a fact."""

    @property
    def order(self) -> int:
        row_orders = prod(factorial(len(objects.facts)) for objects in self.interchangeable)
        return (len(self.listed) + 1) * row_orders
