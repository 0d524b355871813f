"""`prove` through an executor: the whole proof is one job, which returns its certificate too."""

import io
import time
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from saitan.api.certifying import prove_here, with_certificate
from saitan.jobs.executors import check_destination, workers_at
from saitan.jobs.mapping import map_jobs
from saitan.models.errors import ClusterError
from saitan.models.puzzle import Puzzle
from saitan.processes.limits import Limits
from saitan.processes.stops import Cause, Interrupted, LimitReachedError, Stop
from saitan.processes.supervisor import Supervisor
from saitan.proving.proof_jobs import for_sending, proof_call, received
from saitan.proving.race import unproved
from saitan.proving.result import Result
from saitan.solvers.settings import Settings

RETURN_SECONDS = 1.5  # past the time limit, for the worker's result to arrive
EXECUTOR_UNUSED = (
    "the executor is not used: a puzzle with your own functions is proved in your process"
)


class _Proved(NamedTuple):
    result: Result
    certificate: bytes


def prove_elsewhere(
    puzzle: Puzzle[Any],
    settings: Settings,
    supervisor: Supervisor,
    certificate: str | Path | None,
    scheduler: str | None,
    executor: Executor | None,
) -> Result:
    check_destination(scheduler, executor)
    deadline = supervisor.limits.deadline
    began = time.monotonic()
    ends_at = time.time() + deadline - began
    job = partial(_on_a_worker, ends_at=ends_at, wants_a_certificate=certificate is not None)

    def wait() -> None:
        supervisor.progress("waiting", f"{time.monotonic() - began:.0f} s so far, for the worker")
        if time.monotonic() > deadline + RETURN_SECONDS:
            raise LimitReachedError(Stop(Cause.TIME_LIMIT))

    try:
        with workers_at(scheduler, executor, deadline - began) as workers:
            call = proof_call(job, puzzle, settings)
            if call is None:
                result = prove_here(puzzle, settings, supervisor, certificate)
                return replace(result, notes=(*result.notes, EXECUTOR_UNUSED))
            with closing(map_jobs([(None, call)], workers, lambda _, found: found, wait)) as one:
                (outcome,) = one
    except ClusterError as error:
        outcome = Stop(Cause.CLUSTER, str(error))
    except LimitReachedError as error:
        outcome = error.stop
    except Interrupted:
        raise
    except KeyboardInterrupt:
        raise Interrupted(unproved(puzzle, settings, Stop(Cause.INTERRUPT))) from None

    if not isinstance(outcome, _Proved):
        return received(outcome, puzzle, settings)
    result = received(outcome.result, puzzle, settings)
    if certificate is None or not outcome.certificate:
        return result
    return with_certificate(result, io.BytesIO(outcome.certificate), certificate)


def _on_a_worker(
    puzzle: Puzzle[Any], settings: Settings, ends_at: float, wants_a_certificate: bool
) -> _Proved:
    """`ends_at` is a wall-clock time, so that time spent in a queue counts against the limit."""
    supervisor = Supervisor(Limits(max(ends_at - time.time(), 0.01), settings.memory_limit))
    with TemporaryDirectory() as folder:
        path = Path(folder, "certificate.zip")
        result = prove_here(puzzle, settings, supervisor, path if wants_a_certificate else None)
        return _Proved(for_sending(result), path.read_bytes() if result.certificate else b"")
