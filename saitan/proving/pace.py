"""How fast an engine's lower bound rises, and so how long it may yet need. It is only a guess."""

import math
from bisect import bisect_right

STALLED_AFTER = 5.0  # seconds
STALLED_RISE = 1.1
SLOWING_RISE = 1.3
MOST_DOUBLINGS = 40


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

    def _bound_after(self, share: float) -> int:
        """Its bound when it had done this share of its work so far."""
        return self.bounds[bisect_right(self.times, share * self.worked) - 1]

    def seconds_to(self, target: int) -> float:
        """The work left before the bound is `target`, judged by the last two doublings of time.

        Where states multiply, each doubling raises the bound as much as the last. Where they do
        not, it raises the bound twice as much. The next step is taken to come at once.
        """
        gap: float = target - (self.bound + 1)
        if gap <= 0:
            return 0.0
        if not self.bound:
            return math.inf
        rise: float = max(1, self.bound - self._bound_after(1 / 2))
        rise_before = max(1, self._bound_after(1 / 2) - self._bound_after(1 / 4))
        growth = min(max(rise / rise_before, 1), 2)
        total = self.worked
        for _ in range(MOST_DOUBLINGS):
            rise *= growth
            if gap <= rise:
                return total * (1 + gap / rise) - self.worked
            gap -= rise
            total *= 2
        return total

    @property
    def is_slowing(self) -> bool:
        """Whether each move costs it far more than those before, as when states multiply."""
        return self.bound <= SLOWING_RISE * self._bound_after(1 / 2)

    @property
    def is_stalled(self) -> bool:
        """Whether the second half of its time has raised its bound by less than a tenth."""
        has_hardly_risen = self.bound <= STALLED_RISE * self._bound_after(1 / 2)
        return self.worked >= STALLED_AFTER and has_hardly_risen
