"""The Task's actions as relations between the state before a move and the state after it."""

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
    """What some actions do. It leaves out the next values of the variables that none sets."""

    factors: Sequence[Diagram]
    """Their conjunction has each pair of a state and one that it leads to."""
    changed: frozenset[int]


class Image:
    """Moves a set of states through a relation, from its first copy of the bits to its second."""

    def __init__(self, space: Space, relation: Relation) -> None:
        self.space = space
        # An old value is forgotten as soon as no later factor speaks of it.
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


class Moves:
    """One move by any of some actions, in one direction. It ignores forbidden conditions."""

    def __init__(self, space: Space, relations: Iterable[Relation]) -> None:
        self.space = space
        self.images = [Image(space, relation) for relation in relations]

    def of(self, states: Diagram) -> Diagram:
        reached = self.space.nothing
        for image in self.images:
            reached |= image.of(states)
        return reached


def by_cost(space: Space) -> tuple[dict[int, Moves], dict[int, Moves]]:
    """The moves to successors and those to predecessors, for each cost from the least up."""
    actions = defaultdict(list)
    for action in space.task.actions:
        actions[action.cost].append(action)
    successors = {}
    predecessors = {}
    for cost in sorted(actions):
        successors[cost], predecessors[cost] = _both_ways(space, actions[cost])
    return successors, predecessors


def _both_ways(space: Space, actions: Iterable[Action]) -> tuple[Moves, Moves]:
    """The moves that lead from states to their successors, and those to their predecessors."""
    # Actions on the same variables are neighbours, so that they are joined first.
    ordered = sorted(actions, key=lambda action: sorted(space.place[v] for v in changed_by(action)))
    singles = [Relation(factors(space, action), changed_by(action)) for action in ordered]
    whole = [relation for relation in singles if len(relation.factors) == 1]
    relations = merged(whole, partial(_either, space))
    relations += [relation for relation in singles if len(relation.factors) > 1]
    converses = [_converse(space, relation) for relation in relations]
    return Moves(space, relations), Moves(space, converses)


def _either(space: Space, first: Relation, second: Relation) -> Relation | None:
    """The union of two relations of one factor each, unless it is too large."""
    space.collect_garbage()
    pairs = first.factors[0] & space.unchanged(second.changed - first.changed)
    pairs |= second.factors[0] & space.unchanged(first.changed - second.changed)
    if pairs.node_count() > MAX_RELATION_NODES:
        return None
    return Relation([pairs], first.changed | second.changed)


def _converse(space: Space, relation: Relation) -> Relation:
    """The relation backwards: the two copies of each changed bit trade places."""
    trades = []
    for bit in space.bits_of(relation.changed):
        trades.append((bit + BEFORE, space.manager.var(bit + AFTER)))
        trades.append((bit + AFTER, space.manager.var(bit + BEFORE)))
    trading = Diagram.make_substitution(trades)
    # The first factor is the one that limits the old values, which are here found last.
    traded = [factor.substitute(trading) for factor in reversed(relation.factors)]
    return relation._replace(factors=traded)
