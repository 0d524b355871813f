"""`saitan batch`: a line for each puzzle, in order and as they finish, and then the totals."""

from argparse import Namespace
from collections import Counter
from contextlib import closing

import saitan
from saitan.cli import terminal
from saitan.cli.calling import LIMITS, READING, given, params
from saitan.cli.codes import BAD_INPUT, INTERRUPTED, UNDECIDED, YES
from saitan.output import rows, words
from saitan.proving.result import Result

MAX_NOTES = 50
FLAGS = (
    *("formulation", "schedule", "seed", "sat_solver", "cross_check_time", "scheduler", "output"),
    *("goal", "domain", "resume", "count", *READING, *LIMITS),
)


def batch(args: Namespace) -> int:
    options = given(args, *FLAGS)
    options.update(engines=args.engine, params=params(args))
    tally: Counter[str] = Counter()
    notes_shown: set[str] = set()
    try:
        with terminal.progress() as progress:
            results = saitan.batch(args.puzzles, progress=progress, **options)
            with closing(results):
                for result in results:
                    tally[rows.heading(result)] += 1
                    _show(result, args.json)
                    _show_new_notes(result, notes_shown)
                    if terminal.reader_has_gone() and not args.output:
                        break
    except KeyboardInterrupt:
        resuming = "; the same command goes on from here" if args.output else ""
        terminal.complain(f"interrupted after {words.count(tally.total(), 'row')}{resuming}")
        return INTERRUPTED
    if not args.json:
        terminal.say("", f"{words.count(tally.total(), 'puzzle')}: {rows.in_words(tally)}.")
    if tally[rows.REFUSED]:
        return BAD_INPUT
    return UNDECIDED if tally[rows.UNDECIDED] else YES


def _show(result: Result, as_json: bool) -> None:
    if as_json:
        terminal.say_json(result.to_json())
    else:
        terminal.say(terminal.visible(_line(result)))


def _show_new_notes(result: Result, shown: set[str]) -> None:
    """Print each distinct note once, even if many rows have it. The rows keep every note."""
    for note in result.notes:
        if note not in shown and len(shown) < MAX_NOTES:
            shown.add(note)
            terminal.note(f"{result.puzzle}: {note}")


def _line(result: Result) -> str:
    if result.error:
        return f"{result.puzzle}: Refused: {result.error}"
    aside = rows.why_undecided(result) or ", ".join(words.provers(result))
    line = f"{result.puzzle}: {words.verdict(result)}"
    if result.shortest_solutions:
        line += f" It has {words.solutions(result.shortest_solutions, 'shortest solution')}."
    return f"{line} ({aside})" if aside else line
