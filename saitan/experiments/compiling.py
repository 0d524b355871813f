"""Compile an engine's kernels before any clock starts, so that no puzzle pays for it."""

from collections.abc import Iterable

from saitan.exploring import census
from saitan.processes.limits import Limits, Progress
from saitan.processes.supervisor import Supervisor
from saitan.solvers.engine import ENGINES
from saitan.solvers.search import kernel_cache


def compile_first(engines: Iterable[str], progress: Progress, counts: bool = False) -> None:
    """Compile the engines' kernels. With `counts`, also compile the census's."""
    targets = {name: ENGINES[name].run for name in engines}
    if counts:
        targets["search"] = census.OF_A_TASK
    for name, target in targets.items():
        if kernel_cache.must_compile(target) and kernel_cache.folder() is not None:
            with Supervisor(Limits(None, None), progress) as supervisor:
                list(supervisor.stream(name, target, None))  # with no job, it only loads the code
