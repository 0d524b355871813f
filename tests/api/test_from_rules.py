"""A puzzle that is only a function."""

import itertools
import random
import sys
import threading
import time

import pytest

import saitan
from saitan.testing.random_tasks import random_task, reachable


def grow(n):
    yield "add 1", n + 1
    yield "double", 2 * n


def endless(target, **more):
    keys = {"start": 1, "moves": grow, "solved": lambda n: n == target}
    return saitan.from_rules("count", **(keys | more))


def test_an_endless_puzzle_is_proved_by_one_engine_which_the_result_says():
    result = saitan.prove(endless(100))
    assert (result.status, result.length, result.replayed) == ("optimal", 8, True)
    assert list(result.engines) == ["reference"]
    assert not result.cross_checked
    assert "saitan.define" in result.notes[-1]


def test_it_agrees_with_the_engines_on_random_tasks():
    rng = random.Random(0)
    for _ in range(25):
        task = random_task(rng)
        bare = saitan.from_rules(
            "random", start=task.start, moves=task.successors, solved=task.is_goal
        )
        paths = [(task.start,)]
        for _ in reachable(task):
            if any(task.is_goal(path[-1]) for path in paths):
                break
            longer = {(*path, after) for path in paths for _, after in task.successors(path[-1])}
            paths = [path for path in longer if path[-1] not in path[:-1]]
        solutions = [path for path in paths if task.is_goal(path[-1])]
        length = len(solutions[0]) - 1 if solutions else None
        found = saitan.explore(bare, solutions=50)
        assert (found.length, found.shortest_solutions) == (length, len(solutions))
        assert (found.states, found.partial) == (len(reachable(task)), False)
        assert len(set(found.solutions)) == min(50, len(solutions))
        assert saitan.prove(bare).length == length


def test_the_plain_census_counts_as_the_packed_one_does():
    hanoi = saitan.load("hanoi-4peg:4")
    bare = saitan.from_rules(
        "towers", start=hanoi.plain.start, moves=hanoi.plain.moves, solved=hanoi.plain.solved
    )
    plain, packed = saitan.explore(bare), saitan.explore(hanoi)
    assert plain.histogram == packed.histogram
    assert plain.shortest_solutions == packed.shortest_solutions > 1
    assert len(plain.farthest) == len(packed.farthest)


def test_objects_keep_their_identity_and_need_not_be_picklable():
    rooms = [threading.Lock() for _ in range(4)]
    doors = dict(itertools.pairwise(rooms))
    puzzle = saitan.from_rules(
        "rooms",
        start=rooms[0],
        moves=lambda room: {"on": doors.get(room, room)},
        solved=lambda room: room is rooms[-1],
    )
    assert saitan.prove(puzzle).length == 3


@pytest.mark.parametrize("costs", [{"double": 30}, lambda name: 30 if name == "double" else 1])
def test_costs_go_by_the_name(costs):
    result = saitan.prove(endless(100, costs=costs))
    assert (result.cost, result.length) == (49 + 30, 50)
    assert saitan.verify(endless(4, costs=costs), "double, double").cost == 60


def test_moves_that_share_a_name_share_its_cost():
    def moves(n):
        return [("step", n + 1), ("jump", n + 2), ("jump", n + 5)]

    result = saitan.prove(endless(6, moves=moves, costs={"step": 2, "jump": 3}))
    assert (result.cost, result.moves) == (3, ("jump #2",))


def test_a_numbered_name_never_takes_another_moves_cost():
    def moves(n):
        return [("a", 2), ("a", 3)] if n == 1 else [("a #2", n + 1)]

    result = saitan.prove(endless(5, moves=moves, costs={"a": 5}))
    assert (result.moves, result.cost, result.checked) == (("a #2",) * 3, 5 + 1 + 1, True)


def test_a_cost_for_a_move_that_is_never_met_gets_a_note():
    result = saitan.prove(endless(10, costs={"dubble": 3}))
    assert "'dubble'" in result.notes[-1]


