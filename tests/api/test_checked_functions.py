"""A puzzle from `from_rules`: the second search, its certificate, moves' own costs, and A*."""

import json
import math
import os
import random
import subprocess
import sys
import zipfile

import pytest

import saitan


def graph(edges, goals, **more):
    """`edges[position]` lists that position's moves."""
    keys = {"start": 0, "moves": lambda n: edges.get(n, []), "solved": lambda n: n in goals}
    return saitan.from_rules("graph", **keys | more)


def line(length, extra=None, **more):
    edges = {n: [("on", n + 1), ("back", max(n - 1, 0))] for n in range(length)}
    for n, move in (extra or {}).items():
        edges[n].append(move)
    return graph(edges, {length}, **more)


def distances(edges, size):
    """Floyd and Warshall's table."""
    table = [[0 if a == b else math.inf for b in range(size)] for a in range(size)]
    for a, moves in edges.items():
        for _, b, *cost in moves:
            table[a][b] = min(table[a][b], *cost or [1])
    for via in range(size):
        for row in table:
            row[:] = [
                min(old, row[via] + onward) for old, onward in zip(row, table[via], strict=True)
            ]
    return table


def test_random_graphs_where_a_few_moves_carry_costs(tmp_path):
    rng = random.Random(0)
    statuses = set()
    for _ in range(40):
        edges = {
            a: [
                (rng.choice("ab"), rng.randrange(9), *rng.choice([(), (), (), (0,), (3,)]))
                for _ in range(2)
            ]
            for a in range(9)
        }
        to_goal = [row[8] for row in distances(edges, 9)]
        truth = None if to_goal[0] == math.inf else to_goal[0]
        result = saitan.prove(graph(edges, {8}), certificate=tmp_path / "proof.zip")
        assert (result.cost, result.checked, result.rests_on) == (truth, True, ())
        found = saitan.check(tmp_path / "proof.zip", puzzle=graph(edges, {8}))
        assert (found.accepted, found.cost, found.evidence) == (True, truth, "counts")
        assert saitan.prove(graph(edges, {8}, estimate=to_goal.__getitem__)).cost == truth
        if truth is not None:
            assert saitan.verify(graph(edges, {8}), result.moves).cost == truth
            assert saitan.explore(graph(edges, {8}, costs={"x": 2}), hardest=True).cost == truth
        statuses.add(result.status)
    assert statuses == {"optimal", "unsolvable"}


def test_a_free_move_in_the_last_layer_is_not_missed():
    edges = {0: [("a", 1), ("b", 2)], 1: [("on", 3)], 2: [("slide", 3, 0)]}
    result = saitan.prove(graph(edges, {3}), cross_check_time=0)
    assert (result.cost, result.moves, result.checked) == (1, ("b", "slide"), False)
    assert "cheapest" in result.rules


def test_one_name_may_have_many_costs(tmp_path):
    puzzle = graph({0: [("go", 1, 5)], 1: [("go", 2, 7)]}, {2}, costs={"go": 100})
    result = saitan.prove(puzzle)
    assert result.cost == saitan.verify(puzzle, "go, go").cost == 12
    result.save(tmp_path / "page.html")
    assert "costs 7" in (tmp_path / "page.html").read_text()


def test_explore_does_not_count_moves_once_it_meets_a_cost():
    with pytest.raises(saitan.InputError, match="has costs"):
        saitan.explore(line(6, {3: ("leap", 6, 10)}))
    assert saitan.explore(line(6, {3: ("leap", 6, 10)}), hardest=True).cost == 6


@pytest.mark.parametrize("cost", [-1, 0.5, "3", None, 10**9])
@pytest.mark.parametrize("depth", [0, 3])
def test_a_bad_cost_is_refused(cost, depth):
    with pytest.raises(saitan.InputError, match=rf"moves\({depth}\): a cost is a whole number"):
        saitan.prove(line(6, {depth: ("leap", 6, cost)}))


def test_a_function_that_answers_in_two_ways_is_refused():
    calls = []

    def moves(n):
        calls.append(n)
        return [("on", n + 1)] + [("rest", n)] * (n == 3 and calls.count(3) > 1)

    with pytest.raises(saitan.InputError, match="must depend on the position alone"):
        saitan.prove(line(6, moves=moves))


def test_the_answer_is_announced_before_the_second_search():
    lines = []
    saitan.prove(line(6), progress=lambda who, text: lines.append(who))
    assert lines.index("answer") < lines.index("checker")


@pytest.fixture
def proof(tmp_path):
    saitan.prove(line(6, about="Walk  to\nthe end."), certificate=tmp_path / "proof.zip")
    return tmp_path / "proof.zip"


