"""The error message for a constraint that cannot be translated to CNF."""

import re
from itertools import islice
from typing import Any

from ortools.sat.python.cp_model import INT_MAX, INT_MIN

from saitan.models.errors import InputError, quoted
from saitan.solvers.bounded.sat import ALL_CLAUSES

TERMS_SHOWN = 3


def not_a_clause(proto: Any, index: int) -> InputError:
    """The error that says which constraint it is: its number, any name, and its kind."""
    constraint = proto.constraints[index]
    name = f" ({quoted(constraint.name)})" if constraint.name else ""
    kinds = re.findall(r"^(\w+) \{", str(constraint), re.MULTILINE)  # in CP-SAT's text format
    what = f"its kind is {kinds[0] if kinds else 'empty'}"
    if constraint.has_linear():
        what = f"it is linear, {_inequality(proto, constraint.linear)}"
    return InputError(
        f"constraint {index}{name} is not a clause: {what}; "
        f"the formulations basic, split, ordered and {ALL_CLAUSES} have only clauses"
    )


def _inequality(proto: Any, linear: Any) -> str:
    terms = []
    for i, coefficient in islice(zip(linear.vars, linear.coeffs, strict=True), TERMS_SHOWN):
        variable = _variable(proto, i)
        terms.append(variable if coefficient == 1 else f"{coefficient} * {variable}")
    if len(linear.vars) > TERMS_SHOWN:
        terms.append("...")
    return f"{' + '.join(terms)} {_bounds(list(linear.domain))}"


def _variable(proto: Any, i: int) -> str:
    variable = proto.variables[i]
    name = quoted(variable.name) if variable.name else f"variable {i}"
    domain = list(variable.domain)
    return name if domain == [0, 1] else f"{name} (an integer from {domain[0]} to {domain[-1]})"


def _bounds(ends: list[int]) -> str:
    if len(ends) == 4 and ends == [INT_MIN, ends[1], ends[1] + 2, INT_MAX]:
        return f"!= {ends[1] + 1}"
    if len(ends) != 2:
        return "is in a set of values"
    low, high = ends
    if low == high:
        return f"== {low}"
    if low == INT_MIN:
        return f"<= {high}"
    if high == INT_MAX:
        return f">= {low}"
    return f"is from {low} to {high}"
