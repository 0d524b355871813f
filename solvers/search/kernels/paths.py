"""Turn a path of canonical states into real moves."""

from saitan.solvers.search.kernels.canonical import Symmetries, canonicalise
from saitan.solvers.search.kernels.compiler import Ints, Rows, inline, kernel
from saitan.solvers.search.kernels.states import are_equal, copy
from saitan.solvers.search.kernels.successors import Actions, Successors, expand, move_row


@inline
def keep_cheapest(
    actions: Actions, out: Successors, classes: Rows, count: int, path: Rows, step: int
) -> int:
    """Keep the cheapest successors in the class `path[step]`, each state once. Returns how many."""
    kept = 0
    for i in range(count):
        if not are_equal(classes, i, path, step):
            continue
        cost = actions.costs[out.actions[i]]
        if kept and cost < actions.costs[out.actions[0]]:
            kept = 0
        is_wanted = not kept or cost == actions.costs[out.actions[0]]
        for j in range(kept):
            is_wanted &= not are_equal(out.states, i, out.states, j)
        if is_wanted:
            move_row(out, i, kept)
            kept += 1
    return kept


@kernel
def follow(
    actions: Actions,
    symmetries: Symmetries,
    out: Successors,
    classes: Rows,
    path: Rows,
    choices: Ints,
    options: Ints,
    plan: Ints,
) -> None:
    """Replace each state of a path after the first by a successor of the one before, in its class.

    Of the `options[k]` such successors, move k takes number `choices[k]`, by the action `plan[k]`.
    `classes` is room to work in.
    """
    for k in range(len(plan)):
        _, count = expand(actions, path, k, k + 1, out)
        for i in range(count):
            copy(out.states, i, classes, i)
        canonicalise(symmetries, classes, count)
        options[k] = keep_cheapest(actions, out, classes, count, path, k + 1)
        if choices[k] >= options[k]:
            raise LookupError
        copy(out.states, choices[k], path, k + 1)
        plan[k] = out.actions[choices[k]]
