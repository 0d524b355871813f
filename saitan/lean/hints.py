"""The hints for Lean: the reduction's arguments, numbered as in the unreduced Task.

Lean checks them, so a mistake here can only make the file fail.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from saitan.certificates.checker.justification import justify
from saitan.certificates.task_data import for_the_checker
from saitan.models.reduction import Reduction


class Argument(NamedTuple):
    """Some facts that no state of any plan has, and why. See `reduction.lean`."""

    kind: Literal["trap", "unreachable"]
    facts: list[tuple[int, int]]


def arguments(reduction: Reduction) -> Iterator[Argument]:
    """Each trap, and then what it puts out of reach. No fact is listed twice."""
    task = reduction.full
    live = {(v, x) for v in range(len(task.variables)) for x in task.domain(v)}
    for count, trap in enumerate(reduction.traps, 1):
        trapped = {(v, x) for v, x in live if x in trap[v]}
        live -= trapped
        kept = justify(for_the_checker(task), reduction.traps[:count]).kept
        reached = {(v, x) for v, first in enumerate(task.start) for x in kept.get(v, (first,))}
        if trapped:
            yield Argument("trap", sorted(trapped))
        if not live <= reached:
            yield Argument("unreachable", sorted(live - reached))
        live &= reached
