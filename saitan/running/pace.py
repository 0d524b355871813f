"""How fast an engine's lower bound rises, and so how long it may yet need. It is only a guess."""

import math
from bisect import bisect_right

STALLED_AFTER = 5.0  # seconds
STALLED_RISE = 1.1
SLOWING_RISE = 1.3


class Pace:
    """Times are the engine's own seconds of work."""

    def __init__(self) -> None:
        self.worked = 0.0
        self.times = [0.0]
        self.bounds = [0]

    def note(self, worked: float, bound: int) -> None:
        self.worked = worked
        if bound > self.bound:
            self.times.append(worked)
            self.bounds.append(bound)

    @property
    def bound(self) -> int:
        return self.bounds[-1]

    @property
    def bound_at_half_time(self) -> int:
        return self.bounds[bisect_right(self.times, self.worked / 2) - 1]

    def seconds_to(self, target: int) -> float:
        """The work left before the bound is `target`, if time is a power of the bound.

        It errs on the hopeful side: the next rise is taken to come at once.
        """
        reached = self.bound + 1
        if reached >= target:
            return 0.0
        if not self.bound:
            return math.inf
        # One doubling of the time took the bound this far.
        rise = math.log(reached / max(self.bound_at_half_time, 1))
        doublings = math.log(target / reached) / rise
        return self.worked * (math.pow(2, min(doublings, 100)) - 1)

    @property
    def is_slowing(self) -> bool:
        """Whether each move costs it far more than those before, as when states multiply."""
        return self.bound <= SLOWING_RISE * self.bound_at_half_time

    @property
    def is_stalled(self) -> bool:
        """Whether the second half of its time has raised its bound by less than a tenth."""
        if self.worked < STALLED_AFTER:
            return False
        return self.bound <= STALLED_RISE * self.bound_at_half_time
