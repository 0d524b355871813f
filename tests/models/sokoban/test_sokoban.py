"""Sokoban: its two metrics, dead squares, LURD strings, and every command."""

import re

import pytest
from hypothesis import given
from oracles import brute_force
from support import DATA, EXAMPLES, alone, make, small_levels

import saitan
from saitan.models.errors import InputError
from saitan.models.reduction import reduce
from saitan.models.replay.judge import judge_text

WAREHOUSE = EXAMPLES / "warehouse.sok"
FIRST = saitan.load(WAREHOUSE, level=1)
ROWS = FIRST.view.diagram(FIRST.plain.start)
SOLUTION = "LullddrR"


def level(text, metric="moves"):
    return make("sokoban", start=text.split("|"), metric=metric)


def fewest_pushes(puzzle):
    """From the plain rules alone: a layer for each push, closed under walking."""
    seen = set()
    layer = [puzzle.plain.start]
    pushes = 0
    while layer:
        pushed = []
        for position in layer:
            if puzzle.plain.solved(position):
                return pushes
            if position not in seen:
                seen.add(position)
                for _, after in puzzle.plain.moves(position):
                    (layer if after.boxes == position.boxes else pushed).append(after)
        layer = pushed
        pushes += 1
    return None


@pytest.mark.parametrize("engine", ["astar", "symbolic", "reference"])
@pytest.mark.parametrize(("number", "moves", "pushes"), [(1, 8, 2), (2, 11, 3), (3, 26, 8)])
def test_the_examples(engine, number, moves, pushes):
    for metric, best in (("moves", moves), ("pushes", pushes)):
        result = alone(engine, saitan.load(WAREHOUSE, level=number, metric=metric))
        assert (result.status, result.cost) == ("optimal", best)
        assert f'"{metric}"' in result.rules


@given(small_levels())
def test_fewest_moves(puzzle):
    saitan.testing.check_puzzle(puzzle, positions=30)
    assert alone("bfs", puzzle).length == brute_force(puzzle)


@given(small_levels("pushes"))
def test_fewest_pushes(puzzle):
    saitan.testing.check_puzzle(puzzle, positions=30)
    assert alone("astar", puzzle).cost == alone("symbolic", puzzle).cost == fewest_pushes(puzzle)


def test_the_task_has_the_fatal_pushes_and_the_reduction_takes_them_out():
    puzzle = level("#######|#     #|# @$  #|#    .#|#######")
    reduction = reduce(puzzle.task)
    dead = {puzzle.task.variables[v].name for v, facts in enumerate(reduction.dead) if 1 in facts}
    top_row = {f"r2c{column}" for column in range(2, 7)}
    assert dead == top_row | {"r3c2", "r4c2"}
    assert "push r4c4 up" in {action.name for action in puzzle.task.actions}
    assert "push r4c4 up" not in {action.name for action in reduction.task.actions}
    assert (
        puzzle.encoding.describe_frozen(reduction.frozen)
        == "7 of 15 squares, where no box ever goes"
    )


@pytest.mark.parametrize("metric", ["moves", "pushes"])
@pytest.mark.parametrize(
    ("rows", "why"),
    [
        ("#####|#$  #|# @.#|#####", "the box at row 2, column 2 is on no target"),
        ("#######|#.#@$ #|#######", "no box can be pushed to the target at row 2, column 2"),
        ("#######|#@$$..#|#######", "the box at row 2, column 3 is on no target"),
    ],
)
def test_reasons_in_the_familys_words(rows, why, metric):
    result = saitan.prove(level(rows, metric))
    assert (result.status, result.engines) == ("unsolvable", {})
    assert why in result.reason


def test_needless_walking_is_taken_out_and_the_pushes_put_in_order():
    puzzle = level("#########|#. $@$ .#|#########", "pushes")
    assert "".join(puzzle.notation.tidied(list("LrRlrllLrrrR"))) in ("LLrrRR", "RRllLL")


@pytest.mark.parametrize("engine", ["astar", "symbolic", "reference"])
def test_no_engines_plan_wanders(engine):
    puzzle = saitan.load(WAREHOUSE, level=3, metric="pushes")
    moves = alone(engine, puzzle).moves
    positions = list(puzzle.plain.positions(moves))
    for walk in re.finditer("[lurd]+", "".join(moves)):
        near = {positions[walk.start()]}
        for _ in walk[0][1:]:
            near |= {to for at in near for move, to in puzzle.plain.moves(at) if move.islower()}
        assert positions[walk.end()] not in near
    assert len(puzzle.notation.tidied(list(moves))) == len(moves)


