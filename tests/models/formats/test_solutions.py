"""Written solutions: what is read, what is illegal, and what is not understood."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import DATA, make, small_puzzles

import saitan
from saitan.models.errors import InputError
from saitan.models.formats.text import decode
from saitan.models.replay.judge import judge_list, judge_text

TYPED = DATA / "typed"
HANOI = saitan.load("hanoi:2")
RUSH = saitan.load(TYPED / "rush.toml")
EIGHT = make("tiles", start=[[1, 2, 3], [0, 5, 6], [4, 7, 8]])
HOSTILE = [
    *("#1 up", "; x", "// y", "a, b", "a;b", "1.", "2: go", "12", "(", ")", "(x)", "(X)", "x", "X"),
    *("go (1)", "[1]", '["x"]', "{}", "A→C", "ａ", "①", "a\xa0b", "to", "a>b", "from", "-", "左"),
    *(
        "x #2",
        "step 1: x",
        "REACH-GOAL",
        "p.txt",
        "(x) [1]",
        "disc 1: a",
        "ff: x",
    ),
]


def chain(names):
    """A puzzle whose moves have these names, one after another."""
    steps = [{"name": x, "when": {"n": n}, "then": {"n": n + 1}} for n, x in enumerate(names)]
    numbers = list(range(len(names) + 1))
    return make(
        "task", variables={"n": numbers}, actions=steps, start={"n": 0}, goal={"n": len(names)}
    )


@st.composite
def hostile_towers(draw):
    first, second, third = draw(st.permutations(HOSTILE))[:3]
    return make("hanoi", start={first: [2, 1], second: [], third: []}, goal={third: [2, 1]})


@st.composite
def hostile_trays(draw):
    a, b, c = draw(st.permutations(""",;:/"'[](){}、。-+1Uuａ娘↓"""))[:3]
    return make("sliding", start=[f"{a}{b}.", f"{c}.."], goal=["???", f"??{a}"], metric="path")


@st.composite
def hostile_tasks(draw):
    names = draw(st.lists(st.sampled_from(HOSTILE), min_size=1, max_size=6))
    steps = [{"name": name, "then": {"n": n}} for n, name in enumerate(names)]
    return make(
        "task", variables={"n": list(range(6))}, actions=steps, start={"n": 0}, goal={"n": 1}
    )


@pytest.mark.parametrize(
    "puzzles",
    [small_puzzles(), hostile_towers(), hostile_trays(), hostile_tasks()],
    ids=["every family", "pegs", "blocks", "actions"],
)
@given(data=st.data(), seed=st.integers(0, 99))
def test_whatever_is_written_reads_back(puzzles, data, seed):
    puzzle, rng = data.draw(puzzles), random.Random(seed)
    position, moves = puzzle.plain.start, []
    for _ in range(rng.randint(1, 6)):
        legal = list(puzzle.plain.moves(position))
        if legal:
            move, position = rng.choice(legal)
            moves.append(move)
    written = [puzzle.notation.writers()[".plan"](moves, ""), json.dumps({"moves": moves}).encode()]
    if moves:
        written += [
            write(moves, "") for end, write in puzzle.notation.writers().items() if end != ".kif"
        ]
    for content in written:
        found = judge_text(puzzle, decode(content))
        assert (found.length, found.first_illegal) == (len(moves), None)
        assert found.reason is None or not puzzle.plain.solved(position)


@pytest.mark.parametrize("name", HOSTILE)
def test_a_plan_of_one_hostile_name_reads_back(name):
    puzzle = chain([name])
    assert judge_text(puzzle, decode(puzzle.notation.writers()[".plan"]([name], "")))[:3] == (
        1,
        None,
        None,
    )


@pytest.mark.parametrize(
    "text",
    [
        "1->2 1->3 2->3",
        "0->1, 0->2, 1->2",
        "3\n1 2\n1 3\n2 3",
        "[(1, 2), (1, 3), (2, 3)]",
        "[[0, 1], [0, 2], [1, 2]]",
        "[('A', 'B'), ('A', 'C'), ('B', 'C')]",
        "1. A B\n2. A C\n3. B C",
        (TYPED / "hanoi-sentences.txt").read_text(),
        "Move disk 1 from rod A to rod B. Move disk 2 from rod A to rod C. Move from B to C.",
        "Step 1: move the top disc from peg 1 to peg 2\nMove 2: 1 to 3\nmove 1 from 2 to 3",
        "Disk 1 moved from A to B\nDisk 2: A -> C\ndisk 1 B --> C",
        "Move disk 1 from source A to destination B\nA to C\nB to C",
        "円盤1をAからBへ移動\n円盤２をＡからＣに移す\nBからCへ",
        "(1 a>b)\n(2 a>c)\n(1 b>c)\n; cost = 3 (unit cost)",
    ],
)
def test_hanoi_lists(text):
    assert judge_text(HANOI, text)[:3] == (3, None, None)