@pytest.mark.parametrize(
    "other",
    [
        line(6, {5: ("rest", 5)}),
        line(6, {2: ("leap", 4)}),
        line(6, {0: ("aside", 99)}),
        line(7),
        line(6, costs={"back": 2, "on": 2}),
        line(6, solved=lambda n: n in (3, 6)),
        line(6, start=1),
        "hanoi:2",
    ],
)
def test_a_certificate_is_rejected_for_another_function(proof, other):
    assert saitan.check(proof, puzzle=line(6)).length == 6
    found = saitan.check(proof, puzzle=other)
    assert (found.accepted, found.length) == (False, None)
    assert found.reason


def test_the_check_says_that_it_needs_the_puzzle(proof):
    with pytest.raises(saitan.InputError, match="needs that puzzle"):
        saitan.check(proof)


@pytest.mark.parametrize(
    "forged",
    [
        {"length": None, "cost": None, "plan": None},
        {"length": 8, "cost": 8, "plan": ["on", "back", *["on"] * 6]},
        {"length": 5, "cost": 5, "plan": ["on"] * 5},
        {"cost": 0},
        {"length": 5},
        {"evidence": {"kind": "none"}},
    ],
)
def test_a_forged_claim_is_rejected(proof, forged):
    with zipfile.ZipFile(proof) as archive:
        manifest = json.loads(archive.read("certificate.json"))
    assert manifest["about"] == "Walk to the end."
    with zipfile.ZipFile(proof, "w") as archive:
        archive.writestr("certificate.json", json.dumps(manifest | forged))
    assert not saitan.check(proof, puzzle=line(6))


SCRIPT = """
import sys, saitan
words = {"ab", "cd", "ef", "gh", "ij"}
puzzle = saitan.from_rules(
    "words", start=frozenset(), solved=lambda had: had == {"ab", "ij"},
    moves=lambda had: [("take", had | {word}) for word in words - had])
if sys.argv[1] == "1":
    saitan.prove(puzzle, certificate="proof.zip")
assert saitan.check("proof.zip", puzzle=puzzle)
"""


def test_a_certificate_holds_in_a_process_whose_sets_have_another_order(tmp_path):
    for seed in "123":
        environment = os.environ | {"PYTHONHASHSEED": seed}
        command = [sys.executable, "-c", SCRIPT, seed]
        assert subprocess.run(command, cwd=tmp_path, env=environment, check=False).returncode == 0


def test_an_estimate_saves_work_and_the_verdict_rests_on_it(tmp_path):
    expanded = set()

    def moves(place):
        expanded.add(place)
        x, y = place
        return {"E": (x + 1, y), "W": (x - 1, y), "N": (x, y + 1), "S": (x, y - 1)}

    puzzle = saitan.from_rules(
        "plane",
        start=(0, 0),
        moves=moves,
        solved=lambda place: place == (30, 0),
        estimate=lambda place: math.dist(place, (30, 0)),
    )
    result = saitan.prove(puzzle)
    assert (result.length, result.checked, result.rests_on) == (30, False, ("the estimate",))
    assert len(expanded) == 30
    result.save(tmp_path / "page.html")
    assert "only if the estimate" in (tmp_path / "page.html").read_text()
    assert saitan.verify(puzzle, result.moves).rests_on == ("the estimate",)
    with pytest.raises(saitan.InputError, match="no certificate"):
        saitan.prove(puzzle, certificate=tmp_path / "proof.zip")


@pytest.mark.parametrize(
    ("estimate", "message"),
    [
        (lambda n: 2 * (6 - n), "inconsistent: it is 12 at 0, and 10 after the move 'on'"),
        (lambda n: 7 - n, "solved position must be 0"),
        (lambda n: math.inf if n == 6 else 0, "solved position must be 0"),
        (lambda n: -1, "a number from 0 up"),
        (lambda n: math.nan, "a number from 0 up"),
        (lambda n: None, "a number from 0 up"),
        (lambda n: 1 // (3 - n), r"estimate\(3\): ZeroDivisionError"),
    ],
)
def test_a_bad_estimate_is_an_error(estimate, message):
    with pytest.raises(saitan.InputError, match=message):
        saitan.prove(line(6, estimate=estimate))


def test_a_function_for_costs_may_be_for_names_or_for_their_text():
    edges = {0: [(("walk", 1), 1), (("fly", 9), 2)], 1: [(("walk", 1), 2)]}
    for costs in (lambda name: name[1], lambda text: int(text[-2])):
        assert saitan.prove(graph(edges, {2}, costs=costs)).cost == 2
    with pytest.raises(saitan.InputError, match="yield names that are strings"):
        saitan.prove(graph(edges, {2}, costs=lambda name: 9 if name[0] == "fly" else 1))


def test_a_name_that_first_appears_far_away_is_not_read_as_another():
    puzzle = line(1502, moves=lambda n: [("r" if n < 1500 else "R", n + 1)])
    with pytest.raises(saitan.InputError, match="write the names exactly"):
        saitan.verify(puzzle, ["R"] * 1502)
    assert saitan.verify(puzzle, ["r"] * 1500 + ["R"] * 2)
