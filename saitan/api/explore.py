"""`explore`: every position that can be reached, and every shortest solution."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from saitan.api.results import Interrupted
from saitan.models.errors import InputError, InternalError
from saitan.models.puzzle import Puzzle
from saitan.models.reduction import Reduction
from saitan.output import files, plots
from saitan.output.data import as_json, csv_text, json_text
from saitan.running import audit, preparing
from saitan.running.limits import Limits, Progress, silent
from saitan.running.preparing import PuzzleLike
from saitan.running.stops import Cause, LimitReachedError, Stop
from saitan.running.supervisor import Supervisor
from saitan.running.worker import Ended
from saitan.solvers import plain_census
from saitan.solvers.search import census

MAX_SOLUTIONS = 10_000
ENDINGS = (*plots.ENDINGS, ".csv", ".json")


@dataclass(frozen=True)
class Exploration:
    """The counts leave out positions that need a move which the reduction dropped."""

    puzzle: str
    length: int | None = None
    shortest_solutions: int | None = None
    """Distinct sequences of positions: 0 if there is no solution, None if that is not known."""
    unique: bool | None = None
    solutions: tuple[tuple[str, ...], ...] = ()
    states: int = 0
    histogram: tuple[int, ...] = ()
    """The number of positions at each distance from the start."""
    farthest: tuple[str, ...] = ()
    """Diagrams of a few positions at the greatest distance."""
    estimate: int | None = None
    """The arrangements of the pieces, legal moves aside."""
    frozen: str | None = None
    partial: bool = True
    stopped: str = ""
    _shown: tuple[tuple[str, ...], ...] = field(default=(), repr=False, compare=False)
    """The solutions as people should see them."""

    def to_json(self) -> dict[str, Any]:
        return as_json(self)

    def save(self, path: str | Path) -> None:
        """Write the histogram as `.png`, `.svg` or `.csv`, or everything as `.json`."""
        ending = files.writable(path, ENDINGS).suffix.lower()
        if ending == ".json":
            files.write(path, json_text(self))
        elif ending == ".csv":
            files.write(path, csv_text([("distance", "positions"), *enumerate(self.histogram)]))
        else:
            title = f"{self.puzzle}: {self.states:,} positions"
            if self.partial:
                title += " (partial)"
            plots.histogram(title, self.histogram, self.length, path)


def explore(
    puzzle: PuzzleLike,
    *,
    solutions: int = 0,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    progress: Progress = silent,
) -> Exploration:
    """Search the whole space, and list the first `solutions` shortest solutions."""
    supervisor = Supervisor(Limits(time_limit, memory_limit), progress)
    if not 0 <= solutions <= MAX_SOLUTIONS:
        raise InputError(f"from 0 to {MAX_SOLUTIONS:,} solutions can be listed, not {solutions}")
    explorer = _Explorer(preparing.read(supervisor, puzzle), supervisor, solutions)
    with supervisor:
        try:
            return explorer.result(explorer.run())
        except LimitReachedError as error:
            return explorer.result(error.stop)
        except KeyboardInterrupt:
            raise Interrupted(explorer.result(Stop(Cause.INTERRUPT))) from None


class _Explorer:
    """Runs the census, and keeps what it has said so far."""

    def __init__(self, puzzle: Puzzle[Any], supervisor: Supervisor, wanted: int) -> None:
        self.puzzle = puzzle
        self.supervisor = supervisor
        self.wanted = wanted
        self.found = Exploration(puzzle.name)
        self.histogram: list[int] = []
        self.states = 0
        self.is_impossible = False
        self.reduction: Reduction | None = None

    def run(self) -> Stop | None:
        """Why the census stopped early, if it did."""
        for message in self._census():
            if isinstance(message, census.Layer):
                self.histogram.append(message.states)
                self.states += message.states
                depth = len(self.histogram) - 1
                self.supervisor.progress("search", f"depth {depth}, {self.states:,} states")
            elif isinstance(message, census.Shortest):
                self.found = self.supervisor.do("replaying", partial(self._with_solutions, message))
            elif isinstance(message, census.Farthest):
                self.found = self.supervisor.do("replaying", partial(self._with_farthest, message))
            elif isinstance(message, Ended) and not self.found.farthest:
                return message.stop
        return None

    def result(self, stop: Stop | None) -> Exploration:
        count = self.found.shortest_solutions
        if count is None and (self.is_impossible or stop is None):
            count = 0
        return replace(
            self.found,
            shortest_solutions=count,
            unique=None if count is None else count == 1,
            states=self.states,
            histogram=tuple(self.histogram),
            partial=stop is not None,
            stopped=str(stop or ""),
        )

    def _census(self) -> Iterator[object]:
        puzzle = self.puzzle
        if puzzle.has_costs:
            raise InputError(
                f"{puzzle.name}: explore counts moves, and this puzzle has costs; "
                f"{puzzle.without_costs}"
            )
        plans = max(self.wanted, 1)  # one is replayed in any case
        if not puzzle.has_task:
            target = f"{plain_census.__name__}:run"
            return self.supervisor.stream("search", target, (puzzle, plans), here=True)
        self.reduction = self._reduced()
        target = f"{census.__name__}:run"
        return self.supervisor.stream("search", target, (self.reduction.task, plans))

    def _reduced(self) -> Reduction:
        puzzle = self.puzzle
        reduction = preparing.reduced(self.supervisor, puzzle)
        self.supervisor.do("justifying", partial(audit.survey, puzzle))
        obstacle = self.supervisor.do("justifying", puzzle.obstacle)
        self.is_impossible = bool(obstacle or reduction.obstacle())
        self.found = replace(
            self.found,
            estimate=puzzle.estimate(list(reduction.kept)),
            frozen=preparing.frozen_words(puzzle, reduction),
        )
        return reduction

    def _with_solutions(self, shortest: census.Shortest) -> Exploration:
        if self.is_impossible:
            raise InternalError("the search solved a puzzle that was shown unsolvable")
        plans = [
            tuple(audit.as_moves(self.puzzle, self.reduction, plan)) for plan in shortest.plans
        ]
        audit.replay(self.puzzle, plans[0])
        return replace(
            self.found,
            length=shortest.length,
            shortest_solutions=shortest.solutions,
            solutions=tuple(plans[: self.wanted]),
            _shown=tuple(map(self._shown, plans[: self.wanted])),
        )

    def _shown(self, plan: tuple[str, ...]) -> tuple[str, ...]:
        in_one_line = self.puzzle.in_one_line(plan)
        if in_one_line:
            return (in_one_line,)
        if self.puzzle.shows_names:
            return plan
        return tuple(map(self.puzzle.spell, self.puzzle.positions(plan), plan))

    def _with_farthest(self, farthest: census.Farthest) -> Exploration:
        diagrams = []
        for path in farthest.paths:
            *_, end = self.puzzle.positions(audit.as_moves(self.puzzle, self.reduction, path))
            diagrams.append(self.puzzle.diagram(end))
        return replace(self.found, farthest=tuple(diagrams))