def test_numbered_pegs_count_from_0_where_only_that_can_begin():
    assert judge_text(saitan.load("hanoi-split:1"), "1->2").reason is None
    assert judge_list(HANOI, ["0>1", "0>2", "1>2"]).reason is None


@pytest.mark.parametrize(
    ("puzzle", "text", "length"),
    [
        (RUSH, "BU1 ED1 AR4", 3),
        (RUSH, "BU1 ED1 AR6", 3),
        (RUSH, "B-1 E+1 A+5", 3),
        (RUSH, "B U 1\nE D\nA right 6", 3),
        (EIGHT, "1 4:U\n2 7:L\n3 8:L", 3),
        (EIGHT, "4 U, 7 L, 8 L", 3),
        (EIGHT, "[4, 7, 8]", 3),
        (chain(["#1 up", "b"]), "# mine\n#1 up\n2. B", 2),
        (chain(["unlock", "leave"]), "unlock leave", 2),
    ],
)
def test_other_lists(puzzle, text, length):
    assert judge_text(puzzle, text)[:3] == (length, None, None)


@pytest.mark.parametrize(
    ("puzzle", "text", "why"),
    [
        (HANOI, "1->2 1->2", "disc 2 may not go on disc 1"),
        (HANOI, "Move disk 2 from A to C", "the top disc of A is 1, not 2"),
        (HANOI, "A>A", "no move goes from A to A"),
        (HANOI, "(2 a>c)", "not among the legal moves"),
        (RUSH, "BU1 AR6", "the way of A is blocked"),
        (RUSH, "BU1 ED1 AR6 BD1", "the way of A is blocked"),
        (RUSH, "CR6", "the way of C is blocked"),
        (chain(["a", "b"]), "B", "not among the legal moves here (a)"),
    ],
)
def test_a_move_that_is_read_and_illegal_is_a_verdict(puzzle, text, why):
    found = judge_text(puzzle, text)
    assert found.first_illegal and why in found.reason


@pytest.mark.parametrize(
    ("puzzle", "text", "why"),
    [
        (HANOI, "A>B A>D", "move 2: 'A>D' is not a move"),
        (HANOI, "1->4", "the pegs are A, B, C"),
        (HANOI, "Move disk 0 from A to B", "there is no disc 0"),
        (HANOI, "12 13 23", "'12' is not a move"),
        (HANOI, '{"moves": null}', "no list of moves"),
        (RUSH, "XR2", "names no block"),
        (RUSH, "B", "ambiguous"),
        (RUSH, "BU1 ED1 AR4 AR2", "leave this move out"),
        (EIGHT, "4+1", "are for cars"),
        (EIGHT, "DRR", "names no block"),
        (chain(["a", "b"]), "a\nc", "'c' names no move"),
    ],
)
def test_a_move_that_is_not_understood_is_no_verdict(puzzle, text, why):
    with pytest.raises(InputError) as caught:
        judge_text(puzzle, text)
    assert why in str(caught.value)


def test_plain_rules_may_name_moves_as_they_please():
    puzzle = saitan.define(
        "count",
        variables={"n": range(3)},
        actions=[saitan.Move(f"to {n + 1}", {"n": n}, {"n": n + 1}) for n in range(2)],
        start={"n": 0},
        goal={"n": 2},
        rules=lambda state: [(f"#{n}", {"n": n + 1}) for n in range(2) if n == state["n"]],
    )
    assert judge_text(puzzle, "#0\n#1").reason is None
    assert judge_text(puzzle, "#1").first_illegal == 1


def test_a_planners_step_may_mean_either_of_two_actions():
    steps = [{"name": name, "then": {"n": n}} for n, name in enumerate(["go", "Go", "go"])]
    for goal in range(3):
        puzzle = make(
            "task", variables={"n": [0, 1, 2]}, actions=steps, start={"n": 0}, goal={"n": goal}
        )
        assert judge_text(puzzle, "(go)").reason is None
    with pytest.raises(InputError, match="ambiguous"):
        judge_text(puzzle, "GO")
