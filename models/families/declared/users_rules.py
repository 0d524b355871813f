"""The plain rules of a puzzle from `define`, where some are the user's own functions."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from saitan.models.errors import InputError, at, quoted
from saitan.models.families.declared.actions import Values, matches
from saitan.models.families.declared.as_data import table_data
from saitan.models.families.declared.compiling import move_label
from saitan.models.families.declared.copies import Value
from saitan.models.families.declared.positions import (
    ChangeReader,
    Copy,
    Function,
    Position,
    failure,
)
from saitan.models.families.declared.rules import Assignment, DeclaredRules
from saitan.models.families.function_puzzle.answers import checked_truth
from saitan.models.formats import fields
from saitan.models.parts.rules import AUDITED_POSITIONS
from saitan.models.puzzle import Keys

PlainRules = Callable[[dict[str, Value]], Iterable[tuple[str, Assignment]]]

MOST_AUDITED = 5000  # positions
AUDIT_WORK = 200_000  # positions times actions


class Functions(NamedTuple):
    """Those of `define`'s arguments that are functions."""

    moves: Mapping[str, Function]
    goal: Function | None
    forbidden: Mapping[str, Function]
    """By their labels for messages."""
    rules: PlainRules | None

    @property
    def are_compiled(self) -> bool:
        return bool(self.moves or self.goal or self.forbidden)

    def listed(self) -> list[Function]:
        optional = (self.goal, self.rules)
        return [*self.moves.values(), *self.forbidden.values(), *filter(None, optional)]


class UsersRules(DeclaredRules):
    """These rules call the user's functions, and not the data that was compiled from them."""

    def __init__(self, name: str, keys: Keys, functions: Functions, patterns: int) -> None:
        """The first `patterns` of the forbidden patterns were given as data."""
        super().__init__(keys)
        self.name = name
        self.functions = functions
        self.is_independent = bool(functions.moves or functions.rules)
        self.is_written_twice = functions.rules is not None
        self.audited_positions = MOST_AUDITED
        if functions.rules is None:  # the Task came from these functions, so audit less
            affordable = AUDIT_WORK // max(1, len(self.actions), len(functions.moves))
            most = AUDITED_POSITIONS if self.paths else MOST_AUDITED  # a run is many steps
            self.audited_positions = max(AUDITED_POSITIONS, min(affordable, most))
        self.reader = ChangeReader(self.domains)
        self._given_patterns = self.forbidden[:patterns]

    def outcomes(self, position: Values) -> Iterator[tuple[str, Values]]:
        if self.functions.rules is not None:
            return self._by_the_plain_rules(self.functions.rules, position)
        if self.functions.moves:
            return self._by_the_moves(position)
        return super().outcomes(position)

    def _by_the_plain_rules(
        self, rules: PlainRules, position: Values
    ) -> Iterator[tuple[str, Values]]:
        moves = rules(Position(self.named(position)))
        pairs = moves.items() if isinstance(moves, Mapping) else moves
        for name, after in pairs:
            with at(f"{self.name}: the plain rules' move {quoted(name)}"):
                checked = fields.printable(name), self.position(table_data("its result", after))
            yield checked

    def _by_the_moves(self, position: Values) -> Iterator[tuple[str, Values]]:
        s = Position(self.named(position))
        for name, function in self.functions.moves.items():
            try:
                changes = self.reader.changes(function, s)
            except Exception as error:
                raise failure(f"{self.name}: {move_label(name)}", s, error) from error
            if changes is None:
                continue
            values = list(position)
            for variable, new in changes:
                if isinstance(new, Copy):
                    old = s[new.variable]
                    new = self.reader.own[variable][old] if new.table is None else new.table[old]
                values[self.index[variable]] = new
            if not self.is_forbidden(after := tuple(values)):
                yield name, after

    def is_forbidden(self, position: Values) -> bool:
        tests = self.functions.forbidden
        if not tests:
            return super().is_forbidden(position)
        if any(matches(pattern, position) for pattern in self._given_patterns):
            return True
        s = Position(self.named(position))
        return any(self._holds(label, test, s) for label, test in tests.items())

    def solved(self, position: Values) -> bool:
        if self.functions.goal is None:
            return super().solved(position)
        return self._holds("the goal", self.functions.goal, Position(self.named(position)))

    def _holds(self, label: str, test: Function, s: Any) -> bool:
        try:
            return checked_truth(test(s))
        except Exception as error:
            raise failure(f"{self.name}: {label}", s, error) from error

    def disagreement(self, fault: str) -> Exception:
        if self.is_written_twice:
            return super().disagreement(fault)
        return InputError(
            f"{self.name}: a function has answered one case in two ways, once when it was compiled "
            f"and once now; it must depend on the position alone. As it is, {fault}"
        )
