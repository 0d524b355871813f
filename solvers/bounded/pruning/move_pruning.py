"""Which action may directly follow which: the rules `order` and `shortcut`."""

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
from saitan.solvers.bounded.pruning.fact_matrices import Facts, Matrix, meets
from saitan.solvers.bounded.pruning.rule import TOO_LARGE, Rule

MAX_ACTIONS = 2000  # the tables are quadratic
MAX_FACTS = 5000
MAX_LITERALS = 30_000_000
BOTH_WAYS_LITERALS = 5_000_000


class Neighbours(Rule):
    """A rule that bans pairs of actions. Such rules share one clause for each action and step."""

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.banned: Matrix = np.zeros((0, 0), bool)
        """Whether action j may not follow action i. Empty if the Task is too large."""
        size = sum(len(variable.values) for variable in task.variables)
        if 0 < len(task.actions) <= MAX_ACTIONS and size <= MAX_FACTS:
            facts = Facts(task)
            self.banned = _impossible(task, facts)
            self.banned |= self.needless_pairs(facts)
        elif task.actions:
            self._dropped = TOO_LARGE

    @abstractmethod
    def needless_pairs(self, facts: Facts) -> Matrix:
        """The pairs that this rule bans, beyond those that are never legal."""

    def absorb(self, other: Rule) -> bool:
        if not isinstance(other, Neighbours):
            return False
        self.banned |= other.banned
        return True

    def literals(self, horizon: int) -> int:
        """How many the rule's clauses hold at this horizon."""
        return int((~self.banned).sum()) * horizon

    def apply(self, formulation: Formulation) -> None:
        model = formulation.model
        horizon = formulation.horizon
        idle = formulation.idle
        if not self.banned.size:
            return
        if self.literals(horizon) > MAX_LITERALS:
            self._dropped = "it left out {} at long horizons, where its clauses would be too large"
            return
        nexts = [[*np.flatnonzero(~row).tolist(), idle] for row in self.banned]
        # The same again from the other side lets the solver reason back from the goal.
        priors = []
        if self.literals(horizon) <= BOTH_WAYS_LITERALS:
            priors = [np.flatnonzero(~column).tolist() for column in self.banned.T]
        steps = [[formulation.takes(t, a) for a in range(idle + 1)] for t in range(horizon)]
        # From a forbidden start the first move may be the only one that can come first.
        first_step = 1 if self.task.is_forbidden(self.task.start) else 0
        for now, then in pairwise(steps[first_step:]):
            for a, allowed in enumerate(nexts):
                model.add_bool_or([~now[a], *(then[b] for b in allowed)])
            for b, allowed in enumerate(priors):
                model.add_bool_or([~then[b], *(now[a] for a in allowed)])


class Order(Neighbours):
    """Two neighbours that commute must come in the order `self.order`."""

    handles_costs = True  # exchanging two actions changes neither the length nor the cost
    handles_conditional_effects = True

    def __init__(self, task: Task) -> None:
        self.order = list(range(len(task.actions)))
        super().__init__(task)

    def needless_pairs(self, facts: Facts) -> Matrix:
        self.order = _sweep(self.task)
        rank = np.argsort(self.order)
        out_of_order = rank[None, :] < rank[:, None]
        if self.task.has_conditional_effects:
            same_either_way = conditional_pairs.same_either_way(self.task)
        else:
            same_either_way = ~meets(facts.written, facts.written)  # they set different variables
        return out_of_order & same_either_way & _exchangeable(self.task, facts)


class Shortcut(Neighbours):
    """Two neighbours may not do what one action, or none, would do at no greater cost."""

    handles_costs = True
    handles_conditional_effects = True

    def needless_pairs(self, facts: Facts) -> Matrix:
        set_one_variable = meets(facts.touched, facts.touched)
        candidates = set_one_variable & ~self.banned
        if self.task.has_conditional_effects:
            return conditional_pairs.replaceable(self.task, candidates)
        return _replaceable(self.task, candidates)


def _impossible(task: Task, facts: Facts) -> Matrix:
    """Sound because no plan has such a pair: the first leaves a value that the second rejects."""
    found = np.zeros((len(task.actions),) * 2, bool)
    for v in range(len(task.variables)):
        askers = np.flatnonzero(~facts.allowed[:, facts.of(v)].all(axis=1))
        found[:, askers] |= ~meets(facts.after[:, facts.of(v)], facts.allowed[askers, facts.of(v)])
    return found


def _exchangeable(task: Task, facts: Facts) -> Matrix:
    """Pairs i, j that may be exchanged, given that both orders would end in the same state.

    Sound because if j is earlier in the order, exchanging them gives a plan as short and earlier
    in the dictionary. It is legal: j accepts what i may have overwritten, and i accepts what j may
    set. The state between them is not forbidden: a forbidden condition that only j touches would
    hold after both, and one that j does not touch would have held before both.
    """
    changed = map(may_set, task.actions)
    touches = np.array(
        [[not c.keys().isdisjoint(variables) for c in task.forbidden] for variables in changed],
        bool,
    )
    rejected = ~facts.allowed
    clash = meets(facts.allowed & facts.touched, rejected) | meets(rejected, facts.added)
    return ~(clash | meets(touches, touches))


def _replaceable(task: Task, candidates: Matrix) -> Matrix:
    """Sound because one action, or none, gives the same state in a shorter plan, no dearer.

    It knows only plain effects, and is several times as fast on them as `conditional_pairs`.
    """

    def changes(before: Condition, effects: Mapping[int, int]) -> frozenset[tuple[int, int]]:
        return frozenset((v, x) for v, x in effects.items() if before.get(v) != frozenset([x]))

    doing: defaultdict[frozenset[tuple[int, int]], list[Action]] = defaultdict(list)
    for action in (*task.actions, Action("none", {}, {}, cost=0)):
        doing[changes(action.pre, action.effects)].append(action)
    found = np.zeros_like(candidates)
    for i, j in np.argwhere(candidates).tolist():
        first, second = task.actions[i], task.actions[j]
        before = dict(first.pre)
        for v in second.pre.keys() - first.effects.keys():
            before[v] = before.get(v, second.pre[v]) & second.pre[v]
        for one in doing.get(changes(before, {**first.effects, **second.effects}), ()):
            if one.cost > first.cost + second.cost:
                continue
            if implies(before, one.pre):
                found[i, j] = True
    return found


def _sweep(task: Task) -> list[int]:
    """An order that crosses the puzzle from one side to the other. Any order would be sound.

    Variables are laid on a line so that those which change together lie near (the Fiedler vector),
    and actions are sorted by where they act. A sweep leaves fewer equivalent plans standing.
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
