"""Tiles whose numbers repeat."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import alone, make, optimum

import saitan
from saitan import testing
from saitan.models.errors import InputError
from saitan.models.importing import from_typed_keys
from saitan.models.replay.judge import judge_text


def tiles(start, goal=None):
    return make("tiles", start=start, alike=True, **({"goal": goal} if goal else {}))


def on_two_rows_of_three(start, goal):
    """The optimum, by exchanging a 0 with a number beside it."""
    beside = [(0, 1), (1, 2), (3, 4), (4, 5), (0, 3), (1, 4), (2, 5)]
    distance = {start: 0}
    queue = [start]
    for cells in queue:
        for i, j in beside:
            after = list(cells)
            after[i], after[j] = cells[j], cells[i]
            if 0 in (cells[i], cells[j]) and tuple(after) not in distance:
                distance[tuple(after)] = distance[cells] + 1
                queue.append(tuple(after))
    return distance.get(goal)


@given(st.lists(st.integers(0, 7), min_size=5, max_size=5), st.data())
def test_random_tiles(numbers, data):
    start, goal = (data.draw(st.permutations([0, *numbers])) for _ in range(2))
    puzzle = tiles([start[:3], start[3:]], [goal[:3], goal[3:]])
    testing.check_puzzle(puzzle, positions=20)
    truth = on_two_rows_of_three(tuple(start), tuple(goal))
    result = alone("bfs", puzzle)
    assert result.length == optimum(puzzle, "reference") == truth
    assert (puzzle.plain.obstacle() is None) == (truth is not None)
    if truth:
        assert judge_text(puzzle, " ".join(result.moves))[:3] == (truth, None, None)


def test_parity_does_not_apply():
    assert make("tiles", start=[[2, 1, 3], [4, 5, 0]]).plain.obstacle().startswith("parity")
    assert optimum(tiles([[2, 1, 3], [4, 4, 0]])) is not None


def test_typed_tiles_and_their_usual_goal():
    puzzle = from_typed_keys({"kind": "tiles", "start": "2 1 _ / 1 2 1", "alike": True}, None)
    assert puzzle.view.goal_diagram() == "1 1 1\n2 2 ."
    assert "Tiles with one number are alike" in puzzle.rules


def test_a_move_names_its_cell_only_if_it_must():
    puzzle = tiles([[1, 1, 2], [0, 0, 2]], [[0, 1, 2], [1, 0, 2]])
    assert {name for name, _ in puzzle.plain.moves(puzzle.plain.start)} == {
        "1@r1c1:D",
        "1@r1c2:D",
        "2:L",
    }
    assert judge_text(puzzle, "1@r1c1 down").reason is None
    assert "there is no 1 on r2c2" in judge_text(puzzle, "1@r2c2:D").reason
    assert "no 1 can go that way" in judge_text(puzzle, "1:L").reason
    assert judge_text(puzzle, "2").first_illegal is None
    with pytest.raises(InputError, match="write 1@r1c1:D or 1@r1c2:D"):
        judge_text(puzzle, "1:D")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"alike": False}, "if 1 is meant to repeat, a puzzle file can say alike = true"),
        ({"alike": "yes"}, "alike: expected true or false"),
        ({"goal": [[1, 2], [2, 0]]}, "goal: it has 1 of the number 1, and the start has 2"),
        ({"goal": [[1, 1, 2, 0]]}, "goal: it must have the start's 2 rows"),
        ({"start": [[1, 1], [2, 2]]}, "there is no gap"),
        ({"start": [[1, 1], [-2, 0]]}, "-2 is not a tile"),
    ],
)
def test_what_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        make("tiles", **{"start": [[1, 1], [2, 0]], "alike": True, **keys})


def test_a_bare_board_with_a_repeat_names_the_key():
    with pytest.raises(InputError, match="alike = true"):
        saitan.load("1 1 2 0")
