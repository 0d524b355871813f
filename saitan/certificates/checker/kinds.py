"""The one table of the kinds of evidence."""

from collections.abc import Callable
from typing import NamedTuple

from saitan.certificates.checker import invariant, layers, reasons, refutation
from saitan.certificates.checker.claim import Claim
from saitan.certificates.checker.rejection import Rejected


class Kind(NamedTuple):
    """A kind of evidence, and how it is checked."""

    about: str
    """What was checked, in words for the user."""
    lower_bound: Callable[[Claim], float]
    """Checks the evidence, and returns the lower bound that it proves: infinity if it
    shows that there is no solution. Raises Rejected if the evidence is false."""
    needs_plan: bool = True
    """False if the check itself shows that a solution of that length exists."""
    knows_costs: bool = False
    """False if its bound is on the number of moves, whatever they cost."""


def _estimates(claim: Claim) -> float:
    from saitan.certificates.checker import estimates  # the other kinds check without NumPy

    return estimates.lower_bound(claim)


# From the smallest evidence to the largest. The writer prefers earlier rows.
KINDS: dict[str, Kind] = {
    "obstacle": Kind("a short argument from the puzzle's rules", reasons.obstacle),
    "reduction": Kind("the reduction, which puts the goal out of reach", reasons.reduction),
    "invariant": Kind(
        "the invariant that holds for every number of discs",
        invariant.optimum,
        needs_plan=False,
    ),
    "none": Kind("that the start is already solved", reasons.none),
    "layers": Kind(
        "the plan, the reduction, and the layers of a breadth-first search", layers.lower_bound
    ),
    "estimates": Kind(
        "the plan, the reduction, and the heuristic and closed set of A*",
        _estimates,
        knows_costs=True,
    ),
    "lrat": Kind(
        "the plan, the reduction, the formula and its pruning, and an LRAT refutation",
        refutation.lower_bound,
    ),
}


def named(name: object) -> Kind:
    """The row for a manifest's `kind`. Evidence of any other kind shows nothing."""
    if isinstance(name, str) and name in KINDS:
        return KINDS[name]
    return Kind("nothing", _unknown, knows_costs=True)


def _unknown(claim: Claim) -> float:
    raise Rejected("the kind of evidence is unknown")
