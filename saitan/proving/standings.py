"""A snapshot of a race, as plain data. The portfolio sees nothing else of the race."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from saitan.processes.stops import Cause
from saitan.proving.result import DECIDED, Status
from saitan.solvers.engine import ENGINES

# Seconds of an engine's own processor time.
WARM_UP = 1.2  # before this, an engine's rate of progress is not judged
STALLED_AFTER = 5.0


class Standing(NamedTuple):
    """One engine's progress. Its pace is the rise of its bound in the second half of its time."""

    cpu_seconds: float = 0.0
    lower_bound: int = 0
    bound_at_half_time: int = 0
    is_decided: bool = False
    is_running: bool = True
    cause: Cause | None = None
    """Why it ended with no verdict."""
    is_compiling: bool = False

    @property
    def is_slowing(self) -> bool:
        """Whether each rise in bound takes far longer than the last, as when states multiply."""
        return self.cpu_seconds >= WARM_UP and self.lower_bound <= 1.3 * self.bound_at_half_time

    @property
    def is_stalled(self) -> bool:
        has_hardly_risen = self.lower_bound <= 1.1 * self.bound_at_half_time
        return self.cpu_seconds >= STALLED_AFTER and has_hardly_risen

    def seconds_to(self, target: int) -> float:
        """Extrapolate the processor time to reach the bound `target`. The last rise is free."""
        gap = target - self.lower_bound - 1
        if gap <= 0:
            return 0.0
        if not self.lower_bound:
            return math.inf
        rises = gap / max(1, self.lower_bound - self.bound_at_half_time)
        if self.is_slowing:  # each such rise will double its time
            return self.cpu_seconds * (math.exp2(min(rises, 64)) - 1)
        return self.cpu_seconds / 2 * rises


class Standings(NamedTuple):
    engines: Mapping[str, Standing]
    """Each engine that has been started."""
    status: Status = "unknown"
    first_proof_seconds: float = 0.0
    waited: float = -math.inf
    """Seconds since the first proof."""
    all_have_ended: bool = False
    """Whether every engine's last message has arrived."""
    is_past_the_limit: bool = False
    checker: Standing | None = None
    """None until it has been started. It is decided once it has accepted the evidence."""

    @property
    def is_decided(self) -> bool:
        return self.status in DECIDED

    @property
    def lower_bound(self) -> int:
        return max((engine.lower_bound for engine in self.engines.values()), default=0)

    @property
    def trying(self) -> list[str]:
        """The engines that are running and have no verdict yet."""
        return [name for name, own in self.engines.items() if own.is_running and not own.is_decided]

    @property
    def provers(self) -> list[str]:
        return [name for name, engine in self.engines.items() if engine.is_decided]

    @property
    def proved_methods(self) -> set[str]:
        return {ENGINES[name].method for name in self.provers}

    @property
    def is_cross_checked(self) -> bool:
        return len(self.proved_methods) > 1

    @property
    def is_checked(self) -> bool:
        return self.checker is not None and self.checker.is_decided
