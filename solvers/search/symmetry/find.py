"""Find a group of a Task's symmetries. Nothing here is trusted: `verify` checks the result."""

from saitan.models.task import Task
from saitan.solvers.search.symmetry.graph import Graph, graph_of
from saitan.solvers.search.symmetry.group import Group
from saitan.solvers.search.symmetry.interchangeable import find_interchangeable
from saitan.solvers.search.symmetry.listing import MAX_ORDER, list_automorphisms, stabiliser_chain
from saitan.solvers.search.symmetry.refinement import (
    Budget,
    Colouring,
    OutOfWorkError,
    Refiner,
)
from saitan.solvers.search.symmetry.verify import NotASymmetryError, verify

SMALL_ORDER = 16  # up to here, trying each element is about as quick as sorting rows
MAX_OBJECTS = 1000  # they are sorted in every state, and Python cannot print a far larger order
WORK = 25_000_000  # for the Interchangeables, and as much again for the listed symmetries


def find_group(task: Task, keep_start: bool, only_listed: bool = False) -> Group:
    """All the Task's symmetries, or a subgroup if they do not fit a Group or take long to find.

    Symmetries that fix the start and every action are never listed: they move no reachable state.

    Args:
        task: the same Task always gives the same Group.
        keep_start: whether a symmetry must also map the start to itself.
        only_listed: whether the Group must have no Interchangeable, as a certificate needs.
    """
    graph = graph_of(task, keep_start) if task.variables else None
    if graph is None:
        return Group()
    group = _largest_group(graph, only_listed)
    if sum(len(objects.facts) for objects in group.interchangeable) > MAX_OBJECTS:
        return Group()
    try:
        verify(task, group, keep_start)
    except NotASymmetryError:  # the finder compares hashes, and they may collide
        return Group()
    return group


def _largest_group(graph: Graph, only_listed: bool = False) -> Group:
    refiner = Refiner(graph, Budget(WORK))
    try:
        colours = refiner.coarsest()
        bound = _order_bound(refiner, colours)
        if bound == 1:
            return Group()
        roles = _roles(graph, refiner.budget)
    except OutOfWorkError:
        return Group()
    sorts_objects = bound > SMALL_ORDER and not only_listed
    objects = find_interchangeable(refiner, colours) if sorts_objects else []

    # Listed symmetries must keep the rows, so fewer Interchangeables may give a larger group.
    without_pairs = sum(len(these.facts) > 2 for these in objects)
    budget = Budget(WORK)
    best = Group()
    for count in sorted({len(objects), without_pairs, 0}, reverse=True):
        chosen = tuple(objects[:count])
        if best.order >= MAX_ORDER * Group((), chosen).order:
            break
        with_rows = graph.with_rows(these.facts for these in chosen)
        group = Group(list_automorphisms(Refiner(with_rows, budget), roles), chosen)
        if group.order > best.order or group.order == best.order <= SMALL_ORDER:
            best = group
    return best


def _roles(graph: Graph, budget: Budget) -> Colouring:
    """A colouring that is kept only by symmetries that map the start and each action to itself.

    Such a symmetry fixes every reachable state, so to list it would only slow a search down. On a
    puzzle made of stickers, one turns a corner's places and its colours together.
    """
    refiner = Refiner(graph.with_distinct_rules(), budget)
    return refiner.individualise(refiner.coarsest(), [graph.start])


def _order_bound(refiner: Refiner, colours: Colouring) -> int:
    """An upper bound on the number of automorphisms, or else some number above SMALL_ORDER."""
    bound = 1
    for step in stabiliser_chain(refiner, colours):
        bound *= len(step.cell)
        if bound > SMALL_ORDER:
            break
    return bound
