"""Translate a CP-SAT model to CNF, if every constraint is clauses or "at most one".

The model's variable i is DIMACS variable i + 1. Higher numbers are auxiliary variables.
An objective, hints and search strategies are left out, since they rule out no solution.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import Any

from ortools.sat.python.cp_model import CpModel

from saitan.models.errors import InputError, at
from saitan.solvers.bounded.formulations.formulation import Formulation
from saitan.solvers.bounded.sat.non_clausal import not_a_clause

MAX_PAIRWISE = 6  # "at most one" of more literals than this gets the sequential encoding
Clause = list[int]


def clauses_of(formulation: Formulation) -> "Clauses":
    """Raises InputError, which names the first constraint that is not clauses."""
    with at(f"horizon {formulation.horizon}"):
        return Clauses(formulation.model)


class Clauses:
    """The `clauses` of a model, over `variables` that are numbered from 1."""

    def __init__(self, model: CpModel) -> None:
        fault = model.validate()
        if fault:
            raise InputError(f"the model is not valid: {fault[:300]}")
        self.proto = model.proto
        self.domains = [_listed(variable.domain) for variable in self.proto.variables]
        """For each of the model's variables, the ends of its intervals."""
        self.variables = len(self.domains)
        self.clauses: list[Clause] = list(self._fixed_values())
        for index, constraint in enumerate(self.proto.constraints):
            stated = self._as_clauses(constraint)
            if stated is None:
                raise not_a_clause(self.proto, index)
            not_enforced = _negated(_literals(constraint.enforcement_literal))
            self.clauses += [not_enforced + clause for clause in stated]

    def values(self, true: set[int]) -> list[int]:
        """The model's solution, from the literals that a solver made true."""
        return [
            int(i + 1 in true) if self._is_boolean(i) else domain[0]
            for i, domain in enumerate(self.domains)
        ]

    def _is_boolean(self, i: int) -> bool:
        return self.domains[i][0] >= 0 and self.domains[i][-1] <= 1

    def _is_constant(self, i: int) -> bool:
        return self.domains[i][0] == self.domains[i][-1]

    def _fixed_values(self) -> Iterator[Clause]:
        for i, domain in enumerate(self.domains):
            if domain == [0, 0]:
                yield [-(i + 1)]
            if domain == [1, 1]:
                yield [i + 1]
        for literal in _literals(self.proto.assumptions):
            yield [literal]

    def _as_clauses(self, constraint: Any) -> list[Clause] | None:
        """What the constraint says when it is enforced, or None if that is not clauses."""
        if constraint.has_bool_or():
            return [_literals(constraint.bool_or.literals)]
        if constraint.has_bool_and():
            return [[literal] for literal in _literals(constraint.bool_and.literals)]
        if constraint.has_at_most_one():
            return self._at_most_one(_literals(constraint.at_most_one.literals))
        if constraint.has_exactly_one():
            literals = _literals(constraint.exactly_one.literals)
            return [literals, *self._at_most_one(literals)]
        if constraint.has_linear():
            return self._linear(constraint.linear)
        return None

    def _at_most_one(self, literals: Sequence[int]) -> list[Clause]:
        """Pairwise, or sequential: auxiliary i is true if any of the literals up to i is."""
        if len(literals) <= MAX_PAIRWISE:
            return [[-p, -q] for p, q in combinations(literals, 2)]
        auxiliaries = range(self.variables + 1, self.variables + len(literals))
        self.variables += len(auxiliaries)
        clauses = [[-aux, following] for aux, following in pairwise(auxiliaries)]
        for aux, (p, q) in zip(auxiliaries, pairwise(literals), strict=True):
            clauses += [[-p, aux], [-aux, -q]]
        return clauses

    def _linear(self, linear: Any) -> list[Clause] | None:
        """Many linear constraints on Booleans are clauses, such as `x == y` and `x <= y + z`."""
        coefficients: Counter[int] = Counter()
        offset = 0
        for i, coefficient in zip(_listed(linear.vars), _listed(linear.coeffs), strict=True):
            if self._is_constant(i):
                offset += coefficient * self.domains[i][0]
            elif self._is_boolean(i):
                coefficients[i + 1] += coefficient
            else:
                return None
        # For c < 0, c * x is c + |c| * (not x). So the sum is the offset, plus weights of literals.
        offset += sum(c for c in coefficients.values() if c < 0)
        weights = {x if c > 0 else -x: abs(c) for x, c in coefficients.items() if c != 0}
        ends = [end - offset for end in _listed(linear.domain)]
        return self._weight_within(weights, list(zip(ends[::2], ends[1::2], strict=True)))

    def _weight_within(
        self, weights: dict[int, int], intervals: Sequence[tuple[int, int]]
    ) -> list[Clause] | None:
        """The true literals' weights add up to a number in one of the intervals."""
        total = sum(weights.values())
        possible = [(low, high) for low, high in intervals if low <= total and high >= 0]
        if not possible:
            return [[]]
        if len(possible) > 1:
            return _case_by_case(weights, possible)
        low, high = possible[0]
        of_false_literals = {-literal: weight for literal, weight in weights.items()}
        not_too_heavy = self._weight_at_most(weights, high)
        not_too_light = self._weight_at_most(of_false_literals, total - low)
        if not_too_heavy is None or not_too_light is None:
            return None
        return not_too_heavy + not_too_light

    def _weight_at_most(self, weights: dict[int, int], limit: int) -> list[Clause] | None:
        """A literal that alone is over the limit is false. The rest is CNF in three cases."""
        units = [[-literal] for literal, weight in weights.items() if weight > limit]
        rest = [literal for literal, weight in weights.items() if weight <= limit]
        ascending = sorted(weights[literal] for literal in rest)
        if sum(ascending) <= limit:  # all of them fit
            return units
        if sum(ascending[1:]) <= limit:  # all but any one of them fit
            return [*units, _negated(rest)]
        if sum(ascending[:2]) > limit:  # no two of them fit
            return units + self._at_most_one(rest)
        return None


def _case_by_case(
    weights: dict[int, int], intervals: Sequence[tuple[int, int]]
) -> list[Clause] | None:
    """`x != y` leaves a hole in the sum's range. With two literals, forbid each bad case."""
    if len(weights) > 2:
        return None
    clauses = []
    for count in range(len(weights) + 1):
        for true in combinations(weights, count):
            weight = sum(weights[literal] for literal in true)
            if not any(low <= weight <= high for low, high in intervals):
                clauses.append([-literal if literal in true else literal for literal in weights])
    return clauses


def _listed(field: Any) -> list[int]:
    return [field[i] for i in range(len(field))]  # twice as fast as OR-Tools' own iterator


def _literals(field: Any) -> list[int]:
    """CP-SAT's literals are i and -i - 1, where DIMACS has i + 1 and -i - 1."""
    return [literal + 1 if literal >= 0 else literal for literal in _listed(field)]


def _negated(literals: Sequence[int]) -> list[int]:
    return [-literal for literal in literals]
