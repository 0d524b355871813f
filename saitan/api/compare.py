"""`compare`: run puzzles x formulations x engines x seeds, each alone and under one time limit."""

import hashlib
import inspect
import json
import os
import platform
import sys
from collections.abc import Callable, Generator, Iterable, Mapping
from concurrent.futures import Executor, as_completed
from contextlib import closing, suppress
from dataclasses import asdict, replace
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import cloudpickle

from saitan import __version__
from saitan.api.comparison import ENDINGS, Comparison
from saitan.api.prove import PuzzleLike, as_puzzle, checked_options, engine_names, prove_alone
from saitan.api.results import Interrupted
from saitan.models.errors import InputError
from saitan.models.puzzle import Puzzle
from saitan.output import plots
from saitan.running import cluster
from saitan.running.ledger import cross_check
from saitan.running.limits import TIME_UP, Limits, Progress, silent
from saitan.running.verdict import EngineResult, Run
from saitan.solvers.bounded.formulations import FORMULATIONS
from saitan.solvers.bounded.schedules import DEFAULT_SCHEDULE
from saitan.solvers.engine import Horizon, Options

if TYPE_CHECKING:
    from saitan.solvers.bounded.formulations.formulation import Formulation

T = TypeVar("T")
MAX_RUNS = 100_000


class _Cell(NamedTuple):
    key: str
    """A digest of everything that the measurement depends on."""
    puzzle: Puzzle[Any]
    engine: str
    formulation: str | None
    options: Options
    time_limit: float
    memory_limit: float | None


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
    Limits(time_limit, memory_limit)
    outputs = [plots.check_request(path, ENDINGS) for path in _listed(output, str | Path)]
    loaded = _by_name(
        map(as_puzzle, _listed(puzzles, str | Path | Puzzle)), lambda p: (p.name, p.source)
    )
    names = engine_names(engines) or ["cpsat"]
    if formulations and "cpsat" not in names:
        names.insert(0, "cpsat")
    specs = _by_name(_listed(formulations or FORMULATIONS, str | type), lambda f: (_label(f), f))
    if not isinstance(seeds, int) or not 1 <= seeds <= MAX_RUNS // (len(loaded) * len(specs) or 1):
        raise InputError(f"the seeds must be a count from 1, and the runs at most {MAX_RUNS:,}")
    versions = {"saitan": __version__, "python": platform.python_version()}
    versions |= {name: version(name) for name in ("ortools", "numpy", "python-constraint2")}
    methods: list[tuple[str, str | None, Options, str]] = []
    for engine in names:
        for label, spec in specs.items() if engine == "cpsat" else ():
            options, code = checked_options(spec, schedule, 0, params), _code(spec)
            methods += [(engine, label, replace(options, seed=s), code) for s in range(seeds)]
        if engine != "cpsat":
            methods.append((engine, None, Options(), ""))
    cells = []
    for puzzle, (engine, name, options, code) in product(loaded.values(), methods):
        what = puzzle.name, puzzle.source, engine, name, code, versions
        how = options.schedule, options.seed, options.params, float(time_limit), memory_limit
        key = hashlib.sha256(json.dumps([what, how]).encode()).hexdigest()
        cells.append(_Cell(key, puzzle, engine, name, options, time_limit, memory_limit))

    journal = outputs[0].with_suffix(".runs.jsonl") if outputs else None
    saved = _saved(journal)
    runs = {cell.key: saved[cell.key] for cell in cells if cell.key in saved}
    if runs:
        progress("note", f"{len(runs)} runs are taken from {journal}; delete it to measure again")

    def so_far() -> Comparison:
        return Comparison(tuple(runs[c.key] for c in cells if c.key in runs), time_limit, versions)

    try:
        with (
            cluster.connected(scheduler, executor) as executor,
            closing(_measured([c for c in cells if c.key not in runs], executor)) as measured,
        ):
            for key, run in measured:
                runs[key] = run
                progress("compare", f"{len(runs)} of {len(cells)}: {run.puzzle}, {run.method}")
                if journal and (run.timed_out or not run.stopped):  # a crash is worth another try
                    with journal.open("a", encoding="utf-8") as file:
                        file.write(f"\n{json.dumps({'key': key, **asdict(run)})}")
                _agree(other for other in runs.values() if other.puzzle == run.puzzle)
                for path in (path for path in outputs if path.suffix.lower() not in plots.ENDINGS):
                    so_far().save(path)
    except KeyboardInterrupt:
        raise Interrupted(so_far()) from None
    for name in loaded:
        _agree(run for run in runs.values() if run.puzzle == name)
    for path in outputs:
        so_far().save(path)
    return so_far()


def _listed(value: Any, single: Any) -> list[Any]:
    return [value] if isinstance(value, single) else list(value)


def _by_name(items: Iterable[T], identify: Callable[[T], tuple[str, object]]) -> dict[str, T]:
    """Runs are told apart by name, so a repeat is dropped and a namesake is refused."""
    named: dict[str, T] = {}
    for item in items:
        name, content = identify(item)
        if identify(named.setdefault(name, item))[1] != content:
            raise InputError(f"two different entries are both named {name}")
    return named


def _label(spec: "str | type[Formulation]") -> str:
    return spec if isinstance(spec, str) else spec.__name__


def _code(spec: "str | type[Formulation]") -> str:
    """A user's own code, so that a run is made again once the code has changed."""
    if isinstance(spec, str):
        return Path(spec.rpartition(":")[0]).read_bytes().hex() if ":" in spec else ""
    with suppress(OSError, TypeError):
        return inspect.getsource(sys.modules[spec.__module__])
    return os.urandom(8).hex()


def _measure(cell: _Cell) -> tuple[str, Run]:
    limits = Limits(cell.time_limit, cell.memory_limit)
    limits.cores = 1  # one horizon at a time, so that each one's time is its own
    result = prove_alone(cell.puzzle, cell.engine, cell.options, limits)
    own = result.engines.get(cell.engine, EngineResult())
    verdict = result.status, result.length, result.lower_bound
    return cell.key, Run(
        result.puzzle,
        cell.engine,
        cell.formulation,
        cell.options.seed,
        *verdict,
        own.seconds,
        own.stopped == TIME_UP,
        own.stopped,
        own.horizons,
    )


def _measure_pickled(cell: bytes) -> tuple[str, Run]:
    return _measure(cloudpickle.loads(cell))


def _measured(
    cells: list[_Cell], executor: Executor | None
) -> Generator[tuple[str, Run], None, None]:
    if executor is None:
        yield from map(_measure, cells)
        return
    # A user's own classes and functions must travel by value, whatever the executor would do.
    futures = [executor.submit(_measure_pickled, cloudpickle.dumps(cell)) for cell in cells]
    try:
        for future in as_completed(futures):
            yield future.result()
    finally:
        for future in futures:
            future.cancel()


def _agree(runs: Iterable[Run]) -> None:
    cross_check(
        {
            f"{r.method} (seed {r.seed}) on {r.puzzle}": EngineResult(
                r.status, r.lower_bound, r.length
            )
            for r in runs
        }
    )


def _saved(journal: Path | None) -> dict[str, Run]:
    runs = {}
    for line in journal.read_bytes().splitlines() if journal and journal.is_file() else ():
        with suppress(ValueError, TypeError, KeyError, AttributeError):  # a line cut by a crash
            entry = json.loads(line)
            key, horizons = entry.pop("key"), entry.pop("horizons")
            runs[key] = Run(**entry, horizons=tuple(Horizon(**h) for h in horizons))
    return runs
