"""`saitan list`: the built-in puzzles, and the tables of engines, formulations and rules."""

from argparse import Namespace

from saitan.cli import terminal
from saitan.cli.codes import YES
from saitan.models.builtin import entries
from saitan.models.families import READING
from saitan.solvers.bounded.formulations import FORMULATIONS
from saitan.solvers.bounded.pruning import RULES
from saitan.solvers.engine import ENGINES


def list_(args: Namespace) -> int:
    puzzles = entries()
    tables = {
        "engines": [(name, row.about) for name, row in ENGINES.items()],
        "formulations": [(name, row.about) for name, row in FORMULATIONS.items()],
        "pruning": [(name, row.about) for name, row in RULES.items()],
    }
    if args.json:
        listed = {"puzzles": [entry._asdict() for entry in puzzles]}
        for heading, rows in tables.items():
            listed[heading] = [{"name": name, "about": about} for name, about in rows]
        terminal.say_json(listed)
        return YES
    puzzle_rows = []
    for entry in puzzles:
        about = f"{entry.about} (our reading)" if entry.reading else entry.about
        puzzle_rows.append((f" {entry.name}", entry.japanese, about))
    terminal.say("puzzles", *terminal.table(puzzle_rows), "")
    terminal.say(f" Our reading: a lecture only names the puzzle, and {READING}.")
    for heading, rows in tables.items():
        terminal.say("", heading, *terminal.table((f" {name}", about) for name, about in rows))
    return YES
