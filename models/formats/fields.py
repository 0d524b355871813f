"""Checks on the values of a puzzle file, shared by the families."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from typing import Any, TypeVar

from saitan.models.errors import InputError, at, quoted, unknown

T = TypeVar("T")
MAX_NAME = 200
MAX_ABOUT = 10_000
# Control characters, surrogates, line and paragraph separators, and what XML cannot hold.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028\u2029\ufffe\uffff]")
_KINDS: dict[type, str] = {
    str: "a string",
    int: "a whole number",
    list: "a list",
    dict: "a table",
    bool: "true or false",
}


def keys(table: Mapping[str, Any], required: Collection[str], optional: Collection[str]) -> None:
    """Refuse a table that has an unknown key, or lacks a required one."""
    for key in table:
        if key not in required and key not in optional:
            raise unknown("key", key, [*required, *optional])
    for key in required:
        if key not in table:
            raise InputError(f"the key {key!r} is missing")


def typed(value: object, kind: type[T]) -> T:
    """The value, if it is of this type."""
    bool_for_number = kind is int and isinstance(value, bool)
    if not isinstance(value, kind) or bool_for_number:
        raise InputError(f"expected {_KINDS[kind]}, not {quoted(value)}")
    return value


def choice(value: object, what: str, options: Collection[str]) -> str:
    """One of `options`, in whatever case or width it was typed."""
    word = unicodedata.normalize("NFKC", typed(value, str)).strip().lower()
    if word not in options:
        raise unknown(what, value, options)
    return word


def printable(value: object) -> str:
    """A name that is safe to show: one short line with no control characters."""
    text = typed(value, str).strip(" \u3000")
    if not 1 <= len(text) <= MAX_NAME or _UNSAFE.search(text):
        raise InputError(f"{quoted(value)} must be one line of 1 to {MAX_NAME} characters")
    return text


def about(value: object) -> str:
    """An author's prose as one paragraph, so that none of it can pass for a line of a verdict."""
    with at("about"):
        text = " ".join(typed(value, str).split())
        if len(text) > MAX_ABOUT or _UNSAFE.search(text):
            raise InputError(f"it must have at most {MAX_ABOUT:,} characters, and no control codes")
    return text
