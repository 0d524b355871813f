"""`saitan.define`: variables and actions written in Python."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from itertools import islice
from numbers import Integral
from typing import Any, NamedTuple

from saitan.models.errors import InputError, at, quoted
from saitan.models.families.declared.actions import Values
from saitan.models.families.declared.copies import Value
from saitan.models.families.declared.encoding import DeclaredEncoding
from saitan.models.families.declared.rules import Assignment, DeclaredRules
from saitan.models.families.declared.view import DeclaredView
from saitan.models.formats import fields
from saitan.models.goals import MAX_GOALS
from saitan.models.parts.named_moves import NamedMoves
from saitan.models.puzzle import Keys, Puzzle
from saitan.models.task import MAX_ACTIONS, MAX_FACTS

Pattern = Mapping[str, Value | Iterable[Value]]
PlainRules = Callable[[dict[str, Value]], Iterable[tuple[str, Assignment]]]
Draw = Callable[[dict[str, Value]], str]


@dataclass(frozen=True)
class Copy:
    """In a Move's `then`: a variable's value before the move, or that value's entry in `table`."""

    variable: str
    table: Mapping[Any, Value] | None = None


class Move(NamedTuple):
    """An action. `when` gives variables a value or a collection of values; `then` sets some."""

    name: str
    when: Pattern
    then: Mapping[str, Value | Copy]


class UsersRules(DeclaredRules):
    """The moves come from the user's own function, and not from the actions."""

    is_independent = True

    def __init__(self, name: str, keys: Keys, function: PlainRules, draw: Draw | None) -> None:
        super().__init__(keys)
        self.name = name
        self.function = function
        self.users_functions = (function,) if draw is None else (function, draw)

    def outcomes(self, position: Values) -> Iterator[tuple[str, Values]]:
        moves = self.function(self.named(position))
        pairs = moves.items() if isinstance(moves, Mapping) else moves
        for name, after in pairs:
            with at(f"{self.name}: the plain rules' move {quoted(name)}"):
                checked = fields.printable(name), self.position(_as_data("its result", after))
            yield checked


class UsersView(DeclaredView):
    def __init__(self, name: str, rules: DeclaredRules, draw: Draw) -> None:
        super().__init__(rules)
        self.name = name
        self.draw = draw

    def diagram(self, position: Values) -> str:
        with at(f"{self.name}: draw"):
            return fields.typed(self.draw(self.rules.named(position)), str)


def define(
    name: str,
    *,
    variables: Mapping[str, Iterable[Value]],
    actions: Iterable[Move],
    start: Assignment,
    goal: Pattern | Iterable[Pattern],
    forbidden: Iterable[Pattern] = (),
    costs: Mapping[str, int] | None = None,
    rules: PlainRules | None = None,
    draw: Draw | None = None,
) -> Puzzle[Any]:
    """Make a puzzle from variables and actions. A state is a dict from variables to values.

    Args:
        name: what results call the puzzle.
        variables: each variable's values, which are strings or whole numbers.
        actions: the Moves.
        start: a value for each variable.
        goal: for some variables, a value or a collection of values. Or a list of such patterns,
            any one of which solves the puzzle.
        forbidden: a list of patterns. No move may lead to a state that matches one.
        costs: by a move's name. A move that is left out costs 1.
        rules: plain rules, written apart from `actions`, on which plans are then replayed. Given a
            state, it yields each legal move's name with the next state.
        draw: gives a state's picture, as text.
    """
    with at(name):
        data = {
            "kind": "task",
            "variables": _as_data("variables", variables),
            "actions": [
                _action_data(move) for move in islice(_each("actions", actions), MAX_ACTIONS + 1)
            ],
            "start": _as_data("start", start),
            "goal": _goal_data(goal),
            "forbidden": [_as_data("forbidden", each) for each in _each("forbidden", forbidden)],
        }
        if costs is not None:
            data["costs"] = _costs_data(costs)
        name = fields.printable(name)
        plain = DeclaredRules(data) if rules is None else UsersRules(name, data, rules, draw)
        notation = NamedMoves(plain, plain.costs, complete=rules is None)
        view = DeclaredView(plain) if draw is None else UsersView(name, plain, draw)
        puzzle = Puzzle(data, plain, DeclaredEncoding(plain), notation, view)
    puzzle.name = name
    return puzzle


def _each(place: str, items: object) -> Iterable[Any]:
    """The items, if they are a collection that is neither text nor a table."""
    if not isinstance(items, Iterable) or isinstance(items, str | Mapping):
        raise InputError(f"{place}: expected a list, not {quoted(items)}")
    return items


def _goal_data(goal: object) -> dict[str, Any] | list[dict[str, Any]]:
    if isinstance(goal, str | Mapping) or not isinstance(goal, Iterable):
        return _as_data("goal", goal)
    numbered = enumerate(islice(goal, MAX_GOALS + 1), 1)
    return [_as_data(f"goal: alternative {number}", pattern) for number, pattern in numbered]


def _action_data(move: object) -> dict[str, Any]:
    if not (isinstance(move, tuple) and len(move) == 3):
        raise InputError(f"actions: expected Move(name, when, then), not {quoted(move)}")
    name, when, then = move
    return {"name": name, "when": _as_data(name, when), "then": _as_data(name, then)}


def _copy_data(copy: Copy) -> dict[str, Any]:
    """A Copy as a puzzle file would have it, where the keys of a table are text."""
    if copy.table is None:
        return {"copy": copy.variable}
    if not isinstance(copy.table, Mapping):
        raise InputError(f"expected a dict from old values to new ones, not {quoted(copy.table)}")
    table = {}
    for old, new in copy.table.items():
        if str(old) in table:
            raise InputError(f"table: {quoted(old)} is repeated")
        table[str(old)] = _plain_value(new)
    return {"copy": copy.variable, "table": table}


def _costs_data(costs: object) -> dict[str, object]:
    if not isinstance(costs, Mapping):
        raise InputError(f"costs: expected a dict from moves' names to costs, not {quoted(costs)}")
    return {name: _plain_value(cost) for name, cost in costs.items()}


def _as_data(place: str, table: object) -> dict[str, Any]:
    """A mapping as a puzzle file would have it: plain values, lists of them, and copies."""
    if not isinstance(table, Mapping):
        raise InputError(f"{place}: expected a dict from variables to values, not {quoted(table)}")
    data: dict[str, Any] = {}
    for name, given in table.items():
        if isinstance(given, Copy):
            with at(f"{place}: the copy into {quoted(name)}"):
                data[name] = _copy_data(given)
        else:
            data[name] = _value_or_list(given)
    return data


def _value_or_list(values: object) -> object:
    if isinstance(values, str) or not isinstance(values, Iterable):
        return _plain_value(values)
    if isinstance(values, AbstractSet):  # whose order would depend on the hash seed
        values = sorted(values, key=repr)
    return [_plain_value(value) for value in islice(values, MAX_FACTS + 1)]


def _plain_value(value: object) -> object:
    """NumPy's whole numbers become Python's."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        return int(value)
    return value
