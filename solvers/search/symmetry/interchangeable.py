"""Find objects that can be permuted at will.

Each object is known by one *member*: a variable of its own, or one value of a variable that the
objects share. Members of one Interchangeable have one colour. If one automorphism swaps the first
two members and another cycles through them all, then the two generate every permutation. The first
object's row is what the swap moves and the next swap along the cycle does not.
"""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from saitan.solvers.search.symmetry.group import Interchangeable
from saitan.solvers.search.symmetry.refinement import Colouring, OutOfWorkError, Refiner

Member = range  # of facts

MAX_TRIALS = 6  # sets of partners that are tried for one member
WORK_PER_FACT = 80  # sorting a fact into its cell in Python takes as long as this many edges


def find_interchangeable(refiner: Refiner, colours: Colouring) -> list[Interchangeable]:
    """Disjoint Interchangeables, chosen greedily from the largest cells.

    Pairs come last: any mirror makes a pair, and would block the objects whose facts it moves.
    """
    found = []
    with suppress(OutOfWorkError):
        for fewest_rows in (3, 2):
            failed: set[Member] = set()
            while objects := _next(refiner, colours, fewest_rows, failed):
                found.append(objects)
                # What is found from now on must fix these facts.
                colours = refiner.individualise(colours, objects.facts.ravel().tolist())
    return found


def _next(
    refiner: Refiner, colours: Colouring, fewest_rows: int, failed: set[Member]
) -> Interchangeable | None:
    """An Interchangeable from the largest cell that has one. Add the cells before to `failed`."""
    for members in _cells(refiner, colours):
        if len(members) >= fewest_rows and members[0] not in failed:
            if objects := _best_in_cell(refiner, colours, members, fewest_rows):
                return objects
            failed.update(members)
    return None


def _cells(refiner: Refiner, colours: Colouring) -> list[list[Member]]:
    """Variables of one colour, and values of one colour in one variable. The largest come first."""
    refiner.budget.spend(WORK_PER_FACT * refiner.fact_count)
    firsts = [0, *np.bincount(refiner.graph.variable_of).cumsum().tolist()]
    variables = [range(first, end) for first, end in pairwise(firsts)]
    colour_of = colours.tolist()
    cells = _by_colour(colour_of, variables)
    for variable in variables:
        cells += _by_colour(colour_of, (range(fact, fact + 1) for fact in variable))
    return sorted(cells, key=len, reverse=True)


def _by_colour(colour_of: list[int], members: Iterable[Member]) -> list[list[Member]]:
    cells = defaultdict(list)
    for member in members:
        cells[min(colour_of[member.start : member.stop])].append(member)
    return list(cells.values())


def _best_in_cell(
    refiner: Refiner, colours: Colouring, members: list[Member], fewest_rows: int
) -> Interchangeable | None:
    """The Interchangeable of the first member with the most rows, and then the fewest columns.

    The first member's partners still have one colour once it is individualised.
    """
    first, *others = members
    trials = _by_colour(refiner.individualise(colours, [first]).tolist(), others)
    found: list[Interchangeable] = []
    for partners in sorted(trials, key=len, reverse=True)[:MAX_TRIALS]:
        # Objects that do not all fit, such as those with facts about each other, may make a pair.
        tried = [first, *partners] if fewest_rows > 2 else [first, partners[0]]
        if len(tried) < fewest_rows or (found and len(tried) < len(found[0].facts)):
            break
        facts = _rows(refiner, colours, tried)
        if facts is not None:
            weights = _weights(refiner.graph.variable_of, facts)
            if weights is not None:
                found.append(Interchangeable(facts, weights))
    return min(found, key=lambda objects: objects.facts.size, default=None)


def _rows(refiner: Refiner, colours: Colouring, members: list[Member]) -> NDArray[np.int64] | None:
    """The facts of each member's object, if the objects are interchangeable."""
    first, second, *others = members
    left = refiner.individualise(colours, members)
    swap = refiner.match(left, refiner.individualise(colours, [second, first, *others]))
    if swap is None:
        return None
    identity = np.arange(refiner.fact_count)
    if others:
        cycle = refiner.match(left, refiner.individualise(colours, [second, *others, first]))
        if cycle is None:
            return None
        moved = np.flatnonzero(swap != identity)
        rows = [np.setdiff1d(moved, cycle[moved], assume_unique=True)]
    else:
        cycle = swap
        rows = [np.flatnonzero(swap > identity)]
    while len(rows) < len(members):
        rows.append(cycle[rows[-1]])
    facts = np.array(rows)
    if not 0 < facts.size == len(np.unique(facts)):
        return None
    # What was matched may also move facts outside the rows, or permute a row's own facts.
    for part in (facts[:2], facts):
        permutation = identity.copy()
        permutation[part] = np.roll(part, -1, axis=0)
        if not refiner.is_automorphism(permutation):
            return None
    return facts


def _weights(variable_of: NDArray[np.int64], facts: NDArray[np.int64]) -> NDArray[np.int64] | None:
    """Keys in mixed radix, with a digit for each variable of a row. None if they are too large."""
    sizes = np.bincount(variable_of)
    columns_of = defaultdict(list)
    for column, v in enumerate(variable_of[facts[0]].tolist()):
        columns_of[v].append(column)
    weights = np.zeros(facts.shape[1], np.int64)
    unit = 1
    for v, columns in columns_of.items():
        # The digit 0 means that no column is true, unless the row has the whole variable.
        lowest = 0 if len(columns) == sizes[v] else 1
        radix = lowest + len(columns)
        if unit * radix > 2**63:
            return None
        weights[columns] = [unit * digit for digit in range(lowest, radix)]
        unit *= radix
    return weights
