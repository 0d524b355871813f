"""Count the layers of a census again, with none of its code and with no symmetry."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from saitan.certificates import counts
from saitan.certificates.checker.rejection import Rejected
from saitan.certificates.checker.search.members import Batch
from saitan.certificates.checker.search.space import Space
from saitan.certificates.task_data import for_the_checker
from saitan.models.families.function_puzzle.rules import FunctionRules
from saitan.models.task import Task

# These limits keep the second count to about two seconds.
MAX_POSITIONS = 100_000  # of a puzzle from `from_rules`
MAX_STATES = 300_000
MAX_TESTS = 10**9  # of an action in a state
TESTS_PER_CALL = 4000  # each layer costs this much for each action, however small it is


def is_quick(task: Task | None, histogram: Sequence[int]) -> bool:
    states = sum(histogram)
    if task is None:
        return states <= MAX_POSITIONS
    steps = len(task.variables) if task.moves_in_steps else 1  # estimated steps in one move
    tests = steps * len(task.actions) * (states + TESTS_PER_CALL * len(histogram))
    return steps * states <= MAX_STATES and tests <= MAX_TESTS


def of_functions(rules: FunctionRules[Any], most: int) -> list[int]:
    """The layers' sizes, by the search that checks a proof about a `from_rules` puzzle."""
    try:
        return [positions for _, positions, _ in counts.layers(rules, math.inf, most)]
    except Rejected as error:
        raise rules.disagreement(str(error)) from None


def of_a_task(task: Task) -> list[int]:
    """The layers' sizes, by breadth-first search with the checker's successor function."""
    if not task.variables:
        return [1]
    space = Space(for_the_checker(task))
    layer = space.batch_of([task.start])
    seen = set(_keys(layer))
    sizes = []
    while layer.shape[1]:
        sizes.append(layer.shape[1])
        ends = []
        mid_move = layer
        while mid_move.shape[1]:  # once, unless a move is a run of steps
            reached = np.hstack([layer[:, :0], *_unseen_successors(space, mid_move, seen)])
            is_at_rest = space.meet_any(reached, [task.at_rest])
            ends.append(reached[:, is_at_rest])
            mid_move = reached[:, ~is_at_rest]
        layer = np.hstack(ends)
    return sizes


def _unseen_successors(space: Space, states: Batch, seen: set[bytes]) -> Iterator[Batch]:
    for moves in space.moves(states):
        new = set(_keys(moves.after)) - seen
        seen |= new
        yield np.frombuffer(b"".join(new), states.dtype).reshape(-1, len(states)).T


def _keys(states: Batch) -> list[bytes]:
    rows = np.ascontiguousarray(states.T)
    keys: list[bytes] = rows.view(f"V{rows.shape[1] * rows.itemsize}").ravel().tolist()
    return keys
