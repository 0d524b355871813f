"""Which horizons to try. A horizon means "at most", so any may be skipped but the one below L."""

import math
import operator
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from saitan.models.errors import InputError, quoted
from saitan.solvers.bounded.user_code import UserCode

EFFORT_GROWTH = 16  # how many times harder than the last a horizon may be expected to be
BASE_EFFORT = 100  # conflicts; below this the count says nothing
MAX_FIRST = 128
LONG = 64
SHORT_STRIDE = 1.5
WIDE_GAP = 6


@dataclass
class Knowledge:
    """What the horizons tried so far have shown, and two guesses that show nothing.

    It all counts moves. With costs, a refuted horizon has no plan cheaper than the best one found.
    """

    estimate: int = 0
    """A guess at the length, from the pruning rules."""
    refuted: dict[int, int] = field(default_factory=dict)
    """The conflicts that each infeasible horizon cost."""
    best: int | None = None
    """A better plan than the best found has fewer moves than this. At unit cost, its length."""
    expected: int | None = None
    """The length that another engine found. If it is wrong, it only wastes time."""
    moves: int | None = None
    """The length of the best plan found. With costs it may be far below `best`."""
    warnings: list[str] = field(default_factory=list)
    """For the user, where their own schedule was not followed."""

    @property
    def lower_bound(self) -> int:
        return max(self.refuted, default=-1) + 1

    @property
    def is_proved(self) -> bool:
        return self.best is not None and self.lower_bound >= self.best

    @property
    def aims(self) -> list[int]:
        """The open horizons that would confirm the expected length: L - 1, and then L."""
        if self.expected is None:
            return []
        return [t for t in (self.expected - 1, self.expected) if self.is_open(t)]

    def is_open(self, horizon: int) -> bool:
        """Whether either answer to this horizon would be news."""
        return horizon >= self.lower_bound and (self.best is None or horizon < self.best)


Schedule = Callable[[Knowledge, Collection[int]], int | None]
"""From what is known and the horizons being tried, to one more; or None, to wait."""


def linear(known: Knowledge, running: Collection[int]) -> int | None:
    """0, 1, 2 and so on, one at a time."""
    return None if running else known.lower_bound


def gallop(known: Knowledge, running: Collection[int]) -> int | None:
    """Climb in strides until there is a plan, then come down from just below it."""
    if known.aims:
        return next((horizon for horizon in known.aims if horizon not in running), None)
    if known.best is not None:
        # Costs can put the last horizon far off. Nearer ones give cheaper plans and bounds.
        within_reach = 2 * max(known.moves or known.best, known.lower_bound - 1)
        if known.best - 1 > within_reach:
            return None if running else within_reach
        return _come_down(known.best, known.lower_bound, running)
    if not known.refuted and not running:
        return min(known.estimate, MAX_FIRST)
    top = max([known.lower_bound - 1, *running])
    if top > known.lower_bound:
        return top - 1  # needed if `top` is the optimum, while a higher one would seldom end soon
    return _climb(known, top)


def _come_down(best: int, lower_bound: int, running: Collection[int]) -> int | None:
    if best - 1 not in running:
        return best - 1
    gap = best - lower_bound
    return best - gap // 2 if gap >= WIDE_GAP else None


def _climb(known: Knowledge, top: int) -> int:
    factor = _stride(known)
    if top < LONG:
        # Short horizons grow exponentially whatever the fit says, and a loose one is slow to solve.
        factor = min(factor, SHORT_STRIDE)
    next_power_of_two = 1 << top.bit_length()
    return min(max(top + 1, round(top * factor)), next_power_of_two)


def _stride(known: Knowledge) -> float:
    """The factor by which to climb, if effort is a power of the horizon.

    The power is fitted from the last easy horizon, because neighbouring ones differ by noise.
    """
    easy = [horizon for horizon, conflicts in known.refuted.items() if conflicts < BASE_EFFORT]
    low = max(easy, default=min(known.refuted, default=0))
    high = known.lower_bound - 1
    if not 0 < low < high:
        return SHORT_STRIDE
    growth = (known.refuted[high] + BASE_EFFORT) / (known.refuted[low] + BASE_EFFORT)
    power = max(math.log(growth, high / low), 1)
    return math.pow(EFFORT_GROWTH, 1 / power)


DEFAULT_SCHEDULE = "gallop"
SCHEDULES: dict[str, Schedule] = {
    "gallop": gallop,
    "linear": linear,
}

ScheduleSpec = str | tuple[int, ...] | UserCode
"""A schedule's name, a list of horizons, or the user's function."""


def schedule_for(spec: ScheduleSpec) -> Schedule:
    """A schedule for one run of the loop."""
    if isinstance(spec, str):
        return SCHEDULES[spec]
    return _Asked(spec) if isinstance(spec, UserCode) else _Listed(spec)


def schedule_text(spec: ScheduleSpec) -> str:
    """As a table would show it: `gallop`, `12,21,22` or the function's name."""
    if isinstance(spec, str):
        return spec
    return spec.name if isinstance(spec, UserCode) else ",".join(map(str, spec))


# A user's schedule only picks among the open horizons, one at a time. So every answer narrows the
# gap, and bounds come from the answers alone. Where it picks none, `gallop` does.


class _Listed:
    """The first of the user's horizons that is still open."""

    def __init__(self, horizons: tuple[int, ...]) -> None:
        self.horizons = horizons

    def __call__(self, known: Knowledge, running: Collection[int]) -> int | None:
        wanted = next(filter(known.is_open, self.horizons), None)
        if wanted is not None:
            return None if running else wanted
        _warn(known, f"the schedule's list ran out before a proof, so {DEFAULT_SCHEDULE} went on")
        return gallop(known, running)


class _Asked:
    """The user's `function(lower, upper)`, called once each time that the bounds change."""

    def __init__(self, function: UserCode) -> None:
        self.function = function
        self.picked: dict[tuple[int, int | None], int | None] = {}

    def __call__(self, known: Knowledge, running: Collection[int]) -> int | None:
        bounds = known.lower_bound, known.best
        if bounds not in self.picked:
            self.picked[bounds] = self._pick(known)
        wanted = self.picked[bounds]
        if wanted is None:
            return gallop(known, running)
        return None if running else wanted

    def _pick(self, known: Knowledge) -> int | None:
        name = self.function.name
        answer = self.function.code(known.lower_bound, known.best)
        if answer is None:
            return None
        try:
            horizon = operator.index(answer)
        except TypeError:
            problem = f"the schedule {name} returned {quoted(answer)}"
            raise InputError(f"{problem}; it must return a whole number or None") from None
        if known.is_open(horizon):
            return horizon
        _warn(known, f"where {name} chose a settled horizon, {DEFAULT_SCHEDULE} chose another")
        return None


def _warn(known: Knowledge, warning: str) -> None:
    if warning not in known.warnings:
        known.warnings.append(warning)
