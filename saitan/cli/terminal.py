"""Results go to stdout; progress and notes go to stderr."""

import json
import os
import sys
import textwrap
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from typing import Any

from rich.cells import cell_len

from saitan.running.limits import Progress

WIDTH = 100


@contextmanager
def until_closed() -> Iterator[None]:
    """A reader that stops early, as `head` does, is no error and changes no exit code."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def say(*lines: str) -> None:
    with until_closed():
        sys.stdout.writelines(line + "\n" for line in lines)


def say_json(data: dict[str, Any]) -> None:
    say(json.dumps({"format": 1, **data}))


def note(text: str) -> None:
    sys.stderr.write(f"note: {text}\n")


def labelled(label: str, text: str) -> str:
    """A paragraph under a label. It is folded only on a terminal, so that it can be searched."""
    if not sys.stdout.isatty():
        return f"{label + ':':<10} {text}"
    return textwrap.fill(
        text, WIDTH, initial_indent=f"{label + ':':<10} ", subsequent_indent=" " * 11
    )


def table(rows: Iterable[Sequence[str]], gap: int = 2, right: Sequence[int] = ()) -> list[str]:
    rows = list(rows)
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def pad(i: int, cell: str) -> str:
        room = " " * (widths[i] - cell_len(cell))
        return room + cell if i in right else cell + room

    return [(" " * gap).join(pad(*cell) for cell in enumerate(row)).rstrip() for row in rows]


def side_by_side(blocks: Sequence[str]) -> list[str]:
    lines = table(zip_longest(*(block.split("\n") for block in blocks), fillvalue=""), gap=5)
    return (
        lines if max(map(cell_len, lines), default=0) <= WIDTH else "\n\n".join(blocks).split("\n")
    )


@contextmanager
def progress() -> Iterator[Progress]:
    """On a terminal, a live line for each engine. Elsewhere only notes, and now and then a line."""
    if not sys.stderr.isatty():
        next_line = time.monotonic() + 10

        def log(who: str, text: str) -> None:
            nonlocal next_line
            if who in ("note", "answer") or time.monotonic() > next_line:
                next_line = time.monotonic() + 10
                sys.stderr.write(f"{_heading(who)}: {text}\n")

        yield log
        return
    from rich.console import Console
    from rich.progress import Progress as Display
    from rich.progress import SpinnerColumn, TextColumn, TimeElapsedColumn

    console, lines = (
        Console(stderr=True, markup=False, highlight=False, emoji=False),
        dict[str, Any](),
    )
    parts = SpinnerColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Display(*parts, console=console, transient=True) as display:

        def show(who: str, text: str) -> None:
            if who in ("note", "answer") or text.startswith("horizon"):
                console.print(
                    f"{_heading(who)}: {text}", style="bold" if who == "answer" else "dim"
                )
            else:
                if who not in lines:
                    lines[who] = display.add_task(f"{who}: {text}", total=None)
                display.update(lines[who], description=f"{who}: {text}")

        yield show


def _heading(who: str) -> str:
    return "first answer" if who == "answer" else who
