"""One engine alone on one puzzle, on one core: a run of a comparison."""

from collections.abc import Generator, Sequence
from concurrent.futures import Executor, as_completed
from typing import Any, NamedTuple

import cloudpickle

from saitan.models.puzzle import Puzzle
from saitan.running.ledger import Ledger
from saitan.running.limits import Limits, Progress, silent
from saitan.running.portfolio import Wishes, refusal
from saitan.running.race import Race
from saitan.running.stops import Cause, Stop
from saitan.running.supervisor import Supervisor
from saitan.running.verdict import EngineResult, Run
from saitan.solvers.engine import Options


class Cell(NamedTuple):
    """A run that is yet to be made."""

    key: str
    """A digest of everything that the measurement depends on."""
    puzzle: Puzzle[Any]
    engine: str
    formulation: str | None
    options: Options
    time_limit: float
    memory_limit: float | None


def measure(cell: Cell, progress: Progress = silent) -> tuple[str, Run]:
    limits = Limits(cell.time_limit, cell.memory_limit)
    limits.cores = 1  # one horizon at a time, so that each one's time is its own
    ledger = Ledger(cell.puzzle)
    why_not = refusal(cell.engine, cell.puzzle, cell.options)
    with Supervisor(limits, progress) as supervisor:
        race = Race(ledger, supervisor, Wishes((cell.engine,)))
        if why_not:
            race.end(Stop(Cause.UNSUITED, why_not))
        else:
            race.run(cell.options)
    own = ledger.engines.get(cell.engine, EngineResult())
    return cell.key, Run(
        puzzle=cell.puzzle.name,
        engine=cell.engine,
        formulation=cell.formulation,
        seed=cell.options.seed,
        status=ledger.status,
        length=ledger.length,
        lower_bound=ledger.lower_bound,
        seconds=own.seconds,
        timed_out=own._cause is Cause.TIME_LIMIT,
        stopped=own.stopped,
        horizons=own.horizons,
        cost=ledger.cost,
        method=cell.formulation or cell.engine,
        _cause=own._cause,
    )


def measured(
    cells: Sequence[Cell], executor: Executor | None, progress: Progress
) -> Generator[tuple[str, Run], None, None]:
    """Each cell's key with its Run, as they arrive."""
    if executor is None:
        for cell in cells:
            yield measure(cell, progress)
        return
    # A user's own classes and functions must travel by value, whatever the executor would do.
    futures = [executor.submit(_measure_pickled, cloudpickle.dumps(cell)) for cell in cells]
    try:
        for future in as_completed(futures):
            yield future.result()
    finally:
        for future in futures:
            future.cancel()


def _measure_pickled(cell: bytes) -> tuple[str, Run]:
    return measure(cloudpickle.loads(cell))
