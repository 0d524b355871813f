"""A number in a move list may count the moves, or be part of one. A doubt is no verdict."""

import pytest

import saitan
from saitan.models.replay.judge import judge_text

TILES = "1 2 3 4 5 6 0 7 8"


@pytest.mark.parametrize(
    ("puzzle", "text", "length"),
    [
        ("hanoi:2", "1 2,\n1 3,\n2 3", 3),
        ("hanoi:2", "1 2\n1 3\n2 3.", 3),
        ("hanoi:2", "3\n1 2\n1 3\n2 3", 3),
        ("hanoi:2", "1 A>B 2 A>C 3 B>C", 3),
        (TILES, "7, 8.", 2),
        (TILES, "1. 7\n2. 8", 2),
        (TILES, "1 7\n2\t8", 2),
        (TILES, "2\n7 8", 2),
        (TILES, "7 8\n8 7\n7 8", 6),
    ],
)
def test_lists_that_can_be_read(puzzle, text, length):
    judgement = judge_text(saitan.load(puzzle), text)
    assert (judgement.reason, judgement.length) == (None, length)


@pytest.mark.parametrize(
    ("puzzle", "text"),
    [
        ("hanoi:2", "1 2\n1 3; 2 3"),
        ("hanoi:2", "A>B\n13\nB>C"),
        ("hanoi:2", "Move disk 1 to 2\nMove disk 2 to 3\nMove disk 1 to 3"),
        (TILES, "7. 7. 7. 8."),
        ("1 0 2/4 5 3/7 8 6", "2\n3 6"),
    ],
)
def test_lists_that_leave_a_doubt(puzzle, text):
    with pytest.raises(saitan.InputError):
        judge_text(saitan.load(puzzle), text)


def test_tiles_that_suit_only_the_other_usual_goal_need_a_goal():
    with pytest.raises(saitan.InputError, match="gap first"):
        saitan.load("1 0 " + " ".join(map(str, range(2, 16))))
    loyds = " ".join(map(str, [*range(1, 14), 15, 14, 0]))
    assert "parity" in saitan.load(loyds).plain.obstacle()
