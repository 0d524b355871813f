"""`explore`: every position that can be reached, and every shortest solution."""

from collections import deque
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from saitan.api.prove import PuzzleLike, as_puzzle
from saitan.api.results import Interrupted
from saitan.models.errors import InputError, InternalError
from saitan.models.puzzle import Puzzle
from saitan.models.reduction import Reduction
from saitan.output import files, plots
from saitan.output.data import as_json, json_text
from saitan.running import audit
from saitan.running.crew import Crew
from saitan.running.limits import Limits, Progress, silent
from saitan.running.worker import Ended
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

    def to_json(self) -> dict[str, Any]:
        return as_json(self)

    def save(self, path: str | Path) -> None:
        """Write the histogram as `.png`, `.svg` or `.csv`, or everything as `.json`."""
        ending = files.writable(path, ENDINGS).suffix.lower()
        if ending == ".json":
            files.write(path, json_text(self))
        elif ending == ".csv":
            rows = (f"{distance},{count}\n" for distance, count in enumerate(self.histogram))
            files.write(path, "distance,positions\n" + "".join(rows))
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
    limits = Limits(time_limit, memory_limit)
    if not 0 <= solutions <= MAX_SOLUTIONS:
        raise InputError(f"from 0 to {MAX_SOLUTIONS:,} solutions can be listed, not {solutions}")
    puzzle = as_puzzle(puzzle)
    reduction, histogram, states = audit.checked_reduction(puzzle), list[int](), 0
    audit.survey(puzzle)
    frozen = puzzle.describe_frozen(reduction.frozen) if reduction.frozen else None
    found = Exploration(puzzle.name, estimate=puzzle.estimate(list(reduction.kept)), frozen=frozen)
    impossible = bool(puzzle.obstacle() or reduction.obstacle())

    def finished(stopped: str) -> Exploration:
        count = found.shortest_solutions or (0 if impossible or not stopped else None)
        unique = None if count is None else count == 1
        counts = replace(found, states=states, histogram=tuple(histogram), shortest_solutions=count)
        return replace(counts, unique=unique, partial=bool(stopped), stopped=stopped)

    cause = ""
    try:
        with Crew(limits) as crew:
            crew.start(
                "bfs", "saitan.solvers.search.census:run", (reduction.task, max(solutions, 1))
            )
            for _, message in crew.messages():
                if isinstance(message, census.Layer):
                    histogram.append(message.states)
                    states += message.states
                    progress("bfs", f"depth {len(histogram) - 1}, {states:,} states")
                elif isinstance(message, census.Shortest):
                    if impossible:
                        raise InternalError("the search solved a puzzle that was shown unsolvable")
                    plans = [tuple(audit.follow(puzzle, reduction, p)) for p in message.plans]
                    audit.replay(puzzle, plans[0])
                    found = replace(
                        found, length=message.length, solutions=tuple(plans[:solutions])
                    )
                    found = replace(found, shortest_solutions=message.solutions)
                elif isinstance(message, census.Farthest):
                    ends = (_end_of(puzzle, reduction, path) for path in message.paths)
                    found = replace(found, farthest=tuple(ends))
                elif isinstance(message, Ended) and not found.farthest:
                    cause = message.cause
    except KeyboardInterrupt:
        raise Interrupted(finished("it was interrupted")) from None
    return finished(cause)


def _end_of(puzzle: Puzzle[Any], reduction: Reduction, path: list[int]) -> str:
    return puzzle.diagram(deque(puzzle.positions(audit.follow(puzzle, reduction, path)), 1)[0])
