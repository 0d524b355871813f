"""The formulations by name. Importing this file imports no solver."""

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
    "split": ModelSpec("split:Split", (), "an action is three parts, which many actions share"),
    "integer": ModelSpec(
        "integer:Integer", (), "an integer for each variable and step, with tables"
    ),
}


def resolve(
    formulation: "str | type[Formulation]", rules: "Iterable[str | type[Rule]]" = ()
) -> ModelSpec:
    """Each part is a class, a name or `file.py:Class`. In text, `+` puts rules after a part."""
    named = [part for spec in (formulation, *rules) for part in _parts(spec)]
    in_files = user_code.from_files([part for part in named if _names_a_file(part)])
    first, *added = (in_files[part] if _names_a_file(part) else part for part in named)

    model_spec = _formulation(first)
    wanted = model_spec.rules + _rules(*(_name(rule) for rule in added if isinstance(rule, str)))
    users = [_users_class(rule, "Rule") for rule in added if not isinstance(rule, str)]
    return model_spec._replace(
        rules=tuple(row for row in RULES.values() if row in wanted),
        users_rules=tuple({rule.code: rule for rule in users}.values()),
    )


def _parts(spec: object) -> list[Any]:
    """Text is cut at each `+` that is not in the path of a file."""
    if not isinstance(spec, str):
        return [spec]
    pieces = spec.split("+")
    parts = []
    while pieces:
        count = _pieces_in_a_path(pieces)
        parts.append("+".join(pieces[:count]).strip())
        del pieces[:count]
    return parts


def _pieces_in_a_path(pieces: Sequence[str]) -> int:
    for count in range(1, len(pieces) + 1):
        if is_file("+".join(pieces[:count]).rpartition(":")[0]):
            return count
    return 1


def _names_a_file(part: object) -> bool:
    return isinstance(part, str) and ":" in part


def _name(text: str) -> str:
    if text.endswith(".py"):
        raise InputError(f"{text}: name the class too, as in {text}:MyClass")
    return text


def _formulation(part: object) -> ModelSpec:
    if not isinstance(part, str):
        found = _users_class(part, "Formulation")
        basic = FORMULATIONS["basic"]
        return basic if found.code is basic.formulation_class() else ModelSpec(found)
    if _name(part) not in FORMULATIONS:
        raise unknown("formulation", part, FORMULATIONS)
    return FORMULATIONS[part]


def _users_class(part: object, base: str) -> UserCode:
    """The part, once it is known to be a complete subclass of `base`."""
    found: Any = part.code if isinstance(part, UserCode) else part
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
    return part if isinstance(part, UserCode) else user_code.from_object(found)
