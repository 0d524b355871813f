"""Read `{ copy = "variable", table = { ... } }`, which stands for a value in an action's `then`."""

import re
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from saitan.models.errors import InputError, at, listing, quoted
from saitan.models.formats import fields

Value = str | int  # True and False are ints
Domain = Collection[Value]

_TRUTHS = {"true": True, "True": True, "false": False, "False": False}


class DeclaredCopy(NamedTuple):
    """The new value is `table[old]`, where `old` is the value of `source` before the move."""

    source: int
    table: dict[Value, Value]
    """Its keys are exactly the values of `source` that the action's `when` allows."""


def source_of(written: Mapping[str, Any]) -> str:
    """The name of the variable that is copied."""
    fields.keys(written, ("copy",), ("table",))
    with at("copy"):
        return fields.typed(written["copy"], str)


def table_of(
    written: Mapping[str, Any], target: str, domains: Mapping[str, Domain], possible: Domain
) -> dict[Value, Value]:
    """What `target` becomes, for each value that is `possible` for the source."""
    source = written["copy"]
    if "table" not in written:
        for value in possible:
            if value not in domains[target]:
                raise InputError(
                    f"{quoted(source)} may be {quoted(value)}, and {quoted(target)} has no such "
                    "value; add the value, give a table, or rule it out in `when`"
                )
        return {value: value for value in possible}

    with at("table"):
        table = _read_table(written["table"], source, target, domains)
    missing = [quoted(value) for value in possible if value not in table]
    if missing:
        raise InputError(
            f"the table does not say what to do where {quoted(source)} is {listing(missing, 6)}; "
            "list every value, or rule it out in `when`"
        )
    return {value: table[value] for value in possible}


def _read_table(
    written: object, source: str, target: str, domains: Mapping[str, Domain]
) -> dict[Value, Value]:
    table = {}
    for key, new in fields.typed(written, dict).items():
        old = _value_of_key(key, domains[source])
        if old not in domains[source]:
            raise InputError(f"variable {quoted(source)} has no value {quoted(old)}")
        if old in table:
            raise InputError(f"{quoted(old)} is repeated")
        if not isinstance(new, Value) or new not in domains[target]:
            raise InputError(f"variable {quoted(target)} has no value {quoted(new)}")
        table[old] = new
    return table


def _value_of_key(key: object, domain: Domain) -> Value:
    """A key is always text in TOML and JSON, even where it means a number, or true or false."""
    text = fields.typed(key, str)
    if text in domain:
        return text
    if re.fullmatch(r"-?[0-9]{1,200}", text):
        return int(text)
    return _TRUTHS.get(text, text)
