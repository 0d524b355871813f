"""Parts that were written apart must agree, on random puzzles."""

import math
import random
from dataclasses import replace

import pytest
from copying import conditional_tasks
from costly import costly_tasks, declared
from hypothesis import assume, given
from hypothesis import strategies as st
from oracles import brute_force, costs_to_the_goal
from rsshogi.core import Board, Move
from support import (
    alone,
    guarded_corners,
    make,
    optimum,
    rows,
    shogi,
    small_boards,
    small_towers,
    small_trays,
)

import saitan
from saitan import testing
from saitan.certificates.checker.justification import justify
from saitan.certificates.checker.rejection import Rejected
from saitan.certificates.task_data import for_the_checker
from saitan.models.builtin import entries
from saitan.models.families.hanoi.encoding import ByPlace
from saitan.models.reduction import reduce
from saitan.models.replay import task_audit
from saitan.models.task import Action, Task, Variable
from saitan.solvers.engine import Job
from saitan.solvers.search import bfs
from saitan.testing.random_tasks import random_task


@pytest.mark.parametrize("family", [small_boards, guarded_corners, small_towers, small_trays])
@given(data=st.data())
def test_engines_rules_and_obstacles_agree(family, data):
    puzzle = data.draw(family())
    testing.check_puzzle(puzzle, positions=40)
    truth = brute_force(puzzle)
    assert optimum(puzzle, "bfs") == optimum(puzzle, "reference") == truth
    assert optimum(puzzle, "symbolic") == optimum(puzzle, "astar") == truth
    if truth is None:
        assert alone("cpsat", puzzle, up_to=8).length is None
    else:
        assert optimum(puzzle, "cpsat") == truth
        assert not puzzle.plain.obstacle() and not reduce(puzzle.task).obstacle()


@pytest.mark.parametrize("prices", [None, (0, 0, 1, 3), (1, 2, 7)], ids=str)
def test_engines_agree_on_costs(prices):
    longer_but_cheaper = 0
    for task in costly_tasks(11, 60, prices):
        puzzle = declared(task)
        truth = costs_to_the_goal(task)[task.start]
        results = [alone(engine, puzzle) for engine in ("astar", "symbolic", "reference")]
        if not puzzle.plain.has_free_moves and truth < 40:
            results.append(alone("cpsat", puzzle))
        for result in results:
            assert result.status in ("optimal", "unsolvable")
            assert result.cost == (None if truth == math.inf else truth)
        if truth < math.inf:
            longer_but_cheaper += min(result.length for result in results) > brute_force(puzzle)
    assert longer_but_cheaper >= 3


@pytest.mark.parametrize("prices", [(1,), (0, 0, 1, 3), (1, 2, 7)], ids=str)
def test_engines_agree_on_conditional_effects(prices):
    costs = set()
    for task in conditional_tasks(12, 60, prices):
        puzzle = declared(task)
        truth = costs_to_the_goal(task)[task.start]
        engines = ["astar", "symbolic", "reference"]
        if not puzzle.has_costs:
            engines.append("bfs")
        if not puzzle.plain.has_free_moves and truth < 40:
            engines.append("cpsat")
        for engine in engines:
            result = alone(engine, puzzle)
            assert result.status in ("optimal", "unsolvable")
            assert result.cost == (None if truth == math.inf else truth)
        costs.add(truth)
    assert costs >= {0, 1, 2, 3, math.inf}


@given(small_towers())
def test_the_two_encodings_of_hanoi_agree(puzzle):
    assume(puzzle.plain.sizes_fix_the_order())
    by_place = make(**puzzle.source)
    by_place._encoding = ByPlace(puzzle.plain)
    testing.check_puzzle(by_place)
    assert optimum(by_place) == optimum(puzzle)


@given(st.permutations(range(6)))
def test_parity_decides_tiles_exactly(tiles):
    puzzle = make("tiles", start=[list(tiles[:3]), list(tiles[3:])])
    assert (puzzle.plain.obstacle() is None) == (brute_force(puzzle) is not None)


