"""A board's constructor guesses nothing, and each guess of its importer is named or refused."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import DATA, make, optimum, rows, shogi, small_boards

import saitan
from saitan.models.errors import InputError
from saitan.models.keys import from_keys

CAMP = "歩歩歩歩歩歩歩歩歩\n・角・・・・・飛・\n香桂銀金玉金銀桂香"
SPACE = "\u3000"


def read(text, kind="shogi"):
    puzzle = make(kind, start=text, goal=text)
    return puzzle.source["start"], [a for a in puzzle.assumed if "goal" not in a]


@pytest.mark.parametrize(
    "start",
    [
        "startpos",
        "K1/2 b - 1",
        "K./..",
        "K1\n2",
        "玉・/・・",
        ["K1", "2"],
        "a.txt",
        "K1/1",
        "",
        "+K",
    ],
)
def test_the_constructor_takes_only_a_bare_board(start):
    with pytest.raises(InputError, match=r"^start: "):
        from_keys({"kind": "shogi", "start": start, "goal": "2/1K"})


@pytest.mark.parametrize("board", ["K", "KR", "#/K", "#銅+R/+p2", "銅8/9", "26/K25", "c/1"])
def test_whatever_a_release_stored_is_read_as_it_stands(board):
    own = {"銅": {"steps": [[0, 1]]}, "C": {}}
    keys = {"kind": "shogi", "start": board, "goal": board, "pieces": own, "metric": " Path"}
    assert from_keys(keys).source == keys
    assert (make(**keys).source, make(**keys).assumed) == (keys, ())


@given(small_boards())
def test_canonical_keys_pass_the_importer_unchanged(puzzle):
    again = make(**puzzle.source)
    assert (again.source, again.assumed, again.notes) == (puzzle.source, (), ())


def test_checking_a_certificate_imports_no_importer():
    script = (
        "import sys, saitan\n"
        "assert all(saitan.check(path).accepted for path in sys.argv[1:])\n"
        "print(*(name for name in sys.modules if '.board.' in name))"
    )
    stored = sorted(DATA.glob("format-1/board-*.zip"))
    done = subprocess.run(
        [sys.executable, "-c", script, *stored], capture_output=True, text=True, check=True
    )
    loaded = {name.partition(".board.")[2].partition(".")[0] for name in done.stdout.split()}
    assert "rules" in loaded
    assert "importers" not in loaded


def test_a_trimmed_file_is_refused_if_no_square_is_left_empty(cli, tmp_path):
    (tmp_path / "start.txt").write_text("飛金\n玉銀\n", "utf-8")
    (tmp_path / "goal.txt").write_text("金飛\n玉銀\n", "utf-8")
    done = cli("prove", "start.txt", "--goal", "goal.txt")
    assert done.code == 2 and "no square is empty" in done.err
    whole = shogi(f"飛金{SPACE}\n玉銀{SPACE}\n", f"金飛{SPACE}\n玉銀{SPACE}\n")
    assert (optimum(whole), whole.assumed) == (5, ())
    with pytest.raises(InputError, match="no square is empty"):
        shogi("RG\nKS", "GR\nKS")
    assert optimum(shogi(["飛金", "玉銀"], ["金飛", "玉銀"])) is None


EDITORS = [
    lambda text: "\n".join(line.rstrip() for line in text.split("\n")),
    lambda text: "\n".join(line.rstrip() for line in text.split("\n")).strip("\n"),
    str.rstrip,
    str.strip,
]


@given(st.data(), st.sampled_from(EDITORS), st.sampled_from([2, 3, 9]), st.integers(2, 4))
def test_trimming_never_changes_a_board_unannounced(data, editor, width, height):
    squares = "金銀飛".ljust(width * height, SPACE)
    ends = ["\n".join(rows(data.draw(st.permutations(squares)), width)) for _ in range(2)]
    meant = shogi(*(end.replace(SPACE, "・") for end in ends))
    try:
        trimmed = shogi(*map(editor, ends))
    except InputError:
        return
    assert trimmed.source == meant.source or trimmed.assumed


@pytest.mark.parametrize(
    ("start", "goal", "assumed"),
    [
        (CAMP, CAMP, ["the diagrams are the bottom of a 9x9 board"]),
        (
            "startpos",
            CAMP,
            ["the goal is the bottom of a 9x9 board", "White's pieces stand as in the start"],
        ),
        (*["\n".join(map(str.__add__, CAMP.split(), "七八九"))] * 2, []),
        ("金　飛\n玉銀金", "　金飛\n玉銀金", ["the board is 3 wide and 2 high"]),
        ("金\n　銀", "・・金\n・銀・", ["short rows end in empty squares"]),
        ("飛金\n・・", "金飛\n・・", []),
        ("R.\n..", "..\n.R", []),
    ],
)
def test_an_assumed_size_is_named(start, goal, assumed):
    assert list(shogi(start, goal).assumed) == assumed


def test_the_game_is_not_assumed_where_it_is_stated():
    assert not shogi("3/3/N2", "1N1/3/3").assumed
    assert saitan.load("3/3/N2", goal="1N1/3/3").assumed == ("the game is shogi, not chess",)


@pytest.mark.parametrize(
    ("text", "board", "assumed"),
    [
        ("#K.\n...", "#K1/3", []),
        ("# K .\n. . .\n# # #", "#K1/3/###", []),
        ("# 3 kings\nK..\n# the middle\n..K", "K2/2K", ["the start's line 1 is not a rank"]),
        ("# my puzzle\nK..\n..K", "K2/2K", []),
        ("# 2\nK..\n..K", "K2/2K", ["the start's line 1 is not a rank"]),
        ("金・・\n###\n・・・\n###\n・・銀", "G2/###/3/###/2S", []),
        ("###\n金・・", "###/G2", []),
        ("######\n金・・\n######", "G2", []),
        ("from: K..\n...", "3", ["the start's line 1 is not a rank"]),
        ("K2/3\n..K\n...", "K2/3", ["the start's other lines are no part of its position"]),
    ],
)
def test_no_line_of_a_diagram_is_dropped_silently(text, board, assumed):
    assert read(text) == (board, assumed)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("金・・\n---\n・・・\n---\n・・銀", "line 1 is a rank, but is outside"),
        ("|金・・|\n|・・・\n|・・銀|", r"line 2 is like a rank, but lacks a \|"),
        ("金・・|\n|・・銀|", r"line 1 is like a rank, but lacks a \|"),
        ("|K..|\n|   |\n|..R|", "ragged: line 2"),
        ("# . X\n. . K", "line 1: unknown piece 'X'"),
        ("3/3\n/K2", "line 2, '/K2', seems to continue"),
        ("position startpos\nmoves 7g7f", "line 2, .* seems to continue"),
        ("position startpos moves 7g7f\n3c3d", "line 2, .* seems to continue"),
    ],
)
def test_a_broken_rank_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read(text)
