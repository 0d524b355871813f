"""`compare`: run puzzles x methods x seeds, each alone and under one time limit."""

import platform
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import replace
from importlib.metadata import version
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from saitan.api.inputs.options import ScheduleLike, one_or_many
from saitan.api.results import COMPARISON_ENDINGS, Comparison, Interrupted
from saitan.api.resuming.comparison_runs import SavedRuns
from saitan.experiments import journal, runs
from saitan.experiments.methods import MethodsLike, chosen_methods, notes_on_seeds, takes_a_seed
from saitan.experiments.runs import Cell
from saitan.experiments.search_check import Witnesses
from saitan.jobs import dask_cluster
from saitan.models.errors import ClusterError, InputError, quoted
from saitan.models.puzzle import Puzzle
from saitan.output import files, plots
from saitan.processes.limits import Limits, Progress, silent
from saitan.processes.stops import Cause, Stop
from saitan.processes.supervisor import Supervisor
from saitan.proving import preparing
from saitan.proving.preparing import PuzzleLike, Source
from saitan.proving.result import Run
from saitan.running import pieces
from saitan.solvers.bounded.sat.command import CommandLike
from saitan.solvers.engine import ENGINES
from saitan.version import __version__

if TYPE_CHECKING:
    from saitan.solvers.bounded.formulations.formulation import Formulation

MAX_RUNS = 100_000
LIBRARIES = ("ortools", "numpy", "python-constraint2", "oxidd")


def compare(
    puzzles: PuzzleLike | Iterable[PuzzleLike],
    *,
    methods: MethodsLike | None = None,
    formulations: "Iterable[str | type[Formulation]] | None" = None,
    engines: Iterable[str] | None = None,
    seeds: int = 1,
    schedule: ScheduleLike | None = None,
    params: Mapping[str, object] | None = None,
    sat_solver: CommandLike | None = None,
    time_limit: float = 60,
    memory_limit: float | None = None,
    output: str | Path | Iterable[str | Path] = (),
    scheduler: str | None = None,
    executor: Executor | None = None,
    progress: Progress = silent,
) -> Comparison:
    """Race the methods, by default every built-in formulation. The limits are for each run.

    `methods` gives each label its `engine`, `formulation`, `rules`, `schedule`, `params` and
    `sat_solver`, or names a TOML file that does. Runs are saved beside the first `output` as they
    arrive, and are not run again. Raises InternalError if a run disagrees with another, or with a
    search, and ClusterError, with the runs in hand, if the workers can do no more.
    """
    if not isinstance(time_limit, Real):
        raise InputError(f"the time limit must be a number of seconds, not {quoted(time_limit)}")
    Limits(time_limit, memory_limit)  # refuses bad ones
    outputs = [_checked_output(path) for path in one_or_many(output)]
    shared = {"schedule": schedule, "params": params or None, "sat_solver": sat_solver}
    chosen, notes, inputs = chosen_methods(methods, formulations, engines, shared)
    loaded = _read(puzzles, time_limit, memory_limit, progress, notes)
    inputs = inputs.union(*(puzzle.files for puzzle in loaded))
    files.distinct(journal.with_outputs(outputs), inputs)
    most_seeds = MAX_RUNS // max(1, len(loaded) * len(chosen))
    if not isinstance(seeds, int) or not 1 <= seeds <= most_seeds:
        raise InputError(f"the seeds must be a count from 1, and the runs at most {MAX_RUNS:,}")
    cells = [
        Cell(puzzle, method, seed, time_limit, memory_limit)
        for puzzle in loaded
        for method in chosen
        for seed in range(seeds if takes_a_seed(method) else 1)
    ]
    notes += notes_on_seeds(chosen, seeds)
    for note in notes:
        progress("note", note)

    versions = {"saitan": __version__, "python": platform.python_version()}
    versions |= {name: version(name) for name in LIBRARIES}
    empty = Comparison((), time_limit, versions, seeds, tuple(notes), _inputs=inputs)
    grid = _Grid(cells, outputs, empty, progress)
    deadline = Limits(time_limit, None).deadline
    try:
        with dask_cluster.connected(
            scheduler, executor, Limits(time_limit, None).deadline
        ) as connected:
            return grid.filled(connected)
    except KeyboardInterrupt:
        raise Interrupted(grid.so_far()) from None
    except ClusterError as error:
        error.result = grid.cut_short(Stop(Cause.CLUSTER, str(error)))
        raise


