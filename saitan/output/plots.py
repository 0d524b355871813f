"""Plots, drawn by matplotlib, which is an extra."""

import base64
import importlib.util
import io
import re
import textwrap
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import ceil
from pathlib import Path
from typing import Any, BinaryIO

from saitan.models.errors import InputError
from saitan.output import files
from saitan.output.medians import medians
from saitan.output.summary import UNCHECKED, method_in_words
from saitan.proving.result import Run

FLOOR = 1e-3  # seconds, so that nothing falls off a logarithmic axis
COLOURS = 10  # matplotlib's C0 to C9
MARKERS = "osD^vP"
HORIZONS_KEY = "lines: refuted horizons;  ☆ a plan;  × a time-out, at its bound"
NO_MATPLOTLIB = 'plots and images need an extra: run pip install ".[plot]" in the project\'s folder'
LETTERS_PER_INCH = 13  # in the legend
INCHES_PER_LINE = 0.19

Style = dict[str, Any]


def _has_matplotlib() -> bool:
    return importlib.util.find_spec("matplotlib") is not None


def require_the_extra() -> None:
    if not _has_matplotlib():
        raise InputError(NO_MATPLOTLIB)


def check_request(name: str | Path, endings: Collection[str]) -> Path:
    """Refuse an output now, if it cannot be written or is a plot that cannot be drawn."""
    path = files.writable(name, endings)
    if path.suffix.lower() in files.PLOT_ENDINGS:
        require_the_extra()
    return path


@contextmanager
def _figure(file: BinaryIO, ending: str, width: float, height: float) -> Iterator[Any]:
    """A figure to draw on, which is saved when the block ends."""
    require_the_extra()
    import matplotlib as mpl
    from matplotlib.figure import Figure

    # Names are text, never formulas; a glyph that no font has is not worth a warning.
    with warnings.catch_warnings(), mpl.rc_context({"text.parse_math": False}):
        warnings.filterwarnings("ignore", "Glyph")
        figure = Figure((width, height), layout="constrained")
        yield figure
        figure.savefig(file, format=ending[1:].lower(), dpi=110)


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


def histogram(
    title: str, axis: str, counts: Mapping[int, int], mark: tuple[str, int | None], path: str | Path
) -> None:
    """How many positions lie at each distance, with a named line at one of them if it is known."""
    edges = [-0.5]
    heights = []
    for distance, positions in counts.items():
        if edges[-1] < distance - 0.5:  # costs leave gaps
            edges.append(distance - 0.5)
            heights.append(0)
        edges.append(distance + 0.5)
        heights.append(positions)
    name, marked = mark
    with files.replacing(path) as file, _figure(file, Path(path).suffix, 8, 4.2) as figure:
        axes = figure.subplots()
        axes.stairs(heights, edges, fill=True, color="#5b8db8", linewidth=0.5)
        if marked is not None:
            axes.axvline(marked, color="#b3261e", label=f"{name}, at {marked}")
            axes.legend(frameon=False)
        _tidy(axes, title, axis, "positions")
        axes.yaxis.get_major_locator().set_params(integer=True)
        axes.yaxis.set_major_formatter("{x:,.0f}")


def comparison_html(runs: Sequence[Run], time_limit: float) -> str:
    """The plot for a notebook, or a line on how to get one."""
    if not _has_matplotlib():
        return f"<p>No plot is drawn, since {NO_MATPLOTLIB}.</p>"
    picture = base64.b64encode(comparison(runs, time_limit, ".png")).decode()
    return f'<img alt="a cactus plot, and times by horizon" src="data:image/png;base64,{picture}">'


