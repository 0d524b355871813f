"""A minimal set of goal facts that no plan within a horizon meets together.

Each query is about the unreduced Task with a subset of its goal. The reduction and the pruning are
redone for that subset, so nothing assumes the rest of the goal. The formulation is always a
built-in one, since a user's formulation may have the whole goal in its constraints.

If the goal has alternatives, none of them can be met, so each has a core of its own.
"""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from saitan.models.conditions import implies
from saitan.models.errors import InternalError
from saitan.models.puzzle import Puzzle
from saitan.models.reduction import reduce
from saitan.models.task import Condition, State, Task
from saitan.proving import audit
from saitan.proving.trim_audit import check_trim
from saitan.solvers.bounded.cpsat.engine import CpSat
from saitan.solvers.bounded.formulations import resolve
from saitan.solvers.bounded.loop import Outcome, Query
from saitan.solvers.engine import Job
from saitan.solvers.settings import Settings

# Tried first on each query. If there is a plan, this finds one far sooner than the default does.
QUICK_FORMULATION = "basic+potential"
QUICK_PARAMS = {"use_sat_inprocessing": "false", "max_number_of_conflicts": "5000"}


class UndecidedError(Exception):
    """The solver gave up on a query."""


class CoreSearch:
    """Finds a core by deleting facts from the goal.

    A goal fact is the goal's condition on one variable, and is identified by that variable's
    number.
    """

    def __init__(
        self, puzzle: Puzzle[Any], horizon: int, settings: Settings, refuted: Iterable[Task]
    ) -> None:
        self.puzzle = puzzle
        self.goal: Condition = {}
        """The alternative whose core is being sought."""
        self.query = Query(horizon)
        quick_params = {**QUICK_PARAMS, **settings.params}
        self.quick = Settings(
            model_spec=resolve(QUICK_FORMULATION), seed=settings.seed, params=quick_params
        )
        self.thorough = Settings(seed=settings.seed, params=settings.params)
        self.attained = [puzzle.task.start]
        """States that are known to lie within the horizon."""
        self.refuted = list(refuted)
        """Reduced Tasks with no plan in the horizon. Many subsets reduce to the same one."""
        self.conflict: list[int] = []
        """The smallest set of goal facts so far shown to conflict. Empty until there is one."""
        self.doing = ""

    @property
    def halt(self) -> threading.Event:
        return self.query.stop

    def cores(self) -> list[Condition]:
        """Minimal conflicts, such that each alternative of the goal implies one of them."""
        cores: list[Condition] = []
        for goal in self.puzzle.task.goals:
            if not any(implies(goal, core) for core in cores):
                self.goal = goal
                cores.append({v: goal[v] for v in self._minimal()})
        return cores

    def _minimal(self) -> list[int]:
        """Drop facts from the goal, until dropping any one more would make the rest reachable."""
        whole = list(self.goal)
        if self._can_meet(whole):
            raise InternalError(
                f"horizon {self.query.horizon} was refuted, "
                "but a built-in formulation finds a plan within it"
            )
        self.conflict = whole
        for group in self._groups():
            self._drop_redundant(group)
        return sorted(self.conflict)

    def _groups(self) -> list[list[int]]:
        """The goal facts, grouped by the values that they require, the largest group first.

        Empty squares are therefore dropped before pieces, and a core tends to name pieces.
        """
        groups = defaultdict(list)
        for v, allowed in self.goal.items():
            groups[allowed].append(v)
        return sorted(groups.values(), key=len, reverse=True)

    def _drop_redundant(self, facts: list[int]) -> None:
        """Drop all these facts if the others still conflict. Otherwise try each half.

        A fact that cannot be dropped now is needed in every smaller conflict too.
        """
        others = [v for v in self.conflict if v not in facts]
        try:
            are_needless = not self._can_meet(others, may_give_up=len(facts) > 1)
        except UndecidedError:
            if len(facts) == 1 or self.halt.is_set():
                raise
            are_needless = False  # each half is asked about in its turn
        if are_needless:
            self.conflict = others
        elif len(facts) > 1:
            half = len(facts) // 2
            self._drop_redundant(facts[:half])
            self._drop_redundant(facts[half:])

    def _can_meet(self, facts: Collection[int], may_give_up: bool = False) -> bool:
        """Whether some position that is reachable within the horizon meets all these facts."""
        if any(self._meets(state, facts) for state in self.attained):
            return True
        state = self._state_with(facts, may_give_up)
        if state is None:
            return False
        if not self._meets(state, facts):
            raise InternalError("a plan for a part of the goal does not reach that part")
        self.attained.append(state)
        return True

    def _state_with(self, facts: Collection[int], may_give_up: bool) -> State | None:
        """The state after the solver's plan for these facts. None if it refutes the horizon."""
        self.doing = f"trying {len(facts)} of the {len(self.goal)} goal facts"
        task = replace(self.puzzle.task, goal={v: self.goal[v] for v in facts})
        reduction = reduce(task)
        audit.check_reduction(self.puzzle, reduction, task)
        if reduction.task in self.refuted:
            return None
        outcome = self._decide(reduction.task, self.quick)
        is_worth_more = not (may_give_up and self._has_grown(reduction.task))
        if outcome.tried.status == "unknown" and is_worth_more and not self.halt.is_set():
            outcome = self._decide(reduction.task, self.thorough)
        if outcome.tried.status == "infeasible":
            self.refuted.append(reduction.task)
            return None
        if outcome.plan is None:
            raise UndecidedError
        *_, end = self.puzzle.plain.positions(audit.follow(self.puzzle, reduction, outcome.plan))
        return self.puzzle.encoding.encode(end)

    def _has_grown(self, task: Task) -> bool:
        """Whether this Task has more actions than every refuted one.

        Dropping many facts at once can weaken the reduction so much that two halves are easier.
        """
        return all(len(task.actions) > len(refuted.actions) for refuted in self.refuted)

    def _decide(self, task: Task, settings: Settings) -> Outcome:
        return CpSat(Job(task, settings, justify=check_trim)).decide(self.query)

    def _meets(self, state: State, facts: Collection[int]) -> bool:
        return all(state[v] in self.goal[v] for v in facts)
