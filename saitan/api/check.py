"""`saitan.check`: run the checker on a certificate, within limits and with progress."""

import os
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from saitan.certificates import checker
from saitan.certificates.checker.rejection import Rejected
from saitan.models.errors import InputError, at
from saitan.output.data import as_json
from saitan.running.limits import MB, Limits, Progress, resident, silent

SECONDS_BETWEEN_LOOKS = 0.05


@dataclass(frozen=True)
class Check:
    """The name is only the archive's word. The start, the goal and the rules were checked."""

    accepted: bool = False
    puzzle: str | None = None
    length: int | None = None
    """The proved optimum; None if the puzzle is unsolvable or the certificate rejected."""
    status: str | None = None
    """`optimal` or `unsolvable`, once accepted."""
    evidence: str | None = None
    reason: str | None = None
    """Why it was rejected."""
    start: str | None = None
    goal: str | None = None
    rules: str | None = None

    def to_json(self) -> dict[str, Any]:
        return as_json(self)


def check(
    path: str | Path, *, memory_limit: float | None = None, progress: Progress = silent
) -> Check:
    """Accept or reject a certificate. Raises InputError if it is unreadable or past a limit."""
    watch = _Watch(Limits(None, memory_limit), progress)
    found = Check()
    try:
        with at(path), checker.opened(path, watch.tick) as claim:
            puzzle = claim.puzzle
            start = puzzle.diagram(puzzle.start)
            goal = puzzle.goal_diagram()
            found = Check(puzzle=puzzle.name, start=start, goal=goal, rules=puzzle.rules)
            checker.confirm(claim)
    except Rejected as error:
        return replace(found, reason=str(error))
    status = "unsolvable" if claim.length is None else "optimal"
    # An empty plan is its own proof, whatever the file calls its evidence.
    kind = "none" if claim.length == 0 else claim.evidence["kind"]
    return replace(found, accepted=True, length=claim.length, status=status, evidence=kind)


class _Watch:
    """Reports the checker's progress, and keeps it inside the memory limit."""

    def __init__(self, limits: Limits, progress: Progress) -> None:
        self.limits = limits
        self.progress = progress
        self.memory_before = resident(os.getpid())
        self.next_look = 0.0

    def tick(self, doing: str, done: int) -> None:
        now = time.monotonic()
        if now < self.next_look:
            return
        self.next_look = now + SECONDS_BETWEEN_LOOKS
        self.progress("check", f"{doing}: {done:,}")
        growth = resident(os.getpid()) - self.memory_before
        if growth > self.limits.memory_mb * MB:
            raise InputError(f"checking it needs over {self.limits.memory_mb:g} MB of memory")
