"""A comparison as a table: for a spreadsheet, a Markdown page, a paper or a notebook."""

import re
from collections.abc import Mapping, Sequence
from html import escape

from saitan.output.data import csv_text
from saitan.output.notebook import NO_MATH
from saitan.output.summary import AT_LEAST, FIGURES, Summary, settings
from saitan.proving.result import Run
from saitan.solvers.engine import Horizon

# Scripts may read the columns by position, so a new one goes last.
FIRST_OF_RUN = "puzzle engine formulation seed status length lower_bound seconds timed_out stopped"
LAST_OF_RUN = "method cpu_seconds deterministic_seconds total_conflicts checked_by"
OF_HORIZON = {
    "horizon": "horizon",
    "horizon_status": "status",
    "solve_seconds": "seconds",
    "build_seconds": "build_seconds",
    "variables": "variables",
    "constraints": "constraints",
    "conflicts": "conflicts",
}
TEX_HEADINGS = {"variables": "vars", "constraints": "constr.", "deterministic": "det."}
"""Short, so that the table fits a page."""
TEX_SIGNS = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},  # after a row's end these would be its options
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
}
EMPTY_RUN = Run("", "", None, 0, "unknown", None, 0, 0.0, False, "", ())


def runs_csv(runs: Sequence[Run], time_limit: float, versions: Mapping[str, str]) -> str:
    """A row for each horizon, and one for each run that has none."""
    shared = {"time_limit": time_limit, **versions}
    rows: list[list[object]] = [list(_csv_row(EMPTY_RUN, None, shared))]
    for run in runs:
        for horizon in run.horizons or [None]:
            rows.append(list(_csv_row(run, horizon, shared).values()))
    return csv_text(rows)


def _csv_row(run: Run, horizon: Horizon | None, shared: Mapping[str, object]) -> dict[str, object]:
    return {
        **{name: getattr(run, name) for name in FIRST_OF_RUN.split()},
        **{heading: getattr(horizon, name, None) for heading, name in OF_HORIZON.items()},
        **shared,
        "cost": run.cost,
        "budget": getattr(horizon, "budget", None),
        "horizon_deterministic_seconds": getattr(horizon, "deterministic_seconds", None),
        **{name: getattr(run, name) for name in LAST_OF_RUN.split()},
        **settings(run),
        "notes": "; ".join(run.notes),
        "assumed": "; ".join(run.assumed),
    }


def markdown(summary: Summary) -> str:
    columns = range(len(summary.headings))
    rule = ["---:" if column in FIGURES else "---" for column in columns]
    body = [[_markdown_text(cell) for cell in row] for row in summary.rows]
    table = [f"| {' | '.join(row)} |" for row in (summary.headings, rule, *body)]
    notes = [f"- {_markdown_text(note)}" for note in summary.notes]
    return "\n".join([*table, "", *notes, ""])


def _markdown_text(text: str) -> str:
    signs_escaped = re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", text)
    return re.sub(r"^(\d*)([-+.)] )", r"\1\\\2", signs_escaped)  # or it would begin a list


def tex(summary: Summary) -> str:
    """A `tabular` and its notes, to `\\input`. It needs no package."""
    columns = range(len(summary.headings))
    alignment = "".join("r" if column in FIGURES else "l" for column in columns)
    lines = [
        r"\begingroup\scriptsize\setlength{\tabcolsep}{3pt}\setlength{\parindent}{0pt}",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\hline",
        _tex_row([TEX_HEADINGS.get(heading, heading) for heading in summary.headings]),
        r"\hline",
        *map(_tex_row, summary.rows),
        r"\hline",
        r"\end{tabular}\par\smallskip\raggedright",
        *(rf"{_tex_text(note)}\par" for note in summary.notes),
        r"\endgroup",
    ]
    return "\n".join(lines) + "\n"


def _tex_row(row: Sequence[str]) -> str:
    cells = []
    for column, cell in enumerate(row):
        if column in FIGURES:
            cells.append(cell.replace(AT_LEAST, r"$\geq$ "))
        else:
            cells.append(_tex_text(cell))
    return " & ".join(cells) + r" \\"


def _tex_text(text: str) -> str:
    signs_escaped = text.translate(str.maketrans(TEX_SIGNS))
    return re.sub("-(?=-)", "-{}", signs_escaped)  # two hyphens would become a dash


def html(summary: Summary) -> str:
    rows = [_html_row("th", summary.headings), *(_html_row("td", row) for row in summary.rows)]
    notes = "<br>".join(map(escape, summary.notes))
    return f'<div class="{NO_MATH}"><table>{"".join(rows)}</table><p>{notes}</p></div>'


def _html_row(tag: str, row: Sequence[str]) -> str:
    cells = []
    for column, cell in enumerate(row):
        side = "right" if column in FIGURES else "left"
        cells.append(f'<{tag} style="text-align: {side}">{escape(cell)}</{tag}>')
    return f"<tr>{''.join(cells)}</tr>"