@pytest.mark.parametrize(
    "text",
    [
        SOLUTION,
        SOLUTION.lower(),
        SOLUTION.upper(),
        SOLUTION.swapcase(),
        "Lu2l2drR",
        "Lu2(l)2(d)rR",
        "Lu2\nlddrR",
        "Lull\n\nddrR\n",
        "L u l l d d r R",
        "L, u, l, l, d, d, r, R",
        f'"{SOLUTION}"',
        "Lull*ddrR",
        "Ｌｕ２ｌｄｄｒＲ",
        f"; level 1\nSolution: {SOLUTION}",
        f"Title: mine\nMoves: 8\nPushes: 2\nSolution (8/2)\n{SOLUTION}",
        f"Moves: {SOLUTION}",
        "1. push left\n2. up\nleft left down down right right",
        f"{ROWS}\n\n{SOLUTION}\n\nDull\n\n#####\n#@$.#\n#####",
        f"5#|#@$.#|5#\nSolution\nR\n\n{ROWS}\nSolution/Moves\nLull\nddrR\nDate: today\n\nDull",
        f"{ROWS}\nSolution 8/2\n{SOLUTION}\n\nBest Solution\nLu2l2drR",
    ],
)
def test_solutions_as_people_write_them(text):
    pushes = saitan.load(WAREHOUSE, level=1, metric="pushes")
    found = judge_text(pushes, text)
    assert (found.length, found.cost, found.reason) == (8, 2, None)


@pytest.mark.parametrize(
    ("text", "first_illegal", "why"),
    [
        ("uu", 2, "there is a wall at row 1, column 5"),
        ("LLL", 3, "the box at row 3, column 2 has a wall behind it"),
        ("ulD", 3, "the box at row 3, column 4 has another box behind it"),
        ("Lull", None, "do not reach the goal"),
    ],
)
def test_a_string_that_is_no_solution(text, first_illegal, why):
    found = judge_text(FIRST, text)
    assert found.first_illegal == first_illegal
    assert why in found.reason


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("LullxddrR", "'x' in 'LullxddrR' is none of"),
        ("Lull\noops\nddrR", "'o' in 'oops'"),
        ("Lul2d2rR1", "nothing after it"),
        ("1 L 2 u", "stands alone"),
        (f"8\n{SOLUTION}", "stands alone"),
        ("0L", "cannot be a count"),
        ("2(lu", "not closed"),
        ("999(999(999(lr)))", "the limit"),
        ("[]U[rr]d", "for other games"),
        (f"Solution\n{SOLUTION}\nSolution\nud{SOLUTION}", "more than one solution"),
        (f"{ROWS}\nSolution\nLull\nddxR", "'x' in 'ddxR'"),
        (f"5#|#@$.#|5#\nSolution\n{SOLUTION}", "no solution that is saved under this one"),
    ],
)
def test_a_string_that_is_not_understood_is_no_verdict(text, why):
    with pytest.raises(InputError) as caught:
        judge_text(FIRST, text)
    assert why in str(caught.value)


@pytest.mark.parametrize(
    ("metric", "best", "said"),
    [("moves", 11, "takes 11 moves"), ("pushes", 3, "costs 3 pushes")],
)
def test_every_command(cli, tmp_path, metric, best, said):
    puzzle = [WAREHOUSE, "--level", 2, "--metric", metric]
    files = ["a.lurd", "a.sok", "a.plan", "a.html", "a.svg"]
    outputs = [word for name in files for word in ("-o", name)]
    proved = cli("prove", *puzzle, "--certificate", "proof.zip", *outputs)
    assert proved.code == 0
    assert said in proved.out and "Cross-checked" in proved.out
    lurd = (tmp_path / "a.lurd").read_text().strip()
    assert lurd in proved.out and lurd in (tmp_path / "a.html").read_text("utf-8")
    checked = cli("check", "proof.zip")
    assert checked.code == 0 and said in checked.out
    verified = cli("verify", "a.sok", "--metric", metric, "--moves", "a.sok", "--json").json
    assert (verified["cost"], verified["optimum"], verified["length"]) == (best, best, len(lurd))
    assert cli("export", *puzzle, "-o", "a.sas").code == 0
    assert alone("astar", saitan.load("a.sas")).cost == best
    (run,) = cli("compare", *puzzle, "--engine", "astar", "--json").json["runs"]
    assert run["cost"] == best


@pytest.mark.parametrize(("metric", "best"), [("moves", 11), ("pushes", 3)])
def test_stored_certificates_still_check(metric, best):
    found = saitan.check(DATA / "sokoban" / f"{metric}.zip")
    assert (found.accepted, found.cost) == (True, best)


def test_verify_says_how_many_pushes_too_many(cli):
    moves = "LLulldRldRR"
    said = cli("verify", WAREHOUSE, "--level", 2, "--metric", "pushes", "--moves", moves).out
    assert "in 11 moves, at a cost of 5 pushes" in said
    assert "2 more than the cheapest, 3 pushes" in said


def test_what_counts_moves_asks_for_that_metric(cli):
    found = cli("explore", WAREHOUSE, "--level", 1, "--all", 1, "--json").json
    assert found["length"] == len(found["solutions"][0]) == 8
    listed = cli("explore", WAREHOUSE, "--level", 1, "--all", 1).out
    assert f"1. {''.join(found['solutions'][0])}" in listed
    assert found["states"] <= found["estimate"]
    for words in (["explore"], ["export", "--horizon", 8, "-o", "a.cnf"]):
        assert cli(*words, WAREHOUSE, "--level", 1).code == 0
        refused = cli(*words, WAREHOUSE, "--level", 1, "--metric", "pushes")
        assert refused.code == 2 and "--metric moves" in refused.err
