"""Which horizons to try. A horizon means "at most", so any may be skipped but the one below L."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

EFFORT_GROWTH = 8
BASE_EFFORT = 100  # conflicts; below this the count says nothing
MAX_FIRST = 128


@dataclass
class Knowledge:
    estimate: int = 0
    """A guess at the length. Nothing is concluded from it."""
    refuted: dict[int, int] = field(default_factory=dict)
    """The conflicts that each infeasible horizon cost."""
    best: int | None = None
    """The length of the shortest plan found."""

    @property
    def lower_bound(self) -> int:
        return max(self.refuted, default=-1) + 1


def linear(known: Knowledge, running: Collection[int]) -> int | None:
    """0, 1, 2 and so on, one at a time."""
    return None if running else known.lower_bound


def gallop(known: Knowledge, running: Collection[int]) -> int | None:
    """Climb in strides until there is a plan, then come down from just below it."""
    if known.best is not None:
        below = range(known.best - 1, known.lower_bound - 1, -1)
        return next((horizon for horizon in below if horizon not in running), None)
    if not known.refuted and not running:
        return min(known.estimate, MAX_FIRST)
    top = max([known.lower_bound - 1, *running])
    return top + max(1, min(_next_power(top) - top, _stride(known)))


def _next_power(n: int) -> int:
    return 1 << n.bit_length()


def _stride(known: Knowledge) -> int:
    """How far the next horizon may be, if effort keeps growing as it did between the last two."""
    if len(known.refuted) < 2:
        return max(1, known.estimate // 4)
    (low, cheap), (high, dear) = sorted(known.refuted.items())[-2:]
    growth = math.log((dear + BASE_EFFORT) / (cheap + BASE_EFFORT)) / (high - low)
    return round(math.log(EFFORT_GROWTH) / max(growth, 1e-6))


SCHEDULES: dict[str, Callable[[Knowledge, Collection[int]], int | None]] = {
    "gallop": gallop,
    "linear": linear,
}
