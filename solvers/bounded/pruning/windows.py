"""The rule `windows`: when can each pair of facts hold, and each action happen?

Starting from the pairs of facts in the start, find all pairs that could hold after each number of
moves, testing an action's precondition only pair by pair. Do the same backwards from the goal.
Sound because every pair of a state t moves along a real plan is among the pairs found in t rounds;
the rule removes no plan at all. A pair that is never found is a mutex.

A conditional effect is taken both to apply and not to, whatever its condition. That only finds
more pairs, and sooner.
"""

import numpy as np
from numpy.typing import NDArray

from saitan.models.task import Task
from saitan.solvers.bounded.formulations.formulation import Formulation, Literal
from saitan.solvers.bounded.pruning.fact_matrices import Facts, Matrix, meets
from saitan.solvers.bounded.pruning.rule import TOO_LARGE, Rule

NEVER = 2**30
MAX_FACTS = 1500
MAX_WORK = 3 * 10**10  # multiplications in each direction: about a second
LEAST_PRODUCTS = 20  # of matrices; a Task too large for so many gets no windows
MAX_ROUNDS = 2000
MAX_MUTEXES = 2_000_000
Times = NDArray[np.int32]


class Windows(Rule):
    """For pairs of facts: `since` the start and `until` the goal. For actions: `first`, `last`."""

    handles_costs = True  # it counts moves, and removes no plan
    handles_conditional_effects = True

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.facts = None
        size = sum(len(variable.values) for variable in task.variables)
        if size > MAX_FACTS or len(task.actions) * size**2 > MAX_WORK / LEAST_PRODUCTS:
            self._dropped = TOO_LARGE
            return
        facts = self.facts = Facts(task)
        at_start = {v: frozenset([x]) for v, x in enumerate(task.start)}
        start, goal = facts.matrix([at_start, task.goal])
        possible = (facts.variable[:, None] != facts.variable) | np.eye(size, dtype=bool)
        self.since, self.first = _spread(facts, start, facts.allowed, facts.added, possible)
        # Backwards an action restores any value that it may have overwritten. States of a real
        # plan are reachable, so the mutexes found on the way out hold on the way back.
        restored = facts.allowed & facts.touched
        self.until, self.last = _spread(facts, goal, facts.after, restored, self.since < NEVER)
        farthest_pair = int(self.until[np.ix_(start, start)].max(initial=0))
        if farthest_pair < NEVER:
            self.estimate = farthest_pair

    def apply(self, formulation: Formulation) -> None:
        if self.facts is None:
            return
        self._close_actions(formulation)
        for t in range(formulation.horizon + 1):
            literals = self._fact_literals(formulation, t)
            if literals is None:
                return
            self._close_facts(formulation, t, literals, self.facts)

    def _close_actions(self, formulation: Formulation) -> None:
        for t in range(formulation.horizon):
            too_soon = self.first > t + 1
            too_late = self.last > formulation.horizon - t
            closed = np.flatnonzero(too_soon | too_late).tolist()
            formulation.model.add_bool_and([~formulation.takes(t, a) for a in closed])

    def _fact_literals(self, formulation: Formulation, t: int) -> list[Literal] | None:
        """A literal for each fact of state t, or None if the formulation lacks one."""
        literals = []
        for v in range(len(self.task.variables)):
            for x in self.task.domain(v):
                literal = formulation.holds(t, v, x)
                if literal is None:
                    return None
                literals.append(literal)
        return literals

    def _close_facts(
        self, formulation: Formulation, t: int, literals: list[Literal], facts: Facts
    ) -> None:
        """Rule out the facts that state t cannot have, and then the pairs of those that it can."""
        model = formulation.model
        absent = [~literal for literal in literals]
        closed = (self.since > t) | (self.until > formulation.horizon - t)
        is_open = ~closed.diagonal()
        model.add_bool_and([absent[f] for f in np.flatnonzero(~is_open)])
        in_order = facts.variable[:, None] < facts.variable  # so that each pair is stated once
        mutexes = closed & in_order & is_open & is_open[:, None]
        if mutexes.sum() * formulation.horizon > MAX_MUTEXES:
            self._dropped = "it left out the pairs of facts in {} where they would be too many"
            return
        for f in np.flatnonzero(mutexes.any(axis=1)):
            others = [absent[g] for g in np.flatnonzero(mutexes[f]).tolist()]
            model.add_bool_and(others).only_enforce_if(literals[f])


def _terms(facts: Facts, needs: Matrix) -> tuple[Matrix, Matrix]:
    """The facts of each term, and the terms that each action asks for.

    A term is one variable's part of a precondition. Many actions share each.
    """
    size = len(facts.variable)
    terms = [np.zeros((0, size), bool)]
    asks = [np.zeros((len(needs), 0), bool)]
    for v in range(len(facts.first) - 1):
        sets, which = np.unique(needs[:, facts.of(v)], axis=0, return_inverse=True)
        narrow = np.flatnonzero(~sets.all(axis=1))
        rows = np.zeros((len(narrow), size), bool)
        rows[:, facts.of(v)] = sets[narrow]
        terms.append(rows)
        asks.append(which.reshape(-1, 1) == narrow)
    return np.vstack(terms), np.hstack(asks)


def _spread(
    facts: Facts, seed: Matrix, needs: Matrix, gives: Matrix, possible: Matrix
) -> tuple[Times, Times]:
    """The first round in which each pair of facts holds, and in which each action is taken."""
    terms, asks = _terms(facts, needs)
    pairs = np.outer(seed, seed) & possible
    pair_times = np.where(pairs, 0, NEVER).astype(np.int32)
    action_times = np.full(len(needs), NEVER, np.int32)
    work_of_a_round = 3 * needs.size * max(len(terms), len(seed))
    rounds = min(MAX_WORK // max(work_of_a_round, 1), MAX_ROUNDS)
    for now in range(1, rounds + 1):
        beside_term = meets(terms, pairs)
        beside_action = pairs.diagonal() & ~meets(asks, ~beside_term.T)
        usable = (meets(beside_action, terms) | ~asks).all(axis=1)
        action_times[usable & (action_times == NEVER)] = now
        after = (beside_action & ~facts.written) | gives
        made = meets(gives[usable].T, after[usable].T)
        new = (made | made.T) & possible & ~pairs
        if not new.any():
            return pair_times, action_times
        pair_times[new] = now
        pairs |= new
    # Out of rounds, so whatever is left may come in the very next one.
    return np.minimum(pair_times, rounds + 1), np.minimum(action_times, rounds + 1)
