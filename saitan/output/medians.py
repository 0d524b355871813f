"""A comparison's runs, aggregated over the seeds.

A seed without a proof counts as infinite in every figure, however soon it stopped. So does a seed
that has not been run. A median therefore exists only if more than half of the seeds have a proof,
and a longer time limit could not raise it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from saitan.proving.result import Run, RunStatus


@dataclass(frozen=True)
class Medians:
    """One method on one puzzle: a row of the table."""

    puzzle: str
    method: str
    status: RunStatus
    cost: int | None
    lower_bound: int
    """`status`, `cost` and `lower_bound` are those of the run that got furthest."""
    checked_by: str | None
    seeds: int
    proved: int
    timed_out: int
    seconds: float | None
    cpu_seconds: float | None
    deterministic_seconds: float | None
    total_conflicts: float | None
    variables: int | None
    constraints: int | None
    """`variables` and `constraints` are the model's size at that run's highest refuted horizon."""
    assumed: tuple[str, ...]
    horizon: int | None = None
    """As in a Run. The sizes are then that horizon's."""


def medians(runs: Sequence[Run], seeds: int) -> tuple[Medians, ...]:
    groups: dict[tuple[str, str], list[Run]] = {}
    for run in runs:
        groups.setdefault((run.puzzle, run.method), []).append(run)
    return tuple(_row(group, seeds) for group in groups.values())


def _row(runs: Sequence[Run], seeds: int) -> Medians:
    best = max(runs, key=lambda run: (run.is_decided, run.lower_bound))
    is_seeded = best.formulation is not None and best.sat_solver is None
    count = max(len(runs), seeds if is_seeded else 1)
    proofs = [run for run in runs if run.is_decided]
    sized = (h for h in best.horizons if h.status == "infeasible" or h.horizon == best.horizon)
    highest = max((h for h in sized if h.variables), key=lambda tried: tried.horizon, default=None)
    return Medians(
        puzzle=best.puzzle,
        method=best.method,
        status=best.status,
        cost=best.cost,
        lower_bound=best.lower_bound,
        checked_by=best.checked_by,
        seeds=count,
        proved=len(proofs),
        timed_out=sum(run.timed_out for run in runs),
        seconds=_median([run.seconds for run in proofs], count),
        cpu_seconds=_median([run.cpu_seconds for run in proofs], count),
        deterministic_seconds=_median([run.deterministic_seconds for run in proofs], count),
        total_conflicts=_median([run.total_conflicts for run in proofs], count),
        variables=highest.variables if highest else None,
        constraints=highest.constraints if highest else None,
        assumed=best.assumed,
        horizon=best.horizon,
    )


def _median(figures: Sequence[float | None], seeds: int) -> float | None:
    """The median, with each missing figure counted as infinite. None if the median is infinite."""
    from statistics import median  # slow to load, and only a comparison needs it

    known = [figure for figure in figures if figure is not None]
    middle = median(known + [math.inf] * (seeds - len(known)))
    return middle if middle < math.inf else None
