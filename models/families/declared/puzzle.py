"""Build a puzzle of kind `task` from its parts."""

from saitan.models.families.declared.actions import Values
from saitan.models.families.declared.encoding import DeclaredEncoding
from saitan.models.families.declared.rules import DeclaredRules
from saitan.models.families.declared.view import DeclaredView
from saitan.models.parts.named_moves import NamedMoves
from saitan.models.puzzle import Keys, Puzzle


def build(keys: Keys, encoding: type[DeclaredEncoding] = DeclaredEncoding) -> Puzzle[Values]:
    rules = DeclaredRules(keys)
    notation = NamedMoves(rules, rules.costs, complete=True)
    return Puzzle(keys, rules, encoding(rules), notation, DeclaredView(rules))


def keys_with_start(source: Keys, rules: DeclaredRules, position: Values) -> Keys:
    keys = {**source, "start": rules.named(position)}
    if not rules.forbidden:
        keys.pop("forbidden", None)
    return keys
