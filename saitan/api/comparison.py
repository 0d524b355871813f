"""What `compare` returns, and its files."""

import csv
import io
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from saitan.output import files, plots
from saitan.output.data import as_json, json_text
from saitan.running.verdict import Run
from saitan.solvers.engine import Horizon

ENDINGS = (".csv", ".json", *plots.ENDINGS)


@dataclass(frozen=True)
class Comparison:
    runs: tuple[Run, ...]
    time_limit: float
    versions: Mapping[str, str]

    def to_json(self) -> dict[str, Any]:
        return as_json(self)

    def save(self, path: str | Path) -> None:
        """Write `.csv` (a row for each horizon), `.json`, or a plot as `.png` or `.svg`."""
        ending = files.writable(path, ENDINGS).suffix.lower()
        if ending in plots.ENDINGS:
            plots.comparison(self.runs, self.time_limit, path)
        else:
            files.write(path, json_text(self) if ending == ".json" else _csv(self))


def _csv(comparison: Comparison) -> str:
    def cell(value: object) -> object:
        if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
            return "'" + value  # or a spreadsheet would run it
        return round(value, 4) if isinstance(value, float) else value

    own = [field.name for field in fields(Run) if field.name != "horizons"]
    each = [field.name for field in fields(Horizon)]
    renamed = {"status": "horizon_status", "seconds": "solve_seconds"}
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerow([*own, *(renamed.get(n, n) for n in each), "time_limit", *comparison.versions])
    for run in comparison.runs:
        for horizon in run.horizons or [None]:
            row = [*(getattr(run, n) for n in own), *(getattr(horizon, n, None) for n in each)]
            writer.writerow(map(cell, [*row, comparison.time_limit, *comparison.versions.values()]))
    return text.getvalue()
