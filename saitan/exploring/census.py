"""Run the census of a puzzle, within a request's limits."""

from collections.abc import Iterator
from typing import Any

from saitan.models.errors import InternalError
from saitan.models.puzzle import Puzzle
from saitan.models.reduction import Reduction
from saitan.processes.child import Ended
from saitan.processes.stops import LimitReachedError
from saitan.processes.supervisor import Supervisor
from saitan.proving import preparing
from saitan.solvers.search.census.messages import Message, Request, Shortest

OF_RULES = "saitan.solvers.search.census.run:run"
OF_A_TASK = "saitan.solvers.search.census.of_a_task:run"


def census(
    puzzle: Puzzle[Any], reduction: Reduction | None, supervisor: Supervisor, **options: Any
) -> Iterator[Message]:
    """Yield the census's messages. `options` are fields of its Request.

    Raises LimitReachedError if the census is stopped.
    """
    limits = supervisor.limits
    subject = puzzle if reduction is None else reduction.task
    request = Request(subject, **options, memory_mb=limits.usable_memory_mb, cores=limits.cores)
    target = OF_RULES if reduction is None else OF_A_TASK
    # A user's functions must run in this process: another would import their modules afresh.
    for message in supervisor.stream("search", target, request, here=reduction is None):
        if not isinstance(message, Ended):
            yield message
        elif message.stop:
            raise LimitReachedError(message.stop)


def count_shortest(
    puzzle: Puzzle[Any], reduction: Reduction | None, supervisor: Supervisor, length: int
) -> int:
    """Count the solutions of `length` moves, the proved optimum. `reduction` is the proof's."""
    whole = supervisor.do("compiling", puzzle.without_projection)
    if whole is not puzzle:
        reduction = preparing.reduced(supervisor, whole)
    messages = census(whole, reduction, supervisor, plans=1, count_only=True)
    counts = [message for message in messages if isinstance(message, Shortest)]
    if [count.length for count in counts] != [length]:
        raise InternalError(f"the search that counts the solutions does not find {length} moves")
    return counts[0].solutions
