"""`from_rules` refuses positions that a search cannot tell apart, or cannot know again."""

from dataclasses import dataclass

import pytest

import saitan


class Counter:
    def __init__(self, count):
        self.count = count


@dataclass(unsafe_hash=True)
class HashedCounter:
    count: int


@dataclass(frozen=True)
class FrozenCounter:
    count: int


def make_and_unmake(counter):
    counter.count += 1
    yield "add", counter
    counter.count -= 1


def with_a_new_object(counter):
    yield "add", type(counter)(counter.count + 1)
    yield "wait", counter


def to_three(start, moves):
    return saitan.from_rules("count", start=start, moves=moves, solved=lambda c: c.count == 3)


@pytest.mark.parametrize("command", [saitan.prove, saitan.explore])
@pytest.mark.parametrize("kind", [Counter, HashedCounter])
def test_a_position_that_is_changed_in_place_is_not_called_unsolvable(command, kind):
    with pytest.raises(saitan.InputError, match=r"the very object|a position changed"):
        command(to_three(kind(0), make_and_unmake))


def test_new_objects_that_are_never_equal_are_refused():
    with pytest.raises(saitan.InputError, match="must be equal"):
        saitan.prove(to_three(Counter(0), with_a_new_object))


def test_a_value_may_stay_as_it_is():
    assert saitan.prove(to_three(FrozenCounter(0), with_a_new_object)).length == 3
    stuck = saitan.from_rules("stuck", start=0, moves=lambda n: [("wait", n)], solved=bool)
    assert saitan.prove(stuck).status == "unsolvable"
