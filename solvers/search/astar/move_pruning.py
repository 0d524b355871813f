"""Pairs of consecutive actions that IDA* need not try.

Call a plan *canonical* if it is the cheapest, then has the fewest actions, and then comes first in
lexicographic order. Every rule keeps that one plan, so the rules are sound together:

- It repeats no state, or a shorter plan would cost no more. The kernel uses this.
- No two of its consecutive actions can be replaced by a single one that costs no more.
- No action comes just before an independent one with a lower number, or they could be exchanged.

IDA* detects no other duplicates, and uses no symmetry. Either could discard the canonical plan in
favour of a path that these rules then cut short.
"""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from saitan.models.task import Action, Task
from saitan.solvers.search.copies import changes_of
from saitan.solvers.search.kernels.compiler import Bytes, Ints
from saitan.solvers.search.packing import firsts_of

MAX_ACTIONS = 4096
MAX_PERMUTATIONS = 256


def pruned_pairs(task: Task) -> Bytes:
    """For each action a and each action b, whether b need not follow a. Empty if none is pruned."""
    if len(task.actions) > MAX_ACTIONS:
        return np.empty(0, np.uint8)
    pruned = np.tril(_independent(task), -1)
    for a, b in _replaceable(task):
        pruned[a, b] = True
    return pruned.ravel().view(np.uint8) if pruned.any() else np.empty(0, np.uint8)


def _independent(task: Task) -> NDArray[np.bool_]:
    """Whether two actions can be exchanged: neither sets a variable that the other reads or sets.

    An action counts as reading all of each forbidden condition that it may make true. So the state
    between the exchanged actions is forbidden only if the state before them, or after them, is. The
    state before them is forbidden only if it is the start, and then nothing is exchanged.
    """
    count = len(task.actions)
    if task.is_forbidden(task.start):
        return np.zeros((count, count), bool)
    forbidden_with: defaultdict[int, set[int]] = defaultdict(set)
    for condition in task.forbidden:
        for v in condition:
            forbidden_with[v].update(condition)
    sets, touches = np.zeros((2, count, len(task.variables)), np.float32)
    for a, action in enumerate(task.actions):
        changed = {*action.effects, *(effect.variable for effect in action.conditional)}
        read = set(action.pre).union(*(effect.when for effect in action.conditional))
        sets[a, list(changed)] = 1
        touches[a, list(changed.union(read, *(forbidden_with[v] for v in changed)))] = 1
    interferes: NDArray[np.bool_] = sets @ touches.T > 0
    return ~(interferes | interferes.T)


def _replaceable(task: Task) -> list[tuple[int, int]]:
    """The pairs of permutations, such as two turns of one face, whose product is an action too."""
    permutations: dict[int, Ints] = {}
    for a, action in enumerate(task.actions):
        if (
            len(permutations) < MAX_PERMUTATIONS
            and (facts := _permutation(task, action)) is not None
        ):
            permutations[a] = facts
    dearest_first = sorted(permutations, key=lambda a: -task.actions[a].cost)
    cheapest = {permutations[a].tobytes(): task.actions[a].cost for a in dearest_first}
    pairs = []
    for a, first in permutations.items():
        for b, second in permutations.items():
            cost = cheapest.get(second[first].tobytes())
            if cost is not None and cost <= task.cost_of([a, b]):
                pairs.append((a, b))
    return pairs


def _permutation(task: Task, action: Action) -> Ints | None:
    """Where each fact goes, if the action is always legal, and only permutes variables' values."""
    if action.pre or action.effects:
        return None
    copies, others = changes_of(task, action)
    if others or sorted(copy.source for copy in copies.values()) != sorted(copies):
        return None
    first_facts = firsts_of(len(variable.values) for variable in task.variables)
    facts = np.arange(first_facts[-1])
    for v, (source, table) in copies.items():
        for old, new in table.items():
            facts[first_facts[source] + old] = first_facts[v] + new
    return facts