def test_verify_tells_wrong_from_not_understood():
    def moves(n):
        return grow(n) if n < 4 else [("rest", n)]

    puzzle = endless(4, moves=moves)
    assert saitan.verify(puzzle, "add 1\nadd 1\nadd 1").optimum == 2
    assert saitan.verify(puzzle, ["double", "double", "double"]).first_illegal == 3
    with pytest.raises(saitan.InputError, match="names no move"):
        saitan.verify(puzzle, "treble")


@pytest.mark.parametrize("ending", ["plan", "json"])
def test_verify_reads_what_is_saved(tmp_path, ending):
    saitan.prove(endless(100)).save(tmp_path / f"out.{ending}")
    assert saitan.verify(endless(100), tmp_path / f"out.{ending}").solves


def test_the_replay_page_keeps_a_drawing_as_text(tmp_path):
    puzzle = endless(4, draw=lambda n: "<b>" * n)
    result = saitan.prove(puzzle)
    result.save(tmp_path / "page.html")
    result.save(tmp_path / "sheet.svg")
    for text in (*(path.read_text() for path in tmp_path.iterdir()), puzzle._repr_html_()):
        assert "<b><b>" not in text
        assert "b>" in text or "b&gt;" in text


def test_a_limit_leaves_a_bound_and_nothing_running():
    before = set(threading.enumerate())
    result = saitan.prove(endless(0), time_limit=0.3)
    assert result.status == "unknown"
    assert "time limit" in result.engines["reference"].stopped
    assert result.lower_bound > 0
    found = saitan.explore(endless(100), time_limit=1)
    assert (found.partial, found.length) == (True, 8)
    for thread in set(threading.enumerate()) - before:
        thread.join(30)  # it may still be unwinding
        assert not thread.is_alive()


def test_a_function_that_never_returns_is_stopped():
    def moves(n):
        while True:
            time.sleep(0.001)

    assert saitan.prove(endless(0, moves=moves), time_limit=0.2).status == "unknown"


def test_the_memory_limit_holds():
    def moves(text):
        return [(letter, text[-30:] + letter * 100_000) for letter in "ab"] + [("c", text + "c")]

    result = saitan.prove(endless(0, start="", moves=moves), memory_limit=50, time_limit=60)
    assert "memory" in result.engines["reference"].stopped


def test_an_exit_in_the_users_code_is_no_verdict():
    result = saitan.prove(endless(0, moves=lambda n: sys.exit()))
    assert result.status == "unknown"


def test_an_exception_comes_with_the_position_and_the_users_traceback():
    with pytest.raises(saitan.InputError, match=r"count: moves\(1\): ZeroDivisionError") as caught:
        saitan.prove(endless(5, moves=lambda n: [("x", n // 0)]))
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"start": [1]}, r"start: the position \[1\] is not hashable"),
        ({"moves": lambda n: [("x", [n])]}, "not hashable"),
        ({"moves": lambda n: [n + 1]}, r"\(name, position\) pairs, not 2"),
        ({"moves": lambda n: [(n * 2, "double")]}, "put the name first"),
        ({"moves": lambda n: None}, "returned None"),
        ({"solved": lambda n: None}, "True or False, not None"),
        ({"solved": lambda n: (n == m for m in (3, 4))}, "True or False"),
        ({"solved": 5}, "solved: expected a function"),
        ({"costs": {"double": -1}}, "costs: 'double': a cost is a whole number"),
        ({"costs": lambda name: 0.5}, r"costs\('add 1'\): a cost is a whole number"),
    ],
)
def test_slips_are_refused(wrong, message):
    with pytest.raises(saitan.InputError, match=message):
        saitan.prove(endless(5, **wrong))


def test_what_needs_a_task_points_to_define():
    with pytest.raises(saitan.InputError, match=r"saitan\.define"):
        saitan.prove(endless(5), engines=["bfs"])
