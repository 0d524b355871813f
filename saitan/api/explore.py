"""`explore`: every position that can be reached, every shortest solution, and the hardest start."""

import time
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, cast

from saitan.api.exploration import Exploration, Group, Hardest
from saitan.exploring import distinct as grouping
from saitan.exploring.census import census
from saitan.models.argument_types import expect_types
from saitan.models.errors import InputError, InternalError
from saitan.models.families.function_puzzle.rules import FunctionRules
from saitan.models.puzzle import Puzzle
from saitan.models.reduction import Reduction
from saitan.models.replay import task_audit
from saitan.models.task import State
from saitan.output.words import WITHOUT_COSTS, steps
from saitan.processes.limits import Limits, Progress, silent
from saitan.processes.stops import Cause, Interrupted, LimitReachedError, Stop
from saitan.processes.supervisor import Supervisor
from saitan.proving import audit, preparing
from saitan.proving.preparing import PuzzleLike
from saitan.solvers.engine import Plan
from saitan.solvers.search.census import messages

MAX_SOLUTIONS = 10_000
MAX_GROUPS = 1000  # listed in a result
MAX_ON_SHORTEST = 200_000  # positions, for grouping the solutions


def explore(
    puzzle: PuzzleLike,
    *,
    solutions: int = 0,
    count: bool = False,
    hardest: bool = False,
    distinct: bool = False,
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
        distinct: also group the shortest solutions by the multiset of their moves' names. Without
            `hardest`, it implies `count`.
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
    count = only_counts(count, hardest, distinct)
    try:
        read = preparing.read(supervisor, puzzle)
        subject = supervisor.do("compiling", read.without_projection)
    except LimitReachedError as error:
        name = preparing.name_of(puzzle)
        states = None if count else 0
        return Exploration(name, states=states, stopped=str(error.stop), _hardest_asked=hardest)
    explorer = _Explorer(subject, supervisor, solutions, count, hardest, distinct)
    with supervisor:
        try:
            explorer.run()
            return explorer.result(None)
        except LimitReachedError as error:
            return explorer.result(error.stop)
        except KeyboardInterrupt:
            raise Interrupted(explorer.result(Stop(Cause.INTERRUPT))) from None


def only_counts(count: bool, hardest: bool, distinct: bool) -> bool:
    """Whether these options leave out the positions that are on no shortest solution."""
    return count or (distinct and not hardest)


class _Explorer:
    """Runs the census, replays its plans on the plain rules, and keeps what is established."""

    def __init__(
        self,
        puzzle: Puzzle[Any],
        supervisor: Supervisor,
        solutions_to_list: int,
        count: bool,
        hardest: bool,
        distinct: bool,
    ) -> None:
        self.puzzle = puzzle
        self.supervisor = supervisor
        self.solutions_to_list = solutions_to_list
        self.count_only = count
        self.hardest = hardest
        self.distinct = distinct
        self.depths: Mapping[Hashable, int] | None = None
        """The depth of each state on a shortest solution, if the solutions are to be grouped."""
        self.found = Exploration(
            puzzle.name,
            assumed=puzzle.assumed,
            _inputs=puzzle.files,
            _public_name=puzzle.public_name,
            _hardest_asked=hardest,
        )
        self.histogram: list[int] = []
        self.states = 0
        self.lower_bound = 0
        self.listed: list[tuple[tuple[str, ...], tuple[str, ...]]] = []
        """The solutions so far, each as its moves' names and in the family's notation."""
        self.is_unsolvable = False
        self.reduction: Reduction | None = None

    def run(self) -> None:
        """Raises LimitReachedError if it is stopped."""
        self._refuse_costs()
        if self.puzzle.has_task:
            self.reduction = self._reduced()
        if self.is_unsolvable and self.count_only:
            return
        asked = {
            # One shortest solution is always replayed. With costs, none is counted at all.
            "plans": 0 if self.puzzle.has_costs else max(self.solutions_to_list, 1),
            "count_only": self.count_only,
            "hardest": self.hardest,
            "most_on_shortest": MAX_ON_SHORTEST if self.distinct else 0,
        }
        for message in census(self.puzzle, self.reduction, self.supervisor, **asked):
            self._take(message)
        if self.depths is not None:
            self.supervisor.do("grouping", partial(self._group, self.depths))
        if not self.count_only:
            with suppress(LimitReachedError):  # the census itself is already complete
                self.supervisor.do("counting again", self._count_again)

    def result(self, stop: Stop | None) -> Exploration:
        found = self.found
        count = found.shortest_solutions
        if self.is_unsolvable or (stop is None and found.cost is None):
            count = 0
        if count == 0 and self.hardest:
            found = replace(found, solvable=0)
        if count == 0 and self.distinct:
            found = replace(found, distinct=0, on_shortest=0)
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
        if puzzle.has_costs and (self.solutions_to_list or self.distinct):
            raise InputError(
                f"{puzzle.name}: solutions are told apart by their moves, and this puzzle has "
                f"costs; {WITHOUT_COSTS}"
            )

    def _reduced(self) -> Reduction:
        puzzle = self.puzzle
        reduction = preparing.reduced(self.supervisor, puzzle)
        self.supervisor.do("justifying", partial(task_audit.survey, puzzle))
        obstacle = self.supervisor.do("justifying", puzzle.plain.obstacle)
        self.is_unsolvable = bool(obstacle or reduction.obstacle())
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
            if self.solutions_to_list:
                self.supervisor.do("listing", partial(self._list, [message.plan]))
        elif isinstance(message, messages.OnShortest):
            self.found = replace(self.found, on_shortest=message.states)
            self.depths = message.depths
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
        if self.is_unsolvable:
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

    def _group(self, depths: Mapping[Hashable, int]) -> None:
        """Group the solutions. Each figure is stored at once, since a limit may stop the next."""
        puzzle, reduction = self.puzzle, self.reduction
        if reduction is None:
            graph = grouping.graph_of(puzzle, depths, key=lambda position: position)
        else:
            lifted: dict[Hashable, int] = {
                reduction.lift(cast(State, s)): depths[s] for s in depths
            }
            graph = grouping.graph_of(puzzle, lifted, key=puzzle.encoding.encode)
        if grouping.count_paths(graph) != self.found.shortest_solutions:
            raise puzzle.plain.disagreement("the plain rules give another number of solutions")
        by_name = grouping.ranges(graph, lambda edge: edge.name)
        self.found = replace(
            self.found,
            shared_moves={name: fewest for name, (fewest, _) in by_name.items() if fewest},
            piece_moves=grouping.ranges(graph, lambda edge: edge.piece),
        )
        found = grouping.groups(graph)
        if found is not None:
            listed = (Group(n, (*plan,), self._written(plan)) for n, plan in found[:MAX_GROUPS])
            self.found = replace(self.found, distinct=len(found), groups=tuple(listed))

    def _written(self, plan: Sequence[str]) -> str:
        spelt = [step.spelling for step in steps(self.puzzle, plan)]
        gap = ", " if any(" " in move for move in spelt) else " "
        return self.puzzle.notation.in_one_line(plan) or gap.join(spelt)

    def _count_again(self) -> None:
        from saitan.exploring import second_count  # it loads NumPy

        rules, task = self.puzzle.plain, self.reduction.task if self.reduction else None
        if (task is None and rules.has_costs) or not second_count.is_quick(task, self.histogram):
            return
        if task is not None:
            again = second_count.of_a_task(task)
        else:
            again = second_count.of_functions(cast(FunctionRules[Any], rules), self.states)
        if again != self.histogram:
            raise rules.disagreement("a second search counts other layers than the first")
        self.found = replace(self.found, cross_checked=True)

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
            hardest=Hardest(
                lengths[0],
                count,
                diagrams,
                distance,
                (*measured.solutions,),
                self.puzzle,
                positions,
            ),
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
