"""How many symmetries fix a state. The size of its class is the group's order divided by that."""

from saitan.solvers.search.kernels.canonical import IMAGE, Symmetries, make_image, sort_objects
from saitan.solvers.search.kernels.compiler import Rows, kernel
from saitan.solvers.search.kernels.states import are_equal


@kernel
def stabilisers(symmetries: Symmetries, states: Rows, factors: Rows) -> int:
    """Write a row of factors for each canonical state that more than the identity fixes.

    Their product is the number of symmetries that fix it, which may not fit in a word. The last
    factor counts the cosets that fix it. A run of k equal objects has the factors 1, 2, ..., k.
    Returns the number of rows written.
    """
    kinds = symmetries.objects.kinds
    keys = symmetries.keys
    count = 0
    for i in range(len(states)):
        cosets = 1
        for listed in range(symmetries.listed):
            make_image(symmetries, listed, states, i)
            cosets += are_equal(symmetries.scratch, IMAGE, states, i)
        factors[count, len(keys)] = cosets
        is_fixed = cosets > 1
        if len(keys):
            sort_objects(symmetries, states, i)  # it is sorted already, so this only finds the keys
        for kind in range(len(kinds) - 1):
            run = 0
            for row in range(kinds[kind], kinds[kind + 1]):
                run = run + 1 if run and keys[row] == keys[row - 1] else 1
                factors[count, row] = run
                is_fixed |= run > 1
        count += is_fixed
    return count
