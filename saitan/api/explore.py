"""`explore`: every position that can be reached, every shortest solution, and the hardest start."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from saitan.api.exploration import Exploration, Hardest
from saitan.models.argument_types import expect_types
from saitan.models.errors import InputError, InternalError
from saitan.models.puzzle import Puzzle
from saitan.models.reduction import Reduction
from saitan.models.replay import task_audit
from saitan.output.words import WITHOUT_COSTS
from saitan.processes.child import Ended
from saitan.processes.limits import Limits, Progress, silent
from saitan.processes.stops import Cause, Interrupted, LimitReachedError, Stop
from saitan.processes.supervisor import Supervisor
from saitan.proving import audit, preparing
from saitan.proving.preparing import PuzzleLike
from saitan.solvers.engine import Plan
from saitan.solvers.search.census import messages

MAX_SOLUTIONS = 10_000
CENSUS_OF_RULES = "saitan.solvers.search.census.run:run"
CENSUS_OF_A_TASK = "saitan.solvers.search.census.of_a_task:run"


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
    """Count the positions that can be reached from the start, and the shortest solutions.

    Args:
        puzzle, progress: as for `prove`.
        solutions: how many shortest solutions to list, from 0 to 10,000.
        count: only count the shortest solutions, and list them if asked. This is far faster, but
            the result has no `states`, `histogram` or `farthest`.
        hardest: also find each position's distance to the goal, and the positions where that is
            greatest. A puzzle with costs needs this. It cannot be combined with `count`.
        time_limit, memory_limit: in seconds and MB. At a limit the result is marked `partial`, and
            holds what was established so far.

    Ctrl-C raises `Interrupted`, whose `result` is the partial Exploration.
    """
    supervisor = Supervisor(Limits(time_limit, memory_limit), progress)
    expect_types(solutions=solutions)
    if not 0 <= solutions <= MAX_SOLUTIONS:
        raise InputError(f"from 0 to {MAX_SOLUTIONS:,} solutions can be listed, not {solutions}")
    if count and hardest:
        raise InputError("give --count or --hardest, not both; --hardest counts the solutions too")
    try:
        read = preparing.read(supervisor, puzzle)
        subject = supervisor.do("compiling", read.without_projection)
    except LimitReachedError as error:
        name = preparing.name_of(puzzle)
        states = None if count else 0
        return Exploration(name, states=states, stopped=str(error.stop), _hardest_asked=hardest)
    explorer = _Explorer(subject, supervisor, solutions, count, hardest)
    with supervisor:
        try:
            return explorer.result(explorer.run())
        except LimitReachedError as error:
            return explorer.result(error.stop)
        except KeyboardInterrupt:
            raise Interrupted(explorer.result(Stop(Cause.INTERRUPT))) from None


class _Explorer:
    """Runs the census, replays its plans on the plain rules, and keeps what is established."""

    def __init__(
        self, puzzle: Puzzle[Any], supervisor: Supervisor, wanted: int, count: bool, hardest: bool
    ) -> None:
        self.puzzle = puzzle
        self.supervisor = supervisor
        self.wanted = wanted
        self.count_only = count
        self.hardest = hardest
        self.found = Exploration(
            puzzle.name, assumed=puzzle.assumed, _inputs=puzzle.files, _hardest_asked=hardest
        )
        self.histogram: list[int] = []
        self.states = 0
        self.lower_bound = 0
        self.listed: list[tuple[tuple[str, ...], tuple[str, ...]]] = []
        """The solutions so far, each as its moves' names and in the family's notation."""
        self.is_impossible = False
        self.reduction: Reduction | None = None

    def run(self) -> Stop | None:
        """Returns why the census stopped early, or None if it finished."""
        self._refuse_costs()
        if self.puzzle.has_task:
            self.reduction = self._reduced()
        if self.is_impossible and self.count_only:
            return None
        # One shortest solution is always replayed. With costs, solutions are not counted at all.
        plans = 0 if self.puzzle.has_costs else max(self.wanted, 1)
        subject = self.puzzle if self.reduction is None else self.reduction.task
        limits = self.supervisor.limits
        request = messages.Request(
            subject, plans, self.count_only, self.hardest, limits.usable_memory_mb, limits.cores
        )
        census = CENSUS_OF_RULES if subject is self.puzzle else CENSUS_OF_A_TASK
        # A user's functions must run in this process: another would import their modules afresh.
        for message in self.supervisor.stream(
            "search", census, request, here=subject is self.puzzle
        ):
            if isinstance(message, Ended):
                return message.stop
            self._take(message)
        return None

    def result(self, stop: Stop | None) -> Exploration:
        found = self.found
        count = found.shortest_solutions
        if self.is_impossible or (stop is None and found.cost is None):
            count = 0
        if count == 0 and self.hardest:
            found = replace(found, solvable=0)
        listed = list(self.listed)  # a copy, since an interrupted phase may still add to it
        return replace(
            found,
            solutions=tuple(moves for moves, _ in listed),
            _shown=tuple(shown for _, shown in listed),
            shortest_solutions=count,
            unique=None if count is None else count == 1,
            states=None if self.count_only else self.states,
            histogram=tuple(self.histogram),
            partial=stop is not None,
            stopped=str(stop or ""),
            _lower_bound=self.lower_bound,
        )

    def _refuse_costs(self) -> None:
        puzzle = self.puzzle
        if puzzle.has_costs and not self.hardest:
            raise InputError(
                f"{puzzle.name}: explore counts moves, and this puzzle has costs; "
                f"{WITHOUT_COSTS}. Only --hardest measures by cost"
            )
        if puzzle.has_costs and self.wanted:
            raise InputError(
                f"{puzzle.name}: solutions are listed by their moves, and this puzzle has costs; "
                f"{WITHOUT_COSTS}"
            )

    def _reduced(self) -> Reduction:
        puzzle = self.puzzle
        reduction = preparing.reduced(self.supervisor, puzzle)
        self.supervisor.do("justifying", partial(task_audit.survey, puzzle))
        obstacle = self.supervisor.do("justifying", puzzle.plain.obstacle)
        self.is_impossible = bool(obstacle or reduction.obstacle())
        self.found = replace(
            self.found,
            estimate=puzzle.encoding.count_arrangements(list(reduction.kept)),
            frozen=preparing.frozen_words(puzzle, reduction),
        )
        return reduction

    def _take(self, message: messages.Message) -> None:
        progress = partial(self.supervisor.progress, "search")
        self._refuse_costs()  # a user's function may show its first cost far from the start
        if isinstance(message, messages.Layer):
            self.histogram.append(message.states)
            self.states += message.states
            depth = len(self.histogram) - 1
            self.lower_bound = 0 if self.puzzle.has_costs else depth
            progress(f"depth {depth}, {self.states:,} states")
        elif isinstance(message, messages.Status):
            self.lower_bound = max(self.lower_bound, message.lower_bound)
            progress(message.line)
        elif isinstance(message, messages.Symmetric):
            self.found = replace(self.found, symmetries=message.order)
        elif isinstance(message, messages.Shortest) and not self.puzzle.has_costs:
            self.found = self.supervisor.do("replaying", partial(self._with_count, message))
            if self.wanted:
                self.supervisor.do("listing", partial(self._list, [message.plan]))
        elif isinstance(message, messages.MorePlans):
            # Many messages may be queued, and each phase is too short for the limit to stop it.
            if time.monotonic() >= self.supervisor.limits.deadline:
                raise LimitReachedError(Stop(Cause.TIME_LIMIT))
            self.supervisor.do("listing", partial(self._list, message.plans))
            progress(f"{len(self.listed):,} solutions listed")
        elif isinstance(message, messages.Farthest):
            self.found = self.supervisor.do("replaying", partial(self._with_farthest, message))
        elif isinstance(message, messages.Distances):
            self.found = self.supervisor.do("replaying", partial(self._with_hardest, message))

    def _moves(self, plan: Plan) -> tuple[str, ...]:
        return tuple(audit.as_moves(self.puzzle, self.reduction, plan))

    def _replay(self, solution: tuple[str, ...]) -> None:
        if self.is_impossible:
            raise InternalError("the search solved a puzzle that was shown unsolvable")
        task_audit.replay(self.puzzle, solution)

    def _with_count(self, shortest: messages.Shortest) -> Exploration:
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
        in_one_line = self.puzzle.notation.in_one_line(plan)
        if in_one_line:
            return (in_one_line,)
        if self.puzzle.notation.shows_names:
            return plan
        return tuple(map(self.puzzle.notation.spell, self.puzzle.plain.positions(plan), plan))

    def _with_farthest(self, farthest: messages.Farthest) -> Exploration:
        diagrams = []
        for path in farthest.paths:
            *_, end = self.puzzle.plain.positions(self._moves(path))
            diagrams.append(self.puzzle.view.diagram(end))
        return replace(self.found, farthest=tuple(diagrams))

    def _with_hardest(self, measured: messages.Distances) -> Exploration:
        if not self.puzzle.has_costs and measured.of_start != self.found.length:
            raise InternalError("the searches from the start and from the goal disagree")
        distance, count = measured.histogram[-1]
        positions, lengths = zip(
            *(self._confirmed(route, distance) for route in measured.hardest), strict=True
        )
        diagrams = tuple(map(self.puzzle.view.diagram, positions))
        return replace(
            self.found,
            cost=measured.of_start,
            solvable=sum(states for _, states in measured.histogram),
            to_goal=tuple(measured.histogram),
            hardest=Hardest(lengths[0], count, diagrams, distance, self.puzzle, positions),
        )

    def _confirmed(self, route: messages.Route, distance: int) -> tuple[Any, int]:
        """Replay a route. Returns its hardest position, and the number of moves from there."""
        path = self._moves(route.path)
        whole = self._moves(route.whole)
        self._replay(whole)
        plan = whole[len(path) :]
        if sum(list(self.puzzle.plain.costs_along(whole))[len(path) :]) != distance:
            raise InternalError(f"the plan from a hardest position does not cost {distance}")
        *_, position = self.puzzle.plain.positions(path)
        return position, len(plan)
