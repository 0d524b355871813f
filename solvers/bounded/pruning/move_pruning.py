"""Move pruning: the rules `order` and `shortcut`, which ban pairs of consecutive actions.

`order` lets two independent pieces move in only one of their two orders. `shortcut` bans moving a
rook twice where one move would do, or moving a piece there and back.
"""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from saitan.models.conditions import implies
from saitan.models.task import Action, Condition, Task
from saitan.solvers.bounded.formulations.formulation import Formulation
from saitan.solvers.bounded.lookups import may_set
from saitan.solvers.bounded.pruning import conditional_pairs
from saitan.solvers.bounded.pruning.fact_matrices import FactMatrices, Matrix, intersects
from saitan.solvers.bounded.pruning.rule import TOO_LARGE, Rule

MAX_ACTIONS = 2000  # the tables are quadratic
MAX_FACTS = 5000
MAX_LITERALS = 30_000_000
BOTH_WAYS_LITERALS = 5_000_000  # up to this size, the clauses are also stated backwards


class MovePruning(Rule):
    """A rule that bans pairs of actions.

    Each action at each step gets one clause, "then comes one of these". Two such rules merge
    their bans, and so share those clauses.
    """

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.banned: Matrix = np.zeros((0, 0), bool)
        """`banned[i, j]` says that j may not follow i. Empty if the Task is too large."""
        size = sum(len(variable.values) for variable in task.variables)
        if 0 < len(task.actions) <= MAX_ACTIONS and size <= MAX_FACTS:
            facts = FactMatrices(task)
            self.banned = _impossible(task, facts)
            self.banned |= self.redundant_pairs(facts)
        elif task.actions:
            self._size_note = TOO_LARGE

    @abstractmethod
    def redundant_pairs(self, facts: FactMatrices) -> Matrix:
        """The pairs that this rule bans, beyond those that are never legal."""

    def absorb(self, other: Rule) -> bool:
        if not isinstance(other, MovePruning):
            return False
        self.banned |= other.banned
        return True

    def literals(self, horizon: int) -> int:
        """The number of literals in the rule's clauses at this horizon."""
        return int((~self.banned).sum()) * horizon

    def apply(self, formulation: Formulation) -> None:
        model = formulation.model
        horizon = formulation.horizon
        idle = formulation.idle
        if not self.banned.size:
            return
        if self.literals(horizon) > MAX_LITERALS:
            self._size_note = (
                "it left out {} at long horizons, where its clauses would be too large"
            )
            return
        successors = [[*np.flatnonzero(~row).tolist(), idle] for row in self.banned]
        # The clauses "before this came one of these" let the solver reason back from the goal.
        predecessors = []
        if self.literals(horizon) <= BOTH_WAYS_LITERALS:
            predecessors = [np.flatnonzero(~column).tolist() for column in self.banned.T]
        steps = [[formulation.takes(t, a) for a in range(idle + 1)] for t in range(horizon)]
        # The soundness arguments assume that the state before a pair is not forbidden.
        first_step = 1 if self.task.is_forbidden(self.task.start) else 0
        for now, then in pairwise(steps[first_step:]):
            for a, allowed in enumerate(successors):
                model.add_bool_or([~now[a], *(then[b] for b in allowed)])
            for b, allowed in enumerate(predecessors):
                model.add_bool_or([~then[b], *(now[a] for a in allowed)])


class Order(MovePruning):
    """Commutativity pruning: consecutive actions that commute must follow `self.order`."""

    handles_costs = True  # exchanging two actions changes neither the length nor the cost
    handles_conditional_effects = True
    handles_alternative_goals = True  # the plan that is kept ends in the same state

    def __init__(self, task: Task) -> None:
        self.order = list(range(len(task.actions)))
        super().__init__(task)

    def redundant_pairs(self, facts: FactMatrices) -> Matrix:
        self.order = _sweep_order(self.task)
        rank = np.argsort(self.order)
        out_of_order = rank[None, :] < rank[:, None]
        if self.task.has_conditional_effects:
            same_either_way = conditional_pairs.same_either_way(self.task)
        else:
            share_a_variable = intersects(facts.always_set, facts.always_set)
            same_either_way = ~share_a_variable
        return out_of_order & same_either_way & _exchangeable(self.task, facts)


