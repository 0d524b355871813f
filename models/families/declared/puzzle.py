"""Build a puzzle of kind `task` from its parts."""

from collections.abc import Iterable

from saitan.models.families.declared.actions import Values
from saitan.models.families.declared.encoding import DeclaredEncoding
from saitan.models.families.declared.notation import RunNotation
from saitan.models.families.declared.rules import DeclaredRules
from saitan.models.families.declared.view import DeclaredView
from saitan.models.parts.named_moves import NamedMoves
from saitan.models.puzzle import Keys, Puzzle


def build(keys: Keys, encoding: type[DeclaredEncoding] = DeclaredEncoding) -> Puzzle[Values]:
    return of_rules(DeclaredRules(keys), encoding)


def of_rules(
    rules: DeclaredRules,
    encoding: type[DeclaredEncoding] = DeclaredEncoding,
    more_names: Iterable[str] = (),
    has_all_names: bool = True,
) -> Puzzle[Values]:
    """`more_names` are of moves that have no action."""
    names = [*rules.costs, *more_names]
    notation = RunNotation(rules, names) if rules.paths else NamedMoves(rules, names, has_all_names)
    return Puzzle(rules.source, rules, encoding(rules), notation, DeclaredView(rules))


def keys_with_start(source: Keys, rules: DeclaredRules, position: Values) -> Keys:
    keys = {**source, "start": rules.named(position)}
    if not rules.forbidden:
        keys.pop("forbidden", None)
    return keys
