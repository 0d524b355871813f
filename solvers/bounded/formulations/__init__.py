"""The table of formulations, and the parser of names such as `basic+order`. It loads no solver."""

from collections.abc import Iterable, Sequence
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from saitan.models.errors import InputError, quoted, unknown
from saitan.models.formats.text import is_file
from saitan.solvers.bounded import user_code
from saitan.solvers.bounded.formulations.model_spec import ModelSpec as ModelSpec
from saitan.solvers.bounded.pruning import RULES, RuleRow
from saitan.solvers.bounded.user_code import UserCode

if TYPE_CHECKING:
    from saitan.solvers.bounded.formulations.formulation import Formulation
    from saitan.solvers.bounded.pruning.rule import Rule

_BASES = {
    "Formulation": "saitan.solvers.bounded.formulations.formulation:Formulation",
    "Rule": "saitan.solvers.bounded.pruning.rule:Rule",
}


def _rules(*names: str) -> tuple[RuleRow, ...]:
    for name in names:
        if name not in RULES:
            raise unknown("pruning rule", name, RULES)
    return tuple(RULES[name] for name in names)


DEFAULT = "tuned"
FORMULATIONS = {
    "basic": ModelSpec("basic:Basic", (), "the textbook: a Boolean for each fact and each action"),
    "ordered": ModelSpec("basic:Basic", _rules("order", "shortcut"), "basic+order+shortcut"),
    "tuned": ModelSpec(
        "basic:Basic",
        _rules("order", "shortcut", "windows", "potential"),
        "ordered+windows+potential",
        deferred=_rules("order", "shortcut", "windows"),
    ),
    "guided": ModelSpec(
        "basic:Basic",
        _rules("order", "shortcut", "windows", "potential", "tables"),
        "tuned+tables",
        deferred=_rules("order", "shortcut", "windows"),
    ),
    "split": ModelSpec("split:Split", (), "an action is three parts, which many actions share"),
    "integer": ModelSpec(
        "integer:Integer", (), "an integer for each variable and step, with tables"
    ),
}


def resolve(
    formulation: "str | type[Formulation]", rules: "Iterable[str | type[Rule]]" = ()
) -> ModelSpec:
    """The ModelSpec of a formulation and extra rules. Each is a class, a name or `file.py:Class`.

    A string may join several with `+`, as in `mine.py:Mine+order+shortcut`.
    """
    named = [term for text in (formulation, *rules) for term in _split_at_plus(text)]
    in_files = user_code.from_files([term for term in named if _names_a_file(term)])
    first, *added = (in_files[term] if _names_a_file(term) else term for term in named)

    spec = _formulation(first)
    wanted = spec.rules + _rules(*(_name(rule) for rule in added if isinstance(rule, str)))
    users = [_users_class(rule, "Rule") for rule in added if not isinstance(rule, str)]
    return spec._replace(
        rules=tuple(row for row in RULES.values() if row in wanted),
        users_rules=tuple({rule.code: rule for rule in users}.values()),
    )


def _split_at_plus(text: object) -> list[Any]:
    """The terms of a string. A `+` in the path of a file, as in `c++/a.py:A`, separates nothing."""
    if not isinstance(text, str):
        return [text]
    pieces = text.split("+")
    terms = []
    while pieces:
        count = _pieces_in_first_term(pieces)
        terms.append("+".join(pieces[:count]).strip())
        del pieces[:count]
    return terms


def _pieces_in_first_term(pieces: Sequence[str]) -> int:
    for count in range(1, len(pieces) + 1):
        if is_file("+".join(pieces[:count]).rpartition(":")[0]):
            return count
    return 1


def _names_a_file(term: object) -> bool:
    return isinstance(term, str) and ":" in term


def _name(text: str) -> str:
    if text.endswith(".py"):
        raise InputError(f"{text}: name the class too, as in {text}:MyClass")
    return text


def _formulation(term: object) -> ModelSpec:
    if not isinstance(term, str):
        found = _users_class(term, "Formulation")
        basic = FORMULATIONS["basic"]
        return basic if found.code is basic.formulation_class() else ModelSpec(found)
    if _name(term) not in FORMULATIONS:
        raise unknown("formulation", term, FORMULATIONS)
    return FORMULATIONS[term]


def _users_class(term: object, base: str) -> UserCode:
    """Raises InputError unless the term is a subclass of `base` with no abstract method left."""
    found: Any = term.code if isinstance(term, UserCode) else term
    wanted = resolve_name(_BASES[base])
    if isinstance(found, wanted):
        raise InputError(f"give the class {type(found).__name__} itself, not an instance of it")
    if not (isinstance(found, type) and issubclass(found, wanted)):
        name = getattr(found, "__name__", None) or quoted(found)
        problem = f"{name} is not a subclass of saitan.{base}"
        if isinstance(found, type) and issubclass(found, resolve_name(_BASES["Rule"])):
            problem += f"; a rule comes after a formulation, as in {DEFAULT}+FILE.py:{name}"
        raise InputError(problem)
    missing = sorted(getattr(found, "__abstractmethods__", ()))
    if missing:
        raise InputError(f"{found.__name__} must define {' and '.join(missing)}")
    return term if isinstance(term, UserCode) else user_code.from_object(found)
