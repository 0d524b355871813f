"""Why a puzzle is unsolvable, in its family's words."""

import pytest
from support import DATA, make

import saitan
from saitan.models.reduction import reduce

ONE_WAY = [["A", "B"]]


def reason(puzzle):
    return reduce(puzzle.task).obstacle(puzzle.encoding.describe_unreachable)


@pytest.mark.parametrize(
    ("puzzle", "words"),
    [
        (
            make("hanoi", start={"A": [], "B": [1]}, goal={"A": [1]}, moves=ONE_WAY),
            "disc 1 cannot reach peg A",
        ),
        (
            make("hanoi", start={"A": [], "B": [1, 1]}, goal={"A": [1]}, moves=ONE_WAY),
            "disc 1 cannot reach place 1 from the bottom of peg A",
        ),
        (
            make("sliding", start=["A#.B"], goal=["?#A?"]),
            "A cannot reach its place in the goal, at row 1, column 3",
        ),
        (make("sliding", start=["A#."], goal=[".#?"]), "row 1, column 1 cannot be emptied"),
        (
            make("task", variables={"n": [0, 1]}, start={"n": 0}, goal={"n": 1}, actions=[]),
            "n cannot become 1",
        ),
    ],
)
def test_each_family_words_the_reason(puzzle, words):
    assert reason(puzzle).startswith(words)


def test_a_reason_names_the_atom_that_the_goal_needs(tmp_path):
    trip = (DATA / "typed" / "trip.pddl").read_text()
    (tmp_path / "p.pddl").write_text(trip.replace("(road c b)", ""))
    puzzle = saitan.load(tmp_path / "p.pddl", domain=DATA / "typed" / "walk-domain.pddl")
    assert reason(puzzle) == "the goal needs (at c), which no actions can bring about"
