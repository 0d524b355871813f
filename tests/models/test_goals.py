"""A Task whose goal has alternatives."""

import pickle
from dataclasses import replace
from itertools import product

import pytest

from saitan.models.errors import InputError
from saitan.models.goals import MAX_GOALS
from saitan.models.task import Task, Variable, any_of

VARIABLES = tuple(Variable(name, ("0", "1", "2")) for name in "abc")
STATES = list(product(range(3), repeat=3))


def where(**values):
    return {"abc".index(name): frozenset(map(int, digits)) for name, digits in values.items()}


EITHER = Task(VARIABLES, (), (0, 0, 0), any_of([where(a="1", b="1", c="0"), where(a="2", b="2")]))


def test_the_goal_is_what_every_alternative_implies_and_is_not_enough():
    assert dict(EITHER.goal) == where(a="12", b="12")
    assert list(filter(EITHER.is_goal, STATES)) == [(1, 1, 0), (2, 2, 0), (2, 2, 1), (2, 2, 2)]


def test_another_goal_brings_its_own_alternatives():
    ordinary = replace(EITHER, goal=dict(EITHER.goal))
    assert ordinary.goals == (ordinary.goal,) and ordinary.is_goal((1, 2, 0))
    assert ordinary != EITHER and ordinary.goal != EITHER.goal


def test_the_alternatives_stay_with_the_goal():
    assert replace(EITHER, start=(1, 1, 1)).goals == EITHER.goals
    assert Task(VARIABLES, (), EITHER.start, EITHER.goal) == EITHER
    assert pickle.loads(pickle.dumps(EITHER)) == EITHER


@pytest.mark.parametrize(
    ("alternatives", "goal"),
    [
        ([where(a="1"), where(a="1")], where(a="1")),
        ([where(a=""), where(b="1")], where(b="1")),
        ([where(a=""), where(b="")], where(a="")),
        ([where(a="1"), where()], where()),
        ([EITHER.goal, EITHER.goals[0]], EITHER.goal),
    ],
)
def test_needless_alternatives_are_left_out(alternatives, goal):
    assert any_of(alternatives) == goal


def test_bad_alternatives_are_refused():
    with pytest.raises(InputError, match="one or more alternatives"):
        any_of([])
    with pytest.raises(InputError, match="more than 10,000 alternatives"):
        any_of({0: frozenset([x])} for x in range(MAX_GOALS + 1))
    with pytest.raises(InputError, match="the goal: variable 2 has no values"):
        replace(EITHER, goal=any_of([where(a="1"), where(c="7")]))
