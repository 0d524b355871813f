"""How many symmetries fix a state. The size of its class is the group's order divided by that."""

from saitan.solvers.search.kernels.canonical import Symmetries, find_keys, make_images
from saitan.solvers.search.kernels.compiler import Ints, Rows, inline, kernel
from saitan.solvers.search.kernels.states import BATCH, are_equal


@inline
def write_runs(symmetries: Symmetries, states: Rows, i: int, factors: Ints) -> bool:
    """Write 1, 2, ..., k for each run of k equal objects. Returns whether any run is above 1."""
    find_keys(symmetries, states, i)
    keys = symmetries.keys
    kinds = symmetries.objects.kinds
    has_ties = False
    for kind in range(len(kinds) - 1):
        run = 0
        for row in range(kinds[kind], kinds[kind + 1]):
            run = run + 1 if run and keys[row] == keys[row - 1] else 1
            factors[row] = run
            has_ties |= run > 1
    return has_ties


@kernel
def stabilisers(symmetries: Symmetries, states: Rows, factors: Rows, cosets: Ints) -> int:
    """Write a row of factors for each canonical state that more than the identity fixes.

    Their product is the number of symmetries that fix it, which may not fit in a word. The last
    factor counts the cosets that fix it. Returns the number of rows. `cosets` is room to work in.
    """
    count = 0
    for begin in range(0, len(states), BATCH):
        batch = states[begin : begin + BATCH]
        cosets[:] = 1
        for listed in range(symmetries.listed):
            make_images(symmetries, listed, batch, len(batch))
            for i in range(len(batch)):
                cosets[i] += are_equal(symmetries.images, i, batch, i)
        for i in range(len(batch)):
            has_ties = len(symmetries.keys) > 0 and write_runs(symmetries, batch, i, factors[count])
            factors[count, -1] = cosets[i]
            count += has_ties or cosets[i] > 1
    return count
