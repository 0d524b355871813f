"""Play a plan on the PDDL itself, since the translator drops what the goal does not need.

Only files that the translator has accepted come here, so their form is not checked again.
"""

import re
from collections.abc import Iterator
from itertools import product

from saitan.models.errors import InputError, MoveError, quoted, unknown
from saitan.models.reading.pddl_syntax import (
    ROOT_TYPE,
    Atom,
    Binding,
    Expression,
    Typed,
    by_keyword,
    conjuncts,
    ground,
    objects_by_type,
    sections,
    typed,
    within,
)
from saitan.models.replay.players import Player


def can_play(domain: Expression) -> bool:
    """Whether each step has one meaning, and every atom is set by the actions alone."""
    names = [action[0] for action in sections(domain, ":action")]
    return len(set(names)) == len(names) and not sections(domain, ":derived")


class PddlPlayer(Player):
    def __init__(self, domain: Expression, problem: Expression, unit_cost: bool) -> None:
        self.actions = {name: by_keyword(parts) for name, *parts in sections(domain, ":action")}
        self.objects = objects_by_type(domain, problem)
        self.goal = ["and", *sections(problem, ":goal")[0]]
        facts = [fact for section in sections(problem, ":init") for fact in section]
        self.state: set[Atom] = {tuple(fact) for fact in facts if fact[0] not in ("=", "not")}
        self.numbers = {tuple(fact[1]): fact[2] for fact in facts if fact[0] == "="}
        self.counts_costs = bool(sections(problem, ":metric")) and not unit_cost

    def play(self, written: str, is_last: bool) -> None:
        name, *arguments = re.findall(r"[^\s(),]+", written.lower()) or [written]
        if name not in self.actions:
            raise unknown("action", name, self.actions)
        action = self.actions[name]
        binding = self._bind(name, typed(action.get(":parameters", [])), arguments)
        for condition in conjuncts(action.get(":precondition", [])):
            if not self._holds(condition, binding):
                raise MoveError(f"it needs {_text(condition, binding)}, which does not hold")
        self.cost += self._cost(action.get(":effect", []), binding) if self.counts_costs else 1
        # Every effect reads the state before the action, and an addition outweighs a deletion.
        changes = list(self._changes(action.get(":effect", []), binding))
        self.state -= {atom for atom, is_added in changes if not is_added}
        self.state |= {atom for atom, is_added in changes if is_added}

    def solved(self) -> bool:
        return self._holds(self.goal, {})

    def diagram(self) -> str:
        """The true atoms of the predicates that some effect sets."""
        effects = [action.get(":effect", []) for action in self.actions.values()]
        changing = {name for effect in effects for name in _predicates_set(effect)}
        return "\n".join(
            f"({' '.join(atom)})" for atom in sorted(self.state) if atom[0] in changing
        )

    def _cost(self, effect: Expression, binding: Binding) -> int:
        """What the action adds to `total-cost`: a number, or a function that the problem gives."""
        total = 0
        for head, *parts in within(effect):
            if head != "increase":
                continue
            amount = parts[1]
            if isinstance(amount, list):
                if ground(amount, binding) not in self.numbers:
                    raise MoveError(f"its cost, {_text(amount, binding)}, has no value")
                amount = self.numbers[ground(amount, binding)]
            total += int(amount)
        return total

    def _bind(self, name: str, parameters: Typed, arguments: list[str]) -> Binding:
        if len(arguments) != len(parameters):
            raise InputError(f"{name} takes {len(parameters)} argument(s), not {len(arguments)}")
        for argument in arguments:
            if argument not in self.objects[ROOT_TYPE]:
                raise InputError(f"the problem has no object {quoted(argument)}")
        binding = {}
        for (variable, types), argument in zip(parameters, arguments, strict=True):
            if not any(argument in self.objects[kind] for kind in types):
                raise MoveError(f"{argument} is not of the type {' or '.join(types)}")
            binding[variable] = argument
        return binding

    def _bindings(self, variables: Expression, outer: Binding) -> Iterator[Binding]:
        """`outer`, extended in every way over a quantifier's variables."""
        declared = typed(variables)
        names = [name for name, _ in declared]
        choices = [set().union(*(self.objects[kind] for kind in types)) for _, types in declared]
        for objects in product(*choices):
            yield outer | dict(zip(names, objects, strict=True))

    def _holds(self, condition: Expression, binding: Binding) -> bool:
        match condition:
            case []:
                return True
            case ["and", *parts]:
                return all(self._holds(part, binding) for part in parts)
            case ["or", *parts]:
                return any(self._holds(part, binding) for part in parts)
            case ["not", part]:
                return not self._holds(part, binding)
            case ["imply", premise, conclusion]:
                return not self._holds(premise, binding) or self._holds(conclusion, binding)
            case ["forall", variables, part]:
                return all(self._holds(part, each) for each in self._bindings(variables, binding))
            case ["exists", variables, part]:
                return any(self._holds(part, each) for each in self._bindings(variables, binding))
            case ["=", left, right]:
                return binding.get(left, left) == binding.get(right, right)
            case _:
                return ground(condition, binding) in self.state

    def _changes(self, effect: Expression, binding: Binding) -> Iterator[tuple[Atom, bool]]:
        """Each atom that an effect sets, and whether it is added."""
        match effect:
            case [] | ["increase", *_]:
                pass
            case ["and", *parts]:
                for part in parts:
                    yield from self._changes(part, binding)
            case ["forall", variables, part]:
                for each in self._bindings(variables, binding):
                    yield from self._changes(part, each)
            case ["when", condition, part]:
                if self._holds(condition, binding):
                    yield from self._changes(part, binding)
            case ["not", atom]:
                yield ground(atom, binding), False
            case _:
                yield ground(effect, binding), True


def _predicates_set(effect: Expression) -> Iterator[str]:
    """The predicates that an effect adds or deletes, without those that a `when` only reads."""
    match effect:
        case ["and" | "not", *parts] | ["forall" | "when", _, *parts]:
            for part in parts:
                yield from _predicates_set(part)
        case [predicate, *_]:
            yield predicate


def _text(expression: Expression | str, binding: Binding) -> str:
    if isinstance(expression, str):
        return binding.get(expression, expression)
    return f"({' '.join(_text(part, binding) for part in expression)})"
