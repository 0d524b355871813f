"""From flags to a call of the API, and from its result to output and an exit code."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterable
from itertools import product
from typing import Any

import saitan
from saitan.cli import INTERRUPTED, NO, UNDECIDED, YES, reports, terminal
from saitan.models import catalog
from saitan.models.errors import InputError
from saitan.models.puzzle import Puzzle
from saitan.models.reading.text import is_file

LIMITS = ("time_limit", "memory_limit")


def given(args: Namespace, *names: str) -> dict[str, Any]:
    """The flags that were set. The API has the defaults."""
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def _load(args: Namespace) -> Puzzle[Any]:
    output = getattr(args, "output", [])
    outputs = [
        *([output] if isinstance(output, str) else output),
        getattr(args, "certificate", None),
    ]
    for path, source in product(outputs, (args.puzzle, args.goal, args.domain)):
        if path and source and is_file(path) and is_file(source) and os.path.samefile(path, source):
            raise InputError(f"{path}: this is an input, and would be overwritten")
    return catalog.load(args.puzzle, goal=args.goal, domain=args.domain, unit_cost=args.unit_cost)


def _params(args: Namespace) -> dict[str, str]:
    for param in args.param:
        if "=" not in param:
            raise InputError(f"--param {param}: write it as NAME=VALUE")
    return {name.strip(): value for name, value in (param.split("=", 1) for param in args.param)}


def _call(
    args: Namespace,
    function: Callable[..., Any],
    report: Callable[[Any], Iterable[str]],
    *inputs: Any,
    **options: Any,
) -> tuple[Any, int | None]:
    """Run with live progress and print the result. After Ctrl-C the exit code comes with it."""
    try:
        with terminal.progress() as progress:
            result, code = function(*inputs, progress=progress, **options), None
    except saitan.Interrupted as interrupt:
        result, code = interrupt.result, INTERRUPTED
    if args.json:
        terminal.say_json(result.to_json())
    else:
        terminal.say(*report(result))
    return result, code


def prove(args: Namespace) -> int:
    puzzle = _load(args)
    for path in args.output:
        from saitan.output import saving as pictures

        pictures.check_request(puzzle, path)
    flags = "formulation", "schedule", "seed", "cross_check_time", "certificate", "scheduler"
    options = given(args, *flags, *LIMITS) | {"engines": args.engine, "params": _params(args)}
    result, code = _call(
        args, saitan.prove, lambda r: reports.proof(r, args.steps), puzzle, **options
    )
    for note in result.notes if args.json else ():
        terminal.note(note)
    for path in args.output:
        if result.moves is None and pictures.check_request(puzzle, path) not in pictures.ANY_RESULT:
            terminal.note(f"{path} was not written: there is no list of moves")
        else:
            result.save(path)
    if args.certificate and not result.certificate:
        return code or UNDECIDED
    return code or {"optimal": YES, "unsolvable": NO}.get(result.status, UNDECIDED)


def _noted(puzzle: Puzzle[Any]) -> Puzzle[Any]:
    for note in puzzle.notes:
        terminal.note(note)
    return puzzle


def verify(args: Namespace) -> int:
    puzzle, limits = _noted(_load(args)), given(args, *LIMITS)
    found, code = _call(args, saitan.verify, reports.verification, puzzle, args.moves, **limits)
    return code or (YES if found.solves else NO)


def check(args: Namespace) -> int:
    found, _ = _call(
        args, saitan.check, reports.check, args.certificate, **given(args, "memory_limit")
    )
    return YES if found.accepted else NO


def explore(args: Namespace) -> int:
    from saitan.api.explore import ENDINGS
    from saitan.output import plots

    for path in args.output:
        plots.check_request(path, ENDINGS)
    options = given(args, *LIMITS) | {"solutions": args.all}
    found, code = _call(args, saitan.explore, reports.exploration, _noted(_load(args)), **options)
    for path in args.output:
        found.save(path)
    return code or (UNDECIDED if found.partial else YES if found.shortest_solutions else NO)


def compare(args: Namespace) -> int:
    puzzles = [catalog.load(p, domain=args.domain, unit_cost=args.unit_cost) for p in args.puzzles]
    options = given(args, "seeds", "schedule", "scheduler", "output", *LIMITS)
    options |= {"formulations": args.formulation, "engines": args.engine, "params": _params(args)}
    found, code = _call(args, saitan.compare, reports.comparison, puzzles, **options)
    crashed = any(run.stopped.startswith(("it crashed", "it was killed")) for run in found.runs)
    return code or (UNDECIDED if crashed else YES)


def export(args: Namespace) -> int:
    from saitan.api import export as exporting

    exporting.export(_noted(_load(args)), args.output, args.horizon, **given(args, "formulation"))
    return YES


def list_(args: Namespace) -> int:
    from saitan.solvers.bounded.formulations import FORMULATIONS
    from saitan.solvers.bounded.pruning import RULES
    from saitan.solvers.engine import ENGINES

    puzzles = catalog.entries()
    others = {
        "engines": {name: engine.about for name, engine in ENGINES.items()},
        "formulations": {name: recipe.about for name, recipe in FORMULATIONS.items()},
        "pruning": {name: row.about for name, row in RULES.items()},
    }
    if args.json:
        lists = {
            key: [{"name": n, "about": a} for n, a in rows.items()] for key, rows in others.items()
        }
        terminal.say_json({"puzzles": [entry._asdict() for entry in puzzles], **lists})
        return YES
    rows = [(f" {e.name}", e.japanese, e.about + " (our reading)" * e.reading) for e in puzzles]
    terminal.say("puzzles", *terminal.table(rows), "")
    terminal.say(f" Our reading: a lecture only names the puzzle, and {catalog.READING}.")
    for heading, entries in others.items():
        terminal.say("", heading, *terminal.table((f" {n}", about) for n, about in entries.items()))
    return YES
