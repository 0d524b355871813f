"""The Task's actions as relations between the state before a move and the state after it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from oxidd.util import BooleanOperator

from saitan.models.task import Action
from saitan.solvers.symbolic.space import AFTER, BEFORE, Diagram, Space, merged

MAX_RELATION_NODES = 20_000


class Relation(NamedTuple):
    """What some actions do. It leaves out the next values of the variables that none sets."""

    pairs: Diagram
    changed: frozenset[int]


class Image:
    """Moves a set of states through a relation, from its first copy of the bits to its second."""

    def __init__(self, space: Space, relation: Relation) -> None:
        self.pairs = relation.pairs
        bits = space.bits_of(relation.changed)
        var = space.manager.var
        self.old_bits = space.everything
        for bit in bits:
            self.old_bits &= var(bit + BEFORE)
        self.renaming = Diagram.make_substitution((bit + AFTER, var(bit + BEFORE)) for bit in bits)

    def of(self, states: Diagram) -> Diagram:
        moved = states.apply_exists(BooleanOperator.AND, self.pairs, self.old_bits)
        return moved.substitute(self.renaming)


class Moves:
    """One move by any of some actions, in one direction. It ignores forbidden conditions."""

    def __init__(self, space: Space, relations: Iterable[Relation]) -> None:
        self.space = space
        self.images = [Image(space, relation) for relation in relations]

    def of(self, states: Diagram) -> Diagram:
        reached = self.space.nothing
        for image in self.images:
            reached |= image.of(states)
            self.space.collect_garbage()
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
    ordered = sorted(actions, key=lambda action: sorted(space.place[v] for v in action.effects))
    relations = merged((_relation(space, action) for action in ordered), partial(_either, space))
    converses = [_converse(space, relation) for relation in relations]
    return Moves(space, relations), Moves(space, converses)


def _relation(space: Space, action: Action) -> Relation:
    pairs = space.everything
    for v in space.bottom_up({*action.pre, *action.effects}):
        if v in action.effects:
            pairs &= space.fact(v, action.effects[v], AFTER)
        # Even with no precondition, so that undoing the action yields only real values.
        pairs &= space.among(v, space.task.before(action, v))
    space.collect_garbage()
    return Relation(pairs, frozenset(action.effects))


def _either(space: Space, first: Relation, second: Relation) -> Relation | None:
    """The union of two relations, unless it is too large."""
    space.collect_garbage()
    pairs = first.pairs & space.unchanged(second.changed - first.changed)
    pairs |= second.pairs & space.unchanged(first.changed - second.changed)
    if pairs.node_count() > MAX_RELATION_NODES:
        return None
    return Relation(pairs, first.changed | second.changed)


def _converse(space: Space, relation: Relation) -> Relation:
    """The relation backwards: the two copies of each changed bit trade places."""
    trades = []
    for bit in space.bits_of(relation.changed):
        trades.append((bit + BEFORE, space.manager.var(bit + AFTER)))
        trades.append((bit + AFTER, space.manager.var(bit + BEFORE)))
    return relation._replace(pairs=relation.pairs.substitute(Diagram.make_substitution(trades)))
