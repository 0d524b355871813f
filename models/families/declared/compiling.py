"""Turn a user's functions into the actions and patterns of a puzzle file of kind `task`."""

from collections.abc import Mapping
from functools import cache, partial
from types import FunctionType
from typing import Any

from saitan.models.errors import InputError, quoted
from saitan.models.families.declared.as_data import copy_data
from saitan.models.families.declared.cases import Case, members
from saitan.models.families.declared.positions import ChangeReader, Changes, Copy, Function
from saitan.models.families.declared.rules import DeclaredRules
from saitan.models.families.declared.tracer import Tracer
from saitan.models.families.function_puzzle.answers import checked_truth
from saitan.models.goals import MAX_GOALS
from saitan.models.task import MAX_ACTIONS

Data = dict[str, Any]


class Compiler:
    """Call `forbidden` first, even with no functions: later calls skip forbidden cases."""

    def __init__(self, outline: DeclaredRules) -> None:
        """`outline` has the variables, the start, and the forbidden patterns that are data."""
        self.reader = ChangeReader(outline.domains)
        self.tracer = Tracer(outline.domains, outline.named(outline.start))
        self._test = cache(self._test_data)
        names = list(outline.domains)
        for pattern in outline.forbidden:
            named = ((names[v], allowed) for v, allowed in pattern.items())
            self.tracer.forbidden.append({v: self.tracer.mask(v, xs) for v, xs in named})

    def forbidden(self, functions: Mapping[str, Function]) -> list[Data]:
        """The patterns where any of the functions holds. The keys are labels for messages."""
        _refuse_late_binding(functions)
        patterns: list[Data] = []
        for label, function in functions.items():
            cases = self._where_true(label, function)
            self.tracer.forbidden += cases
            patterns += map(self._pattern, cases)
        self.tracer.skip_the_forbidden()
        return patterns

    def goal(self, function: Function) -> Data | list[Data]:
        goals = list(map(self._pattern, self._where_true("the goal", function)))
        if len(goals) > MAX_GOALS:
            raise InputError(
                f"the goal holds in {len(goals):,} separate cases, and the limit is {MAX_GOALS:,}; "
                "keep what it counts in a variable of its own, or use saitan.from_rules"
            )
        if not goals:  # a pattern that allows some variable no value
            return {name: [] for name in list(self.tracer.whole)[:1]}
        return goals if len(goals) > 1 else goals[0]

    def actions(self, functions: Mapping[str, Function]) -> list[Data]:
        _refuse_late_binding({move_label(name): f for name, f in functions.items()})
        actions: list[Data] = []
        for name, function in functions.items():
            found = self.tracer.cases(move_label(name), partial(self.reader.changes, function))
            for changes, cases in found.items():
                then = _then(changes)
                actions += ({"name": name, "when": self._pattern(c), "then": then} for c in cases)
            if len(actions) > MAX_ACTIONS:
                raise self.tracer.too_much(move_label(name), f"{MAX_ACTIONS:,} legal cases in all")
        return actions

    def _where_true(self, label: str, function: Function) -> list[Case]:
        return self.tracer.cases(label, lambda s: checked_truth(function(s))).get(True, [])

    def _pattern(self, case: Case) -> Data:
        return {name: self._test(name, mask) for name, mask in case.items()}

    def _test_data(self, name: str, mask: int) -> object:
        values = self.tracer.values[name]
        if mask.bit_count() == 1:
            return values[mask.bit_length() - 1]
        if 2 * mask.bit_count() <= len(values):
            return [values[x] for x in members(mask)]
        return {"not": [values[x] for x in members(self.tracer.whole[name] ^ mask)]}


def move_label(name: str) -> str:
    return f"the move {quoted(name)}"


def _then(changes: Changes) -> Data:
    return {name: copy_data(new) if isinstance(new, Copy) else new for name, new in changes}


def _refuse_late_binding(functions: Mapping[str, Function]) -> None:
    """Lambdas that are made in a loop all see the last value of its variable."""
    first: dict[object, tuple[str, Function]] = {}
    for label, function in functions.items():
        if not isinstance(function, FunctionType):
            continue
        if not (function.__defaults__ or function.__kwdefaults__):
            key = function.__code__, id(function.__globals__), *map(id, function.__closure__ or ())
            twin_label, twin = first.setdefault(key, (label, function))
            if twin is not function:
                raise InputError(
                    f"{twin_label} and {label} are the same function: those that are made in a "
                    "loop all see its last value. Bind the value with functools.partial, or with a "
                    "default, as in `lambda s, i=i: ...`"
                )
