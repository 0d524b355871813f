"""Fast Downward's SAS format, version 3, read as the keys of a puzzle file."""

import re
from collections.abc import Iterable
from typing import Any

from saitan.models.errors import InputError, at, quoted
from saitan.models.formats.sas_effects import EffectConverter, Fact
from saitan.models.formats.task_keys import keys_of
from saitan.models.task import Action, Condition, ConditionalEffect, Variable

_NUMBER = re.compile(r"-?[0-9]{1,9}")
_LINE = re.compile(r"(?m)^.*$")
ANY_VALUE = -1  # of a variable before an effect
NOT_DERIVED = -1  # as a variable's axiom layer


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
        self.variables: list[Variable] = []
        self.names: set[str] = set()
        self.costs: dict[str, int] = {}

    def task(self, unit_cost: bool) -> dict[str, Any]:
        lines = self.lines
        has_costs = self._heading()
        for _ in range(lines.count()):
            self._variable()
        mutexes = []
        for _ in range(lines.count()):
            lines.expect("begin_mutex_group")
            mutexes.append(self._facts())
            lines.expect("end_mutex_group")
        lines.expect("begin_state")
        start = [self._fact(v, lines.count()) for v in range(len(self.variables))]
        lines.expect("end_state")
        lines.expect("begin_goal")
        goal = _conjunction(self._facts())
        lines.expect("end_goal")
        costs_matter = has_costs and not unit_cost
        effects = EffectConverter(self.variables, mutexes)
        actions = [self._operator(effects, costs_matter) for _ in range(lines.count())]
        if lines.count() > 0:
            raise lines.error("axioms are not supported")
        return keys_of(self.variables, actions, [x for _, x in start], goal)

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
        if name in self.names:
            raise lines.error(f"variable {quoted(name)} is repeated")
        if lines.numbers(1) != [NOT_DERIVED]:
            raise lines.error("axioms are not supported")
        values = [lines.text().removeprefix("Atom ") for _ in range(lines.count())]
        if len(set(values)) < len(values):
            values = [f"{x}: {value}" for x, value in enumerate(values)]
        lines.expect("end_variable")
        self.variables.append(Variable(name, tuple(values)))
        self.names.add(name)

    def _fact(self, v: int, x: int) -> Fact:
        if 0 <= v < len(self.variables) and 0 <= x < len(self.variables[v].values):
            return v, x
        raise self.lines.error(f"variable {v} has no value {x}")

    def _facts(self) -> list[Fact]:
        return [self._fact(*self.lines.numbers(2)) for _ in range(self.lines.count())]

    def _operator(self, effects: EffectConverter, costs_matter: bool) -> Action:
        lines = self.lines
        lines.expect("begin_operator")
        name = lines.text()
        needs = self._facts()
        written = []
        for _ in range(lines.count()):
            effect, before = self._effect()
            written.append(effect)
            if before != ANY_VALUE:  # the operator needs it, whether the effect happens or not
                needs.append(self._fact(effect.variable, before))
        pre = _conjunction(needs)
        with at(f"line {lines.number}: {quoted(name)}"):
            always, conditional = effects.convert(pre, written)
        cost = lines.count()
        if costs_matter and self.costs.setdefault(name, cost) != cost:
            raise lines.error(f"two operators named {quoted(name)} have different costs")
        lines.expect("end_operator")
        return Action(f"({name})", pre, always, cost if costs_matter else 1, tuple(conditional))

    def _effect(self) -> tuple[ConditionalEffect, int]:
        """An effect, and the value that its variable must have before."""
        count, *numbers = self.lines.numbers()
        if count < 0 or len(numbers) != 2 * count + 3:
            raise self.lines.error(
                "an effect is the number of its conditions, a variable and a value for each, "
                "and then: variable, before, after"
            )
        *conditions, v, before, after = numbers
        when = _conjunction(map(self._fact, conditions[::2], conditions[1::2]))
        return ConditionalEffect(when, *self._fact(v, after)), before


def _conjunction(facts: Iterable[Fact]) -> Condition:
    """The values that each variable may have. Two values asked of one variable leave it none."""
    allowed: dict[int, frozenset[int]] = {}
    for v, x in facts:
        only = frozenset([x])
        allowed[v] = allowed[v] & only if v in allowed else only
    return allowed
