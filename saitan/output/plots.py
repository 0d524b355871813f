"""Plots, drawn by matplotlib, which is an extra."""

import importlib.util
import warnings
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from math import ceil
from pathlib import Path
from typing import Any

from saitan.models.errors import InputError
from saitan.output import files
from saitan.running.verdict import DECIDED, Run

ENDINGS = (".png", ".svg")
FLOOR = 1e-3  # seconds, so that nothing falls off a logarithmic axis
COLOURS = 10  # matplotlib's C0 to C9
MARKERS = "osD^vP"
HORIZONS_KEY = "lines: refuted horizons;  ☆ a plan;  × a time-out, at its bound"

Style = dict[str, Any]


def _require_matplotlib() -> None:
    if importlib.util.find_spec("matplotlib") is None:
        raise InputError('plots need an extra: run pip install ".[plot]" in the project\'s folder')


def check_request(name: str | Path, endings: Collection[str]) -> Path:
    """Refuse an output now, if it cannot be written or is a plot that cannot be drawn."""
    path = files.writable(name, endings)
    if path.suffix.lower() in ENDINGS:
        _require_matplotlib()
    return path


@contextmanager
def _figure(path: str | Path, width: float, height: float) -> Iterator[Any]:
    """A figure to draw on, which is saved when the block ends."""
    _require_matplotlib()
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
    """A logarithmic axis of seconds, tall enough to have a few labels."""
    axes.set_yscale("log")
    low, high = axes.get_ylim()
    axes.set_ylim(min(low, high / 12), high)
    few_decades = high < 1000 * low
    axes.yaxis.get_major_locator().set_params(subs=(1, 3) if few_decades else (1,))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter("")


def histogram(title: str, counts: Sequence[int], goal: int | None, path: str | Path) -> None:
    """How many positions lie at each distance from the start."""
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
    """A cactus plot of all the runs, and for each puzzle a panel of seconds by horizon."""
    methods = dict.fromkeys(run.method for run in all_runs)
    puzzles = list(dict.fromkeys(run.puzzle for run in all_runs if run.horizons))
    plots = 1 + len(puzzles)
    across = 2 if plots == 4 else min(plots, 3)
    down = ceil(plots / across)
    with _figure(path, max(4.4 * across, 7), 3.4 * down + 0.8) as figure:
        cactus, *others = [figure.add_subplot(down, across, i + 1) for i in range(plots)]
        panels = dict(zip(puzzles, others, strict=True))
        for i, method in enumerate(methods):
            runs = [run for run in all_runs if run.method == method]
            style = _style(i)
            _cactus(cactus, runs, style)
            for run in runs:
                if run.puzzle in panels:
                    _by_horizon(panels[run.puzzle], run, style)
        cactus.axhline(time_limit, color="grey", linestyle=":", label="time limit")
        _tidy(cactus, "cactus plot", "puzzles proved (averaged over seeds)", "seconds for each")
        _log_seconds(cactus)
        for puzzle, axes in panels.items():
            _tidy(axes, puzzle, "horizon", "seconds to solve")
            _log_seconds(axes)
        key = HORIZONS_KEY if panels else ""
        figure.legend(loc="outside lower center", ncols=2 * across, frameon=False, title=key)


def _style(method: int) -> Style:
    marker = MARKERS[method % len(MARKERS)]
    return {"color": f"C{method % COLOURS}", "marker": marker, "markersize": 4}


def _cactus(axes: Any, runs: list[Run], style: Style) -> None:
    """One method's line: its proofs, from the quickest to the slowest."""
    times = sorted(max(run.seconds, FLOOR) for run in runs if run.status in DECIDED)
    seeds = len({run.seed for run in runs})
    proved = [(i + 1) / seeds for i in range(len(times))]
    # The space keeps a name that begins with "_" in the legend.
    label = f" {runs[0].method} ({len(times)} of {len(runs)} runs)"
    axes.plot(proved, times, label=label, **style)


def _by_horizon(axes: Any, run: Run, style: Style) -> None:
    """One run: a line through its refuted horizons, a star for a plan, a cross for a time-out."""
    star = {"marker": "*", "markersize": 10, "markerfacecolor": "none", "linestyle": ""}
    _plot_horizons(axes, run, "infeasible", style | {"linewidth": 1})
    _plot_horizons(axes, run, "feasible", style | star)
    if run.timed_out:
        cross = style | {"marker": "x", "markersize": 8}
        axes.plot(run.lower_bound, max(run.seconds, FLOOR), **cross)


def _plot_horizons(axes: Any, run: Run, status: str, style: Style) -> None:
    points = sorted((h.horizon, max(h.seconds, FLOOR)) for h in run.horizons if h.status == status)
    if points:
        horizons, seconds = zip(*points, strict=True)
        axes.plot(horizons, seconds, **style)
