"""Results as JSON and as CSV."""

import csv
import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from typing import Any

from saitan.version import JSON_FORMAT

FORMULA_SIGNS = ("=", "+", "-", "@")


def as_json(result: Any) -> dict[str, Any]:
    """A result's public fields as plain data, under the version of the JSON format."""
    return {"format": JSON_FORMAT, **_plain(result)}


def json_text(result: Any) -> str:
    return json.dumps(as_json(result)) + "\n"


def public_fields(result: Any) -> list[str]:
    return [field.name for field in fields(result) if not field.name.startswith("_")]


def csv_text(rows: Sequence[Sequence[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row in rows:
        writer.writerow(map(_cell, row))
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str) and value.lstrip().startswith(FORMULA_SIGNS):
        return "'" + value  # or a spreadsheet would run it
    return _plain(value)


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {name: _plain(getattr(value, name)) for name in public_fields(value)}
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return round(value, 4)
    return value
