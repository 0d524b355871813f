"""A puzzle given as named variables and actions: the form that Python and SAS puzzles take."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import prod
from pathlib import Path
from typing import Any

from saitan.models.errors import InputError, at, quoted, unknown
from saitan.models.puzzle import Puzzle
from saitan.models.reading import fields
from saitan.models.task import (
    MAX_ACTIONS,
    Action,
    Condition,
    State,
    Task,
    Variable,
    bounded,
)

Value = str | int  # True and False are ints
Values = tuple[Value, ...]
Assignment = Mapping[str, Value]


class Declared(Puzzle[Values]):
    """A position is the variables' values, in the order in which they were declared."""

    has_plain_rules = False

    def __init__(self, data: Mapping[str, Any], folder: Path | None) -> None:
        fields.keys(data, ("kind", "variables", "actions", "start", "goal"), ("forbidden",))
        self.source = dict(data)
        with at("variables"):
            self.domains = _domains(data["variables"])
        self.index = {name: v for v, name in enumerate(self.domains)}
        with at("start"):
            self.start = self.position(fields.typed(data["start"], dict))
        with at("goal"):
            self.goal = self._pattern(data["goal"])
        with at("forbidden"):
            self.forbidden = list(map(self._pattern, fields.typed(data.get("forbidden", []), list)))
        self.actions = []
        with at("actions"):
            if len(fields.typed(data["actions"], list)) > MAX_ACTIONS:
                raise InputError(f"there are more than {MAX_ACTIONS:,}, the limit")
        for number, action in enumerate(data["actions"], 1):
            with at(f"action {number}"):
                fields.keys(fields.typed(action, dict), ("name", "then"), ("when",))
                then = {self._variable(k): self._value(k, x) for k, x in _items(action["then"])}
                when = self._pattern(action.get("when", {}))
                self.actions.append((fields.printable(action["name"]), when, then))
        # The actions are too many to show, so a digest lets two reports be told apart.
        digest = hashlib.sha256(json.dumps(self.source, sort_keys=True).encode()).hexdigest()
        self.rules = (
            f"One move is one of {len(self.actions)} actions, and there are {len(self.forbidden)} "
            f"forbidden patterns. The puzzle's digest is {digest[:32]}."
        )

    def _variable(self, name: str) -> int:
        if name not in self.index:
            raise unknown("variable", name, self.index)
        return self.index[name]

    def _value(self, name: str, value: object) -> Value:
        self._variable(name)
        if not isinstance(value, Value) or value not in self.domains[name]:
            raise InputError(f"variable {quoted(name)} has no value {quoted(value)}")
        return value

    def _pattern(self, table: object) -> dict[int, set[Value]]:
        return {
            self._variable(name): {self._value(name, x) for x in (xs if type(xs) is list else [xs])}
            for name, xs in _items(table)
        }

    def position(self, values: Assignment) -> Values:
        checked = {name: self._value(name, value) for name, value in values.items()}
        if missing := [name for name in self.domains if name not in checked]:
            raise InputError(f"variable {quoted(missing[0])} is given no value")
        return tuple(checked[name] for name in self.domains)

    def named(self, position: Values) -> dict[str, Value]:
        return dict(zip(self.domains, position, strict=True))

    def outcomes(self, position: Values) -> Iterator[tuple[str, Values]]:
        for name, when, then in self.actions:
            if _matches(when, position):
                after = tuple(then.get(v, value) for v, value in enumerate(position))
                if not any(_matches(pattern, after) for pattern in self.forbidden):
                    yield name, after

    def moves(self, position: Values) -> Iterator[tuple[str, Values]]:
        # A name must mean one move, or a plan could not be replayed from its names.
        taken: dict[str, Values] = {}
        for name, after in self.outcomes(position):
            unique, count = name, 1
            while taken.get(unique, after) != after:
                count += 1
                unique = f"{name} #{count}"
            if unique not in taken:
                taken[unique] = after
                yield unique, after

    def solved(self, position: Values) -> bool:
        return _matches(self.goal, position)

    def compile(self) -> Task:
        numbers = list(self.domains.values())

        def condition(pattern: Mapping[int, set[Value]]) -> Condition:
            return {v: frozenset(numbers[v][x] for x in xs) for v, xs in pattern.items()}

        return Task(
            tuple(Variable(name, tuple(map(str, xs))) for name, xs in self.domains.items()),
            bounded(
                Action(name, condition(when), {v: numbers[v][x] for v, x in then.items()})
                for name, when, then in self.actions
            ),
            self.encode(self.start),
            condition(self.goal),
            tuple(map(condition, self.forbidden)),
        )

    def encode(self, position: Values) -> State:
        return tuple(xs[x] for xs, x in zip(self.domains.values(), position, strict=True))

    def diagram(self, position: Values) -> str:
        return "\n".join(f"{name} = {value}" for name, value in self.named(position).items())

    def goal_diagram(self) -> str:
        wanted = ((name, self.goal[v]) for name, v in self.index.items() if v in self.goal)
        return "\n".join(f"{name} = {' or '.join(sorted(map(str, xs)))}" for name, xs in wanted)

    def estimate(self, live: Sequence[int]) -> int:
        return prod(len(self.task.domain(v)) for v in live)


def _items(table: object) -> Iterable[tuple[str, Any]]:
    return fields.typed(table, dict).items()


def _matches(pattern: Mapping[int, set[Value]], position: Values) -> bool:
    return all(position[v] in values for v, values in pattern.items())


def _domains(table: object) -> dict[str, dict[Value, int]]:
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
