"""`explore`: every position that can be reached, every shortest solution, and the hardest start."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from saitan.api.exploration import Exploration, Hardest
from saitan.api.results import Interrupted
from saitan.models.argument_types import expect_types
from saitan.models.errors import InputError, InternalError
from saitan.models.puzzle import Puzzle
from saitan.models.reduction import Reduction
from saitan.processes.child import Ended
from saitan.processes.limits import Limits, Progress, silent
from saitan.processes.stops import Cause, LimitReachedError, Stop
from saitan.processes.supervisor import Supervisor
from saitan.proving import audit, preparing
from saitan.proving.preparing import PuzzleLike
from saitan.solvers.engine import Plan
from saitan.solvers.search.census import Farthest, Layer
from saitan.solvers.search.counting import Deeper, NoPlan
from saitan.solvers.search.hardest import AllMeasured, Measured, Route
from saitan.solvers.search.shortest import MorePlans, Shortest

MAX_SOLUTIONS = 10_000


class Mode(NamedTuple):
    """A search of a Task, the same on plain rules, and the messages that end either at once."""

    on_task: str
    on_plain_rules: str
    last: tuple[type, ...]


WHOLE = Mode("search.census:run", "plain_census:run", (Farthest,))
COUNT = Mode("search.counting:run", "plain_census:run_to_the_goal", (NoPlan,))
HARDEST = Mode("search.hardest:run", "plain_census:run_and_measure", (AllMeasured,))


def explore(
    puzzle: PuzzleLike,
    *,
    solutions: int = 0,
    count: bool = False,
    hardest: bool = False,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    progress: Progress = silent,
) -> Exploration:
    """Search the whole space, and list the first `solutions` shortest solutions.

    With `count`, search only far enough to count them. With `hardest`, also measure each
    position's distance to the goal.
    """
    supervisor = Supervisor(Limits(time_limit, memory_limit), progress)
    expect_types(solutions=solutions)
    if not 0 <= solutions <= MAX_SOLUTIONS:
        raise InputError(f"from 0 to {MAX_SOLUTIONS:,} solutions can be listed, not {solutions}")
    if count and hardest:
        raise InputError("give --count or --hardest, not both; --hardest counts the solutions too")
    mode = WHOLE
    if count:
        mode = COUNT
    if hardest:
        mode = HARDEST
    explorer = _Explorer(preparing.read(supervisor, puzzle), supervisor, mode, solutions)
    with supervisor:
        try:
            return explorer.result(explorer.run())
        except LimitReachedError as error:
            return explorer.result(error.stop)
        except KeyboardInterrupt:
            raise Interrupted(explorer.result(Stop(Cause.INTERRUPT))) from None


class _Explorer:
    """Runs a search, checks what it says on the plain rules, and keeps what is established."""

    def __init__(
        self, puzzle: Puzzle[Any], supervisor: Supervisor, mode: Mode, wanted: int
    ) -> None:
        self.puzzle = puzzle
        self.supervisor = supervisor
        self.mode = mode
        self.wanted = wanted
        self.found = Exploration(
            puzzle.name, assumed=puzzle.assumed, _inputs=puzzle.files, _measures=mode is HARDEST
        )
        self.histogram: list[int] = []
        self.states = 0
        self.lower_bound = 0
        self.to_goal: list[tuple[int, int]] = []
        """So far. It enters the result only once it is whole."""
        self.listed: list[tuple[tuple[str, ...], tuple[str, ...]]] = []
        """The solutions so far, each by its moves' names and as people should see it."""
        self.is_impossible = False
        self.reduction: Reduction | None = None

    def run(self) -> Stop | None:
        """Why the search stopped early, if it did."""
        self._refuse_costs()
        if self.puzzle.has_task:
            self.reduction = self._reduced()
        if self.is_impossible and self.mode is COUNT:
            return None
        for message in self._search():
            if isinstance(message, Ended):
                return message.stop
            self._take(message)
            if isinstance(message, self.mode.last):
                break
        return None

    def result(self, stop: Stop | None) -> Exploration:
        found = self.found
        count = found.shortest_solutions
        if self.is_impossible or (stop is None and found.cost is None):
            count = 0
        if count == 0 and self.mode is HARDEST:
            found = replace(found, solvable=0)
        listed = list(self.listed)  # work that was cut short may still be adding one
        return replace(
            found,
            solutions=tuple(moves for moves, _ in listed),
            _shown=tuple(shown for _, shown in listed),
            shortest_solutions=count,
            unique=None if count is None else count == 1,
            states=None if self.mode is COUNT else self.states,
            histogram=tuple(self.histogram),
            partial=stop is not None,
            stopped=str(stop or ""),
            _lower_bound=self.lower_bound,
        )

    def _refuse_costs(self) -> None:
        puzzle = self.puzzle
        if puzzle.has_costs and self.mode is not HARDEST:
            raise InputError(
                f"{puzzle.name}: explore counts moves, and this puzzle has costs; "
                f"{puzzle.advice_on_costs}. Only --hardest measures by cost"
            )
        if puzzle.has_costs and self.wanted:
            raise InputError(
                f"{puzzle.name}: solutions are listed by their moves, and this puzzle has costs; "
                f"{puzzle.advice_on_costs}"
            )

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

    def _search(self) -> Iterator[object]:
        # One shortest solution is replayed in any case. With costs, none is of interest.
        plans = 0 if self.puzzle.has_costs else max(self.wanted, 1)
        if self.reduction is None:
            target = f"saitan.solvers.{self.mode.on_plain_rules}"
            return self.supervisor.stream("search", target, (self.puzzle, plans), here=True)
        target = f"saitan.solvers.{self.mode.on_task}"
        return self.supervisor.stream("search", target, (self.reduction.task, plans))

    def _take(self, message: object) -> None:
        progress = partial(self.supervisor.progress, "search")
        if isinstance(message, Layer):
            self.histogram.append(message.states)
            self.states += message.states
            depth = len(self.histogram) - 1
            self.lower_bound = 0 if self.puzzle.has_costs else depth
            progress(f"depth {depth}, {self.states:,} states")
        elif isinstance(message, Deeper):
            self.lower_bound = message.lower_bound
            progress(message.progress)
        elif isinstance(message, Measured):
            self.to_goal.append((message.distance, message.states))
            progress(f"{message.distance} from the goal, of {self.states:,} states")
        elif isinstance(message, Shortest):
            self.found = self.supervisor.do("replaying", partial(self._with_count, message))
            if self.wanted:
                self.supervisor.do("listing", partial(self._list, [message.plan]))
        elif isinstance(message, MorePlans):
            # The search can be far ahead, and each of these phases is too short to be watched.
            if time.monotonic() >= self.supervisor.limits.deadline:
                raise LimitReachedError(Stop(Cause.TIME_LIMIT))
            self.supervisor.do("listing", partial(self._list, message.plans))
            progress(f"{len(self.listed):,} solutions listed")
        elif isinstance(message, Farthest):
            self.found = self.supervisor.do("replaying", partial(self._with_farthest, message))
        elif isinstance(message, AllMeasured):
            self.found = self.supervisor.do("replaying", partial(self._with_hardest, message))

    def _moves(self, plan: Plan) -> tuple[str, ...]:
        return tuple(audit.as_moves(self.puzzle, self.reduction, plan))

    def _replay(self, solution: tuple[str, ...]) -> None:
        if self.is_impossible:
            raise InternalError("the search solved a puzzle that was shown unsolvable")
        audit.replay(self.puzzle, solution)

    def _with_count(self, shortest: Shortest) -> Exploration:
        self._replay(self._moves(shortest.plan))
        return replace(
            self.found,
            length=shortest.length,
            cost=shortest.length,
            shortest_solutions=shortest.solutions,
        )

    def _list(self, plans: Sequence[Plan]) -> None:
        for moves in map(self._moves, plans):
            self.listed.append((moves, self._shown(moves)))

    def _shown(self, plan: tuple[str, ...]) -> tuple[str, ...]:
        in_one_line = self.puzzle.in_one_line(plan)
        if in_one_line:
            return (in_one_line,)
        if self.puzzle.shows_names:
            return plan
        return tuple(map(self.puzzle.spell, self.puzzle.positions(plan), plan))

    def _with_farthest(self, farthest: Farthest) -> Exploration:
        diagrams = []
        for path in farthest.paths:
            *_, end = self.puzzle.positions(self._moves(path))
            diagrams.append(self.puzzle.diagram(end))
        return replace(self.found, farthest=tuple(diagrams))

    def _with_hardest(self, measured: AllMeasured) -> Exploration:
        if not self.puzzle.has_costs and measured.start_distance != self.found.length:
            raise InternalError("the searches from the start and from the goal disagree")
        if not measured.hardest:
            return self.found
        distance, count = self.to_goal[-1]
        positions, lengths = zip(
            *(self._confirmed(route, distance) for route in measured.hardest), strict=True
        )
        diagrams = tuple(map(self.puzzle.diagram, positions))
        return replace(
            self.found,
            cost=measured.start_distance,
            solvable=sum(states for _, states in self.to_goal),
            to_goal=tuple(self.to_goal),
            hardest=Hardest(lengths[0], count, diagrams, distance, self.puzzle, positions),
        )

    def _confirmed(self, route: Route, distance: int) -> tuple[Any, int]:
        """Play a route on the plain rules. Gives its hardest position, and the moves from there."""
        path = self._moves(route.path)
        whole = self._moves(route.whole)
        self._replay(whole)
        plan = whole[len(path) :]
        if sum(map(self.puzzle.cost, plan)) != distance:
            raise InternalError(f"the plan from a hardest position does not cost {distance}")
        *_, position = self.puzzle.positions(path)
        return position, len(plan)
