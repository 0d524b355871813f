"""List a small group of automorphisms, along a stabiliser chain.

Individualising one fact after another, the *base*, ends with a colour for each fact. Going back
up, each step looks for automorphisms that fix the earlier facts of the base and move this one to
another fact of its cell. Facts that the group so far already reaches need no search.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from saitan.solvers.search.symmetry.group import Permutation
from saitan.solvers.search.symmetry.refinement import (
    Colouring,
    OutOfWorkError,
    Refiner,
    cell_sizes,
)

MAX_ORDER = 48  # a cube's. Each listed element is applied to every state that a search meets
MAX_REJECTED = 8  # automorphisms that would make the group too large, before the search ends


class Step(NamedTuple):
    colours: Colouring
    cell: list[int]
    """Its first fact is the next of the base."""
    narrowed: Colouring
    """The colouring once that fact is individualised."""


def stabiliser_chain(refiner: Refiner, colours: Colouring) -> Iterator[Step]:
    """The product of the sizes of its cells is at least the number of automorphisms."""
    while (sizes := cell_sizes(colours)).max() > 1:
        fact = int(sizes.argmax())
        narrowed = refiner.individualise(colours, [fact])
        yield Step(colours, np.flatnonzero(colours == colours[fact]).tolist(), narrowed)
        colours = narrowed


def list_automorphisms(refiner: Refiner, roles: Colouring) -> tuple[Permutation, ...]:
    """All automorphisms but the identity, or a subgroup if they exceed MAX_ORDER or the budget.

    The subgroup has no element, but the identity, that keeps the colouring `roles`.
    """
    elements = [np.arange(refiner.fact_count)]
    generators: list[Permutation] = []
    rejected = 0
    with suppress(OutOfWorkError):
        chain = list(stabiliser_chain(refiner, refiner.coarsest()))
        for colours, (fact, *images), narrowed in reversed(chain):
            for image in images:
                if 2 * len(elements) > MAX_ORDER or rejected == MAX_REJECTED:
                    return tuple(elements[1:])
                if any(element[fact] == image for element in elements):
                    continue
                found = refiner.match(narrowed, refiner.individualise(colours, [image]))
                if found is None:
                    continue
                larger = _generated([*generators, found])
                if larger is None:
                    rejected += 1
                elif not any(np.array_equal(roles[element], roles) for element in larger[1:]):
                    generators.append(found)
                    elements = larger
    return tuple(elements[1:])


def _generated(generators: Sequence[Permutation]) -> list[Permutation] | None:
    """The group that they generate, with the identity first. None if it is too large to list."""
    elements = [np.arange(len(generators[0]))]
    seen = {elements[0].tobytes()}
    for element in elements:  # it grows as it is read
        for generator in generators:
            product = generator[element]
            if product.tobytes() not in seen:
                seen.add(product.tobytes())
                elements.append(product)
        if len(elements) > MAX_ORDER:
            return None
    return elements
