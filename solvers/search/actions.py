"""Arrange a Task's actions, or their inverses, for `kernels.successors`."""

from collections.abc import Sequence

import numpy as np

from saitan.models.task import Action, ConditionalEffect, Task
from saitan.solvers.search.copies import changes_of
from saitan.solvers.search.kernels.compiler import Ints, Rows
from saitan.solvers.search.kernels.conditions import BLOCK
from saitan.solvers.search.kernels.states import BATCH
from saitan.solvers.search.kernels.successors import Actions, Conditional, Successors
from saitan.solvers.search.matching import block_tests, matcher
from saitan.solvers.search.packing import Field, Packing, as_rows, firsts_of, lookups

LARGE_BATCH = 2**13  # successors; enough to amortise the calls from Python
RUN_STATES = 2**16  # and 4 for each action: room for all the runs of steps from one state


def packed_actions(
    task: Task, packing: Packing, actions: Sequence[Action], whole_moves: bool
) -> Actions:
    """With `whole_moves`, a successor is the end of a run of steps, and not of a single action."""
    in_runs = whole_moves and task.moves_in_steps
    keep = [[-1] * packing.words for _ in actions]
    put = [[0] * packing.words for _ in actions]
    others = [field.others for field in packing.fields]
    for a, action in enumerate(actions):
        for v, x in action.effects.items():
            field = packing.fields[v]
            keep[a][field.word] &= others[v]
            put[a][field.word] |= field.holding(x)
    kept = as_rows(keep, packing.words)
    has_conditional = any(action.conditional for action in actions)
    conditional = _conditional(task, packing, actions if has_conditional else (), kept)
    return Actions(
        matcher(task, packing, [action.pre for action in actions]),
        kept,
        as_rows(put, packing.words),
        conditional,
        matcher(task, packing, task.forbidden),
        matcher(task, packing, [task.at_rest] if in_runs else []),
        np.array([1 if in_runs else action.cost for action in actions], np.int64),
    )


def _conditional(
    task: Task, packing: Packing, actions: Sequence[Action], keep: Rows
) -> Conditional:
    """Copies become look-ups, and their targets are cleared in `keep`. The rest are tested."""
    copies: list[dict[int, Ints]] = []
    tests: list[dict[Field, Ints]] = []
    effects: list[tuple[int, int, int]] = []
    blocks = []
    for a, action in enumerate(actions):
        changes = changes_of(task, action)
        words: list[dict[int, Ints]] = [{} for _ in range(packing.words)]
        for v, (source, table) in changes.copies.items():
            field = packing.fields[v]
            keep[a, field.word] &= field.others
            bits = words[field.word].setdefault(source, np.zeros(packing.sizes[source], np.int64))
            bits[list(table)] |= np.array(list(table.values()), np.int64) << field.shift
        copies += words

        tested: list[ConditionalEffect] = [e for each in changes.others.values() for e in each]
        tests += block_tests(packing, [effect.when for effect in tested])
        for _, v, x in tested:
            field = packing.fields[v]
            effects.append((field.word, field.others, field.holding(x)))
        effects += [(0, -1, 0)] * (-len(tested) % BLOCK)
        blocks.append(-(-len(tested) // BLOCK))
    firsts = firsts_of(blocks) if actions else np.empty(0, np.int64)
    return Conditional(
        packing.sums(copies), firsts, lookups(tests, np.bitwise_and), as_rows(effects, 3)
    )


def room_for_successors(actions: Actions, size: int = BATCH) -> Successors:
    """Each thread needs its own."""
    rows = size + len(actions.costs)
    slots = 0
    if len(actions.at_rest.keys):
        rows += RUN_STATES + 4 * len(actions.costs)
        slots = 2 << rows.bit_length()
    origins, taken, numbers = np.empty((3, rows), np.int64)
    states = np.empty((rows, actions.keep.shape[1]), np.int64)
    return Successors(size, states, origins, taken, numbers, np.zeros(slots, np.int64))
