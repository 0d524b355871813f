"""Results as JSON."""

import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

JSON_FORMAT = 1


def as_json(result: Any) -> dict[str, Any]:
    """A result's public fields as plain data, under the version of the JSON format."""
    return {"format": JSON_FORMAT, **_plain(result)}


def json_text(result: Any) -> str:
    return json.dumps(as_json(result)) + "\n"


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        public = [field.name for field in fields(value) if not field.name.startswith("_")]
        return {name: _plain(getattr(value, name)) for name in public}
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return round(value, 4)
    return value
