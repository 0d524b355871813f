"""The rules of a puzzle file of kind `task`: read its variables and actions, and apply them."""

import hashlib
import json
import re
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
from saitan.models.families.declared.runs import JOINT, Path, runs
from saitan.models.families.declared.values import ValueSets, read_domains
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
    is_described_in_full = False

    def __init__(self, data: dict[str, Any]) -> None:
        required = ("kind", "variables", "actions", "start", "goal")
        fields.keys(data, required, ("forbidden", "costs", "paths"))
        self.source = data
        with at("variables"):
            self.domains = read_domains(data["variables"])
        self.index = {name: v for v, name in enumerate(self.domains)}
        self._sets = ValueSets(self.domains)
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
        try:
            for action in data["actions"]:
                self.actions.append(self._action(action))
        except InputError as error:
            raise InputError(f"action {len(self.actions) + 1}: {error}") from None
        self.costs = dict.fromkeys((action.name for action in self.actions), 1)
        with at("costs"):
            self.costs |= self._costs(data.get("costs", {}))
        prices = set(self.costs.values())
        self.has_costs = bool(prices - {1})
        self.has_free_moves = 0 in prices
        with at("paths"):
            self.paths = self._paths(data.get("paths", {}))

    def describe(self) -> str:
        return self._description

    @cached_property
    def _description(self) -> str:
        """The actions are too many to show in a report, so a digest identifies them."""
        rules = (
            f"One move is one of {len(self.actions)} actions, and there are {len(self.forbidden)} "
            f"forbidden patterns. The puzzle's digest is {_digest(self.source)}."
        )
        if self.paths:
            return (
                f"{rules} But an action that starts where the last one ended continues it, and "
                "the whole run is one move."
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

    def _by_action(self, table: object) -> dict[str, Any]:
        entries = {}
        for written, entry in _items(table):
            name = fields.printable(written)
            if name not in self.costs:
                raise unknown("action", name, self.costs)
            if name in entries:
                raise InputError(f"{quoted(name)} is repeated")
            entries[name] = entry
        return entries

    def _costs(self, table: object) -> dict[str, int]:
        costs = self._by_action(table)
        for name, cost in costs.items():
            with at(quoted(name)):
                if not 0 <= fields.typed(cost, int) <= MAX_COST:
                    raise InputError(f"{WHAT_A_COST_IS}, not {cost}")
        return costs

    def _paths(self, table: object) -> dict[str, Path]:
        paths = {}
        for name, places in self._by_action(table).items():
            is_a_pair = isinstance(places, list) and len(places) == 2
            if not (is_a_pair and all(isinstance(place, Value) for place in places)):
                raise InputError(
                    f"{quoted(name)}: expected the places where it starts and ends, each a string "
                    f"or a whole number, not {quoted(places)}"
                )
            paths[name] = Path(*places)
        if not paths:
            return paths
        if self.has_costs:
            raise InputError("a run counts as one move, so there cannot also be costs")
        for action in self.actions:
            if action.copies or action.conditional:
                raise InputError(
                    f"{quoted(action.name)} has a Copy or a conditional part; runs can have neither"
                )
            if JOINT in f" {action.name} " or re.search(r" #\d+$", action.name):
                raise InputError(
                    f"{quoted(action.name)} could be taken for a part of a run's name; rename it"
                )
        places = {place for path in paths.values() for place in path}
        if len(set(map(str, places))) < len(places):
            raise InputError("one place is written both as a number and as a string")
        return paths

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
        return self._sets.value(name, value)

    def _pattern(self, table: object) -> Allowed:
        return {self._variable(name): self._sets.read(name, given) for name, given in _items(table)}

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
                if not self.is_forbidden(after):
                    yield action.name, after

    def is_forbidden(self, position: Values) -> bool:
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

    def steps(self, position: Values) -> Iterator[tuple[str, str, Values]]:
        """For each legal action: a distinct name, its given name, and its result."""
        # If an action is really named `a #2`, a second `a` must not take that name and its cost.
        return distinctly_named(self.outcomes(position), self.costs if self.has_costs else ())

    def moves(self, position: Values) -> Iterator[tuple[str, Values]]:
        moves = runs(position, self.steps, self.paths) if self.paths else self.steps(position)
        return ((name, after) for name, _, after in moves)

    def given_name(self, step: str) -> str:
        return step if step in self.costs else step.rpartition(" #")[0]

    def cost(self, move: str) -> int:
        return self.costs.get(self.given_name(move), 1) if self.has_costs else 1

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
