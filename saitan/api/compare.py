"""`compare`: run puzzles x formulations x engines x seeds, each alone and under one time limit."""

import hashlib
import inspect
import json
import os
import platform
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing, suppress
from dataclasses import replace
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from saitan.api.options import checked_options, engine_names
from saitan.api.results import COMPARISON_ENDINGS, Comparison, Interrupted
from saitan.models.errors import InputError
from saitan.models.puzzle import Puzzle
from saitan.output import plots
from saitan.output.journal import save_run, saved_runs
from saitan.running import cluster, preparing
from saitan.running.ledger import cross_check
from saitan.running.limits import Limits, Progress, silent
from saitan.running.measuring import Cell, measured
from saitan.running.portfolio import SOLVER
from saitan.running.preparing import PuzzleLike, Source
from saitan.running.supervisor import Supervisor
from saitan.running.verdict import EngineResult, Run
from saitan.solvers.bounded.formulations import FORMULATIONS
from saitan.solvers.bounded.schedules import DEFAULT_SCHEDULE
from saitan.solvers.engine import ENGINES, Options, Takes
from saitan.version import __version__

if TYPE_CHECKING:
    from saitan.solvers.bounded.formulations.formulation import Formulation

T = TypeVar("T")
MAX_RUNS = 100_000
LIBRARIES = ("ortools", "numpy", "python-constraint2")


class _Method(NamedTuple):
    """One way to solve each puzzle."""

    engine: str
    formulation: str | None
    options: Options
    code: str
    """The user's own source, if the formulation is theirs."""


def compare(
    puzzles: PuzzleLike | Iterable[PuzzleLike],
    *,
    formulations: "Iterable[str | type[Formulation]] | None" = None,
    engines: Iterable[str] | None = None,
    seeds: int = 1,
    schedule: str = DEFAULT_SCHEDULE,
    params: Mapping[str, object] | None = None,
    time_limit: float = 60,
    memory_limit: float | None = None,
    output: str | Path | Iterable[str | Path] = (),
    scheduler: str | None = None,
    executor: Executor | None = None,
    progress: Progress = silent,
) -> Comparison:
    """Race the methods, by default every built-in formulation. The limits are for each run.

    Runs are saved beside the first `output` as they arrive, and are not run again.
    Raises InternalError if any two runs disagree.
    """
    Limits(time_limit, memory_limit)  # refuses bad ones
    outputs = [
        plots.check_request(path, COMPARISON_ENDINGS) for path in _listed(output, str | Path)
    ]
    read = [
        preparing.read(Supervisor(Limits(time_limit, memory_limit), progress), puzzle)
        for puzzle in _listed(puzzles, str | Path | Puzzle | Source)
    ]
    loaded = _by_name(read, lambda puzzle: (puzzle.name, puzzle.source))
    specs = _listed(formulations or FORMULATIONS, str | type)
    labelled = _by_name(specs, lambda spec: (_label(spec), spec))
    most_seeds = MAX_RUNS // max(1, len(loaded) * len(labelled))
    if not isinstance(seeds, int) or not 1 <= seeds <= most_seeds:
        raise InputError(f"the seeds must be a count from 1, and the runs at most {MAX_RUNS:,}")

    methods = []
    for engine in _engines(engines, needs_solver=bool(formulations)):
        if Takes.OPTIONS not in ENGINES[engine].takes:
            methods.append(_Method(engine, None, Options(), ""))
            continue
        for label, spec in labelled.items():
            options = checked_options(spec, schedule, 0, params)
            code = _code(spec)
            methods += [
                _Method(engine, label, replace(options, seed=s), code) for s in range(seeds)
            ]

    versions = {"saitan": __version__, "python": platform.python_version()}
    versions |= {name: version(name) for name in LIBRARIES}
    cells = [
        _cell(puzzle, method, versions, time_limit, memory_limit)
        for puzzle, method in product(loaded.values(), methods)
    ]
    grid = _Grid(cells, outputs, Comparison((), time_limit, versions), progress)
    try:
        with cluster.connected(scheduler, executor) as connected:
            return grid.filled(connected)
    except KeyboardInterrupt:
        raise Interrupted(grid.so_far()) from None


