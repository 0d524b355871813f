"""Conditional effects in the Task."""

import random

import pytest

from saitan.models.errors import InputError
from saitan.models.task import Action, ConditionalEffect, Task, Variable
from saitan.testing.random_tasks import random_task_with_conditional_effects

BITS = tuple(Variable(name, ("0", "1")) for name in "ab")


def effect(source, old, target, new):
    return ConditionalEffect({source: frozenset([old])}, target, new)


def task_of(action):
    return Task(BITS, (action,), (0, 1), {})


EXCHANGE = Action(
    "exchange",
    {},
    {},
    conditional=tuple(effect(v, x, 1 - v, x) for v in (0, 1) for x in (0, 1)),
)


def test_every_effect_reads_the_state_before_the_move():
    assert task_of(EXCHANGE).apply(EXCHANGE, (0, 1)) == (1, 0)


@pytest.mark.parametrize(
    ("effects", "conditional"),
    [({}, (effect(0, 0, 1, 0), effect(1, 1, 1, 1))), ({1: 1}, (effect(0, 0, 1, 0),))],
)
def test_effects_that_can_clash_are_refused(effects, conditional):
    with pytest.raises(InputError, match="two of its effects can set b at once"):
        task_of(Action("clash", {}, effects, conditional=conditional))


def test_most_random_tasks_of_that_kind_have_them():
    rng = random.Random(0)
    tasks = [random_task_with_conditional_effects(rng) for _ in range(50)]
    assert sum(task.has_conditional_effects for task in tasks) > 40
