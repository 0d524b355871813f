"""What the commands share: from flags to a call of the API, and from its result to output."""

from argparse import Namespace
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import saitan
from saitan.cli import terminal
from saitan.models import catalog
from saitan.models.errors import InputError
from saitan.models.puzzle import Puzzle
from saitan.output import files

if TYPE_CHECKING:
    from saitan.proving.preparing import Source

LIMITS = ("time_limit", "memory_limit")
READING = ("unit_cost", "level", "metric")


def given(args: Namespace, *names: str) -> dict[str, Any]:
    """The flags that were set. The API has the defaults."""
    values = {name: getattr(args, name) for name in names}
    return {name: value for name, value in values.items() if value is not None}


def load(args: Namespace) -> Puzzle[Any]:
    """The puzzle that a command's arguments name."""
    domain = args.domain
    if args.second is not None:
        if domain or not all(name.lower().endswith(".pddl") for name in (args.puzzle, args.second)):
            raise InputError(
                f"unrecognized argument {args.second}: a goal position needs --goal before it, "
                "and only a PDDL domain and its problem go together"
            )
        domain = args.second
    return catalog.load(args.puzzle, goal=args.goal, domain=domain, **given(args, *READING))


def refuse_clashes(args: Namespace, outputs: Iterable[str | None]) -> None:
    """No output may replace an input, or another output."""
    files.distinct(outputs, (args.puzzle, args.second, args.goal, args.domain))


def source_with_notes(args: Namespace) -> "Source":
    """A Source for the puzzle, which prints the puzzle's notes as soon as it is read."""
    from saitan.proving.preparing import Source

    def read() -> Puzzle[Any]:
        puzzle = load(args)
        for note in puzzle.notes:
            terminal.note(note)
        return puzzle

    return Source(args.puzzle, read)


def params(args: Namespace) -> dict[str, str]:
    found = {}
    for param in args.param:
        name, equals, value = param.partition("=")
        if not equals:
            raise InputError(f"--param {param}: write it as NAME=VALUE")
        found[name.strip()] = value
    return found


def call(function: Callable[..., Any], *inputs: Any, **options: Any) -> tuple[Any, bool]:
    """The result, and whether Ctrl-C cut it short."""
    try:
        return function(*inputs, **options), False
    except saitan.Interrupted as interrupt:
        return interrupt.result, True


def reported(
    args: Namespace,
    function: Callable[..., Any],
    report: Callable[[Any], Iterable[str]],
    *inputs: Any,
    **options: Any,
) -> tuple[Any, bool]:
    """Like `call`, with live progress, and with the result printed."""
    with terminal.progress() as progress:
        result, interrupted = call(function, *inputs, progress=progress, **options)
    show(args, report, result)
    return result, interrupted


def show(args: Namespace, report: Callable[[Any], Iterable[str]], result: Any) -> None:
    if args.json:
        terminal.say_json(result.to_json())
    else:
        terminal.say(*report(result))


def save_all(
    paths: Iterable[str], save: Callable[[str], None], why_empty: Callable[[str], str | None]
) -> None:
    """Write each file, unless `why_empty` says why there is nothing to put in it.

    One file that fails does not keep the others from being written.
    """
    failures = []
    for path in paths:
        if why_empty(path):
            terminal.note(f"{path} was not written: {why_empty(path)}")
            continue
        try:
            save(path)
        except InputError as error:
            failures.append(str(error))
    if failures:
        raise InputError("; ".join(failures))
