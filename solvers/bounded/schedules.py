"""Schedules: which horizon to try next.

A horizon means "at most T moves". So a proof of 22 needs only a plan of 22 moves and a refutation
of 21, and a schedule may skip every other horizon. It affects the time, and never the answer.
"""

import math
import operator
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from saitan.models.errors import InputError, quoted
from saitan.solvers.bounded.user_code import UserCode

EFFORT_GROWTH = 16  # `gallop` aims at a horizon with this many times the conflicts of the last
BASE_EFFORT = 100  # conflicts; smaller counts are noise
MAX_FIRST_HORIZON = 128
TINY_HORIZON = 16  # up to this, even a whole stride is short
LONG_HORIZON = 64
SHORT_STRIDE = 1.5  # the most by which a horizon below LONG_HORIZON is multiplied
SMALL_STEP = 3  # moves; once refutations need search, a stride adds at most this or an eighth
FROM_A_NEAR_ESTIMATE = 4  # the most by which a stride multiplies the distance from the estimate
WIDE_GAP = 6  # between the bounds; from this gap up, a second core bisects it


class Estimate(NamedTuple):
    """The pruning rules' guess at the length. It is the first horizon to try."""

    horizon: int
    is_near: bool = False
    """Whether the optimum is likely to be just above it, so that strides should begin at 1."""


NO_ESTIMATE = Estimate(0)


@dataclass
class Bounds:
    """The bounds on a plan's length so far, and two guesses that prove nothing. All count moves.

    With costs, "refuted" means that the horizon has no plan cheaper than the best one found.
    """

    estimate: Estimate = NO_ESTIMATE
    expected: int | None = None
    """The *hint*: the length that another engine found. A wrong hint only wastes time."""
    refuted: dict[int, int] = field(default_factory=dict)
    """Each infeasible horizon, with the number of conflicts that its refutation took."""
    best_length: int | None = None
    """The length of the best plan found."""
    upper: int | None = None
    """A better plan has fewer moves than this. It is `best_length`, or with costs often more."""
    warnings: list[str] = field(default_factory=list)
    """Notes for the user, where their own schedule was not followed."""

    @property
    def lower(self) -> int:
        return max(self.refuted, default=-1) + 1

    @property
    def is_proved(self) -> bool:
        return self.upper is not None and self.lower >= self.upper

    @property
    def hinted(self) -> list[int]:
        """The open horizons that would confirm a hint of L moves: L - 1, and then L."""
        if self.expected is None:
            return []
        return [t for t in (self.expected - 1, self.expected) if self.is_open(t)]

    def is_open(self, horizon: int) -> bool:
        """Whether this horizon lies between the bounds, so that deciding it would move one."""
        return horizon >= self.lower and (self.upper is None or horizon < self.upper)


Schedule = Callable[[Bounds, Collection[int]], int | None]
"""Given the bounds and the running horizons, it returns the next horizon, or None to wait."""


def linear(bounds: Bounds, running: Collection[int]) -> int | None:
    """0, 1, 2 and so on, one at a time."""
    return None if running else bounds.lower


def gallop(bounds: Bounds, running: Collection[int]) -> int | None:
    """Follow a hint. Without one, climb in strides to a plan, and descend from just below it."""
    if bounds.hinted:
        return next((horizon for horizon in bounds.hinted if horizon not in running), None)
    if bounds.upper is not None:
        # With costs the upper bound can be far off. Doubling finds better plans on the way there.
        within_reach = 2 * max(bounds.best_length or bounds.upper, bounds.lower - 1)
        if bounds.upper - 1 > within_reach:
            return None if running else within_reach
        return _descend(bounds.upper, bounds.lower, running)
    if not bounds.refuted and not running:
        return min(bounds.estimate.horizon, MAX_FIRST_HORIZON)
    top = max([bounds.lower - 1, *running])
    if top > bounds.lower:
        return top - 1  # needed if `top` is the optimum; a higher horizon would seldom end soon
    return _climb(bounds, top)


