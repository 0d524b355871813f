"""What Saitan says about a board is in its players' words, and is true."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import brute_force
from support import alone, guarded_corners, make, rows, shogi

import saitan
from saitan.models.reduction import reduce

ROOK = "4r4/9/9/9/9/9/9"


def test_a_goal_in_check_says_so(tmp_path):
    puzzle = shogi(f"{ROOK}/9/3K5", f"{ROOK}/9/4K4")
    result = saitan.prove(puzzle, certificate=tmp_path / "c.zip")
    assert result.status == "unsolvable"
    assert "the goal has Black's king in check, from White's rook on 5a" in result.reason
    assert saitan.check(tmp_path / "c.zip").accepted


@pytest.mark.parametrize(
    ("start", "goal", "length"),
    [
        (f"{ROOK}/9/4K4", f"{ROOK}/9/4K4", 0),
        (f"{ROOK}/9/G3K4", f"{ROOK}/9/?3K4", 0),
        (f"{ROOK}/9/3KG4", f"{ROOK}/4?4/4K4", 2),  # the gold may shield the king
    ],
)
def test_a_goal_that_only_seems_in_check_is_solved(start, goal, length):
    puzzle = shogi(start, goal)
    assert (puzzle.plain.obstacle(), brute_force(puzzle)) == (None, length)


def test_a_checking_piece_under_a_question_mark_still_checks():
    puzzle = shogi(f"{ROOK}/9/3K5", f"{ROOK}/9/4K4".replace("r", "?"))
    assert "White's rook on 5a" in puzzle.plain.obstacle()


@given(guarded_corners(), st.data())
def test_an_obstacle_is_never_claimed_of_a_solvable_board(corner, data):
    goal = list(corner.plain.goal)
    room = [square for square, symbol in enumerate(goal) if symbol in ".K"]
    king, other = goal.index("K"), data.draw(st.sampled_from(room))
    goal[king], goal[other] = goal[other], goal[king]
    for square in data.draw(st.lists(st.sampled_from(room), max_size=2)):
        goal[square] = "?"
    puzzle = shogi(corner.source["start"], rows(goal, 9))
    assert puzzle.plain.obstacle() is None or brute_force(puzzle) is None


@pytest.mark.parametrize(
    ("kind", "goal", "hinted"),
    [("shogi", "2/1K", True), ("chess", "2/1K", True), ("chess", "2/BK", False)],
)
def test_a_goal_that_leaves_pieces_out_is_pointed_to_the_question_mark(kind, goal, hinted):
    reason = make(kind, start="KR/2", goal=goal).plain.obstacle()
    assert reason.startswith("the pieces differ")
    assert ("write ?" in reason) == hinted


@pytest.mark.parametrize(
    ("kind", "start", "goal", "reason"),
    [
        (
            "chess",
            "Rr/##",
            "rR/##",
            "no black rook can reach a2, given that no solution can move the pieces",
        ),
        ("chess", "RB/#1", "1?/#?", "the goal has no square left for the white rook on a2"),
        ("shogi", "P#/G#/L1", "P#/L#/G1", "no lance can reach 2b, given that"),
    ],
)
def test_the_reduction_speaks_of_pieces_and_squares(kind, start, goal, reason):
    puzzle = make(kind, start=start, goal=goal)
    assert reduce(puzzle.task).obstacle(puzzle.encoding.describe_unreachable).startswith(reason)


def test_holes_are_not_frozen():
    assert not alone("bfs", make("chess", start="K#/2", goal="1#/1K")).frozen
    with_pawn = alone("bfs", shogi("P#/G1", "P#/1G")).frozen
    assert with_pawn == "1 of 3 squares, with 1 pawn; 2 squares stay live"


def test_only_shogi_shows_the_names_of_moves():
    assert saitan.load("shogi-mino").notation.shows_names
    assert not saitan.load("guarini").notation.shows_names
