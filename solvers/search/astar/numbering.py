"""Number the states of an abstraction, so that an index is a sum of weights of facts.

A *digit* is a set of facts of which exactly one is true: the values of a variable, or the places of
a piece. The digits' true facts, read in mixed radix, are the index. For a piece, "exactly one" is
proved here: it holds in the start, and no action changes how many of the facts are true.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import prod

import numpy as np

from saitan.models.task import Action, Condition, State, Task
from saitan.solvers.search.astar.abstraction import Fact
from saitan.solvers.search.copies import changes_of
from saitan.solvers.search.kernels.compiler import Ints, Rows
from saitan.solvers.search.kernels.large_tables import Digits
from saitan.solvers.search.packing import Packing, as_rows, firsts_of


class Numbering:
    def __init__(self, task: Task, digits: Sequence[Sequence[Fact]]) -> None:
        self.task = task
        self.digits = digits
        self.radices = [len(facts) for facts in digits]
        self.size = prod(self.radices)
        self.weights = [np.zeros(len(variable.values), np.int64) for variable in task.variables]
        self.digit_of: dict[Fact, int] = {}
        for digit, facts in enumerate(digits):
            for value, (v, x) in enumerate(facts):
                self.weights[v][x] = value * prod(self.radices[:digit])
                self.digit_of[v, x] = digit

    def is_exact(self) -> bool:
        """Whether actions keep one true fact in each digit, and such states differ in index.

        The digits must be disjoint, and leave out at most one value of each variable.
        """
        are_disjoint = len(self.digit_of) == sum(self.radices)
        leave_one = all(len(self._left_out(v)) <= 1 for v in range(len(self.weights)))
        return are_disjoint and leave_one and all(map(self._keeps_counts, self.task.actions))

    def covers(self, state: State) -> bool:
        """Whether a state has exactly one true fact of each digit."""
        true = [self.digit_of[fact] for fact in enumerate(state) if fact in self.digit_of]
        return sorted(true) == list(range(len(self.digits)))

    def indices(self, packing: Packing, states: Rows) -> Ints:
        """Each state's index, or -1 unless it has exactly one true fact of each digit."""
        indices = np.zeros(len(states), np.int64)
        counts = np.zeros((len(states), len(self.digits)), np.int16)
        for v, field in enumerate(packing.fields if len(states) else ()):
            values = field.read(states)
            indices += self.weights[v][values]
            digits = np.array([self.digit_of.get((v, x), -1) for x in self.task.domain(v)])[values]
            counts[digits >= 0, digits[digits >= 0]] += 1
        return np.where((counts == 1).all(axis=1), indices, -1)

    def goal_values(self, goal: Condition) -> list[Ints]:
        """For each digit, the values that it may have in a goal state, and perhaps a few more."""
        values = []
        for facts in self.digits:
            demanded = [i for i, (v, x) in enumerate(facts) if goal.get(v) == frozenset([x])]
            allowed = [i for i, (v, x) in enumerate(facts) if x in goal.get(v, {x})]
            values.append(np.array(demanded or allowed, np.int64))
        return values

    def packed(self, packing: Packing) -> Digits:
        facts = []
        for digit in self.digits:
            for v, x in digit:
                field = packing.fields[v]
                facts.append((field.word, field.others, field.holding(x)))
        blank = tuple(min(self._left_out(v), default=0) for v in range(len(self.weights)))
        return Digits(
            firsts_of(self.radices),
            as_rows(facts, 3),
            packing.pack([blank]),
            packing.sums([dict(enumerate(self.weights))]),
        )

    def _left_out(self, v: int) -> list[int]:
        return [x for x in self.task.domain(v) if (v, x) not in self.digit_of]

    def _keeps_counts(self, action: Action) -> bool:
        """Whether each digit has as many true facts after the action as before it, in any state.

        The change in the counts is a constant, plus a term for each variable that depends on its
        old value alone. So each such term must be a constant too, and all must add up to nothing.
        """
        copies, others = changes_of(self.task, action)
        # A variable that is one whole digit keeps its count, whatever is done to it.
        changed = [v for v in (*action.effects, *copies, *others) if not self._is_a_digit(v)]
        if any(v in others for v in changed):
            return False
        total = np.zeros(len(self.digits), np.int64)
        terms: defaultdict[int, dict[int, Ints]] = defaultdict(dict)
        for v in changed:
            for x in self.task.before(action, v):
                terms[v][x] = terms[v].get(x, 0) - self._counts(v, x)
            if v in action.effects:
                total += self._counts(v, action.effects[v])
                continue
            source, table = copies[v]
            for old, new in table.items():
                terms[source][old] = terms[source].get(old, 0) + self._counts(v, new)
        for term in terms.values():
            first, *rest = term.values()
            if any((first != other).any() for other in rest):
                return False
            total += first
        return not total.any()

    def _is_a_digit(self, v: int) -> bool:
        digit = self.digit_of.get((v, 0))
        facts = [(v, x) for x in self.task.domain(v)]
        return digit is not None and list(self.digits[digit]) == facts

    def _counts(self, v: int, x: int) -> Ints:
        """For each digit, how many of its facts this is: 0 or 1."""
        counts = np.zeros(len(self.digits), np.int64)
        if (v, x) in self.digit_of:
            counts[self.digit_of[v, x]] = 1
        return counts
