"""What the engines have established so far, and the cross-check between them."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, cast

from saitan.models.errors import InternalError
from saitan.models.puzzle import Puzzle
from saitan.models.reduction import Reduction
from saitan.running import audit
from saitan.running.verdict import DECIDED, MAX_LISTED, EngineResult, Status, Verdict, status_of
from saitan.solvers.engine import Report


class Ledger:
    def __init__(self, puzzle: Puzzle[Any]) -> None:
        self.puzzle = puzzle
        self.reduction: Reduction | None = None
        self.obstacle: str | None = None
        self.engines: dict[str, EngineResult] = {}
        self.evidence: dict[str, Any] = {}
        self.moves: Sequence[str] | None = None
        self.notes = list(puzzle.notes)
        self.certificate: str | None = None
        self.began = time.monotonic()

    def enter(self, names: Iterable[str]) -> None:
        self.engines = dict.fromkeys(names, EngineResult())
        self.began = time.monotonic()

    def record(self, name: str, report: Report) -> None:
        """Nothing is entered before its plan has been replayed and no other engine denies it."""
        if report.evidence is not None:
            self.evidence[name] = report.evidence
            return
        seconds, old = time.monotonic() - self.began, self.engines[name]
        moves = None if report.plan is None else self._replayed(name, report.plan)
        found = (old.length, report.length, None if moves is None else len(moves))
        length = min((n for n in found if n is not None), default=None)
        bound = max(old.lower_bound, report.lower_bound)
        unsolvable = report.unsolvable or old.status == "unsolvable"
        if unsolvable and length is not None:
            raise InternalError(f"{name} has a plan and also says that there is none")
        horizons = old.horizons + ((report.horizon,) if report.horizon else ())
        status, note = status_of(bound, length, unsolvable), report.note or old.note
        engines = self.engines | {
            name: EngineResult(status, bound, length, seconds, horizons, note)
        }
        cross_check(engines)
        if moves is not None and (self.moves is None or len(moves) < len(self.moves)):
            self.moves = moves
        self.engines = engines

    def stopped(self, name: str, cause: str) -> None:
        if self.engines[name].status not in DECIDED and not self.engines[name].stopped:
            seconds = time.monotonic() - self.began
            self.engines[name] = replace(self.engines[name], seconds=seconds, stopped=cause)

    def _replayed(self, name: str, plan: Sequence[int] | Sequence[str]) -> Sequence[str]:
        assert self.reduction
        try:
            if plan and isinstance(plan[0], int):
                plan = audit.follow(self.puzzle, self.reduction, cast(Sequence[int], plan))
            audit.replay(self.puzzle, cast(Sequence[str], plan))
        except InternalError as error:
            raise InternalError(f"{name}: {error}") from None
        return cast(Sequence[str], plan)

    @property
    def length(self) -> int | None:
        return min((e.length for e in self.engines.values() if e.length is not None), default=None)

    @property
    def plan(self) -> Sequence[str] | None:
        """The replayed moves, unless an engine has proved a shorter plan that it did not list."""
        return self.moves if self.moves is not None and len(self.moves) == self.length else None

    @property
    def lower_bound(self) -> int:
        return max((engine.lower_bound for engine in self.engines.values()), default=0)

    @property
    def status(self) -> Status:
        denied = any(engine.status == "unsolvable" for engine in self.engines.values())
        return status_of(self.lower_bound, self.length, denied or self.obstacle is not None)

    def result(self) -> Verdict:
        puzzle, status = self.puzzle, self.status
        agreeing = [engine for engine in self.engines.values() if engine.status in DECIDED]
        moves = self.plan
        frozen = self.reduction.frozen if self.reduction and not self.obstacle else None
        return Verdict(
            puzzle=puzzle.name,
            status=status,
            length=self.length,
            lower_bound=self.lower_bound,
            moves=None if moves is None or len(moves) > MAX_LISTED else tuple(moves),
            cross_checked=len(agreeing) > 1,
            engines=dict(self.engines),
            reason=(self.obstacle or agreeing[0].note) if status == "unsolvable" else None,
            replayed=moves is not None,
            rules=puzzle.rules,
            frozen=puzzle.describe_frozen(frozen) if frozen else None,
            notes=tuple(self.notes),
            certificate=self.certificate,
            _subject=puzzle,
        )


def cross_check(engines: dict[str, EngineResult]) -> None:
    """No engine's bound may deny any engine's plan, its own included."""
    for finder, found in engines.items():
        for denier, denial in engines.items():
            if found.length is None:
                break
            if denial.status == "unsolvable" or denial.lower_bound > found.length:
                needs = f"at least {denial.lower_bound} moves are needed"
                says = "there is none" if denial.status == "unsolvable" else needs
                raise InternalError(
                    f"the engines disagree: {finder} has a plan of {found.length} moves, "
                    f"and {denier} says that {says}"
                )
