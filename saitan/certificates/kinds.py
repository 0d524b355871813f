"""The kinds of evidence, from the smallest to the largest. The writer prefers earlier rows."""

# What `saitan check` has checked, in words for the user.
KINDS = {
    "obstacle": "a short argument from the puzzle's rules",
    "reduction": "the reduction, which puts the goal out of reach",
    "invariant": "the invariant that holds for every number of discs",
    "counts": "the plan, and the numbers of positions and moves in a new search of the functions",
    "none": "that the start is already solved",
    "layers": "the plan, the reduction, and the layers of a breadth-first search",
    "estimates": "the plan, the reduction, and the heuristic and closed set of A*",
    "lrat": "the plan, the reduction, the formula and its pruning, and an LRAT refutation",
}
# The kinds that bound a plan's cost. The engines' other kinds bound only its number of moves.
KNOW_COSTS = ("estimates", "counts")
