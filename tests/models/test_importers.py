"""Importers give canonical keys and say what they assumed. The checker runs none of them."""

import subprocess
import sys

import pytest
from support import DATA, make, optimum

import saitan
from saitan import InputError
from saitan.models.builtin import entries

USUAL_GOAL = "the goal is the tiles in order with the gap last"
SQUARE = "the board is 3 by 3"
NO_TILE = "the first number is no tile"
JAM = ["......", "..B...", "AAB..E", ".....E", "...CC.", "......"]


@pytest.mark.parametrize(
    ("given", "goal", "assumed"),
    [
        ("# solvable\n3\n1 2 3\n0 8 4\n7 6 5", None, [USUAL_GOAL]),
        ({"kind": "tiles", "start": [[1, 2], [0, 3]]}, None, [USUAL_GOAL]),
        ({"kind": "tiles", "start": [[1, 1], [0, 3]], "alike": True}, None, [USUAL_GOAL]),
        ("1 2 3 4 0 6 7 5 8", None, [SQUARE, USUAL_GOAL]),
        ("1 2 3 4 0 6 7 5 8", "1 2 3 4 5 6 7 8 0", [SQUARE]),
        ("1 2 3 4 0 6 7 5 8", "1 2 3/4 5 6/7 8 0", []),
        ("7 1 2 3 4 0 6 7 5 8", "1 2 3/4 5 6/7 8 0", []),
        ("8 1 2 3 4 0 6 7 5 8", "1 2 3/4 5 6/7 8 0", [NO_TILE]),
        ("8: 1 2 3 4 0 6 7 5 8", "1 2 3/4 5 6/7 8 0", []),
        ("9 1 2 3 4 0 6 7 5 8", None, [NO_TILE, SQUARE, USUAL_GOAL]),
        ("9 1 2 3 4 0 6 7 5 8", "1 2 3 4 5/6 7 8 9 0", []),
        ("".join(JAM), None, []),
        ("".join(JAM).replace("C", "o"), None, ["'o' is an empty cell, and no car"]),
        ({"kind": "rush-hour", "start": "....AA.........."}, None, ["the board is 4 by 4"]),
        (
            {"kind": "sliding", "start": ["A　", "BC"], "goal": ["?A", "??"]},
            None,
            ["full-width spaces are empty cells"],
        ),
        ("5#|#@$.#|5#", None, []),
        ("5#\n#@$.#\n5#", None, ["digits in the level are counts, so that 3# is ###"]),
    ],
)
def test_what_is_assumed(given, goal, assumed):
    puzzle = saitan.load(given, goal=goal)
    assert (list(puzzle.assumed), puzzle.notes) == (assumed, ())
    again = saitan.load(puzzle.source)
    assert (again.source, again.assumed) == (puzzle.source, ())


def test_no_built_in_assumes_anything():
    for entry in entries():
        assert saitan.load(entry.name.replace(":N", ":3")).assumed == ()


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        (
            {"kind": "sliding", "start": "\nＡ ・ ■\nB _ .\n", "goal": ["? ? #", "", "??A"]},
            {"start": ["A.#", "B.."], "goal": ["??#", "??A"]},
        ),
        ({"kind": "rush-hour", "start": "".join(JAM).replace(".", "o")}, {"start": JAM}),
        ({"kind": "tiles", "start": [[1, 2], [0, 3]]}, {"goal": [[1, 2], [3, 0]]}),
        ({"kind": "sokoban", "start": "#####/#@$.#/#####"}, {"start": ["#####", "#@$.#", "#####"]}),
    ],
)
def test_keys_that_a_stored_certificate_may_hold_give_the_task_of_the_canonical(typed, canonical):
    puzzle = saitan.load(typed)
    assert puzzle.source == typed | canonical
    assert make(**typed).task == puzzle.task


def test_a_grid_of_blocks_is_shown_the_file_that_it_needs(cli, tmp_path):
    (tmp_path / "grid.txt").write_text("HAAI\nHAAI\nJBBK\nJNOK\nP..Q\n")
    done = cli("prove", "grid.txt")
    assert done.code == 2 and 'kind = "sliding"' in done.err and "\\n" not in done.err
    with pytest.raises(InputError) as caught:
        saitan.load(tmp_path / "grid.txt")
    shown = "\n".join(str(caught.value).split("`")[1::2])
    (tmp_path / "p.toml").write_text(shown.replace('"????", "????"]', '"?AA?", "?AA?"]'))
    assert optimum(saitan.load(tmp_path / "p.toml")) == 116


def test_checking_a_certificate_imports_no_importer():
    names = ["hanoi-lrat", "sliding-goal-dots", "rush-hour-red-r", "tiles-obstacle"]
    paths = [*(DATA / "format-1" / f"{name}.zip" for name in names), DATA / "sokoban" / "moves.zip"]
    paths += sorted((DATA / "format-2").glob("*.zip"))
    script = (
        "import saitan, sys\n"
        "assert all(saitan.check(path).accepted for path in sys.argv[1:])\n"
        "print(*sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, *paths], capture_output=True, text=True, check=True
    )
    guessing = ("importer", "importing", "recognition")
    modules = [name for name in done.stdout.split() if name.startswith("saitan.")]
    assert "saitan.models.families.sokoban.puzzle" in modules
    assert [name for name in modules if any(word in name for word in guessing)] == []


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"kind": "tiles", "start": "1 2 3\n4 0 5\n# 6 7"}, "may be a comment or a row"),
        ({"kind": "tiles", "start": ["1 2 1", "# 2 #", "1 0 2"], "alike": True}, "or a row"),
        ({"kind": "sliding", "start": ["A.", "  ", "B."], "goal": [".A", "  ", "??"]}, "spaces"),
        ({"kind": "shogi", "start": "3\nK..\n...", "goal": "3\n...\n..K"}, "may be a title"),
        ({"kind": "shogi", "start": "・・\n・金 ←ここ", "goal": "・・\n金・ ←ここ"}, "no piece"),
    ],
)
def test_no_row_is_lost_or_gained(keys, message):
    with pytest.raises(InputError, match=message):
        make(**keys)


def test_a_grid_of_tiles_with_semicolons_keeps_its_shape():
    puzzle = saitan.load("1;2;3;4;5;6;7;8\n9;10;11;12;13;14;0;15")
    assert (len(puzzle.source["start"]), puzzle.assumed) == (2, (USUAL_GOAL,))


def test_long_runs_of_blank_space_change_no_board():
    level = ["#######", "#@    #", "##$   #", " #.   #", " ######"]
    assert saitan.load("\n".join(row.ljust(255) for row in level)).source["start"] == level
    ranks = ["玉".ljust(16, "\u3000"), *["\u3000" * 16] * 14, "#".ljust(16, "\u3000")]
    assert make("shogi", start=ranks, goal=ranks).source["start"].count("/") == 15
    with pytest.raises(InputError, match="blank characters in a row"):
        make("shogi", start="玉" + "\u3000" * 5000, goal=ranks)
