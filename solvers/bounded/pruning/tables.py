"""The rule `tables`: small pattern databases as constraints.

Suppose that one pattern database, or *table*, shows that the bishop, the golds and the silvers need
18 moves. Two more show that the king needs 2 and the rook 1. No move is counted twice, so every
plan has at least 21 moves, and a plan of 22 has a *slack* of 1: in each table, it takes at most one
move more than that table's shortest path.

So the abstract states that a plan can be in after t steps are few. They are the *live* ones: those
that are reached within the slack, and are no farther from the goal than the steps left. The rule
follows them forward from the start, and adds for each step that:

- the step takes no action that has no move between live states;
- the state after it is not on the *boundary*, which is the states just outside the live ones;
- the tables' distances there add up to at most the steps left.

All this is true of every plan within the horizon, so the rule removes none. It counts steps, never
costs. The search code builds the tables, and they are used only after separate code has verified
them. The abstract moves are those that the verifier computed.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from ortools.sat.python.cp_model import LinearExpr

from saitan.models.task import Task
from saitan.solvers.bounded.formulations.formulation import Formulation, Literal
from saitan.solvers.bounded.pruning.pattern_tables import (
    DEAD_END,
    Numbers,
    Table,
    Transitions,
    Verify,
)
from saitan.solvers.bounded.pruning.rule import Rule

MAX_CLAUSES = 1500  # for one table at one step; with more, the table is too loose to repay them


class Tables(Rule):
    handles_costs = True  # it counts steps, and removes no plan
    handles_conditional_effects = True
    handles_alternative_goals = True

    def __init__(self, task: Task, verify: Verify) -> None:
        from saitan.solvers.search.astar.small_tables import small_tables  # it loads the kernels

        super().__init__(task)
        tables = small_tables(task)
        moves = verify(task, tables)
        self.tables = [_VerifiedTable(task, *pair) for pair in zip(tables, moves, strict=True)]
        self.bound = sum(int(table.distances[0]) for table in tables)
        """The sum of the start's distances. It is never reported as CP-SAT's bound."""
        self.estimate = self.bound if self.bound < DEAD_END else 0

    def in_words(self) -> str:
        if not self.tables:
            return "no pattern database that is small enough gave a bound"
        states = sum(len(table.distances) for table in self.tables)
        gave = f"a bound of {self.bound}" if self.bound < DEAD_END else "no way to the goal"
        databases = "pattern database" + "s" * (len(self.tables) > 1)
        return f"{len(self.tables)} {databases} of {states:,} states alone gave {gave}"

    def apply(self, formulation: Formulation) -> None:
        horizon = formulation.horizon
        walks = [table.steps(horizon, slack=horizon - self.bound) for table in self.tables]
        for t, steps in enumerate(zip(*walks, strict=True)):
            is_useless = ~np.logical_and.reduce([step.usable_actions for step in steps])
            useless = np.flatnonzero(is_useless).tolist()
            formulation.model.add_bool_and([~formulation.takes(t, a) for a in useless])
            if not all(len(step.live) for step in steps):
                formulation.model.add_bool_or([])
                return
            if (facts := formulation._fact_literals(t + 1)) is not None:
                literals = [*facts, *(~fact for fact in facts)]
                self._exclude_the_boundary(formulation, steps, literals)
                self._limit_the_sum_of_distances(formulation, steps, literals, horizon - t - 1)

    def _exclude_the_boundary(
        self, formulation: Formulation, steps: Sequence["_Step"], literals: Sequence[Literal]
    ) -> None:
        for table, step in zip(self.tables, steps, strict=True):
            if len(step.boundary) <= MAX_CLAUSES:
                for state in step.boundary.tolist():
                    formulation.model.add_bool_or([literals[i] for i in table.excluding(state)])

    def _limit_the_sum_of_distances(
        self,
        formulation: Formulation,
        steps: Sequence["_Step"],
        literals: Sequence[Literal],
        steps_left: int,
    ) -> None:
        """A table's distance is its least live one, plus a Boolean for each unit above that."""
        model = formulation.model
        distances = [t.distances[step.live] for t, step in zip(self.tables, steps, strict=True)]
        spare = steps_left - sum(int(each.min()) for each in distances)
        if sum(np.ptp(each) for each in distances) <= spare:
            return
        units = []
        for table, step, each in zip(self.tables, steps, distances, strict=True):
            excess = each - each.min()
            if np.count_nonzero(excess) > MAX_CLAUSES:
                continue
            at_least = [model.new_bool_var("") for _ in range(excess.max())]
            for lower, higher in pairwise(at_least):
                model.add_implication(higher, lower)
            for state, more in zip(step.live.tolist(), excess.tolist(), strict=True):
                if more:
                    elsewhere = (literals[i] for i in table.excluding(state))
                    model.add_bool_or([*elsewhere, at_least[more - 1]])
            units += at_least
        model.add(LinearExpr.sum(units) <= spare).with_name("the rule tables")


