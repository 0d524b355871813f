"""In a move list, `#` and a space begin a comment, and any other `#` line may be moves."""

import pytest
from support import DATA, make, play

import saitan
from saitan.models.errors import InputError
from saitan.models.replay.judge import judge_text

COUNTER = {
    "variables": {"a": [0, 1, 2]},
    "start": {"a": 0},
    "goal": {"a": 2},
    "actions": [
        {"name": "go up", "when": {"a": 0}, "then": {"a": 1}},
        {"name": "rest", "when": {"a": 1}, "then": {"a": 2}},
    ],
}
LISTS = [
    (saitan.load("hanoi:2"), ["A>B", "Move disk 2 from A to C", "2 3"]),
    (saitan.load("shogi-swap"), ["7g7f", "▲２六歩", "+5958OU"]),
    (saitan.load("guarini"), ["Na1-b3", "c3a2"]),
    (make("sliding", start="A..\n..B", goal="..A\nB.."), ["A:R", "B left", "AR"]),
    (make("tiles", start=[[1, 2, 3], [4, 0, 6], [7, 5, 8]]), ["5", "8:L"]),
    (make("sokoban", start=["#######", "#@ $ .#", "#######"]), ["r", "right", "R"]),
    (make("task", **COUNTER), ["go up", "(rest)"]),
    (saitan.load(DATA / "typed" / "trip.pddl"), ["(go home b)", "(LIGHT)", "go b c"]),
]
COMMENTS = "#####\n## Solution\n# {0}\n"


@pytest.mark.parametrize("form", ["#{n} {move}", " #{n}. {move}", "#{n}: {move}", "#{move}"])
@pytest.mark.parametrize(("puzzle", "moves"), LISTS)
def test_moves_after_a_hash_are_read_and_comments_are_not(puzzle, moves, form):
    names = play(puzzle, "\n".join(moves))
    assert len(names) == len(moves)
    lines = [form.format(n=n, move=move) for n, move in enumerate(moves, 1)]
    comments = COMMENTS if form == "#{move}" else COMMENTS + "#comment\n#my first try\n"
    assert play(puzzle, comments.format(*moves) + "\n".join(lines)) == names
    assert play(puzzle, "#comment\n#my first try\n" + "\n".join(moves)) == names
    assert play(puzzle, "\n".join([*moves[:-1], lines[-1]])) == names


def test_numbered_moves_solve_a_puzzle():
    assert saitan.verify("hanoi:2", "#1 A>B\n#2 A>C\n#3 B>C\n").length == 3
    assert saitan.verify("hanoi:2", "＃１ A>B, #2 A>C, #3 B>C").length == 3
    assert saitan.verify("hanoi:2", "#1 of my tries\nA>B A>C B>C").length == 3


def test_a_slip_in_a_numbered_line_is_reported():
    with pytest.raises(InputError, match="move 2: 'A>X' is not a move"):
        saitan.verify("hanoi:2", "#1 A>B\n#2 A>X\n#3 B>C\n")


@pytest.mark.parametrize("text", ["#A>B A>X\nA>C B>C", "#A>B\n#A>C!\n#B>C", "#A>B # first\nA>C"])
def test_a_line_that_is_partly_moves_or_stands_among_them_is_not_dropped(text):
    with pytest.raises(InputError, match="may be moves or a comment"):
        judge_text(saitan.load("hanoi:2"), text)


@pytest.mark.parametrize("text", ["# 1 A>B\n# 2 A>C", "#1A>B", "#1,A,B", "```A>B A>C B>C```"])
def test_a_list_of_nothing_but_comments_gets_no_verdict(text):
    with pytest.raises(InputError, match="is a comment"):
        judge_text(saitan.load("hanoi:2"), text)


def test_a_planners_empty_plan_solves_a_solved_puzzle():
    puzzle = saitan.load(DATA / "typed" / "empty-goal.pddl")
    assert judge_text(puzzle, "; cost = 0 (unit cost)").reason is None


def test_tiles_after_hashes_are_no_move_numbers():
    assert judge_text(saitan.load("1 2 3/4 0 6/7 5 8"), "#5 #8")[:3] == (2, None, None)
