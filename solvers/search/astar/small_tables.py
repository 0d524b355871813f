"""Choose and build a few small, additive pattern databases for CP-SAT, from the Task alone.

An abstraction keeps some *parts* of the Task: piece types, or whole variables. Hill climbing adds
the part that raises the start's goal distance most, while the abstraction stays small. Every action
starts with a cost of 1. By saturated cost partitioning, each abstraction takes the costs that it
needs, and the next is chosen under the costs that remain.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

import numpy as np

from saitan.models.task import Task
from saitan.solvers.bounded.pruning.pattern_tables import DEAD_END, Table
from saitan.solvers.search.astar.abstraction import (
    Abstractor,
    Fact,
    TooLargeError,
    by_variable,
    keeping,
)
from saitan.solvers.search.astar.transition_system import Costs, TransitionSystem
from saitan.solvers.search.expander import Expander
from saitan.solvers.search.kernels.state_set import FIRST
from saitan.solvers.search.packing import Packing
from saitan.solvers.search.state_set import StateSet

MAX_STATES = 25_000  # in one database
MOVES_PER_STATE = 20  # on average, at most
FAR_FEWER = 4  # the puzzle itself has at least this many states for each abstract state
MAX_TABLES = 8
# Work is counted in abstract transitions.
WORK = 3_000_000
SETTING_UP = 20_000  # for a database, however small it is
PER_ACTION = 20  # for each database and each of the Task's actions

Pattern = frozenset[int]  # some parts, by number


def small_tables(task: Task) -> list[Table]:
    """Databases of piece types or of variables, whichever give the start the higher bound."""
    most_states = _states_up_to(task, FAR_FEWER * MAX_STATES) // FAR_FEWER
    abstractor = Abstractor(task)
    variables = [[(v, x) for x in task.domain(v)] for v in range(len(task.variables))]
    piece_types = _piece_types(task)
    # With a variable for each cell, a projection on a few cells is too weak.
    choices = [piece_types] if _moves_pieces(task) else [variables, piece_types]
    found = (_HillClimber(abstractor, parts, most_states).tables() for parts in choices)
    return max(found, key=lambda tables: sum(int(table.distances[0]) for table in tables))


def _states_up_to(task: Task, limit: int) -> int:
    """Count the reachable states, so that no database can be the puzzle's own state space."""
    packing = Packing(task)
    expander = Expander(task, packing, task.actions)
    seen = StateSet(packing)
    seen.add(packing.pack([task.start]))
    begin = FIRST
    while begin < seen.end:
        layer, begin = seen.states[begin:], seen.end
        for _, _, after in expander.expand(layer):
            seen.add(after)
            if seen.count >= limit:
                return limit
    return seen.count


def _piece_type(task: Task, v: int, x: int) -> str:
    """Values with one name are one piece type. The cells of a block are named `A.0`, `A.1`..."""
    return task.variables[v].values[x].partition(".")[0]


def _piece_types(task: Task) -> list[list[Fact]]:
    facts = defaultdict(list)
    for v in range(len(task.variables)):
        for x in task.domain(v):
            facts[_piece_type(task, v, x)].append((v, x))
    return list(facts.values())


def _moves_pieces(task: Task) -> bool:
    """Whether there are several piece types, and most actions set two variables or more."""
    moving = sum(len(action.effects) + len(action.conditional) > 1 for action in task.actions)
    return 2 * moving > len(task.actions) and 2 < len(_piece_types(task)) <= len(task.variables)


class _HillClimber:
    def __init__(self, abstractor: Abstractor, parts: Sequence[Sequence[Fact]], most_states: int):
        self.abstractor = abstractor
        self.task = abstractor.task
        self.parts = parts
        self.most_states = most_states
        self.work_left = WORK
        self.systems: dict[Pattern, TransitionSystem | None] = {}
        """None where the abstraction is too large."""
        self.growth = [1.0] * len(parts)
        """The factor by which each part last multiplied an abstraction's states."""

    def tables(self) -> list[Table]:
        tables: list[Table] = []
        left = np.ones(len(self.task.actions), np.int64)  # steps, whatever the actions cost
        while len(tables) < MAX_TABLES and (pattern := self._best(left)):
            system = self.systems[pattern]
            assert system
            distances = system.distances(left)
            shares = np.maximum(system.saturated_costs(distances), 0)
            states = system.packing.rows(system.states[FIRST:])
            distances = np.minimum(distances[FIRST:], DEAD_END)
            tables.append(Table(by_variable(self._facts(pattern)), states, distances, shares))
            if distances[0] == DEAD_END:
                break
            left = left - shares
        return tables

    def _best(self, costs: Costs) -> Pattern | None:
        """Climb from the best abstraction that is built already. None if all give the start 0."""
        ranks: dict[Pattern, tuple[int, int]] = {}
        best: Pattern = frozenset()
        grown = set()
        while best not in grown:
            grown.add(best)
            for part in set(range(len(self.parts))) - best:
                self._build(best, part)
            for pattern, system in self.systems.items():
                if system is not None and pattern not in ranks:
                    ranks[pattern] = int(system.distances(costs)[FIRST]), -len(system.states)
            best = max(ranks, key=ranks.__getitem__, default=best)
        return best if best and ranks[best][0] else None

    def _build(self, smaller: Pattern, part: int) -> None:
        pattern = smaller | {part}
        before = len(system.states) - FIRST if (system := self.systems.get(smaller)) else 1
        is_hopeless = smaller and before * self.growth[part] > 2 * self.most_states
        if pattern in self.systems or self.work_left <= 0 or is_hopeless:
            return
        self.systems[pattern] = None
        self.work_left -= SETTING_UP + PER_ACTION * len(self.task.actions)
        value_maps = keeping(self.task, self._facts(pattern))
        most_moves = MOVES_PER_STATE * self.most_states
        try:
            system = TransitionSystem(self.abstractor.abstract(value_maps), most_moves)
        except TooLargeError:
            self.work_left -= most_moves
            return
        self.work_left -= system.size
        self.growth[part] = (len(system.states) - FIRST) / before
        if len(system.states) - FIRST <= self.most_states:
            self.systems[pattern] = system

    def _facts(self, pattern: Pattern) -> list[Fact]:
        return sorted(chain.from_iterable(self.parts[part] for part in pattern))
