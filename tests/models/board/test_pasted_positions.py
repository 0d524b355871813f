"""Shogi positions as people paste them."""

import pytest
from support import DATA, optimum, shogi

import saitan
from saitan.models.families.board.importers.forms import written
from saitan.models.families.board.pieces import OPENING, SHOGI, Game

CAMP = "9/9/9/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL"
AFTER_7G7F = OPENING.replace("9/PPPPPPPPP", "2P6/PP1PPPPPP")
DIAGRAM = (DATA / "swap-start.txt").read_text("utf-8")
BARE = DIAGRAM.replace("------------------\n", "")


def board(text):
    return shogi(text, text).source["start"]


@pytest.mark.parametrize(
    "text",
    [
        DIAGRAM,
        BARE,
        BARE.replace("王", "玉"),
        BARE.replace("飛\u3000", "飛"),
        BARE.replace("\u3000", "・"),
        BARE.replace("\n", "\n\n"),
        DIAGRAM.replace("\n", "\n\n"),
        "飛角交換\n" + DIAGRAM + "出典: テレビ\n",
        "飛車と角の入れ替え\n\n" + BARE,
        "Start position (2022/04/10)\n=====\n" + BARE,
        "\n".join("    " + line for line in BARE.split("\n")),
        "\n".join(" ".join(line) for line in BARE.replace("\u3000", "・").split("\n")),
        "９８７６５４３２１\n" + BARE.replace("歩\n", "歩 七\n"),
        f"  {CAMP} b - 1 ",
        f"position sfen {CAMP} b - 1",
        f"my puzzle\nSFEN {CAMP} B - 1\n",
        "#########\n" + BARE + "#########\n",
        "\n".join(map(str.__add__, BARE.replace("\u3000", "・").split(), "七八九")),
        CAMP.replace("/", "\n"),
        CAMP.replace("1B5R1", "１Ｂ５Ｒ１"),
        shogi(CAMP, CAMP).view.goal_diagram(),
    ],
)
def test_one_board_however_typed(text):
    assert board(text) == CAMP


def test_a_trimmed_empty_rank_is_kept():
    assert board("\u3000\u3000歩\n\n歩\n") == "2P/3/P2"
    assert shogi("金\n\u3000銀\n", "・・金\n・銀・").source["start"] == "G2/1S1"


@pytest.mark.parametrize(
    ("name", "sfen"),
    [
        ("utf8-bom.kif", AFTER_7G7F),
        ("ou-cp932.kif", OPENING.replace("1B5R1/LNSGKGSNL", "1B2K2R1/LNSG1GSNL")),
        ("ryu.bod", "9/9/9/9/+R+R+S+N+LK3/9/9/9/9"),
        ("drop-00.kif", "lnsgkg1nl/1r5s1/pppppp1pp/6p2/5B3/2P6/PP1PPPPPP/7R1/LNSGKGSNL"),
    ],
)
def test_position_files(name, sfen):
    position = written(name, DATA).read(SHOGI)
    assert Game(9, 9, SHOGI, True).sfen("".join(position.rows)) == sfen
    assert ("last main-line move" in "".join(position.notes)) == name.endswith(".kif")


def test_hands_are_read():
    assert written("ryu.bod", DATA).read(SHOGI).hands == {"G": 1, "P": 18}


@pytest.mark.parametrize(
    "record",
    [
        "position startpos moves 7g7f",
        f"sfen {OPENING} b - 1 moves 7G7F",
        "先手：甲\n▲７六歩\nまで1手で中断",
        "手数：9\n手合割：平手\n手数----指手--\n1 ７六歩(77) ( 0:01/00:00:01)+\n"
        "2 投了\n\n変化：1手\n1 ２六歩(27)",
        "手合割：平手\n７六歩(77)",
        "V2.2\nPI\n+\n+7776FU,T1\n%CHUDAN\n",
    ],
)
def test_records(record):
    assert board(record) == AFTER_7G7F


def test_pasted_diagrams_give_22(cli):
    done = cli(
        "prove", DATA / "swap-start.txt", "--goal", DATA / "swap-goal.txt", "--engine", "bfs"
    )
    assert "takes 22 moves" in done.out
    assert (
        saitan.load("startpos", goal=DATA / "swap-goal.txt").plain.goal
        == saitan.load("shogi-swap").plain.goal
    )


def test_a_puzzle_file_names_files_beside_it(tmp_path):
    (tmp_path / "from.txt").write_text(DIAGRAM, "utf-8")
    (tmp_path / "p.toml").write_text(f'Kind = " Shogi"\nstart = "from.txt"\ngoal = "{CAMP}"')
    assert optimum(saitan.load(tmp_path / "p.toml")) == 0


def test_boards_wider_than_nine():
    result = saitan.prove(shogi("12/R11", "11R/12"), engines=["bfs"])
    assert result.moves in {("12b12a", "12a1a"), ("12b1b", "1b1a")}
