"""Which horizons to try. A horizon means "at most", so any may be skipped but the one below L."""

import math
from collections.abc import Callable, Collection, Sized
from dataclasses import dataclass, field

EFFORT_GROWTH = 16
BASE_EFFORT = 100  # conflicts; below this the count says nothing
MAX_FIRST = 128
LONG = 64
WIDE_GAP = 6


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

    def learn(self, horizon: int, status: str, conflicts: int, plan: Sized | None) -> None:
        if status == "infeasible":
            self.refuted[horizon] = conflicts
        elif plan is not None and (self.best is None or len(plan) < self.best):
            self.best = len(plan)

    def is_open(self, horizon: int) -> bool:
        return horizon >= self.lower_bound and (self.best is None or horizon < self.best)


def linear(known: Knowledge, running: Collection[int]) -> int | None:
    """0, 1, 2 and so on, one at a time."""
    return None if running else known.lower_bound


def gallop(known: Knowledge, running: Collection[int]) -> int | None:
    """Climb in strides until there is a plan, then come down from just below it."""
    if known.best is not None:
        if known.best - 1 not in running:
            return known.best - 1
        gap = known.best - known.lower_bound
        return known.best - gap // 2 if gap >= WIDE_GAP else None
    if not known.refuted and not running:
        return min(known.estimate, MAX_FIRST)
    top = max([known.lower_bound - 1, *running])
    if top > known.lower_bound:
        return top - 1  # needed if `top` is the optimum, while a higher one would seldom end soon
    # Short horizons grow exponentially, whatever the fit says, and a loose one is slow to satisfy.
    factor = min(_stride(known), 1.5) if top < LONG else _stride(known)
    return min(max(top + 1, round(top * factor)), 1 << top.bit_length())


def _stride(known: Knowledge) -> float:
    """The factor by which to climb, if effort is a power of the horizon.

    The power is fitted from the last easy horizon, because neighbouring ones differ by noise.
    """
    easy = [horizon for horizon, conflicts in known.refuted.items() if conflicts < BASE_EFFORT]
    low, high = max(easy, default=min(known.refuted, default=0)), known.lower_bound - 1
    if not 0 < low < high:
        return 1.5
    growth = (known.refuted[high] + BASE_EFFORT) / (known.refuted[low] + BASE_EFFORT)
    return math.pow(EFFORT_GROWTH, 1 / max(math.log(growth, high / low), 1))


DEFAULT_SCHEDULE = "gallop"
SCHEDULES: dict[str, Callable[[Knowledge, Collection[int]], int | None]] = {
    "gallop": gallop,
    "linear": linear,
}
