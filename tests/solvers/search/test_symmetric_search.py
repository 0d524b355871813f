"""A search that keeps one state of each class must give the answers of one that keeps them all."""

from dataclasses import replace
from math import comb, factorial

import pytest
import tomlkit
from copying import exactly, variables
from costly import declared
from exploring import explored
from oracles import reaches_the_goal
from searching import (
    EVERY_LEVEL,
    astar,
    census_of,
    check_census,
    check_engine,
    counts_moves,
    nearly_symmetric_tasks,
    small_sizes,
    symmetric_tasks,
    with_levels,
)

import saitan
from saitan.models.task import Action, Task
from saitan.solvers.search import bfs
from saitan.solvers.search.census.messages import Distances, Layer, Shortest, Symmetric
from saitan.solvers.search.classes import fastest_classes
from saitan.solvers.search.packing import Packing
from saitan.solvers.search.symmetry.find import find_group


def with_unit_costs(task):
    if counts_moves(task):
        return task
    return replace(task, actions=tuple(action._replace(cost=1) for action in task.actions))


def switches(count):
    """Alike switches, to be turned on in any order."""
    actions = [Action(f"on {v}", {v: frozenset([0])}, {v: 1}) for v in range(count)]
    return Task(variables([2] * count), tuple(actions), (0,) * count, exactly([1] * count))


each_kind = pytest.mark.parametrize("tasks", [symmetric_tasks, nearly_symmetric_tasks])


@each_kind
def test_bfs(tasks):
    notes = []
    with small_sizes():
        for number, task in enumerate(map(with_unit_costs, tasks())):
            notes.append(check_engine(bfs, task, cores=1 + number % 2)[-1].note)
    assert sum("symmetries" in note for note in notes) > 9


@each_kind
@pytest.mark.parametrize("levels", [(), EVERY_LEVEL], ids=["blind", "with pattern databases"])
def test_astar(tasks, levels):
    with with_levels(*levels, work=10):
        notes = [check_engine(astar, task)[-1].note for task in tasks()]
    assert sum("classes of states" in note for note in notes) > 3


@each_kind
def test_the_census(tasks):
    orders = []
    for number, task in enumerate(tasks()):
        with small_sizes(number % 5 < 3):
            orders.append(check_census(task, cores=1 + number % 2))
    assert sum(order > 1 for order in orders) > 6


def test_counts_beyond_64_bits():
    task = switches(70)
    found = census_of(task, 1, hardest=True)
    assert found[Symmetric] == [Symmetric(factorial(70))]
    sizes = [comb(70, on) for on in range(71)]
    assert [layer.states for layer in found[Layer]] == sizes and max(sizes) > 2**64
    assert list(found[Distances][0].histogram) == list(enumerate(sizes))
    for (shortest,) in (found[Shortest], census_of(task, 1, count_only=True)[Shortest]):
        assert (shortest.length, shortest.solutions) == (70, factorial(70))
        assert reaches_the_goal(task, shortest.plan)


def test_the_output_says_how_many_symmetries_were_used(cli):
    done = cli("explore", "hanoi-4peg:3")
    assert "2 symmetries" in done.out and "64" in done.out
    assert explored("hanoi-4peg:3").to_json()["symmetries"] == 2
    assert explored("hanoi:3").symmetries == 1


@pytest.mark.parametrize("engine", ["bfs", "astar"])
def test_a_proof_says_how_many_symmetries_it_used(engine):
    actions = (*switches(24).actions, Action("reset", {}, dict.fromkeys(range(24), 0)))
    result = saitan.prove(declared(replace(switches(24), actions=actions)), engines=[engine])
    assert result.length == 24
    assert "about 6.2e+23 symmetries" in result.engines[engine].note


@pytest.mark.parametrize(("values", "said"), [(30, "about 3.0e+29 symmetries"), (2000, "")])
def test_a_huge_order_is_rounded_or_not_used(cli, tmp_path, values, said):
    turns = [saitan.Move(f"to {x}", {"dial": 0}, {"dial": x}) for x in range(1, values)]
    dial = saitan.define(
        "dial",
        variables={"dial": range(values)},
        actions=[*turns, saitan.Move("back", {}, {"dial": 0})],
        start={"dial": 0},
        goal={"dial": 1},
    )
    (tmp_path / "dial.toml").write_text(tomlkit.dumps(dial.source))
    outcome = cli("explore", "dial.toml")
    assert outcome.code == 0 and f"Positions: {values:,}" in outcome.out and said in outcome.out


def test_symmetries_that_merge_too_few_states_are_left_out():
    task = switches(24)
    packing = Packing(task)
    group = find_group(task, keep_start=False)
    one_on = [tuple(int(v == on) for v in range(24)) for on in range(24)]
    unlike = [tuple(int(v < on) for v in range(24)) for on in range(24)]
    assert fastest_classes(packing, group, [packing.pack(one_on)], work=10).order == factorial(24)
    assert fastest_classes(packing, group, [packing.pack(unlike)], work=10).order == 1
