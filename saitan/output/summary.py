"""A comparison as a table with notes under it: the same in every format."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from saitan.output.medians import Medians
from saitan.output.words import count
from saitan.proving.result import DECIDED, Run

HEADINGS = (
    "puzzle method answer seconds proved variables constraints conflicts cpu deterministic checked"
)
FIGURES = range(2, 10)
"""The columns that are aligned to the right."""
AT_LEAST = ">= "
UNCHECKED = "unchecked"


class Summary(NamedTuple):
    """Plain text, which each format must escape."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str]


def summary(
    runs: Sequence[Run],
    rows: Sequence[Medians],
    time_limit: float,
    versions: Mapping[str, str],
    remarks: Sequence[str],
) -> Summary:
    one_of_each = {run.method: run for run in runs}
    methods = {label: method_in_words(run) for label, run in one_of_each.items()}
    notes = [
        *(f"{label}: {words}" for label, words in methods.items() if words != label),
        *_how_to_read(rows, time_limit),
        *_run_notes(runs),
        *remarks,
        ", ".join(f"{name} {version}" for name, version in versions.items()),
    ]
    one_line_each = [" ".join(note.split()) for note in notes]
    if not any(row.assumed for row in rows):
        return Summary(HEADINGS.split(), [_cells(row) for row in rows], one_line_each)
    cells = [[*_cells(row), "; ".join(row.assumed)] for row in rows]
    return Summary([*HEADINGS.split(), "assuming"], cells, one_line_each)


def settings(run: Run) -> dict[str, str | None]:
    """Each setting of a run's method as text, by its field."""
    return {
        "formulation": run.formulation,
        "rules": "+".join(run.rules),
        "schedule": run.schedule,
        "params": " ".join(f"{name}={value}" for name, value in run.params.items()),
        "sat_solver": run.sat_solver,
    }


def method_in_words(run: Run) -> str:
    """A run's engine and settings."""
    given = [f"{name} {text}" for name, text in settings(run).items() if text]
    return "; ".join([run.engine, *given])


def _cells(row: Medians) -> list[str]:
    no_median = "time-out" if row.timed_out else "stopped"
    conflicts = None if row.total_conflicts is None else math.ceil(row.total_conflicts)
    return [
        row.puzzle,
        row.method,
        _answer(row),
        _figure(row.seconds, ".2f") or no_median,
        f"{row.proved}/{row.seeds}",
        _figure(row.variables, ","),
        _figure(row.constraints, ","),
        _figure(conflicts, ","),
        _figure(row.cpu_seconds, ".2f"),
        _figure(row.deterministic_seconds, ".3f"),
        UNCHECKED if _is_unchecked(row) else row.checked_by or "",
    ]


def _answer(row: Medians) -> str:
    if row.horizon is not None:
        return row.status
    if row.status not in DECIDED:
        return f"{AT_LEAST}{row.lower_bound}"
    return row.status if row.cost is None else str(row.cost)


def _figure(value: float | None, form: str) -> str:
    return "" if value is None else format(value, form)


def _is_unchecked(row: Medians) -> bool:
    return not row.checked_by and (row.proved > 0 or row.lower_bound > 0)


def _how_to_read(rows: Sequence[Medians], time_limit: float) -> Iterator[str]:
    seeds = count(max((row.seeds for row in rows), default=1), "seed")
    yield f"Times and conflicts are medians over {seeds}, with a limit of {time_limit:g} s a run."
    if any(row.proved < row.seeds for row in rows):
        yield "A seed without a proof counts as the slowest, so a median needs over half proved."
    if rows and rows[0].horizon is not None:
        yield f"Each run asks only whether there is a plan of at most {count(rows[0].horizon)}."
    elif any(row.variables for row in rows):
        yield "Sizes are of the highest horizon refuted."
    if any(row.deterministic_seconds is not None and row.horizon is None for row in rows):
        yield "Conflicts and CP-SAT's deterministic seconds are totals over the horizons."
    if any(map(_is_unchecked, rows)):
        yield f"An answer is {UNCHECKED} if no search of another method confirmed it in the limit."


def _run_notes(runs: Sequence[Run]) -> list[str]:
    """The runs' notes, and why they stopped. A time-out is in the table already."""
    lines = []
    for run in runs:
        said = [*run.notes, "" if run.timed_out else run.stopped]
        lines += [f"{run.method} on {run.puzzle}: {text}" for text in said if text]
    return list(dict.fromkeys(lines))
