"""Ground a formula, and put it in disjunctive normal form.

Facts are numbered from 1. A *literal* is a fact's number if the fact is true, and its negative if
false. A *case* is a set of literals that must all hold. A condition is a list of cases, of which
one must hold.
"""

from collections.abc import Callable, Iterable, Iterator
from math import prod
from typing import NamedTuple

from saitan.models.errors import InputError
from saitan.models.families.pddl.budget import Budget
from saitan.models.families.pddl.problem import (
    And,
    Atom,
    Binding,
    Exists,
    Fact,
    ForAll,
    Formula,
    Imply,
    Not,
    Or,
    Parameters,
    Problem,
    When,
    bindings,
)

Case = frozenset[int]
ALWAYS: Case = frozenset()
MAX_CASES = 20_000  # of one condition
MAX_DERIVING = 30  # the deepest nesting of derived facts that is unfolded


class Effect(NamedTuple):
    when: Case
    literal: int
    """An addition if it is positive, and a deletion if negative."""


def are_compatible(first: Iterable[int], second: Case | set[int]) -> bool:
    return second.isdisjoint([-literal for literal in first])


class NormalForm:
    """`literal` gives a fact's number, or True or False if its truth is the same everywhere."""

    def __init__(
        self, problem: Problem, literal: Callable[[Fact], int | bool], budget: Budget
    ) -> None:
        self.derivations = problem.derivations
        self.literal = literal
        self.budget = budget
        self._deriving: list[Fact] = []

    def cases(self, condition: Formula, binding: Binding, truth: bool = True) -> list[Case]:
        """The cases in which the condition has this truth."""
        match condition:
            case Atom():
                return self._of_fact(condition.ground(binding), truth)
            case Not(part):
                return self.cases(part, binding, not truth)
            case Imply(premise, conclusion):
                return self.cases(Or((Not(premise), conclusion)), binding, truth)
            case And(parts) | Or(parts):
                self.budget.spend(len(parts))
                each = (self.cases(part, binding, truth) for part in parts)
            case ForAll(parameters, body) | Exists(parameters, body):
                each = (self.cases(body, b, truth) for b in self._bindings(parameters, binding))
        needs_all = isinstance(condition, And | ForAll) == truth
        return self.all_of(each) if needs_all else _any_of(each)

    def effects(self, effect: Formula, binding: Binding, when: Case = ALWAYS) -> Iterator[Effect]:
        match effect:
            case Atom():
                yield Effect(when, self.literal(effect.ground(binding)))
            case Not(Atom() as atom):
                yield Effect(when, -self.literal(atom.ground(binding)))
            case And(parts):
                self.budget.spend(len(parts))
                for part in parts:
                    yield from self.effects(part, binding, when)
            case ForAll(parameters, body):
                for inner in self._bindings(parameters, binding):
                    yield from self.effects(body, inner, when)
            case When(condition, body):
                for case in self.cases(condition, binding):
                    if are_compatible(case, when):
                        yield from self.effects(body, binding, when | case)

    def all_of(self, conditions: Iterable[list[Case]]) -> list[Case]:
        certain: set[int] = set()
        choices = []
        for cases in conditions:
            if not cases:
                return []
            if len(cases) == 1:
                certain |= cases[0]
            else:
                choices.append(cases)
        product = [frozenset(certain)] if are_compatible(certain, certain) else []
        for cases in choices:
            self.budget.spend(len(product) * len(cases))
            product = _any_of(_narrowed(so_far, cases) for so_far in product)
        return product

    def _of_fact(self, fact: Fact, truth: bool) -> list[Case]:
        if fact[0] in self.derivations:
            return self._of_derived(fact, truth)
        literal = self.literal(fact)
        if isinstance(literal, bool):
            return [ALWAYS] if literal == truth else []
        return [frozenset([literal if truth else -literal])]

    def _of_derived(self, fact: Fact, truth: bool) -> list[Case]:
        """Unfold a derived fact into its definitions, inside which the fact itself is false.

        That gives the least fixed point, since no predicate is derived from its own negation.
        """
        if fact in self._deriving:
            return [] if truth else [ALWAYS]
        if len(self._deriving) >= MAX_DERIVING:
            raise InputError(f"the `:derived` predicate {fact[0]} is nested too deeply to unfold")
        self._deriving.append(fact)
        ways = []
        for derivation in self.derivations[fact[0]]:
            names = [parameter.name for parameter in derivation.parameters]
            binding = dict(zip(names, fact[1:], strict=True))
            if all(binding[each.name] in each.objects for each in derivation.parameters):
                ways.append(self.cases(derivation.condition, binding, truth))
        self._deriving.pop()
        return _any_of(ways) if truth else self.all_of(ways)

    def _bindings(self, parameters: Parameters, outer: Binding) -> Iterator[Binding]:
        self.budget.spend(prod(len(parameter.objects) for parameter in parameters))
        return bindings(parameters, outer)


def _any_of(conditions: Iterable[list[Case]]) -> list[Case]:
    found: dict[Case, None] = {}
    for cases in conditions:
        if ALWAYS in cases:
            return [ALWAYS]
        found.update(dict.fromkeys(cases))
        if len(found) > MAX_CASES:
            raise InputError(
                f"a condition has more than {MAX_CASES:,} alternatives, the limit, once its `or`, "
                "`imply`, `forall`, `exists` and derived predicates are multiplied out"
            )
    return list(found)


def _narrowed(case: Case, alternatives: list[Case]) -> list[Case]:
    """The cases in which `case` holds together with one of the alternatives."""
    if any(alternative <= case for alternative in alternatives):
        return [case]
    return [case | other for other in alternatives if are_compatible(other, case)]
