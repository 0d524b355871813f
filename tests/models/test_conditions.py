"""The index of conditions loses none that holds, and offers few that do not."""

import random
from itertools import permutations, product

import pytest

from saitan.models.conditions import FEW, ConditionIndex
from saitan.models.task import holds


def test_every_condition_that_holds_is_offered_once_and_in_order():
    rng = random.Random(1)

    def condition():
        variables = rng.sample(range(4), rng.randint(0, 4))
        return {v: set(rng.sample(range(3), rng.choice([0, 1, 1, 1, 1, 2]))) for v in variables}

    for count in (0, 5, 50, 1000):
        conditions = [condition() for _ in range(count)]
        index = ConditionIndex(conditions)
        for state in product(range(3), repeat=4):
            offered = [i for i in index.candidates(state) if holds(conditions[i], state)]
            assert offered == [i for i in range(count) if holds(conditions[i], state)]


@pytest.mark.parametrize(
    "states",
    [
        [(n,) for n in range(1000)],
        [(0, n) for n in range(1000)],
        list(product(range(30), repeat=2)),
        list(permutations(range(6))),
    ],
    ids=["counter", "counter behind a flag", "two digits", "pancakes"],
)
def test_a_listed_puzzle_offers_few_actions_in_each_state(states):
    index = ConditionIndex([{v: {x} for v, x in enumerate(state)} for state in states])
    assert all(1 <= len(index.candidates(state)) <= FEW for state in states)