@pytest.mark.parametrize("name", [entry.name.replace(":N", ":3") for entry in entries()])
def test_every_built_in_matches_its_plain_rules(name):
    testing.check_puzzle(name, positions=100)


def random_game_position(rng):
    black = ["K", *rng.choices(["P", "L", "N", "S", "S", "G", "G", "B", "R", "+B", "+P"], k=7)]
    white = ["k", *rng.choices(["p", "l", "n", "s", "g", "b", "r", "+r"], k=4)]
    squares = black + white + ["."] * 68
    rng.shuffle(squares)
    text = "/".join(rows(squares, 9))
    return shogi(text, text)


def test_shogi_moves_and_notation_match_rsshogi():
    rng, compared, qualified = random.Random(1), 0, 0
    while compared < 250:
        puzzle = random_game_position(rng)
        sfen = puzzle.source["start"]
        board = Board(f"{sfen} b - 1")
        if not board.is_valid() or Board(f"{sfen} w - 1").is_in_check():
            continue
        compared += 1
        quiet = {m.to_usi() for m in board.legal_moves() if board.is_square_empty(m.to_sq)}
        assert {name for name, _ in puzzle.plain.moves(puzzle.plain.start)} == quiet, sfen
        if compared < 25:
            task_audit.compare_moves(puzzle, puzzle.plain.start)
        for usi in quiet:
            spelling = puzzle.notation.spell(puzzle.plain.start, usi)
            assert "▲" + spelling == Move.from_usi(usi).to_ki2(board), sfen
            assert puzzle.notation.read(puzzle.plain.start, spelling, None) == usi
            qualified += bool(set(spelling) & set("右左上引寄直"))
    assert qualified > 100


def test_search_and_reduction_on_random_tasks():
    rng = random.Random(2)
    for _ in range(600):
        task = random_task(rng)
        depth = costs_to_the_goal(task)[task.start]
        reduction = reduce(task)
        assert justify(for_the_checker(task), reduction.traps).task == for_the_checker(
            reduction.task
        )
        for searched in (task, reduction.task):
            *reports, last = bfs.run(Job(searched))
            assert last.unsolvable == (depth == math.inf)
            if not last.unsolvable:
                assert len(last.plan) == last.lower_bound == depth
                assert all(report.lower_bound <= depth for report in reports)


def test_states_wider_than_two_words():
    size, values = 70, tuple("01234")
    actions = [Action(f"a{v}", {v: frozenset([4])}, {v: 0, v + 1: 4}) for v in range(size - 1)]
    variables = tuple(Variable(f"v{v}", values) for v in range(size))
    task = Task(variables, tuple(actions), (4, *[0] * (size - 1)), {size - 1: frozenset([4])})
    assert list(bfs.run(Job(task)))[-1].plan == list(range(size - 1))


def test_a_false_justification_is_refused():
    task = saitan.load("hanoi:2").task
    with pytest.raises(Rejected, match="leads out"):
        justify(for_the_checker(task), [[{1}, set()]])
    with pytest.raises(Rejected, match="suits the goal"):
        justify(for_the_checker(task), [[{0, 1, 2}, set()]])


def test_a_reduction_that_loses_an_action_is_caught(monkeypatch):
    def careless(task):
        right = reduce(task)
        return replace(right, task=replace(right.task, actions=right.task.actions[1:]))

    monkeypatch.setattr("saitan.proving.preparing.reduce", careless)
    with pytest.raises(saitan.InternalError, match="justification"):
        saitan.prove("hanoi:2")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"start": (0, 0)}, "each variable one value"),
        ({"start": (2,)}, "the start: variable 0 has no value 2"),
        ({"goal": {1: frozenset([0])}}, "the goal"),
        ({"forbidden": ({0: frozenset([5])},)}, "forbidden"),
        ({"actions": (Action("jump", {}, {0: -1}),)}, "jump"),
        ({"variables": (Variable("v", ("a", "a")),)}, "each named once"),
    ],
)
def test_a_task_is_validated(change, message):
    with pytest.raises(saitan.InputError, match=message):
        replace(Task((Variable("v", ("a", "b")),), (), (0,), {}), **change)
