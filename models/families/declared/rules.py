"""The rules of a puzzle file of kind `task`: read its variables and actions, and apply them."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from saitan.models.conditions import ConditionIndex
from saitan.models.errors import InputError, at, quoted, unknown
from saitan.models.families.declared import copies
from saitan.models.families.declared.actions import (
    Allowed,
    DeclaredAction,
    DeclaredEffect,
    Values,
    matches,
    position_after,
)
from saitan.models.families.declared.copies import DeclaredCopy, Value
from saitan.models.families.move_names import distinctly_named
from saitan.models.formats import fields
from saitan.models.goals import MAX_GOALS
from saitan.models.parts.rules import Rules
from saitan.models.task import (
    MAX_ACTIONS,
    MAX_CONDITIONS,
    MAX_COST,
    WHAT_A_COST_IS,
)

Assignment = Mapping[str, Value]


class DeclaredRules(Rules[Values]):
    """A position is the variables' values, in the order in which they were declared."""

    is_independent = False

    def __init__(self, data: Mapping[str, Any]) -> None:
        required = ("kind", "variables", "actions", "start", "goal")
        fields.keys(data, required, ("forbidden", "costs"))
        self.source = data
        with at("variables"):
            self.domains = _domains(data["variables"])
        self.index = {name: v for v, name in enumerate(self.domains)}
        with at("start"):
            self.start = self.position(fields.typed(data["start"], dict))
        with at("goal"):
            self.goals = self._goals(data["goal"])
        with at("forbidden"):
            patterns = fields.typed(data.get("forbidden", []), list)
            self.forbidden = [self._pattern(pattern) for pattern in patterns]
        with at("actions"):
            if len(fields.typed(data["actions"], list)) > MAX_ACTIONS:
                raise InputError(f"there are more than {MAX_ACTIONS:,}, the limit")
        self.actions = []
        self._copied_values = 0
        for number, action in enumerate(data["actions"], 1):
            with at(f"action {number}"):
                self.actions.append(self._action(action))
        self.costs = dict.fromkeys((action.name for action in self.actions), 1)
        with at("costs"):
            self.costs |= self._costs(data.get("costs", {}))
        prices = set(self.costs.values())
        self.has_costs = bool(prices - {1})
        self.has_free_moves = 0 in prices

    def describe(self) -> str:
        """The actions are too many to show in a report, so a digest identifies them."""
        rules = (
            f"One move is one of {len(self.actions)} actions, and there are {len(self.forbidden)} "
            f"forbidden patterns. The puzzle's digest is {_digest(self.source)}."
        )
        if not self.has_costs:
            return rules
        prices = set(self.costs.values())
        span = f"from {min(prices)} to {max(prices)}" if len(prices) > 1 else min(prices)
        return f"A move costs {span}, and the cheapest solution is best. {rules}"

    def _goals(self, goal: object) -> list[Allowed]:
        """One pattern, or a list of them, any one of which solves the puzzle."""
        if not isinstance(goal, list):
            return [self._pattern(goal)]
        if not 1 <= len(goal) <= MAX_GOALS:
            raise InputError(f"a list needs from 1 to {MAX_GOALS:,} alternatives")
        patterns = []
        for number, alternative in enumerate(goal, 1):
            with at(f"alternative {number}"):
                patterns.append(self._pattern(alternative))
        return patterns

    def _costs(self, table: object) -> dict[str, int]:
        costs = {}
        for written, cost in _items(table):
            name = fields.printable(written)
            if name not in self.costs:
                raise unknown("action", name, self.costs)
            if name in costs:
                raise InputError(f"{quoted(name)} is repeated")
            with at(quoted(name)):
                if not 0 <= fields.typed(cost, int) <= MAX_COST:
                    raise InputError(f"{WHAT_A_COST_IS}, not {cost}")
            costs[name] = cost
        return costs

    def _action(self, value: object) -> DeclaredAction:
        table = fields.typed(value, dict)
        fields.keys(table, ("name", "then"), ("when", "conditional"))
        when = self._pattern(table.get("when", {}))
        then = {}
        copied = {}
        for name, given in _items(table["then"]):
            v = self._variable(name)
            if isinstance(given, dict):
                with at(f"the copy into {quoted(name)}"):
                    copied[v] = self._copy(name, given, when)
            else:
                then[v] = self._value(name, given)
        conditional = []
        if "conditional" in table:
            with at("conditional"):
                conditional = list(map(self._effect, fields.typed(table["conditional"], list)))
        return DeclaredAction(fields.printable(table["name"]), when, then, copied, conditional)

    def _copy(self, target: str, written: Mapping[str, Any], when: Allowed) -> DeclaredCopy:
        name = copies.source_of(written)
        source = self._variable(name)
        domain = self.domains[name]
        possible = sorted(when[source], key=domain.__getitem__) if source in when else domain
        self._copied_values += len(possible)
        if self._copied_values > MAX_CONDITIONS:
            raise InputError(
                "the puzzle is too large: the variables that its actions copy have more than "
                f"{MAX_CONDITIONS:,} values, counted once for each copy, which is the limit"
            )
        return DeclaredCopy(source, copies.table_of(written, target, self.domains, possible))

    def _effect(self, value: object) -> DeclaredEffect:
        table = fields.typed(value, dict)
        fields.keys(table, ("when", "then"), ())
        then = {self._variable(name): self._value(name, x) for name, x in _items(table["then"])}
        return DeclaredEffect(self._pattern(table["when"]), then)

    def _variable(self, name: str) -> int:
        if name not in self.index:
            raise unknown("variable", name, self.index)
        return self.index[name]

    def _value(self, name: str, value: object) -> Value:
        self._variable(name)
        if isinstance(value, dict) and "copy" in value:
            raise InputError(f"{quoted(name)}: a copy may stand only in an action's own `then`")
        if not isinstance(value, Value) or value not in self.domains[name]:
            raise InputError(f"variable {quoted(name)} has no value {quoted(value)}")
        return value

    def _pattern(self, table: object) -> Allowed:
        allowed = {}
        for name, given in _items(table):
            values = given if isinstance(given, list) else [given]
            allowed[self._variable(name)] = {self._value(name, value) for value in values}
        return allowed

    def position(self, values: Assignment) -> Values:
        """The position in which each variable, by name, has the value given."""
        checked = {name: self._value(name, value) for name, value in values.items()}
        for name in self.domains:
            if name not in checked:
                raise InputError(f"variable {quoted(name)} is given no value")
        return tuple(checked[name] for name in self.domains)

    def named(self, position: Values) -> dict[str, Value]:
        return dict(zip(self.domains, position, strict=True))

    def outcomes(self, position: Values) -> Iterator[tuple[str, Values]]:
        """Each legal action's name and result. Two actions may have one name."""
        for a in self._action_index.candidates(position):
            action = self.actions[a]
            if matches(action.when, position):
                after = position_after(action, position)
                if not self._is_forbidden(after):
                    yield action.name, after

    def _is_forbidden(self, position: Values) -> bool:
        suspects = self._forbidden_index.candidates(position)
        return any(matches(self.forbidden[i], position) for i in suspects)

    @cached_property
    def _action_index(self) -> ConditionIndex:
        return ConditionIndex([action.when for action in self.actions])

    @cached_property
    def _goal_index(self) -> ConditionIndex:
        return ConditionIndex(self.goals)

    @cached_property
    def _forbidden_index(self) -> ConditionIndex:
        return ConditionIndex(self.forbidden)

    def moves(self, position: Values) -> Iterator[tuple[str, Values]]:
        # A numbered name that is another action's own would bring that one's cost.
        reserved = self.costs if self.has_costs else ()
        for unique, _, after in distinctly_named(self.outcomes(position), reserved):
            yield unique, after

    def cost(self, move: str) -> int:
        if move in self.costs:
            return self.costs[move]
        without_number = move.rpartition(" #")[0]
        return self.costs.get(without_number, 1)

    def solved(self, position: Values) -> bool:
        return any(matches(self.goals[i], position) for i in self._goal_index.candidates(position))


def _digest(source: Mapping[str, Any]) -> str:
    """A hash of the keys as JSON, made an action at a time so that a time limit can stop it."""
    to_json = json.JSONEncoder(sort_keys=True).encode
    before, after = to_json({**source, "actions": []}).split("[]", 1)  # "actions" sorts first
    actions = ", ".join(to_json(action) for action in source["actions"])
    return hashlib.sha256(f"{before}[{actions}]{after}".encode()).hexdigest()[:32]


def _items(table: object) -> Iterable[tuple[str, Any]]:
    return fields.typed(table, dict).items()


def _domains(table: object) -> dict[str, dict[Value, int]]:
    """For each variable, the number of each of its values."""
    domains = {}
    for name, values in _items(table):
        fields.printable(name)
        with at(name):
            for value in fields.typed(values, list):
                if not isinstance(value, Value):
                    raise InputError(f"{quoted(value)} must be a string or a whole number")
                fields.printable(str(value))
            domains[name] = {value: x for x, value in enumerate(values)}
            if not values or len(domains[name]) < len(values):
                raise InputError("it needs one or more values, each named once")
    return domains