def _descend(upper: int, lower: int, running: Collection[int]) -> int | None:
    if upper - 1 not in running:
        return upper - 1
    gap = upper - lower
    return upper - gap // 2 if gap >= WIDE_GAP else None


def _climb(bounds: Bounds, top: int) -> int:
    """A horizon that is too low costs little. One that is far too high may never be decided."""
    factor = _stride(bounds)
    limits = [1 << top.bit_length()]  # the next power of two
    if top < LONG_HORIZON and factor >= SHORT_STRIDE:
        # Effort grows exponentially here, whatever the fit says. So a refutation that needed search
        # and was cheap shows a good model, and not that the optimum is far off.
        factor = SHORT_STRIDE
        if top > TINY_HORIZON and bounds.refuted.get(bounds.lower - 1, 0) >= BASE_EFFORT:
            limits.append(top + max(SMALL_STEP, top // 8))
    first = min(bounds.refuted, default=top)
    if first == bounds.estimate.horizon and bounds.estimate.is_near:
        limits.append(first + FROM_A_NEAR_ESTIMATE * (top - first))
    return max(top + 1, min(round(top * factor), *limits))


def _stride(bounds: Bounds) -> float:
    """The factor by which to multiply the horizon, assuming that conflicts grow as horizon ** p.

    p is fitted to the last easy horizon and the highest refuted one. Neighbouring horizons would
    differ mostly by noise.
    """
    easy = [horizon for horizon, conflicts in bounds.refuted.items() if conflicts < BASE_EFFORT]
    low = max(easy, default=min(bounds.refuted, default=0))
    high = bounds.lower - 1
    if not 0 < low < high:
        return SHORT_STRIDE
    growth = (bounds.refuted[high] + BASE_EFFORT) / (bounds.refuted[low] + BASE_EFFORT)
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
    return _UsersFunction(spec) if isinstance(spec, UserCode) else _UsersList(spec)


def schedule_text(spec: ScheduleSpec) -> str:
    """As a table would show it: `gallop`, `12,21,22` or the function's name."""
    if isinstance(spec, str):
        return spec
    return spec.name if isinstance(spec, UserCode) else ",".join(map(str, spec))


# A user's schedule only picks among the open horizons, one at a time. So every answer narrows the
# gap, and the bounds come from the answers alone. If the schedule picks none, `gallop` picks one.


class _UsersList:
    """The first of the user's horizons that is still open."""

    def __init__(self, horizons: tuple[int, ...]) -> None:
        self.horizons = horizons

    def __call__(self, bounds: Bounds, running: Collection[int]) -> int | None:
        wanted = next(filter(bounds.is_open, self.horizons), None)
        if wanted is not None:
            return None if running else wanted
        _warn(bounds, f"the schedule's list ran out before a proof, so {DEFAULT_SCHEDULE} went on")
        return gallop(bounds, running)


class _UsersFunction:
    """The user's `function(lower, upper)`, called once each time that the bounds change."""

    def __init__(self, function: UserCode) -> None:
        self.function = function
        self.picked: dict[tuple[int, int | None], int | None] = {}

    def __call__(self, bounds: Bounds, running: Collection[int]) -> int | None:
        gap = bounds.lower, bounds.upper
        if gap not in self.picked:
            self.picked[gap] = self._pick(bounds)
        wanted = self.picked[gap]
        if wanted is None:
            return gallop(bounds, running)
        return None if running else wanted

    def _pick(self, bounds: Bounds) -> int | None:
        name = self.function.name
        answer = self.function.code(bounds.lower, bounds.upper)
        if answer is None:
            return None
        try:
            horizon = operator.index(answer)
        except TypeError:
            problem = f"the schedule {name} returned {quoted(answer)}"
            raise InputError(f"{problem}; it must return a whole number or None") from None
        if bounds.is_open(horizon):
            return horizon
        _warn(bounds, f"where {name} chose a settled horizon, {DEFAULT_SCHEDULE} chose another")
        return None


def _warn(bounds: Bounds, warning: str) -> None:
    if warning not in bounds.warnings:
        bounds.warnings.append(warning)
