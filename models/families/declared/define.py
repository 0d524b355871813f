"""`saitan.define`: variables, with actions or functions, written in Python."""

from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from itertools import islice
from typing import Any, NamedTuple

from saitan.models.collector import collecting_rarely
from saitan.models.errors import InputError, at, listing, quoted
from saitan.models.families.declared import as_data
from saitan.models.families.declared.compiling import Compiler, move_label
from saitan.models.families.declared.copies import Value
from saitan.models.families.declared.positions import Copy, Function
from saitan.models.families.declared.puzzle import of_rules
from saitan.models.families.declared.rules import Assignment, DeclaredRules
from saitan.models.families.declared.users_rules import Functions, PlainRules, UsersRules
from saitan.models.families.declared.view import Draw, DrawnView
from saitan.models.families.function_puzzle.answers import checked_function
from saitan.models.formats import fields
from saitan.models.puzzle import Keys, Puzzle
from saitan.models.task import MAX_ACTIONS, MAX_FACTS

Pattern = Mapping[str, Value | Iterable[Value]]


class Move(NamedTuple):
    """An action. `when` gives variables a value or a collection of values; `then` sets some."""

    name: str
    when: Pattern
    then: Mapping[str, Value | Copy]


def define(
    name: str,
    *,
    variables: Mapping[str, Iterable[Value]],
    actions: Mapping[str, Function] | Iterable[Move],
    start: Assignment,
    goal: Pattern | Iterable[Pattern] | Function,
    forbidden: Iterable[Pattern | Function] = (),
    costs: Mapping[str, int] | None = None,
    paths: Mapping[str, tuple[Value, Value]] | None = None,
    rules: PlainRules | None = None,
    draw: Draw | None = None,
    about: str = "",
) -> Puzzle[Any]:
    """Make a puzzle from variables and moves. A position `s` is a dict from variables to values.

    A function is compiled now, by running it on every case of what it reads. It can ask
    `s.has(variable, *values)`, which makes two cases where `s[variable]` makes one for each value.

    Args:
        name: what results call the puzzle.
        variables: each variable's values, which are strings or whole numbers.
        actions: for each move's name, a function of `s` that returns the changes as a dict, or None
            where the move is illegal. Or a list of Moves.
        start: a value for each variable.
        goal: a function of `s`; or a pattern, which gives some variables a value or a collection of
            values; or a list of patterns, any one of which solves the puzzle.
        forbidden: a list of functions of `s` and patterns. No move may lead to where one holds.
        costs: by a move's name. A move that is left out costs 1.
        paths: by a move's name, the places where it starts and ends. A move that starts where the
            last one ended continues it, and the whole run counts once.
        rules: plain rules, written apart from `actions`, on which plans are then replayed. Given a
            position, it yields each legal move's name with the next position.
        draw: gives a position's picture, as text or as a list of rows of cells.
        about: the rules in prose, which every output shows as the author's words.
    """
    with at(name), collecting_rarely():
        name = fields.printable(name)
        banned = list(as_data.each("forbidden", [forbidden] if callable(forbidden) else forbidden))
        functions = Functions(
            moves=_move_functions(actions) if isinstance(actions, Mapping) else {},
            goal=goal if callable(goal) else None,
            forbidden={f"forbidden {n}": f for n, f in enumerate(banned, 1) if callable(f)},
            rules=None if rules is None else checked_function("rules", rules),
        )
        if functions.are_compiled and isinstance(variables, Mapping):
            variables = {name: _without_enums(name, xs) for name, xs in variables.items()}
        listed = () if isinstance(actions, Mapping) else as_data.each("actions", actions)
        keys: Keys = {
            "kind": "task",
            "variables": as_data.table_data("variables", variables),
            "actions": list(map(as_data.action_data, islice(listed, MAX_ACTIONS + 1))),
            "start": as_data.table_data("start", start),
            "goal": {} if callable(goal) else as_data.goal_data(goal),
            "forbidden": [as_data.table_data("forbidden", p) for p in banned if not callable(p)],
        }
        patterns = len(keys["forbidden"])
        if functions.are_compiled:
            _compile(functions, keys)
        never_legal = functions.moves.keys() - {action["name"] for action in keys["actions"]}
        for key, what, table in (("costs", "costs", costs), ("paths", "pairs of places", paths)):
            if table is not None:
                given = as_data.by_name(key, what, table)
                keys[key] = {move: given[move] for move in given if move not in never_legal}

        if functions.listed():
            plain: DeclaredRules = UsersRules(name, keys, functions, patterns)
            plain.users_functions = [*functions.listed(), *filter(None, [draw])]
        else:
            plain = DeclaredRules(keys)
        puzzle = of_rules(plain, more_names=functions.moves, has_all_names=rules is None)
        if draw is not None:
            puzzle.view = DrawnView(name, plain, checked_function("draw", draw))
        puzzle.about = fields.about(about)
    puzzle.name = name
    if never_legal:
        names = listing([quoted(move) for move in functions.moves if move in never_legal], 4)
        puzzle.notes = (f"these moves are legal in no position: {names}",)
    return puzzle


def _move_functions(actions: Mapping[Any, Function]) -> dict[str, Function]:
    with at("actions"):
        functions = {fields.printable(name): function for name, function in actions.items()}
        if len(functions) < len(actions):
            raise InputError("two names differ only in the spaces around them")
    return {name: checked_function(move_label(name), f) for name, f in functions.items()}


def _without_enums(name: str, values: Iterable[Value]) -> Iterable[Value]:
    """A function would be given plain values, and `s[name] is Colour.RED` would never hold."""
    if isinstance(values, Iterator):
        values = list(islice(values, MAX_FACTS + 1))
    if isinstance(values, Iterable) and any(isinstance(x, Enum) for x in islice(values, MAX_FACTS)):
        raise InputError(
            f"variables: {name}: functions see strings and numbers, and no members of an Enum; "
            "give the members' names or values"
        )
    return values


def _compile(functions: Functions, keys: Keys) -> None:
    """Add to the keys what the functions compile to."""
    compiler = Compiler(DeclaredRules(keys | {"actions": []}))
    keys["forbidden"] += compiler.forbidden(functions.forbidden)
    if functions.goal is not None:
        keys["goal"] = compiler.goal(functions.goal)
    keys["actions"] += compiler.actions(functions.moves)
