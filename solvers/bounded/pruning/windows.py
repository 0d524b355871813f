"""The rule `windows`: time windows for facts, pairs of facts and actions, by h^2 reachability.

If a gold needs 3 moves to reach a square, and 2 more from there to its goal, then at horizon T it
can stand there only in states 3 to T - 2.

Round 0 has the pairs of facts in the start. Each round adds the pairs that one more action could
give, testing its precondition only pair by pair, as in a planning graph. The same is done backwards
from the pairs that some alternative of the goal allows. Every pair in the state t moves along a
real plan is found within t rounds, so the rule removes no plan at all. A pair that is never found
is a mutex.

A conditional effect is taken both to apply and not to, whatever its condition. That only finds
more pairs, and sooner.
"""

import numpy as np
from numpy.typing import NDArray

from saitan.models.task import Task
from saitan.solvers.bounded.formulations.formulation import Formulation, Literal
from saitan.solvers.bounded.pruning.fact_matrices import FactMatrices, Matrix, intersects
from saitan.solvers.bounded.pruning.rule import TOO_LARGE, Rule

NEVER = 2**30
MAX_FACTS = 1500
MAX_WORK = 3 * 10**10  # multiplications in each direction: about a second
MIN_PRODUCTS = 20  # the rule is left out if MAX_WORK allows fewer matrix products than this
MAX_ROUNDS = 2000
MAX_MUTEXES = 2_000_000
Times = NDArray[np.int32]


class Windows(Rule):
    """Its four tables are lower bounds in moves. An action's bounds count the action itself."""

    handles_costs = True  # it counts moves, and removes no plan
    handles_conditional_effects = True
    handles_alternative_goals = True
    _estimate_is_near = False

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.facts = None
        size = sum(len(variable.values) for variable in task.variables)
        if size > MAX_FACTS or len(task.actions) * size**2 > MAX_WORK / MIN_PRODUCTS:
            self._size_note = TOO_LARGE
            return
        facts = self.facts = FactMatrices(task)
        at_start = {v: frozenset([x]) for v, x in enumerate(task.start)}
        start = facts.matrix([at_start])
        goals = facts.matrix(task.goals)
        possible = (facts.variable[:, None] != facts.variable) | np.eye(size, dtype=bool)
        self.pair_from_start, self.action_from_start = _h2_rounds(
            facts, start, facts.allowed, facts.added, possible
        )
        # Backwards, an action restores any value that it may have overwritten. The states of a
        # real plan are reachable, so the forward mutexes hold in the backward pass too.
        restored = facts.allowed & facts.may_set
        self.pair_to_goal, self.action_to_goal = _h2_rounds(
            facts, goals, facts.after, restored, self.pair_from_start < NEVER
        )
        farthest_pair = int(self.pair_to_goal[np.ix_(start[0], start[0])].max(initial=0))
        if farthest_pair < NEVER:
            self.estimate = farthest_pair

    def apply(self, formulation: Formulation) -> None:
        if self.facts is None:
            return
        self._exclude_actions(formulation)
        for t in range(formulation.horizon + 1):
            literals = formulation._fact_literals(t)
            if literals is None:
                return
            self._exclude_facts(formulation, t, literals, self.facts)

    def _exclude_actions(self, formulation: Formulation) -> None:
        for t in range(formulation.horizon):
            too_soon = self.action_from_start > t + 1
            too_late = self.action_to_goal > formulation.horizon - t
            excluded = np.flatnonzero(too_soon | too_late).tolist()
            formulation.model.add_bool_and([~formulation.takes(t, a) for a in excluded])

    def _exclude_facts(
        self, formulation: Formulation, t: int, literals: list[Literal], facts: FactMatrices
    ) -> None:
        """Rule out the facts that state t cannot have, and then the pairs of those that it can."""
        model = formulation.model
        absent = [~literal for literal in literals]
        excluded = (self.pair_from_start > t) | (self.pair_to_goal > formulation.horizon - t)
        is_allowed = ~excluded.diagonal()
        model.add_bool_and([absent[f] for f in np.flatnonzero(~is_allowed)])
        in_order = facts.variable[:, None] < facts.variable  # so that each pair is stated once
        mutexes = excluded & in_order & is_allowed & is_allowed[:, None]
        if mutexes.sum() * formulation.horizon > MAX_MUTEXES:
            self._size_note = "it left out the pairs of facts in {} where they would be too many"
            return
        for f in np.flatnonzero(mutexes.any(axis=1)):
            others = [absent[g] for g in np.flatnonzero(mutexes[f]).tolist()]
            model.add_bool_and(others).only_enforce_if(literals[f])


def _terms(facts: FactMatrices, needs: Matrix) -> tuple[Matrix, Matrix]:
    """A row of facts for each term, and a row of terms for each action.

    A *term* is one variable's part of a precondition, such as "v is 1 or 2". Many actions share it.
    """
    size = len(facts.variable)
    terms = [np.zeros((0, size), bool)]
    asks = [np.zeros((len(needs), 0), bool)]
    for v in range(len(facts.offset) - 1):
        sets, which = np.unique(needs[:, facts.columns(v)], axis=0, return_inverse=True)
        narrow = np.flatnonzero(~sets.all(axis=1))
        rows = np.zeros((len(narrow), size), bool)
        rows[:, facts.columns(v)] = sets[narrow]
        terms.append(rows)
        asks.append(which.reshape(-1, 1) == narrow)
    return np.vstack(terms), np.hstack(asks)


def _h2_rounds(
    facts: FactMatrices, seeds: Matrix, needs: Matrix, gives: Matrix, possible: Matrix
) -> tuple[Times, Times]:
    """The first round in which each pair of facts holds, and in which each action is taken.

    Round 0 has the pairs of facts that share a row of `seeds`. `needs` and `gives` have a row of
    facts for each action. Only the pairs in `possible` are ever found.
    """
    terms, asks = _terms(facts, needs)
    pairs = intersects(seeds.T, seeds.T) & possible
    pair_times = np.where(pairs, 0, NEVER).astype(np.int32)
    action_times = np.full(len(needs), NEVER, np.int32)
    work_of_a_round = 3 * needs.size * max(len(terms), len(pairs))
    rounds = min(MAX_WORK // max(work_of_a_round, 1), MAX_ROUNDS)
    for now in range(1, rounds + 1):
        with_term = intersects(terms, pairs)  # the facts that can hold together with each term
        with_action = pairs.diagonal() & ~intersects(asks, ~with_term.T)
        usable = (intersects(with_action, terms) | ~asks).all(axis=1)
        action_times[usable & (action_times == NEVER)] = now
        after = (with_action & ~facts.always_set) | gives
        made = intersects(gives[usable].T, after[usable].T)
        new = (made | made.T) & possible & ~pairs
        if not new.any():
            return pair_times, action_times
        pair_times[new] = now
        pairs |= new
    # Out of rounds. Assume that everything not yet found comes in the very next one.
    return np.minimum(pair_times, rounds + 1), np.minimum(action_times, rounds + 1)
