"""Goals with alternatives in `bfs`, `astar` and `explore`, and in their certificates."""

import pytest
from alternatives import jugs, least_cost, tasks_with_alternatives
from costly import declared
from exploring import explored
from oracles import distances_to_the_goal, positions_up_to
from support import alone

import saitan

TASKS = tasks_with_alternatives(seed=6, count=80)
COSTLY = tasks_with_alternatives(seed=7, count=40, costs=True)


@pytest.mark.parametrize(("engine", "tasks"), [("bfs", TASKS), ("astar", TASKS + COSTLY)])
def test_each_search_agrees_with_the_oracle(engine, tasks):
    for task in tasks:
        cost = least_cost(task)
        result = alone(engine, declared(task))
        assert (result.status, result.cost) == ("optimal" if cost else "unsolvable", cost)


def test_explore_counts_the_shortest_plans_to_all_alternatives():
    for task in TASKS[:40]:
        found = explored(declared(task))
        assert found.length == least_cost(task)
        paths = [(task.start,)]  # two moves between the same positions count as one
        for _ in range(found.length or 0):
            paths = {(*path, after) for path in paths for _, after in task.successors(path[-1])}
        assert found.shortest_solutions == sum(task.is_goal(path[-1]) for path in paths)


def test_the_hardest_start_is_far_from_every_alternative(tmp_path):
    puzzle = jugs([{"a": 1}, {"b": 4}])
    distances = distances_to_the_goal(puzzle, positions_up_to(puzzle, 100))
    explored(puzzle, hardest=True).save(tmp_path / "hardest.toml")
    hardest = saitan.load(tmp_path / "hardest.toml")
    assert hardest.task.goals == puzzle.task.goals
    assert distances[hardest.plain.start] == max(distances.values())


@pytest.mark.parametrize(("engine", "evidence"), [("bfs", "layers"), ("astar", "estimates")])
@pytest.mark.parametrize(
    ("goal", "length"),
    [
        ([{"b": 4}, {"a": 1}], 4),
        ([{"a": 3, "b": 4}, {"a": 1, "b": 0}], 5),
        ([{"a": 1, "b": 1}, {"a": 2, "b": 2}], None),
    ],
)
def test_certificates(tmp_path, engine, evidence, goal, length):
    saitan.prove(jugs(goal), engines=[engine], certificate=tmp_path / "proof.zip")
    found = saitan.check(tmp_path / "proof.zip")
    assert (found.accepted, found.length) == (True, length)
    assert length is None or found.evidence == evidence
