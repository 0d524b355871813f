"""Check the pattern databases of the rule `tables`, with none of the code that built them.

The certificate checker's code builds each abstraction afresh, and lists its moves. A table must
have the abstract start, and be closed under those moves. Its distance must be 0 at a goal, a move
may lower it by at most that action's share, and a dead end must lead only to dead ends. No share
is negative, and an action's shares add up to at most one step. So a step lowers the sum of the
distances by at most 1, and that sum is a lower bound on the steps left.
"""

from collections.abc import Sequence

import numpy as np

from saitan.certificates.checker import task as checkers
from saitan.certificates.checker.archive import no_tick
from saitan.certificates.checker.rejection import Rejected, require
from saitan.certificates.checker.search.abstraction import NO_LABEL, Abstraction
from saitan.certificates.checker.search.index import ABSENT, Index, Packing
from saitan.certificates.task_data import for_the_checker
from saitan.models.errors import InternalError
from saitan.models.task import Task
from saitan.solvers.bounded.pruning.pattern_tables import DEAD_END, Table, Transitions


def verify_tables(task: Task, tables: Sequence[Table]) -> list[Transitions]:
    """See `pattern_tables.Verify`."""
    try:
        for table in tables:
            _require_its_types(table, len(task.actions))
        shares = np.array([table.shares for table in tables])
        require(np.isin(shares, (0, 1)).all(), "a share is neither 0 nor 1")
        require((shares.sum(axis=0) <= 1).all(), "two tables count one action")
        checkers_task = for_the_checker(task)
        return [_transitions(checkers_task, table) for table in tables]
    except Rejected as error:
        raise InternalError(f"a pattern database for CP-SAT is not justified: {error}") from None


def _require_its_types(table: Table, actions: int) -> None:
    """In any other type, a negative value or a sum could wrap around."""
    states = len(table.states)
    shapes = table.states.shape, table.distances.shape, table.shares.shape
    is_shaped = shapes == ((states, len(table.kept)), (states,), (actions,))
    is_wide = table.distances.dtype == table.shares.dtype == np.int64
    is_unsigned = table.states.dtype.kind == "u"
    require(is_shaped and is_wide and is_unsigned, "an array has the wrong shape or type")


def _transitions(task: checkers.Task, table: Table) -> Transitions:
    value_maps = {}
    for v, kept in table.kept.items():
        require(sorted(set(kept) & set(task.domain(v))) == list(kept), "it keeps no such values")
        places = {x: place for place, x in enumerate(kept)}
        value_maps[v] = [places.get(x, len(kept)) for x in task.domain(v)]
    abstraction = Abstraction(task, value_maps)
    space = abstraction.space
    require((table.states < space.sizes).all(), "a state has a value that its variable lacks")
    states = table.states.T.astype(space.value_type, order="C")
    require(tuple(states[:, 0].tolist()) == space.task.start, "its first state is not the start")
    packing = Packing(space.sizes)
    index = Index([packing.keys(states)], "its states", no_tick)

    found = [np.empty((3, 0), np.int64)]
    for moves in space.moves(states):
        labels = np.take(abstraction.variant_labels, moves.actions)
        found.append(np.array([moves.origins, index.find(packing.keys(moves.after)), labels]))
    origins, targets, labels = np.hstack(found)
    require((targets != ABSENT).all(), "it leaves out a state that a move leads to")

    distances = table.distances
    require(((distances >= 0) & (distances <= DEAD_END)).all(), "a distance is out of range")
    require(not distances[space.are_goals(states)].any(), "it is above 0 at a goal")
    is_free = np.zeros(len(task.actions), bool)  # by label
    is_free[abstraction.labels[(abstraction.labels != NO_LABEL) & (table.shares == 0)]] = True
    is_live = distances[targets] != DEAD_END
    require(not (is_live & (distances[origins] == DEAD_END)).any(), "a move leaves a dead end")
    drops = distances[origins] - distances[targets]
    require((drops <= ~is_free[labels]).all(), "a move lowers it by more than its share")
    return Transitions(origins, targets, labels, abstraction.labels)
