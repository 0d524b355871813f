"""Run-length text, as in rows and in solutions: `3#` is `###`, and `2(ul)` is `ulul`."""

import re

from saitan.models.errors import InputError, quoted

MAX_NESTING = 20
MAX_DIGITS = 9


def expanded(text: str, most: int) -> str:
    """The text with its counts and groups written out, in at most `most` characters."""
    counts: list[int] = []  # of the groups that are open
    parts: list[list[str]] = [[]]  # of the whole, and of each open group
    size = 0
    for found in re.finditer(r"([0-9]+)([^0-9]?)|([()]|[^0-9()]+)", text):
        digits, counted, plain = found.groups()
        count = _count(digits, counted) if digits else 1
        part = counted or plain
        if part == "(":
            if len(counts) == MAX_NESTING:
                raise InputError(f"its brackets are nested more than {MAX_NESTING} deep, the limit")
            counts.append(count)
            parts.append([])
            continue
        if part == ")":
            if not counts:
                raise InputError("a bracket is closed that was not opened")
            count = counts.pop()
            part = "".join(parts.pop())
            size -= len(part)
        size += count * len(part)
        if size > most:
            raise InputError(f"it is over {most:,} signs long when written out, the limit")
        parts[-1].append(count * part)
    if counts:
        raise InputError("a bracket is opened and not closed")
    return "".join(parts[0])


def _count(digits: str, counted: str) -> int:
    if counted in ("", ")"):
        raise InputError(f"the count {quoted(digits)} has nothing after it to repeat")
    if len(digits) > MAX_DIGITS or int(digits) == 0:
        raise InputError(f"{quoted(digits)} cannot be a count")
    return int(digits)
