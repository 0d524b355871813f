"""Fast Downward's SAS format, version 3, read as the keys of a puzzle file."""

import re
from typing import Any, NamedTuple

from saitan.models.errors import InputError, quoted

_NUMBER = re.compile(r"-?[0-9]{1,9}")
_LINE = re.compile(r"(?m)^.*$")
ANY_VALUE = -1  # of a variable before an effect
NOT_DERIVED = -1  # as a variable's axiom layer
AXIOMS = "axioms"
CONDITIONAL_EFFECTS = "conditional effects"


class UnsupportedError(InputError):
    """The file uses a feature of SAS that a Task lacks."""

    def __init__(self, message: str, feature: str, operator: str) -> None:
        super().__init__(message)
        self.feature = feature
        self.operator = operator


class Fact(NamedTuple):
    variable: str
    value: str


def read_sas(text: str, unit_cost: bool) -> dict[str, Any]:
    """The keys of a puzzle file of kind `task`."""
    return _Reader(text).task(unit_cost)


class _Lines:
    """The lines that are not blank, taken one at a time."""

    def __init__(self, text: str) -> None:
        self._lines = enumerate(_LINE.finditer(text), 1)
        self.number = 1

    def error(self, cause: str) -> InputError:
        return InputError(f"line {self.number}: {cause}")

    def unsupported(self, feature: str, operator: str = "") -> UnsupportedError:
        example = f" ({quoted(operator)})" if operator else ""
        message = f"line {self.number}: {feature} are not supported{example}"
        return UnsupportedError(message, feature, operator)

    def text(self) -> str:
        for number, found in self._lines:
            line = found[0].strip()
            if line:
                self.number = number
                return line
        raise self.error("the file ends too soon")

    def expect(self, word: str) -> None:
        line = self.text()
        if line.lower() != word:
            raise self.error(f"expected {word}, not {quoted(line)}")

    def numbers(self, count: int | None = None) -> list[int]:
        line = self.text()
        parts = line.split()
        if count not in (None, len(parts)) or not all(map(_NUMBER.fullmatch, parts)):
            raise self.error(f"expected {count or 'some'} number(s), not {quoted(line)}")
        return list(map(int, parts))

    def count(self) -> int:
        (number,) = self.numbers(1)
        if number < 0:
            raise self.error(f"{number} is not a count")
        return number


class _Reader:
    """A method for each section of the file."""

    def __init__(self, text: str) -> None:
        self.lines = _Lines(text)
        self.variables: dict[str, list[str]] = {}
        self.names: list[str] = []
        self.costs: dict[str, int] = {}

    def task(self, unit_cost: bool) -> dict[str, Any]:
        lines = self.lines
        has_costs = self._heading()
        for _ in range(lines.count()):
            self._variable()
        for _ in range(lines.count()):  # mutex groups are hints: nothing here relies on them
            lines.expect("begin_mutex_group")
            self._facts()
            lines.expect("end_mutex_group")
        lines.expect("begin_state")
        start = dict(self._fact(v, lines.count()) for v in range(len(self.names)))
        lines.expect("end_state")
        lines.expect("begin_goal")
        goal = _conjunction(self._facts())
        lines.expect("end_goal")
        costs_matter = has_costs and not unit_cost
        actions = [self._operator(costs_matter) for _ in range(lines.count())]
        if lines.count() > 0:
            raise lines.unsupported(AXIOMS)
        keys = {
            "kind": "task",
            "variables": self.variables,
            "actions": actions,
            "start": start,
            "goal": goal,
        }
        costs = {name: cost for name, cost in self.costs.items() if cost != 1}
        return keys | {"costs": costs} if costs else keys

    def _heading(self) -> bool:
        """Read the version and the metric, which says whether the operators have costs."""
        lines = self.lines
        lines.expect("begin_version")
        if lines.count() != 3:
            raise lines.error("only version 3 of the SAS format is read")
        lines.expect("end_version")
        lines.expect("begin_metric")
        metric = lines.count()
        lines.expect("end_metric")
        return metric != 0

    def _variable(self) -> None:
        lines = self.lines
        lines.expect("begin_variable")
        name = lines.text()
        if name in self.variables:
            raise lines.error(f"variable {quoted(name)} is repeated")
        if lines.numbers(1) != [NOT_DERIVED]:
            raise lines.unsupported(AXIOMS)
        values = [lines.text().removeprefix("Atom ") for _ in range(lines.count())]
        if len(set(values)) < len(values):
            values = [f"{x}: {value}" for x, value in enumerate(values)]
        lines.expect("end_variable")
        self.variables[name] = values
        self.names.append(name)

    def _fact(self, v: int, x: int) -> Fact:
        if 0 <= v < len(self.names):
            values = self.variables[self.names[v]]
            if 0 <= x < len(values):
                return Fact(self.names[v], values[x])
        raise self.lines.error(f"variable {v} has no value {x}")

    def _facts(self) -> list[Fact]:
        return [self._fact(*self.lines.numbers(2)) for _ in range(self.lines.count())]

    def _operator(self, costs_matter: bool) -> dict[str, Any]:
        lines = self.lines
        lines.expect("begin_operator")
        name = lines.text()
        when = self._facts()
        then: dict[str, str] = {}
        for _ in range(lines.count()):
            v, before, after = self._effect(name)
            variable, value = self._fact(v, after)
            if then.setdefault(variable, value) != value:
                raise lines.error(f"{quoted(name)} gives {variable} two values")
            if before != ANY_VALUE:
                when.append(self._fact(v, before))
        cost = lines.count()
        if costs_matter and self.costs.setdefault(f"({name})", cost) != cost:
            raise lines.error(f"two operators named {quoted(name)} have different costs")
        lines.expect("end_operator")
        return {"name": f"({name})", "when": _conjunction(when), "then": then}

    def _effect(self, operator: str) -> list[int]:
        """A variable, its value before and its value after."""
        conditions, *effect = self.lines.numbers()
        if conditions > 0:
            raise self.lines.unsupported(CONDITIONAL_EFFECTS, operator)
        if len(effect) != 3:
            raise self.lines.error("an effect is four numbers: 0, variable, before, after")
        return effect


def _conjunction(facts: list[Fact]) -> dict[str, list[str]]:
    """The values that each variable may have. Two values asked of one variable leave it none."""
    allowed: dict[str, list[str]] = {}
    for name, value in facts:
        if name not in allowed:
            allowed[name] = [value]
        elif allowed[name] != [value]:
            allowed[name] = []
    return allowed
