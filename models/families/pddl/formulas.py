"""Read conditions, effects and costs, and refuse by name what is beyond classical planning."""

import re
from fractions import Fraction

from saitan.models.errors import InputError
from saitan.models.families.pddl.declarations import TOTAL_COST, Declarations, Scope
from saitan.models.families.pddl.problem import (
    Amount,
    And,
    Arithmetic,
    Atom,
    Exists,
    ForAll,
    Formula,
    Imply,
    Not,
    Or,
    Parameters,
    When,
)
from saitan.models.families.pddl.syntax import (
    Group,
    Node,
    Word,
    as_group,
    error_at,
    expected,
    operands,
)

_NUMBER = re.compile(r"[-+]?([0-9]{1,30}(\.[0-9]{0,30})?|\.[0-9]{1,30})(e[-+]?[0-9]{1,3})?")
_NUMERIC = ("<", "<=", ">", ">=", "assign", "increase", "decrease", "scale-up", "scale-down")
_FEATURES = {
    ":durative-action": "durative actions",
    ":process": "processes",
    ":event": "events",
    ":constraints": "constraints",
    "preference": "preferences",
    "oneof": "effects of chance",
    "probabilistic": "effects of chance",
    **dict.fromkeys(_NUMERIC, "numeric fluents"),
}


def refuse_unsupported(group: Group) -> None:
    if group.head in _FEATURES:
        raise _unsupported(group, _FEATURES[group.head])


def _unsupported(group: Group, feature: str) -> InputError:
    return error_at(group, f"{feature} are not supported (it uses `{group.head}`)")


def number(node: Node) -> Fraction:
    if not isinstance(node, Word) or not _NUMBER.fullmatch(node):
        raise expected("a number", node)
    return Fraction(node)


def bracketed(node: Node) -> Group:
    """A function with no arguments may be written without its brackets."""
    if isinstance(node, Group):
        return node
    group = Group([node])
    group.line = node.line
    return group


class FormulaReader:
    def __init__(self, declared: Declarations, derived: frozenset[str], costs_count: bool) -> None:
        self.declared = declared
        self.derived = derived
        self.costs_count = costs_count
        self.fluents: set[str] = set()
        """The predicates that the effects so far add or delete."""
        self.has_met_a_cost = False

    def condition(self, node: Node, scope: Scope) -> Formula:
        group = as_group(node, "a condition in brackets")
        if not group:
            return And(())
        match group.head:
            case "and" | "or":
                parts = tuple(self.condition(part, scope) for part in group[1:])
                return And(parts) if group.head == "and" else Or(parts)
            case "not":
                (part,) = operands(group, 1)
                return Not(self.condition(part, scope))
            case "imply":
                premise, conclusion = operands(group, 2)
                return Imply(self.condition(premise, scope), self.condition(conclusion, scope))
            case "forall" | "exists":
                parameters, body, inner = self._quantified(group, scope)
                quantifier = ForAll if group.head == "forall" else Exists
                return quantifier(parameters, self.condition(body, inner))
            case "=" if any(isinstance(term, Group) for term in group):
                raise _unsupported(group, "numeric fluents")
        return self._atom(group, scope)

    def effect_and_cost(self, node: Node, scope: Scope) -> tuple[Formula, Amount]:
        """An action's effect, and the sum of what it adds to `total-cost`, or else 1."""
        amounts: list[Amount] = []
        effect = self._effect(node, scope, amounts, inside="")
        return effect, Arithmetic("+", tuple(amounts)) if self.costs_count else Fraction(1)

    def _effect(self, node: Node, scope: Scope, amounts: list[Amount], inside: str) -> Formula:
        group = as_group(node, "an effect in brackets")
        match group:
            case [] | ["and", *_]:
                return And(tuple(self._effect(part, scope, amounts, inside) for part in group[1:]))
            case ["forall", *_]:
                parameters, body, inner = self._quantified(group, scope)
                return ForAll(parameters, self._effect(body, inner, amounts, "forall"))
            case ["when", *_]:
                condition, body = operands(group, 2)
                effect = self._effect(body, scope, amounts, "when")
                return When(self.condition(condition, scope), effect)
            case ["increase", target, *_] if bracketed(target) == [TOTAL_COST]:
                _, amount = operands(group, 2)
                if inside and self.costs_count:
                    raise error_at(group, f"an `increase` inside `{inside}` is not supported")
                amounts.append(self._amount(amount, scope))
                self.has_met_a_cost = True
                return And(())
            case ["not", *_]:
                (part,) = operands(group, 1)
                return Not(self._changed(as_group(part, "an atom"), scope))
        return self._changed(group, scope)

    def _changed(self, group: Group, scope: Scope) -> Atom:
        atom = self.basic_atom(group, scope, "an effect")
        self.fluents.add(atom.words[0])
        return atom

    def basic_atom(self, group: Group, scope: Scope, place: str) -> Atom:
        """An atom that can be made true or false, which a derived one or an equality cannot."""
        if group.head in self.derived:
            raise error_at(group, f"{group.head} is derived, so it cannot stand in {place}")
        if group.head in ("=", "and", "or", "not", "imply", "exists", "forall", "when"):
            raise error_at(group, f"`{group.head}` cannot stand here, in {place}")
        return self._atom(group, scope)

    def _atom(self, group: Group, scope: Scope) -> Atom:
        if group.head not in self.declared.predicates:
            refuse_unsupported(group)
        return self.declared.atom(group, scope)

    def _quantified(self, group: Group, scope: Scope) -> tuple[Parameters, Node, Scope]:
        variables, body = operands(group, 2)
        listed = as_group(variables, "variables in brackets")
        parameters, inner = self.declared.parameters(listed, scope)
        return parameters, body, inner

    def _amount(self, node: Node, scope: Scope) -> Amount:
        if isinstance(node, Word) and node not in self.declared.functions:
            return number(node)
        group = bracketed(node)
        if group.head == TOTAL_COST:
            raise error_at(group, f"a cost cannot depend on {TOTAL_COST}")
        if group.head not in ("+", "-", "*", "/"):
            return self.declared.function_term(group, scope)
        takes_any_number = group.head in ("+", "*") and len(group) > 1
        is_negation = group.head == "-" and len(group) == 2
        parts = group[1:] if takes_any_number or is_negation else operands(group, 2)
        return Arithmetic(str(group.head), tuple(self._amount(part, scope) for part in parts))
