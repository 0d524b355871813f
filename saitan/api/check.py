"""`saitan.check`: run the checker on a certificate, within limits and with progress."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from saitan.certificates import tie
from saitan.certificates.checker import archive
from saitan.certificates.checker.rejection import Refused, Rejected
from saitan.models.argument_types import expect_types
from saitan.models.errors import InputError
from saitan.models.puzzle import Puzzle
from saitan.output.data import as_json
from saitan.processes.limits import Limits, Progress, silent
from saitan.processes.stops import Cause, LimitReachedError, Stop
from saitan.processes.supervisor import Supervisor

if TYPE_CHECKING:
    from saitan.proving.preparing import PuzzleLike


@dataclass(frozen=True)
class Check:
    """The result of `check`.

    `start`, `goal` and `rules` describe the puzzle that was checked. `puzzle` is only the label
    that the certificate gives, and is not checked.
    """

    accepted: bool = False
    puzzle: str | None = None
    length: int | None = None
    """The optimal plan's length; None if the puzzle is unsolvable or the certificate rejected."""
    status: str | None = None
    """`optimal` or `unsolvable`, once accepted."""
    evidence: str | None = None
    reason: str | None = None
    """Why it was rejected."""
    start: str | None = None
    goal: str | None = None
    rules: str | None = None
    stopped: str = ""
    """Why it was neither accepted nor rejected."""
    cost: int | None = None
    """The proved optimum. Where every move costs 1, it equals `length`."""
    digest: str | None = None
    """The digest of the Task, once accepted. The checker prints the same when it is run alone."""
    assumed: tuple[str, ...] = ()
    """What was assumed in reading the caller's `puzzle`, to match it with the certificate."""
    about: str = ""
    """The rules in their author's own words. Nothing checks them."""
    _proves: str | None = field(default=None, repr=False, compare=False)
    """The name of the caller's own puzzle, once the certificate is accepted as a proof of it."""
    _has_costs: bool = field(default=False, repr=False, compare=False)
    _describe_cost: Callable[[int], str] = field(default=str, repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.accepted

    def to_json(self) -> dict[str, Any]:
        return as_json(self)

    def _repr_html_(self) -> str:
        from saitan.output import notebook

        heading = "Undecided" if self.stopped else "Accepted" if self.accepted else "Rejected"
        ends = [("start", self.start or ""), ("goal", self.goal or "")]
        return notebook.card(
            self, heading, notebook.diagrams(ends), drawn=("start", "goal", "about")
        )


def check(
    path: str | Path,
    *,
    puzzle: "PuzzleLike | None" = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    progress: Progress = silent,
) -> Check:
    """Accept or reject a certificate, or say that the time ran out.

    Args:
        path: the certificate, as `prove` wrote it.
        puzzle: as for `prove`. If it is given, a proof about anything else is rejected. A proof
            about a puzzle from `from_rules` cannot be checked without it.
        time_limit, memory_limit, progress: as for `prove`.

    The result is true only if it is accepted. Raises InputError if the file is unreadable, or
    past a limit of size or memory.
    """
    supervisor = Supervisor(Limits(time_limit, memory_limit), progress)
    expect_types(path=path)
    checker = _CheckerRun(supervisor.limits.memory_mb)
    try:
        wanted = None if puzzle is None else _read(supervisor, puzzle)
        return supervisor.do("check", partial(checker.run, path, wanted), detail=checker.detail)
    except Refused as error:
        raise InputError(f"{path}: {error}") from None
    except Rejected as error:
        return replace(checker.found, reason=str(error))
    except LimitReachedError as error:
        if error.stop.cause is Cause.TIME_LIMIT:
            return replace(checker.found, stopped=str(Stop(Cause.TIME_LIMIT)))
        limit = supervisor.limits.memory_mb
        raise InputError(f"{path}: checking it needs over {limit:g} MB of memory") from None


def _read(supervisor: Supervisor, puzzle: "PuzzleLike") -> Puzzle[Any]:
    from saitan.proving import preparing  # it loads the importers, which a certificate never needs

    return preparing.read(supervisor, puzzle)


class _CheckerRun:
    """One run of the checker, with its progress and what it has read so far."""

    def __init__(self, memory_mb: float) -> None:
        self.memory_mb = memory_mb
        self.found = Check()
        self.doing = ("files opened", 0)

    def run(self, path: str | Path, wanted: Puzzle[Any] | None) -> Check:
        with archive.opened(path, self._tick, self.memory_mb) as members:
            proved = tie.confirm(members, wanted, self._describe)
        return replace(
            self.found,
            accepted=True,
            length=proved.length,
            cost=proved.cost,
            status="unsolvable" if proved.length is None else "optimal",
            evidence=proved.kind,
            digest=proved.digest,
            assumed=wanted.assumed if wanted else (),
            _proves=wanted.name if wanted else None,
        )

    def _describe(self, puzzle: Puzzle[Any]) -> None:
        self.found = Check(
            puzzle=puzzle.name,
            start=puzzle.view.diagram(puzzle.plain.start),
            goal=puzzle.view.goal_diagram(),
            rules=puzzle.rules,
            about=puzzle.about,
            _has_costs=puzzle.has_costs,
            _describe_cost=puzzle.view.describe_cost,
        )

    def _tick(self, doing: str, done: int) -> None:
        self.doing = doing, done

    def detail(self) -> str:
        doing, done = self.doing
        return f"{doing}: {done:,}"
