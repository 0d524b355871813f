"""What the engines have established so far, and the cross-check between them."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from saitan.models.errors import InternalError
from saitan.models.puzzle import Puzzle
from saitan.models.reduction import Reduction
from saitan.models.replay import task_audit
from saitan.processes.stops import Stop
from saitan.proving import audit
from saitan.proving.preparing import frozen_words
from saitan.proving.result import DECIDED, MAX_LISTED, EngineResult, Result, Status, status_of
from saitan.solvers.engine import ENGINES, Evidence, Plan, Positions, Report


class Ledger:
    """The engines' results so far.

    A plan is recorded only after its replay, and no result is recorded if it contradicts another.
    """

    def __init__(self, puzzle: Puzzle[Any]) -> None:
        self.puzzle = puzzle
        self.reduction: Reduction | None = None
        self.obstacle: str | None = None
        """A short proof that there is no solution."""
        self.engines: dict[str, EngineResult] = {}
        self.entered: dict[str, float] = {}
        """When each engine began."""
        self.trusted: dict[str, list[str]] = {}
        """By engine, the user's code on which its bounds rely."""
        self.evidence: list[Evidence] = []
        self.checked = False
        """See `Result.checked`."""
        self.unchecked = ""
        """See `Result.unchecked`."""
        self.moves: Sequence[str] | None = None
        """The cheapest plan that has been replayed."""
        self.moves_cost: int | None = None
        self.notes = list(puzzle.notes)

    def enter(self, name: str) -> None:
        """Record that an engine has started. A restarted engine keeps its earlier bounds."""
        earlier = self.engines.get(name, EngineResult())
        self.engines[name] = replace(earlier, stopped="", _cause=None)
        self.entered[name] = time.monotonic()

    def seconds(self, name: str) -> float:
        return time.monotonic() - self.entered[name]

    def replayed(self, name: str, plan: Plan | Positions) -> Sequence[str]:
        """Replay an engine's plan on the plain rules, and return the names of its moves."""
        try:
            moves = audit.replayed(self.puzzle, self.reduction, plan)
            tidied = self.puzzle.notation.tidied(moves)
            if tidied != moves:
                task_audit.replay(self.puzzle, tidied)
        except InternalError as error:
            raise InternalError(f"{name}: {error}") from None
        return tidied

    def record(
        self, name: str, report: Report, moves: Sequence[str] | None, seconds: float
    ) -> None:
        """Record a Report. Its own plan is ignored in favour of `moves`, from `replayed`."""
        if report.evidence is not None:
            self.evidence.append(report.evidence)
            return
        for warning in report.warnings:
            if f"{name}: {warning}" not in self.notes:
                self.notes.append(f"{name}: {warning}")
        old = self.engines[name]
        moves_cost = None if moves is None else sum(self.puzzle.plain.costs_along(moves))
        cost, length = old.cost, old.length
        if report.length is not None:  # only an engine for unit costs leaves its plan unlisted
            cost = length = report.length
        if moves is not None and _is_cheaper(moves_cost, cost):
            cost, length = moves_cost, len(moves)
        bound = max(old.lower_bound, report.lower_bound)
        unsolvable = report.unsolvable or old.status == "unsolvable"
        if unsolvable and length is not None:
            raise InternalError(f"{name} has a plan and also says that there is none")
        horizons = (*old.horizons, report.horizon) if report.horizon else old.horizons
        status = status_of(bound, cost, unsolvable)
        note = report.note or old.note
        new = EngineResult(status, bound, length, seconds, horizons, note, cost=cost)
        engines = self.engines | {name: new}
        cross_check({self._label(who): found for who, found in engines.items()})
        if _is_cheaper(moves_cost, self.moves_cost):
            self.moves, self.moves_cost = moves, moves_cost
        self.engines = engines

    def _label(self, name: str) -> str:
        trusted = self.trusted.get(name)
        return f"{name} with {' and '.join(trusted)}" if trusted else name

    def ended(self, name: str, stop: Stop, cpu_seconds: float | None) -> None:
        """Record an engine's last message."""
        self.stopped(name, stop)
        self.engines[name] = replace(self.engines[name], cpu_seconds=cpu_seconds)

    def stopped(self, name: str, stop: Stop) -> None:
        """Record why an engine has no verdict. A later cause does not replace the first."""
        engine = self.engines[name]
        if not engine.is_decided and not engine.stopped:
            self.engines[name] = replace(
                engine, seconds=self.seconds(name), stopped=str(stop), _cause=stop.cause
            )

    @property
    def cost(self) -> int | None:
        costs = [engine.cost for engine in self.engines.values()]
        return min((cost for cost in costs if cost is not None), default=None)

    @property
    def plan(self) -> Sequence[str] | None:
        """The best replayed plan, or None if an engine proved a shorter one without its moves."""
        return self.moves if self.moves_cost == self.cost else None

    @property
    def length(self) -> int | None:
        return self.cost if self.plan is None else len(self.plan)

    @property
    def lower_bound(self) -> int:
        return max((engine.lower_bound for engine in self.engines.values()), default=0)

    @property
    def status(self) -> Status:
        denied = any(engine.status == "unsolvable" for engine in self.engines.values())
        return status_of(self.lower_bound, self.cost, denied or self.obstacle is not None)

    @property
    def is_decided(self) -> bool:
        return self.status in DECIDED

    @property
    def provers(self) -> list[str]:
        """The engines that each reached the verdict alone."""
        return [name for name, engine in self.engines.items() if engine.is_decided]

    @property
    def is_cross_checked(self) -> bool:
        return len({ENGINES[name].method for name in self.provers}) > 1

    def result(self) -> Result:
        plan = self.plan
        is_listed = plan is not None and len(plan) <= MAX_LISTED
        return Result(
            puzzle=self.puzzle.name,
            status=self.status,
            length=self.length,
            lower_bound=self.lower_bound,
            moves=tuple(plan or ()) if is_listed else None,
            cross_checked=self.is_cross_checked,
            engines=dict(self.engines),
            reason=self._reason(),
            replayed=plan is not None,
            rules=self.puzzle.rules,
            frozen=self._frozen(),
            notes=(*self.notes, *self.puzzle.plain.notes_on_search()),
            _puzzle=self.puzzle,
            cost=self.cost,
            rests_on=self._rests_on(),
            assumed=self.puzzle.assumed,
            about=self.puzzle.about,
            checked=self.checked,
            unchecked="" if self.is_cross_checked else self.unchecked,
        )

    def _rests_on(self) -> tuple[str, ...]:
        """The user's code that every engine with the best bound relies on."""
        if self.status == "unsolvable":
            holders = self.provers
        else:
            bound = self.lower_bound
            holders = [name for name, own in self.engines.items() if own.lower_bound == bound > 0]
        if not holders:
            return ()
        first, *others = (self.trusted.get(name, []) for name in holders)
        return tuple(part for part in first if all(part in other for other in others))

    def _reason(self) -> str | None:
        if self.status != "unsolvable":
            return None
        return self.obstacle or self.engines[self.provers[0]].note

    def _frozen(self) -> str | None:
        if self.obstacle or not self.reduction:
            return None
        return frozen_words(self.puzzle, self.reduction)


def _is_cheaper(cost: int | None, other: int | None) -> bool:
    """None stands for no plan."""
    return cost is not None and (other is None or cost < other)


def cross_check(engines: Mapping[str, EngineResult]) -> None:
    """Raise InternalError if any engine's bound contradicts any plan, its own included."""
    for (finder, found), (denier, denial) in product(engines.items(), repeat=2):
        if found.cost is None:
            continue
        if denial.status == "unsolvable":
            says = "there is none"
        elif denial.lower_bound > found.cost:
            says = f"any takes at least {denial.lower_bound}"
        else:
            continue
        size = f"{found.length} moves" if found.cost == found.length else f"cost {found.cost}"
        who = "itself" if denier == finder else denier
        raise InternalError(
            f"the engines disagree: {finder} has a plan of {size}, and {who} says that {says}"
        )
