"""In a move list, `#` and a space begin a comment, and any other `#` line may be moves."""

import pytest
from support import make, play

import saitan
from saitan.models.errors import InputError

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
]
COMMENTS = "#comment\n#####\n## Solution\n# {0}\n#my first try\n"


@pytest.mark.parametrize("form", ["#{n} {move}", " #{n}. {move}", "#{n}: {move}", "#{move}"])
@pytest.mark.parametrize(("puzzle", "moves"), LISTS)
def test_moves_after_a_hash_are_read_and_comments_are_not(puzzle, moves, form):
    names = play(puzzle, "\n".join(moves))
    assert len(names) == len(moves)
    lines = [form.format(n=n, move=move) for n, move in enumerate(moves, 1)]
    assert play(puzzle, COMMENTS.format(*moves) + "\n".join(lines)) == names
    assert play(puzzle, "\n".join([*moves[:-1], lines[-1]])) == names


def test_numbered_moves_solve_a_puzzle():
    assert saitan.verify("hanoi:2", "#1 A>B\n#2 A>C\n#3 B>C\n").length == 3
    assert saitan.verify("hanoi:2", "＃１ A>B, #2 A>C, #3 B>C").length == 3
    assert saitan.verify("hanoi:2", "#1 of my tries\nA>B A>C B>C").length == 3


def test_a_slip_in_a_numbered_line_is_reported():
    with pytest.raises(InputError, match="move 2: 'A>X' is not a move"):
        saitan.verify("hanoi:2", "#1 A>B\n#2 A>X\n#3 B>C\n")
