"""The rule `windows`: when can each pair of facts hold, and each action happen?

Starting from the pairs of facts in the start, find all pairs that could hold after each number of
moves, testing an action's precondition only pair by pair. Do the same backwards from the goal.
Sound because every pair of a state t moves along a real plan is among the pairs found in t rounds;
the rule removes no plan at all. A pair that is never found is a mutex.
"""

import numpy as np
from numpy.typing import NDArray

from saitan.models.task import Task
from saitan.solvers.bounded.formulations.formulation import Formulation
from saitan.solvers.bounded.pruning.facts import Facts, Matrix, meets
from saitan.solvers.bounded.pruning.rule import Rule

NEVER = 2**30
MAX_FACTS = 1500
MAX_WORK = 3 * 10**10  # multiplications in each direction: about a second
MAX_MUTEXES = 2_000_000
Times = NDArray[np.int32]


class Windows(Rule):
    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.facts = None
        size = sum(len(variable.values) for variable in task.variables)
        if size > MAX_FACTS or len(task.actions) * size**2 > MAX_WORK / 20:
            return
        facts = self.facts = Facts(task)
        start, goal = facts.matrix(
            [{v: frozenset([x]) for v, x in enumerate(task.start)}, task.goal]
        )
        possible = (facts.variable[:, None] != facts.variable) | np.eye(size, dtype=bool)
        self.since, self.first = _spread(facts, start, facts.allowed, facts.added, possible)
        # Backwards an action restores any value that it may have overwritten. States of a real
        # plan are reachable, so the mutexes found on the way out hold on the way back.
        restored = facts.allowed & facts.written
        self.until, self.last = _spread(facts, goal, facts.after, restored, self.since < NEVER)
        self.estimate = int(self.until[np.ix_(start, start)].max(initial=0)) % NEVER

    def apply(self, formulation: Formulation) -> None:
        model, horizon, facts = formulation.model, formulation.horizon, self.facts
        if facts is None:
            return
        for t in range(horizon):
            closed = np.flatnonzero((self.first > t + 1) | (self.last > horizon - t)).tolist()
            model.add_bool_and([~formulation.takes(t, a) for a in closed])
        names = [(v, f - facts.first.item(v)) for f, v in enumerate(facts.variable.tolist())]
        later = facts.variable[:, None] < facts.variable
        for t in range(horizon + 1):
            literals = [h for v, x in names if (h := formulation.holds(t, v, x)) is not None]
            if len(literals) < len(names):
                return
            absent = [~literal for literal in literals]
            out = (self.since > t) | (self.until > horizon - t)
            alive = ~out.diagonal()
            model.add_bool_and([absent[f] for f in np.flatnonzero(~alive)])
            out &= later & alive & alive[:, None]
            if out.sum() * horizon <= MAX_MUTEXES:
                for f in np.flatnonzero(out.any(axis=1)):
                    others = [absent[g] for g in np.flatnonzero(out[f]).tolist()]
                    model.add_bool_and(others).only_enforce_if(literals[f])


def _spread(
    facts: Facts, seed: Matrix, needs: Matrix, gives: Matrix, possible: Matrix
) -> tuple[Times, Times]:
    """The first round in which each pair of facts holds, and in which each action is taken."""
    # A term is one variable's part of a precondition. Many actions share each.
    terms, asks = [np.zeros((0, len(seed)), bool)], [np.zeros((len(needs), 0), bool)]
    for v in range(len(facts.first) - 1):
        sets, which = np.unique(needs[:, facts.of(v)], axis=0, return_inverse=True)
        narrow = np.flatnonzero(~sets.all(axis=1))
        terms.append(np.zeros((len(narrow), len(seed)), bool))
        terms[-1][:, facts.of(v)] = sets[narrow]
        asks.append(which.reshape(-1, 1) == narrow)
    term, ask = np.vstack(terms), np.hstack(asks)
    pairs = np.outer(seed, seed) & possible
    pair_times = np.where(pairs, 0, NEVER).astype(np.int32)
    action_times = np.full(len(needs), NEVER, np.int32)
    rounds = MAX_WORK // max(3 * needs.size * max(len(term), len(seed)), MAX_WORK // 2000)
    for now in range(1, rounds + 1):
        beside = pairs.diagonal() & ~meets(ask, ~meets(term, pairs).T)
        usable = (meets(beside, term) | ~ask).all(axis=1)
        action_times[usable & (action_times == NEVER)] = now
        after = (beside & ~facts.written | gives)[usable]
        new = meets(gives[usable].T, after.T)
        new = (new | new.T) & possible & ~pairs
        if not new.any():
            return pair_times, action_times
        pair_times[new], pairs = now, pairs | new
    # Out of rounds, so whatever is left may come in the very next one.
    return np.minimum(pair_times, rounds + 1), np.minimum(action_times, rounds + 1)
