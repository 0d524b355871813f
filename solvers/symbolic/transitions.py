"""The Task's actions as transition relations, and the images of sets of states under them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from oxidd.util import BooleanOperator

from saitan.models.task import Action
from saitan.solvers.symbolic.effects import changed_by, factors
from saitan.solvers.symbolic.space import AFTER, BEFORE, Diagram, Space, merged

MAX_RELATION_NODES = 20_000


class Relation(NamedTuple):
    """The transition relation of some actions. It has next values only for `changed` variables."""

    factors: Sequence[Diagram]
    """Their conjunction holds for each pair of a state and a successor."""
    changed: frozenset[int]


class Image:
    """Computes the successors of a set of states under one relation."""

    def __init__(self, space: Space, relation: Relation) -> None:
        self.space = space
        # Early quantification: an old value is removed as soon as no later factor depends on it.
        self.steps: list[tuple[Diagram, Diagram]] = []
        first, *later = relation.factors
        remembered = relation.changed
        for factor in reversed(later):
            last_read = {v for v in remembered if factor.exists(space.cube([v])) != factor}
            self.steps.insert(0, (factor, space.cube(last_read)))
            remembered -= last_read
        self.steps.insert(0, (first, space.cube(remembered)))
        bits = space.bits_of(relation.changed)
        var = space.manager.var
        self.renaming = Diagram.make_substitution((bit + AFTER, var(bit + BEFORE)) for bit in bits)

    def of(self, states: Diagram) -> Diagram:
        for factor, old_bits in self.steps:
            states = states.apply_exists(BooleanOperator.AND, factor, old_bits)
            self.space.collect_garbage()
        return states.substitute(self.renaming)


class Transitions:
    """One move by any of some actions, in one direction. It ignores forbidden conditions."""

    def __init__(self, space: Space, relations: Iterable[Relation]) -> None:
        self.space = space
        self.images = [Image(space, relation) for relation in relations]

    def of(self, states: Diagram) -> Diagram:
        reached = self.space.nothing
        for image in self.images:
            reached |= image.of(states)
        return reached


def by_cost(space: Space) -> tuple[dict[int, Transitions], dict[int, Transitions]]:
    """The forward and the backward transitions, each by action cost in rising order."""
    actions = defaultdict(list)
    for action in space.task.actions:
        actions[action.cost].append(action)
    successors = {}
    predecessors = {}
    for cost in sorted(actions):
        successors[cost], predecessors[cost] = _forward_and_backward(space, actions[cost])
    return successors, predecessors


def _forward_and_backward(
    space: Space, actions: Iterable[Action]
) -> tuple[Transitions, Transitions]:
    # Sorting puts actions on the same variables side by side, so that they are merged first.
    ordered = sorted(actions, key=lambda action: sorted(space.place[v] for v in changed_by(action)))
    singles = [Relation(factors(space, action), changed_by(action)) for action in ordered]
    whole = [relation for relation in singles if len(relation.factors) == 1]
    relations = merged(whole, partial(_union, space))
    relations += [relation for relation in singles if len(relation.factors) > 1]
    inverses = [_inverse(space, relation) for relation in relations]
    return Transitions(space, relations), Transitions(space, inverses)


def _union(space: Space, first: Relation, second: Relation) -> Relation | None:
    """The union of two relations of one factor each, unless it is too large."""
    space.collect_garbage()
    pairs = first.factors[0] & space.unchanged(second.changed - first.changed)
    pairs |= second.factors[0] & space.unchanged(first.changed - second.changed)
    if pairs.node_count() > MAX_RELATION_NODES:
        return None
    return Relation([pairs], first.changed | second.changed)


def _inverse(space: Space, relation: Relation) -> Relation:
    """The relation backwards: the two copies of each changed bit are swapped."""
    swaps = []
    for bit in space.bits_of(relation.changed):
        swaps.append((bit + BEFORE, space.manager.var(bit + AFTER)))
        swaps.append((bit + AFTER, space.manager.var(bit + BEFORE)))
    swapping = Diagram.make_substitution(swaps)
    # The first factor restricts the old values, which are now the result, so it goes last.
    swapped = [factor.substitute(swapping) for factor in reversed(relation.factors)]
    return relation._replace(factors=swapped)
