"""Plots, drawn by matplotlib, which is an extra."""

import importlib.util
import warnings
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from saitan.models.errors import InputError
from saitan.output import files
from saitan.running.verdict import DECIDED, Run

ENDINGS = (".png", ".svg")
FLOOR = 1e-3  # seconds, so that nothing falls off a logarithmic axis


def _require() -> None:
    if importlib.util.find_spec("matplotlib") is None:
        raise InputError('plots need an extra: run pip install ".[plot]" in the project\'s folder')


def check_request(name: str | Path, endings: Collection[str]) -> Path:
    """Refuse an output now, if it cannot be written or is a plot that cannot be drawn."""
    path = files.writable(name, endings)
    if path.suffix.lower() in ENDINGS:
        _require()
    return path


@contextmanager
def _figure(path: str | Path, width: float, height: float) -> Iterator[Any]:
    _require()
    import matplotlib as mpl
    from matplotlib.figure import Figure

    # Names are text, never formulas; a glyph that no font has is not worth a warning.
    with warnings.catch_warnings(), mpl.rc_context({"text.parse_math": False}):
        warnings.filterwarnings("ignore", "Glyph")
        figure = Figure((width, height), layout="constrained")
        yield figure
        with files.replacing(path) as file:
            figure.savefig(file, format=Path(path).suffix[1:].lower(), dpi=110)


def _tidy(axes: Any, title: str, x: str, y: str) -> None:
    axes.set(title=title, xlabel=x, ylabel=y, axisbelow=True)
    axes.xaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)


def _log_seconds(axes: Any) -> None:
    axes.set_yscale("log")
    low, high = axes.get_ylim()
    axes.set_ylim(min(low, high / 12), high)
    axes.yaxis.get_major_locator().set_params(subs=(1, 3) if high < 1000 * low else (1,))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter("")


def histogram(title: str, counts: Sequence[int], goal: int | None, path: str | Path) -> None:
    with _figure(path, 8, 4.2) as figure:
        axes = figure.subplots()
        edges = [distance - 0.5 for distance in range(len(counts) + 1)]
        axes.stairs(counts, edges, fill=True, color="#5b8db8")
        if goal is not None:
            axes.axvline(goal, color="#b3261e", label=f"the goal, at {goal}")
            axes.legend(frameon=False)
        _tidy(axes, title, "moves from the start", "positions")
        axes.yaxis.set_major_formatter("{x:,.0f}")


def comparison(all_runs: Sequence[Run], time_limit: float, path: str | Path) -> None:
    methods = list(dict.fromkeys(run.method for run in all_runs))
    puzzles = list(dict.fromkeys(run.puzzle for run in all_runs if run.horizons))
    across = 2 if len(puzzles) == 3 else min(len(puzzles) + 1, 3)
    down = len(puzzles) // across + 1
    with _figure(path, max(4.4 * across, 7), 3.4 * down + 0.8) as figure:
        cactus, *panels = (figure.add_subplot(down, across, i + 1) for i in range(len(puzzles) + 1))
        for i, method in enumerate(methods):
            runs = [run for run in all_runs if run.method == method]
            style = {"color": f"C{i % 10}", "marker": "osD^vP"[i % 6], "markersize": 4}
            _cactus(cactus, runs, style)
            for axes, puzzle in zip(panels, puzzles, strict=True):
                for run in (run for run in runs if run.puzzle == puzzle):
                    _by_horizon(axes, run, style)
        cactus.axhline(time_limit, color="grey", linestyle=":", label="time limit")
        _tidy(cactus, "cactus plot", "puzzles proved (averaged over seeds)", "seconds for each")
        for axes, puzzle in zip(panels, puzzles, strict=True):
            _tidy(axes, puzzle, "horizon", "seconds to solve")
        for axes in (cactus, *panels):
            _log_seconds(axes)
        key = "lines: refuted horizons;  ☆ a plan;  × a time-out, at its bound" * bool(puzzles)
        figure.legend(loc="outside lower center", ncols=2 * across, frameon=False, title=key)


def _cactus(axes: Any, runs: list[Run], style: dict[str, Any]) -> None:
    times = sorted(max(run.seconds, FLOOR) for run in runs if run.status in DECIDED)
    seeds = len({run.seed for run in runs})
    label = f" {runs[0].method} ({len(times)} of {len(runs)} runs)"
    axes.plot([(i + 1) / seeds for i in range(len(times))], times, label=label, **style)


def _by_horizon(axes: Any, run: Run, style: dict[str, Any]) -> None:
    refuted, planned = (
        sorted((h.horizon, max(h.seconds, FLOOR)) for h in run.horizons if h.status == status)
        for status in ("infeasible", "feasible")
    )
    axes.plot(*zip(*refuted, strict=True), linewidth=1, **style)
    star = {"marker": "*", "markersize": 10, "markerfacecolor": "none", "linestyle": ""}
    axes.plot(*zip(*planned, strict=True), **style | star)
    if run.timed_out:
        axes.plot(
            run.lower_bound, max(run.seconds, FLOOR), **style | {"marker": "x", "markersize": 8}
        )
