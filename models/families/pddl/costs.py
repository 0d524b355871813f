"""What a ground action costs. The arithmetic is exact, and only the result need be whole."""

from collections.abc import Mapping
from fractions import Fraction
from math import prod

from saitan.models.errors import InputError
from saitan.models.families.pddl.problem import Amount, Atom, Binding, Fact, Schema, text_of
from saitan.models.task import MAX_COST, WHAT_A_COST_IS


def cost_of(schema: Schema, binding: Binding, values: Mapping[Fact, Fraction]) -> int:
    try:
        cost = _value(schema.cost, binding, values)
        if not 0 <= cost <= MAX_COST:
            raise InputError(
                f"it is {'negative' if cost < 0 else 'too high'}, and {WHAT_A_COST_IS}"
            )
        if cost.denominator != 1:
            raise InputError(f"it is {float(cost)}, and {WHAT_A_COST_IS}")
    except InputError as error:
        action = f"{schema.move_name(binding)}, the action at line {schema.line} of its domain"
        raise InputError(f"the cost of {action}: {error}; --unit-cost ignores costs") from None
    return int(cost)


def _value(amount: Amount, binding: Binding, values: Mapping[Fact, Fraction]) -> Fraction:
    if isinstance(amount, Fraction):
        return amount
    if isinstance(amount, Atom):
        term = amount.ground(binding)
        if term not in values:
            raise InputError(f":init gives {text_of(term)} no value")
        return values[term]
    match amount.operator, [_value(part, binding, values) for part in amount.operands]:
        case "-", [only]:
            return -only
        case "-", [first, second]:
            return first - second
        case "/", [first, second]:
            if not second:
                raise InputError("it divides by zero")
            return first / second
        case "*", factors:
            return prod(factors, start=Fraction(1))
        case _, terms:
            return sum(terms, start=Fraction(0))
