"""Which action may directly follow which: the rules `order` and `shortcut`."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from saitan.models.task import Action, Condition, Task
from saitan.solvers.bounded.formulations.formulation import Formulation
from saitan.solvers.bounded.pruning.facts import Facts, Matrix, meets

MAX_ACTIONS = 2000  # the tables are quadratic
MAX_FACTS = 5000
MAX_LITERALS = 30_000_000
BOTH_WAYS_LITERALS = 5_000_000


class Neighbours:
    estimate = 0

    def __init__(self, task: Task, order: bool = True, shortcut: bool = True) -> None:
        self.order = list(range(len(task.actions)))
        self.banned: Matrix = np.zeros((0, 0), bool)
        """Whether action j may not follow action i. Empty if the Task is too large."""
        size = sum(len(variable.values) for variable in task.variables)
        if not 0 < len(task.actions) <= MAX_ACTIONS or size > MAX_FACTS:
            return
        facts = Facts(task)
        overlap = meets(facts.written, facts.written)
        self.banned = _impossible(task, facts)
        if shortcut:
            self.banned |= _replaceable(task, overlap & ~self.banned)
        if order:
            self.order = _sweep(task)
            rank = np.argsort(self.order)
            self.banned |= _commuting(task, facts) & ~overlap & (rank[None, :] < rank[:, None])

    def apply(self, formulation: Formulation) -> None:
        model, task, idle = formulation.model, formulation.task, formulation.idle
        literals = int((~self.banned).sum()) * formulation.horizon
        if not self.banned.size or literals > MAX_LITERALS:
            return
        nexts = [[*np.flatnonzero(~row).tolist(), idle] for row in self.banned]
        priors = [np.flatnonzero(~column).tolist() for column in self.banned.T]
        steps = [
            [formulation.takes(t, a) for a in range(idle + 1)] for t in range(formulation.horizon)
        ]
        # From a forbidden start the first move may be the only one that can come first.
        for t in range(task.is_forbidden(task.start), formulation.horizon - 1):
            now, then = steps[t], steps[t + 1]
            for a, allowed in enumerate(nexts):
                model.add_bool_or([~now[a], *map(then.__getitem__, allowed)])
            # The same again from the other side, which lets the solver reason back from the goal.
            for b, allowed in enumerate(priors if literals <= BOTH_WAYS_LITERALS else ()):
                model.add_bool_or([~then[b], *map(now.__getitem__, allowed)])


def _impossible(task: Task, facts: Facts) -> Matrix:
    """Sound because no plan has such a pair: the first leaves a value that the second rejects."""
    found = np.zeros((len(task.actions),) * 2, bool)
    for v in range(len(task.variables)):
        askers = np.flatnonzero(~facts.allowed[:, facts.of(v)].all(axis=1))
        found[:, askers] |= ~meets(facts.after[:, facts.of(v)], facts.allowed[askers, facts.of(v)])
    return found


def _commuting(task: Task, facts: Facts) -> Matrix:
    """Pairs i, j that may be exchanged, given that they set different variables.

    Sound because if j is earlier in the order, exchanging them gives a plan as short and earlier
    in the dictionary. It is legal: j accepts what i overwrote, and i accepts what j sets. The state
    between them is not forbidden: a forbidden condition that only j touches would hold after both,
    and one that j does not touch would have held before both.
    """
    touches = np.array(
        [[not c.keys().isdisjoint(a.effects) for c in task.forbidden] for a in task.actions], bool
    )
    rejected = ~facts.allowed
    clash = meets(facts.allowed & facts.written, rejected) | meets(rejected, facts.added)
    return ~(clash | meets(touches, touches))


def _replaceable(task: Task, candidates: Matrix) -> Matrix:
    """Sound because one action, or none, gives the same state, so the plan was not shortest."""

    def changes(before: Condition, effects: Mapping[int, int]) -> frozenset[tuple[int, int]]:
        return frozenset((v, x) for v, x in effects.items() if before.get(v) != frozenset([x]))

    doing: defaultdict[frozenset[tuple[int, int]], list[Action]] = defaultdict(list)
    for action in (*task.actions, Action("none", {}, {})):
        doing[changes(action.pre, action.effects)].append(action)
    found = np.zeros_like(candidates)
    for i, j in np.argwhere(candidates).tolist():
        first, second = task.actions[i], task.actions[j]
        before = dict(first.pre)
        for v in second.pre.keys() - first.effects.keys():
            before[v] = before.get(v, second.pre[v]) & second.pre[v]
        for one in doing.get(changes(before, {**first.effects, **second.effects}), ()):
            if all(v in before and before[v] <= allowed for v, allowed in one.pre.items()):
                found[i, j] = True
    return found


def _sweep(task: Task) -> list[int]:
    """An order that crosses the puzzle from one side to the other. Any order would be sound.

    Variables are laid on a line so that those which change together lie near (the Fiedler vector),
    and actions are sorted by where they act. A sweep leaves fewer equivalent plans standing.
    """
    sets = np.zeros((len(task.actions), len(task.variables)))
    for a, action in enumerate(task.actions):
        sets[a, list(action.effects)] = 1
    together = sets.T @ sets
    if len(together) < 3 or len(together) > 500 or sets.sum(axis=1).max() < 2:
        return list(range(len(task.actions)))
    scale = np.maximum(together.sum(axis=1), 1) ** -0.5
    line = np.linalg.eigh(together * scale * scale[:, None])[1][:, -2] * scale
    places = sets @ line / np.maximum(sets.sum(axis=1), 1)
    return [int(a) for a in np.argsort(places.round(9), kind="stable")]
