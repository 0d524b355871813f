"""The formulations by name. Importing this file imports no solver."""

import importlib.util
import sys
import traceback
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from saitan.models.errors import InputError, unknown
from saitan.models.reading.text import is_file
from saitan.solvers.bounded.pruning import RULES, RuleRow

if TYPE_CHECKING:
    from saitan.solvers.bounded.formulations.formulation import Formulation


class Recipe(NamedTuple):
    """A formulation, and the pruning rules that go with it."""

    formulation: "str | type[Formulation]"
    """A built-in's `module:Class`, or the user's class."""
    rules: tuple[RuleRow, ...] = ()
    about: str = ""
    deferred: tuple[RuleRow, ...] = ()
    """Those of the rules that wait until a cheap attempt without them has given up."""

    @property
    def is_built_in(self) -> bool:
        return isinstance(self.formulation, str)

    @property
    def handles_costs(self) -> bool:
        return self.is_built_in or _claims_costs(self.build())

    def with_rules_for_costs(self) -> "Recipe":
        """Without the rules that do not say that they handle costs."""
        rules = tuple(row for row in self.rules if _claims_costs(resolve_name(row.rule)))
        deferred = tuple(row for row in self.deferred if row in rules)
        return self._replace(rules=rules, deferred=deferred)

    def build(self) -> "type[Formulation]":
        if not isinstance(self.formulation, str):
            return self.formulation
        found: type[Formulation] = resolve_name(f"{__name__}.{self.formulation}")
        return found


def _claims_costs(kind: type) -> bool:
    """Only the class's own body counts: a subclass may add what is unsound with costs."""
    return vars(kind).get("handles_costs") is True


def _rules(*names: str) -> tuple[RuleRow, ...]:
    for name in names:
        if name not in RULES:
            raise unknown("pruning rule", name, RULES)
    return tuple(RULES[name] for name in names)


DEFAULT = "tuned"
FORMULATIONS = {
    "basic": Recipe("basic:Basic", (), "the textbook: a Boolean for each fact and each action"),
    "ordered": Recipe("basic:Basic", _rules("order", "shortcut"), "basic+order+shortcut"),
    "tuned": Recipe(
        "basic:Basic",
        _rules("order", "shortcut", "windows", "potential"),
        "ordered+windows+potential",
        deferred=_rules("order", "shortcut", "windows"),
    ),
    "split": Recipe("split:Split", (), "an action is three parts, which many actions share"),
    "integer": Recipe("integer:Integer", (), "an integer for each variable and step, with tables"),
}


def resolve(spec: "str | type[Formulation]") -> Recipe:
    """A class, a name or `file.py:Class`. The last two may be followed by `+rule`s."""
    if not isinstance(spec, str):
        return _from_class(spec)
    path, colon, rest = spec.rpartition(":")
    name, *added = rest.split("+")
    recipe = _from_file(path, name) if colon else _built_in(name)
    wanted = recipe.rules + _rules(*added)
    in_table_order = tuple(row for row in RULES.values() if row in wanted)
    return recipe._replace(rules=in_table_order)


def _built_in(name: str) -> Recipe:
    if name.endswith(".py"):
        raise InputError(f"{name}: name the class too, as in {name}:MyEncoding")
    if name not in FORMULATIONS:
        raise unknown("formulation", name, FORMULATIONS)
    return FORMULATIONS[name]


def _from_class(found: object) -> Recipe:
    from saitan.solvers.bounded.formulations.formulation import Formulation

    if not (isinstance(found, type) and issubclass(found, Formulation)):
        raise InputError(f"{found!r} is not a subclass of saitan.Formulation")
    if found.__abstractmethods__:
        missing = " and ".join(sorted(found.__abstractmethods__))
        raise InputError(f"{found.__name__} must define {missing}")
    return Recipe(found)


def _from_file(path: str, name: str) -> Recipe:
    """Run the user's own code, which they named for that purpose."""
    spec = importlib.util.spec_from_file_location("_saitan_user_formulation", path)
    if not is_file(path) or spec is None or spec.loader is None:
        raise InputError(f"{path}: there is no such Python file")
    # It is registered only while it runs, so that its classes travel to an engine by value.
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:  # noqa: BLE001 - whatever the file raises is bad input
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {f.lineno}" for f in frames if Path(f.filename).name == Path(path).name]
        raise InputError(f"{path}{''.join(lines[-1:])}: {type(error).__name__}: {error}") from None
    finally:
        sys.modules.pop(spec.name, None)
    if not hasattr(module, name):
        classes = (key for key, value in vars(module).items() if isinstance(value, type))
        raise InputError(f"{path}: {unknown('class', name, classes)}")
    return _from_class(getattr(module, name))