def comparison(all_runs: Sequence[Run], time_limit: float, ending: str) -> bytes:
    """A cactus plot, the growth of each puzzle that comes in sizes, and seconds by horizon."""
    by_method: dict[str, list[Run]] = {}
    for run in all_runs:
        by_method.setdefault(run.method, []).append(run)
    puzzles = list(dict.fromkeys(run.puzzle for run in all_runs if run.horizons))
    families = _in_sizes(all_runs)
    plots = 1 + 2 * len(families) + len(puzzles)
    across = 2 if plots == 4 else min(plots, 3)
    down = ceil(plots / across)
    width = max(4.4 * across, 7)
    legends = [_legend(runs, width) for runs in by_method.values()]
    lines = 3 + sum(len(legend.splitlines()) for legend in legends)
    file = io.BytesIO()
    with _figure(file, ending, width, 3.4 * down + INCHES_PER_LINE * lines) as figure:
        cactus, *others = [figure.add_subplot(down, across, i + 1) for i in range(plots)]
        for name, sizes in families.items():
            _growth(others.pop(0), others.pop(0), name, sizes, by_method)
        panels = dict(zip(puzzles, others, strict=True))
        for i, runs in enumerate(by_method.values()):
            style = _style(i)
            _cactus(cactus, runs, style | {"label": legends[i]})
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
        figure.legend(loc="outside lower center", frameon=False, fontsize="small", title=key)
    return file.getvalue()


def _in_sizes(runs: Sequence[Run]) -> dict[str, dict[str, int]]:
    """For each puzzle that was run in several sizes, the size of each of its names."""
    families: dict[str, dict[str, int]] = {}
    for run in runs:
        if found := re.fullmatch(r"(.+):(\d+)", run.puzzle):
            families.setdefault(found[1], {})[run.puzzle] = int(found[2])
    return {name: sizes for name, sizes in families.items() if len(sizes) > 1}


def _growth(
    seconds: Any,
    optima: Any,
    name: str,
    sizes: Mapping[str, int],
    by_method: Mapping[str, Sequence[Run]],
) -> None:
    """Against n: each method's median seconds, as in the table, and the optima that were proved."""
    proved: dict[int, Any] = {}
    for i, runs in enumerate(by_method.values()):
        rows = medians([run for run in runs if run.puzzle in sizes], seeds=1)
        points = sorted((sizes[row.puzzle], max(row.seconds, FLOOR)) for row in rows if row.seconds)
        seconds.plot([n for n, _ in points], [time for _, time in points], **_style(i))
        proved |= {sizes[row.puzzle]: row.cost for row in rows if row.status == "optimal"}
    optima.plot(sorted(proved), [proved[n] for n in sorted(proved)], "ko-", markersize=4)
    _tidy(seconds, f"{name}: time against n", "n", "seconds")
    _log_seconds(seconds)
    _tidy(optima, f"{name}: optimum against n", "n", "moves")


def _legend(runs: Sequence[Run], inches: float) -> str:
    """One method's label, how many of its runs have a proof, and its settings."""
    label = runs[0].method
    proofs = [run for run in runs if run.is_decided]
    tally = f"{len(proofs)} of {len(runs)} runs"
    unchecked = sum(run.checked_by is None for run in proofs)
    if unchecked:
        tally += f", {unchecked} {UNCHECKED}"
    # The space keeps a name that begins with "_" in the legend.
    text = f" {label} ({tally})"
    if method_in_words(runs[0]) != label:
        text += f": {method_in_words(runs[0])}"
    return textwrap.fill(text, int(inches * LETTERS_PER_INCH), subsequent_indent="     ")


def _style(method: int) -> Style:
    marker = MARKERS[method % len(MARKERS)]
    return {"color": f"C{method % COLOURS}", "marker": marker, "markersize": 4}


def _cactus(axes: Any, runs: list[Run], style: Style) -> None:
    """One method's line: its proofs, from the quickest to the slowest."""
    times = sorted(max(run.seconds, FLOOR) for run in runs if run.is_decided)
    seeds = len({run.seed for run in runs})
    proved = [(i + 1) / seeds for i in range(len(times))]
    axes.plot(proved, times, **style)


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
