"""Arrange conditions for `kernels.conditions`: choose their keys, and cut them into blocks."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from saitan.models.task import Condition, Task
from saitan.solvers.search.kernels.compiler import Ints, Rows
from saitan.solvers.search.kernels.conditions import BLOCK, Conditions, match
from saitan.solvers.search.packing import Field, Packing, as_rows, firsts_of, lookups

FEW = 8 * BLOCK  # up to this many conditions, testing every block is quicker than finding a few
NO_KEY = -1  # a key variable with one value, which every state has
DIGIT = 8  # bits; a single value of a wider variable is tested as two digits, in small tables

Key = tuple[int, frozenset[int]]
ALWAYS: Key = (NO_KEY, frozenset([0]))


def matcher(task: Task, packing: Packing, conditions: Sequence[Condition]) -> Conditions:
    keys = _keys(task, conditions) if len(conditions) > FEW else [ALWAYS] * len(conditions)
    # Conditions with the same key, and then on the same variables, share blocks.
    order = sorted(
        range(len(conditions)),
        key=lambda c: (keys[c][0], min(keys[c][1], default=0), sorted(conditions[c])),
    )
    masks: defaultdict[Key, Counter[int]] = defaultdict(Counter)
    for place, c in enumerate(order):
        masks[keys[c]][place // BLOCK] += 1 << place % BLOCK
    filed: dict[int, list[Counter[int]]] = {}
    for (v, values), by_block in masks.items():
        if v not in filed:
            filed[v] = [Counter() for _ in range(1 if v == NO_KEY else packing.sizes[v])]
        for x in values:
            filed[v][x].update(by_block)

    fields = [Field(0, 0, 0) if v == NO_KEY else packing.fields[v] for v in filed]
    first_facts = firsts_of(map(len, filed.values()))
    facts = [by_block for by_value in filed.values() for by_block in by_value]
    rows = [row for by_block in facts for row in by_block.items()]
    rest = [{v: xs for v, xs in conditions[c].items() if v != keys[c][0]} for c in order]
    return Conditions(
        as_rows([(f.word, f.shift, f.mask, first_facts[i]) for i, f in enumerate(fields)], 4),
        firsts_of(map(len, facts)),
        np.array(rows, np.uint64).reshape(-1, 2).view(np.int64),
        lookups(list(block_tests(packing, rest)), np.bitwise_and),
        np.array(order, np.int64),
    )


def matches(conditions: Conditions, states: Rows) -> NDArray[np.bool_]:
    """For each state, whether some condition holds in it."""
    results = np.empty(len(states), np.uint8)
    match(conditions, states, results)
    return results.view(bool)


def block_tests(packing: Packing, conditions: Sequence[Condition]) -> Iterator[dict[Field, Ints]]:
    """For each block and each field that it tests: the conditions that allow each value."""
    digits = cache(_digits)
    for begin in range(0, len(conditions), BLOCK):
        block = conditions[begin : begin + BLOCK]
        users: defaultdict[tuple[int, frozenset[int]], int] = defaultdict(int)
        for bit, condition in enumerate(block):
            for test in condition.items():
                users[test] |= 1 << bit
        whole_block = (1 << len(block)) - 1
        tables: dict[Field, NDArray[np.uint64]] = {}
        for (v, values), mask in users.items():
            others = np.uint64(whole_block & ~mask)
            for field, listed, are_denied in digits(packing.fields[v], values):
                if field not in tables:
                    tables[field] = np.full(field.mask + 1, whole_block, np.uint64)
                table = tables[field]
                before = table[listed]
                if not are_denied:
                    table &= others
                table[listed] = before & others if are_denied else before
        tables = tables or {Field(0, 0, 0): np.array([whole_block], np.uint64)}
        yield {field: table.view(np.int64) for field, table in tables.items()}


def _digits(field: Field, values: frozenset[int]) -> list[tuple[Field, Ints, bool]]:
    """A test's fields. Each lists the values allowed or, if they are fewer, those denied."""
    if 2 * len(values) > field.mask + 1:
        return [(field, np.fromiter(set(range(field.mask + 1)) - values, np.int64), True)]
    if field.bits <= DIGIT or len(values) != 1:
        return [(field, np.fromiter(values, np.int64), False)]
    high, low = divmod(min(values), 1 << DIGIT)
    word, shift, bits = field
    return [
        (Field(word, shift, DIGIT), np.array([low]), False),
        (Field(word, shift + DIGIT, bits - DIGIT), np.array([high]), False),
    ]


def _keys(task: Task, conditions: Sequence[Condition]) -> list[Key]:
    """Each condition's test that seems least likely to hold. The choice affects only the speed.

    A value is taken to be as common as its name is in the start: "empty" on an open board is
    common, and on a tray of tiles it is rare. A tie goes to the test that most conditions share.
    """
    possible = Counter(name for variable in task.variables for name in variable.values)
    actual = Counter(task.variables[v].values[x] for v, x in enumerate(task.start))
    uses = Counter(test for condition in conditions for test in condition.items())
    chances = [
        [(actual[name] + 1 / len(names)) / (possible[name] + 1) for name in names]
        for _, names in task.variables
    ]

    @cache
    def rank(test: Key) -> tuple[float, int, int]:
        v, values = test
        return sum(map(chances[v].__getitem__, values)), -uses[test], v

    return [min(condition.items(), key=rank, default=ALWAYS) for condition in conditions]