class _Step(NamedTuple):
    """What one table allows at one step."""

    usable_actions: NDArray[np.bool_]
    live: Numbers
    """The abstract states that a plan can be in after the step."""
    boundary: Numbers
    """The states that the step could reach, and that are not live."""


class _VerifiedTable:
    """A verified pattern database, with its abstract moves."""

    def __init__(self, task: Task, table: Table, moves: Transitions) -> None:
        self.distances = table.distances
        self.states = table.states
        self.moves = moves
        least_shares = np.ones(len(task.actions) + 1, np.int64)  # by label; the last is for -1
        np.minimum.at(least_shares, moves.labels_of_actions, table.shares)
        self.shares = least_shares[moves.labels]
        offsets = np.cumsum([0, *(len(variable.values) for variable in task.variables)]).tolist()
        self.fact_count = offsets[-1]
        self.kept = [[offsets[v] + x for x in values] for v, values in table.kept.items()]
        # If the states all have equally many kept facts, as when pieces only move, then those facts
        # identify a state, and a clause can leave out its other variables.
        counts = (table.states < [len(facts) for facts in self.kept]).sum(axis=1)
        self.facts_suffice = counts.min() == counts.max()
        self.clauses: dict[int, list[int]] = {}

    def steps(self, horizon: int, slack: int) -> Iterator[_Step]:
        origins, targets, labels, labels_of_actions = self.moves
        budget = self.distances[0] + slack  # the most that a whole plan can spend in this table
        spent = np.full(len(self.distances), DEAD_END)  # the least, on the way to each live state
        spent[0] = 0
        for steps_left in reversed(range(horizon)):
            (taken,) = np.nonzero((spent < DEAD_END)[origins])
            ends = targets[taken]
            total = spent[origins[taken]] + self.shares[taken]
            np.minimum.at(spent, ends, total)
            is_reached = spent < DEAD_END  # a step may also leave the abstract state unchanged
            room = np.where(self.distances <= steps_left, budget - self.distances, -1)
            spent[spent > room] = DEAD_END
            is_usable = np.zeros(len(labels_of_actions) + 1, bool)
            is_usable[labels[taken[total <= room[ends]]]] = is_usable[-1] = True
            is_live = spent < DEAD_END
            boundary = np.flatnonzero(is_reached & ~is_live)
            yield _Step(is_usable[labels_of_actions], np.flatnonzero(is_live), boundary)

    def excluding(self, state: int) -> list[int]:
        """The clause that is false in this abstract state, as indices of literals.

        Index f is fact f, and `fact_count + f` is its negation.
        """
        if state not in self.clauses:
            clause = []
            for facts, value in zip(self.kept, self.states[state].tolist(), strict=True):
                if value < len(facts):
                    clause.append(self.fact_count + facts[value])
                elif not self.facts_suffice:
                    clause += facts
            self.clauses[state] = clause
        return self.clauses[state]