def _checked_output(path: object) -> Path:
    if not isinstance(path, str | PathLike):
        raise InputError(f"an output must be the name of a file, not {quoted(path)}")
    return plots.check_request(Path(path), COMPARISON_ENDINGS)


def _read(
    puzzles: PuzzleLike | Iterable[PuzzleLike],
    time_limit: float,
    memory_limit: float | None,
    progress: Progress,
    notes: list[str],
) -> list[Puzzle[Any]]:
    """Runs are told apart by name, so a repeat is dropped and a namesake is refused."""
    if puzzles is None:
        raise InputError("expected a puzzle or a list of puzzles, not None")
    named: dict[str, Puzzle[Any]] = {}
    for given in [puzzles] if isinstance(puzzles, Source) else one_or_many(puzzles):
        puzzle = preparing.read(Supervisor(Limits(time_limit, memory_limit), progress), given)
        first = named.get(puzzle.name)
        if first is None:
            named[puzzle.name] = puzzle
            notes += [f"{puzzle.name}: {note}" for note in puzzle.notes]
        elif first is puzzle or (first.source == puzzle.source and puzzle.has_task):
            notes.append(f"{puzzle.name} is given more than once, and is run once")
        else:
            raise InputError(f"two different entries are both named {puzzle.name}")
    return list(named.values())


class _Grid:
    """The cells of a comparison, with the runs that have been made or were saved before."""

    def __init__(
        self, cells: Sequence[Cell], outputs: Sequence[Path], empty: Comparison, progress: Progress
    ) -> None:
        self.cells = cells
        self.outputs = outputs
        self.empty = empty
        self.progress = progress
        self.runs: dict[tuple[str, str, int], Run] = {}
        """By their cells' places."""
        self.witnesses: dict[str, Witnesses] = {}
        self.saved: SavedRuns | None = None

    def so_far(self) -> Comparison:
        in_order = tuple(self.runs[cell.place] for cell in self.cells if cell.place in self.runs)
        return replace(self.empty, runs=in_order)

    def filled(self, executor: Executor | None) -> Comparison:
        if self.outputs:
            self._resume(journal.beside(self.outputs[0]))
        missing = [cell for cell in self.cells if cell.place not in self.runs]
        arrivals = pieces.finished(runs.measure, missing, executor, self._show_phases)
        with closing(arrivals):
            for cell, run in arrivals:
                self._add(cell, run)
        return self._written()

    def cut_short(self, stop: Stop) -> Comparison:
        """The runs in hand, with a note on those that are missing."""
        missing = f"{len(self.cells) - len(self.runs)} of the {len(self.cells)} runs are missing"
        self.empty = replace(self.empty, notes=(*self.empty.notes, f"{missing}, since {stop}"))
        return self._written()

    def _written(self) -> Comparison:
        for path in self.outputs:
            self.so_far().save(path)
        return self.so_far()

    def _resume(self, path: Path) -> None:
        self.saved = SavedRuns(path, self.cells, self.empty.versions)
        for note in self.saved.notes:
            self.progress("note", note)
        found = list(self.saved.found())
        if found:
            taken = f"{len(found)} runs are taken from {path}"
            self.progress("note", f"{taken}; delete it to measure again")
        self.runs = {cell.place: run for cell, run in found}  # Ctrl-C shows them as unchecked
        for cell, _ in found:
            self._check(cell)

    def _show_phases(self, who: str, text: str) -> None:
        if who not in ENGINES and who != "note":
            self.progress(who, text)

    def _add(self, cell: Cell, run: Run) -> None:
        self.runs[cell.place] = run
        if self.saved:
            self.saved.add(cell, run)
        self._check(cell)  # before any file shows it
        count = f"{len(self.runs)} of {len(self.cells)}"
        self.progress("compare", f"{count}: {run.puzzle}, {run.method}")
        for path in self.outputs:
            if path.suffix.lower() not in files.PLOT_ENDINGS:  # slow, so they wait for the end
                self.so_far().save(path)

    def _check(self, cell: Cell) -> None:
        name = cell.puzzle.name
        if name not in self.witnesses:
            limits = cell.time_limit, cell.memory_limit
            self.witnesses[name] = Witnesses(cell.puzzle, *limits, self.progress)
        self.runs[cell.place] = self.witnesses[name].checked(self.runs[cell.place])