class _Grid:
    """The cells of a comparison, with the runs that have been made or were saved before."""

    def __init__(
        self, cells: Sequence[Cell], outputs: Sequence[Path], empty: Comparison, progress: Progress
    ) -> None:
        self.cells = cells
        self.outputs = outputs
        self.empty = empty
        self.progress = progress
        self.journal = outputs[0].with_suffix(".runs.jsonl") if outputs else None
        saved = saved_runs(self.journal) if self.journal else {}
        self.runs = {cell.key: saved[cell.key] for cell in cells if cell.key in saved}

    def so_far(self) -> Comparison:
        in_order = tuple(self.runs[cell.key] for cell in self.cells if cell.key in self.runs)
        return replace(self.empty, runs=in_order)

    def filled(self, executor: Executor | None) -> Comparison:
        if self.runs:
            taken = f"{len(self.runs)} runs are taken from {self.journal}"
            self.progress("note", f"{taken}; delete it to measure again")
        missing = [cell for cell in self.cells if cell.key not in self.runs]
        with closing(measured(missing, executor, self._show_phases)) as arrivals:
            for key, run in arrivals:
                self._add(key, run)
        for name in {cell.puzzle.name for cell in self.cells}:
            self._expect_agreement(name)
        for path in self.outputs:
            self.so_far().save(path)
        return self.so_far()

    def _show_phases(self, who: str, text: str) -> None:
        if who not in ENGINES and who != "note":
            self.progress(who, text)

    def _add(self, key: str, run: Run) -> None:
        self.runs[key] = run
        count = f"{len(self.runs)} of {len(self.cells)}"
        self.progress("compare", f"{count}: {run.puzzle}, {run.method}")
        is_worth_another_try = bool(run.stopped) and not run.timed_out
        if self.journal and not is_worth_another_try:
            save_run(self.journal, key, run)
        self._expect_agreement(run.puzzle)
        for path in self.outputs:
            if path.suffix.lower() not in plots.ENDINGS:  # plots are slow, and wait for the end
                self.so_far().save(path)

    def _expect_agreement(self, puzzle: str) -> None:
        claims = {}
        for run in self.runs.values():
            if run.puzzle == puzzle:
                who = f"{run.method} (seed {run.seed}) on {puzzle}"
                claims[who] = EngineResult(run.status, run.lower_bound, run.length, cost=run.cost)
        cross_check(claims)


def _engines(engines: Iterable[str] | None, needs_solver: bool) -> tuple[str, ...]:
    names = engine_names(engines)
    has_solver = any(Takes.OPTIONS in ENGINES[name].takes for name in names)
    if not names or (needs_solver and not has_solver):
        return (SOLVER, *names)
    return names


def _cell(
    puzzle: Puzzle[Any],
    method: _Method,
    versions: Mapping[str, str],
    time_limit: float,
    memory_limit: float | None,
) -> Cell:
    """Saved runs are found by this key, so what goes into it must not change."""
    engine, formulation, options, code = method
    what = puzzle.name, puzzle.source, engine, formulation, code, versions
    how = options.schedule, options.seed, options.params, float(time_limit), memory_limit
    key = hashlib.sha256(json.dumps([what, how]).encode()).hexdigest()
    return Cell(key, puzzle, engine, formulation, options, time_limit, memory_limit)


def _listed(value: Any, single: Any) -> list[Any]:
    return [value] if isinstance(value, single) else list(value)


def _by_name(items: Iterable[T], identify: Callable[[T], tuple[str, object]]) -> dict[str, T]:
    """Runs are told apart by name, so a repeat is dropped and a namesake is refused."""
    named: dict[str, T] = {}
    for item in items:
        name, content = identify(item)
        _, first_content = identify(named.setdefault(name, item))
        if first_content != content:
            raise InputError(f"two different entries are both named {name}")
    return named


def _label(spec: "str | type[Formulation]") -> str:
    return spec if isinstance(spec, str) else spec.__name__


def _code(spec: "str | type[Formulation]") -> str:
    """A user's own code, so that a run is made again once the code has changed."""
    if isinstance(spec, str):
        path, colon, _ = spec.rpartition(":")
        return Path(path).read_bytes().hex() if colon else ""
    with suppress(OSError, TypeError):
        return inspect.getsource(sys.modules[spec.__module__])
    return os.urandom(8).hex()