class Shortcut(MovePruning):
    """Two consecutive actions may not do what one action, or none, would do at no greater cost."""

    handles_costs = True
    handles_conditional_effects = True
    handles_alternative_goals = True  # the plan that is kept ends in the same state

    def redundant_pairs(self, facts: FactMatrices) -> Matrix:
        share_a_variable = intersects(facts.may_set, facts.may_set)
        candidates = share_a_variable & ~self.banned
        if self.task.has_conditional_effects:
            return conditional_pairs.replaceable(self.task, candidates)
        return _replaceable(self.task, candidates)


def _impossible(task: Task, facts: FactMatrices) -> Matrix:
    """Pairs that no plan has, because the first action leaves a value that the second rejects."""
    found = np.zeros((len(task.actions),) * 2, bool)
    for v in range(len(task.variables)):
        readers = np.flatnonzero(~facts.allowed[:, facts.columns(v)].all(axis=1))
        found[:, readers] |= ~intersects(
            facts.after[:, facts.columns(v)], facts.allowed[readers, facts.columns(v)]
        )
    return found


def _exchangeable(task: Task, facts: FactMatrices) -> Matrix:
    """Pairs i, j that may be exchanged, given that both orders would end in the same state.

    If j is earlier in the order, "j, i" gives a plan that is as short and lexicographically
    smaller, so the canonical plan has no "i, j". The exchanged plan is legal:
    - j's precondition accepts every value that i may have overwritten, and i's precondition
      accepts every value that j may set.
    - The state after j is not forbidden. No forbidden condition has a variable set by each action.
      So a condition that j touches would still hold after the pair, and a condition that j does
      not touch would have held before the pair.
    """
    changed = map(may_set, task.actions)
    touches = np.array(
        [[not c.keys().isdisjoint(variables) for c in task.forbidden] for variables in changed],
        bool,
    )
    rejected = ~facts.allowed
    clash = intersects(facts.allowed & facts.may_set, rejected) | intersects(rejected, facts.added)
    return ~(clash | intersects(touches, touches))


def _replaceable(task: Task, candidates: Matrix) -> Matrix:
    """The candidate pairs whose result one action, or none, also gives, at no greater cost.

    Replacing such a pair gives a shorter plan that costs no more, so the canonical plan has none.
    This handles only plain effects, and is several times as fast on them as `conditional_pairs`.
    """

    def changes(before: Condition, effects: Mapping[int, int]) -> frozenset[tuple[int, int]]:
        return frozenset((v, x) for v, x in effects.items() if before.get(v) != frozenset([x]))

    by_changes: defaultdict[frozenset[tuple[int, int]], list[Action]] = defaultdict(list)
    for action in (*task.actions, Action("none", {}, {}, cost=0)):
        by_changes[changes(action.pre, action.effects)].append(action)
    found = np.zeros_like(candidates)
    for i, j in np.argwhere(candidates).tolist():
        first, second = task.actions[i], task.actions[j]
        before = dict(first.pre)
        for v in second.pre.keys() - first.effects.keys():
            before[v] = before.get(v, second.pre[v]) & second.pre[v]
        for one in by_changes.get(changes(before, {**first.effects, **second.effects}), ()):
            if one.cost > first.cost + second.cost:
                continue
            if implies(before, one.pre):
                found[i, j] = True
    return found


def _sweep_order(task: Task) -> list[int]:
    """An order that crosses the puzzle from one side to the other. Any order would be sound.

    The Fiedler vector lays the variables on a line, with those that change together near each
    other. Actions are sorted by the mean place of the variables that they set. With such an order,
    banning pairs removes more of the equivalent plans.
    """
    sets = np.zeros((len(task.actions), len(task.variables)))
    for a, action in enumerate(task.actions):
        sets[a, may_set(action)] = 1
    together = sets.T @ sets
    if len(together) < 3 or len(together) > 500 or sets.sum(axis=1).max() < 2:
        return list(range(len(task.actions)))
    scale = np.maximum(together.sum(axis=1), 1) ** -0.5
    line = np.linalg.eigh(together * scale * scale[:, None])[1][:, -2] * scale
    places = sets @ line / np.maximum(sets.sum(axis=1), 1)
    return [int(a) for a in np.argsort(places.round(9), kind="stable")]
