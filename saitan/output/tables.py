"""A comparison's runs as a table for a spreadsheet."""

from collections.abc import Mapping, Sequence

from saitan.output.data import csv_text, public_fields
from saitan.running.verdict import Run
from saitan.solvers.engine import Horizon

HORIZON_HEADINGS = {"status": "horizon_status", "seconds": "solve_seconds"}


def runs_csv(runs: Sequence[Run], time_limit: float, versions: Mapping[str, str]) -> str:
    """A row for each horizon, and one for each run that has none. New columns come last."""
    of_run = public_fields(Run)[: public_fields(Run).index("horizons")]
    of_horizon = [name for name in public_fields(Horizon) if name != "budget"]
    headings = [HORIZON_HEADINGS.get(name, name) for name in of_horizon]
    rows: list[list[object]] = [[*of_run, *headings, "time_limit", *versions, "cost", "budget"]]
    for run in runs:
        run_cells = [getattr(run, name) for name in of_run]
        for horizon in run.horizons or [None]:
            horizon_cells = [getattr(horizon, name, None) for name in of_horizon]
            cost_cells = [run.cost, getattr(horizon, "budget", None)]
            rows.append([*run_cells, *horizon_cells, time_limit, *versions.values(), *cost_cells])
    return csv_text(rows)
