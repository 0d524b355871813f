"""Check the evidence of a search. One argument serves breadth-first search and A*.

1. `symmetry`: each given symmetry maps the Task onto itself. So the states of one *class* are
   equally far from the goal, and one of them can stand for all.
2. A function h of the state is consistent, so it never overestimates the cost to the goal. From a
   breadth-first search it is the `perimeter`, the layers around the goal. From A* it is the
   `heuristic`, made of pattern databases and potentials.
3. `closed_set`: a plan that is cheaper than the claim can neither leave a given set of states, by
   h, nor end in it.

The other files are tools: `space`, `copies` and `predecessors` make moves from many states at once,
`index` looks states up, and `members` reads arrays.
"""

import math

from ..certificate import Certificate
from .closed_set import ClosedSet
from .heuristic import Heuristic
from .members import INFINITE, Listed
from .perimeter import Perimeter
from .symmetry import Classes


def by_layers(certificate: Certificate) -> float:
    closed_set, perimeter = read_layers(certificate)
    perimeter.require_consistent()
    return _lower_bound(closed_set)


def read_layers(certificate: Certificate) -> tuple[ClosedSet, Perimeter]:
    """The layers from the start and those from the goal, as yet unchecked."""
    classes = Classes(certificate)
    perimeter = Perimeter(certificate, classes)
    forward = Listed.in_layers(certificate, "forward")
    return ClosedSet(certificate, classes, forward, perimeter.estimates), perimeter


def by_estimates(certificate: Certificate) -> float:
    classes = Classes(certificate)
    heuristic = Heuristic(certificate, classes)
    closed = Listed.with_costs(certificate)
    return _lower_bound(ClosedSet(certificate, classes, closed, heuristic.estimates))


def _lower_bound(closed_set: ClosedSet) -> float:
    closed_set.require_no_cheaper_plan()
    return math.inf if closed_set.claim == INFINITE else closed_set.claim
