"""`saitan prove`: the moves as soon as they are proved, then the verdict, and then the files."""

import sys
from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import Any

import saitan
from saitan.cli import reports, terminal
from saitan.cli.calling import LIMITS, call, given, load, params, refuse_clashes, save_all
from saitan.cli.codes import INTERRUPTED, NO, UNDECIDED, YES
from saitan.models.puzzle import Puzzle
from saitan.processes.limits import Progress
from saitan.processes.stops import Cause
from saitan.proving.preparing import Source
from saitan.proving.result import Result

FLAGS = (
    "formulation",
    "schedule",
    "seed",
    "sat_solver",
    "cross_check_time",
    "certificate",
    "scheduler",
    *LIMITS,
)


class _Display:
    """A Progress that also prints the moves of the first proof, if stdout is a terminal."""

    def __init__(self, progress: Progress, args: Namespace, is_a_terminal: bool) -> None:
        self.progress = progress
        self.steps = args.steps
        self.may_show_early = is_a_terminal and not args.json
        self.has_shown_the_moves = False

    def __call__(self, who: str, text: str) -> None:
        self.progress(who, text)

    def first_answer(self, verdict: Result) -> None:
        if self.may_show_early and verdict.moves is not None:
            terminal.say(*reports.solution(verdict, self.steps))
            self.has_shown_the_moves = True


def prove(args: Namespace) -> int:
    refuse_clashes(args, [*args.output, args.certificate])
    source = Source(args.puzzle, partial(_read, args))
    options = given(args, *FLAGS) | {"engines": args.engine, "params": params(args)}
    is_a_terminal = sys.stdout.isatty()
    with terminal.progress() as progress:
        display = _Display(progress, args, is_a_terminal)
        result, interrupted = call(saitan.prove, source, progress=display, **options)

    if args.json:
        terminal.say_json(result.to_json())
        for note in result.notes:
            terminal.note(note)
    else:
        if not display.has_shown_the_moves:
            terminal.say(*reports.solution(result, args.steps))
        terminal.say(*reports.proof(result))
    _save_all(result, args.output)

    if interrupted:
        return INTERRUPTED
    for engine in result.engines.values():
        if engine._cause is Cause.CLUSTER:
            terminal.complain(engine.stopped)
            return UNDECIDED
    if args.certificate and not result.certificate:
        return UNDECIDED
    return {"optimal": YES, "unsolvable": NO}.get(result.status, UNDECIDED)


def _read(args: Namespace) -> Puzzle[Any]:
    """Load the puzzle, and check that each output file can be written for it."""
    puzzle = load(args)
    if args.output:
        from saitan.output import saving

        for path in args.output:
            saving.check_request(puzzle, path)
    return puzzle


def _save_all(result: Result, paths: list[str]) -> None:
    if not paths:
        return
    from saitan.output import saving

    def why_empty(path: str) -> str | None:
        ending = Path(path).suffix.lower()
        if result._puzzle is None and ending != ".json":
            return "the puzzle was not read"
        if result.moves is None and ending not in saving.ANY_RESULT:
            return "there is no list of moves"
        return None

    save_all(paths, result.save, why_empty)
