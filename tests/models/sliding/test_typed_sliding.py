"""Sliding puzzles as people type them: the puzzle that was meant, or the cause and the mend."""

import pytest
from support import DATA, make, optimum

import saitan
from saitan.models.errors import InputError
from saitan.models.importing import from_typed_keys

TYPED = DATA / "typed"
JAM = ["......", "..B...", "AAB..E", ".....E", "...CC.", "......"]
LINE = "".join(JAM)
EIGHT = [[1, 2, 3], [4, 0, 6], [7, 5, 8]]


def typed(kind, **keys):
    return from_typed_keys({"kind": kind, **keys}, None)


@pytest.mark.parametrize(
    ("name", "length"),
    [
        ("rush-red-r.toml", 3),
        ("rush-six.txt", 3),
        ("tiles-line.toml", 3),
        ("klotski-kanji-space.toml", 116),
    ],
)
def test_files_give_the_puzzle_meant_and_keep_it_in_their_source(name, length):
    puzzle = saitan.load(TYPED / name)
    assert optimum(puzzle) == length
    assert make(**puzzle.source).task == puzzle.task


@pytest.mark.parametrize(
    ("name", "message"),
    [("klotski-zero-small.toml", "'0' names a block"), ("klotski-goal-dots.toml", "write '?'")],
)
def test_slips_of_notation_are_no_verdict(cli, name, message):
    done = cli("prove", TYPED / name)
    assert done.code == 2 and message in done.err


@pytest.mark.parametrize(
    ("name", "length"),
    [("rush-hour-red-r", 0), ("sliding-zero", None), ("sliding-goal-dots", None)],
)
def test_a_stored_certificate_keeps_the_reading_that_it_was_made_with(name, length):
    found = saitan.check(DATA / "format-1" / f"{name}.zip")
    assert (found.accepted, found.length) == (True, length)


def test_a_new_certificate_keeps_the_car(tmp_path):
    saitan.prove(TYPED / "rush-red-r.toml", engines=["bfs"], certificate=tmp_path / "c.zip")
    found = saitan.check(tmp_path / "c.zip")
    assert found.length == 3 and "r must touch" in found.rules


@pytest.mark.parametrize(
    ("keys", "red", "is_assumed"),
    [
        ({"start": LINE}, "A", False),
        ({"start": LINE.replace("A", "X")}, "X", True),
        ({"start": LINE.replace("A", "R").replace("C", "A")}, "R", True),
        ({"start": LINE.replace("A", "X").replace("E", "A")}, "X", True),
        ({"start": LINE.replace("A", "X").replace("C", "R")}, "X", True),
        ({"start": LINE.replace("AAB..", "AABXX")}, "A", True),
        ({"start": LINE.replace("A", "D").replace("C", "A")}, "A", True),
        ({"start": LINE.replace("A", "X").replace("C", "A"), "car": "A"}, "A", False),
        ({"start": ["AA..", "XX..", "...."]}, "A", True),
        ({"start": f"03 {LINE} 99"}, "A", False),
    ],
)
def test_which_car_is_red(keys, red, is_assumed):
    puzzle = typed("rush-hour", **keys)
    assert f"{red} must touch" in puzzle.rules and red * 2 in puzzle.view.goal_diagram().replace(
        " ", ""
    )
    assert puzzle.assumed == ((f"{red} is the red car",) if is_assumed else ())


@pytest.mark.parametrize(
    ("kind", "keys", "message"),
    [
        ("rush-hour", {"start": LINE.replace("AAB..", "XXBRR")}, "say which is the red car"),
        ("rush-hour", {"start": LINE.replace("A", "x").replace("C", "A")}, "'x' is a wall"),
        ("rush-hour", {"start": LINE, "car": "Z"}, "a car 'Z'"),
        ("rush-hour", {"start": LINE, "car": "red"}, "car: give the red car's one letter"),
        ("rush-hour", {"start": LINE.replace(".", "0")}, "'0' names a block"),
        ("rush-hour", {"start": ["XX..", "...."]}, 'car = "X"'),
        ("sliding", {"start": ["A B", "C D"], "goal": ["??", "?A"]}, "no cell is empty"),
        ("sliding", {"start": ["A-", "B-"], "goal": ["?A", "??"]}, "'-' names a block"),
        ("sliding", {"start": ["A.", "B."], "goal": ["*A", "**"]}, "may hold anything"),
        ("sliding", {"start": ["A.", "　　", "B."], "goal": ["?A", "??"]}, "only full-width"),
        ("sliding", {"start": ["　AB", "　C　"], "goal": ["???", "??A"]}, "ragged"),
        ("tiles", {"start": "1 2 3 4 5 0"}, "write them in rows"),
        ("tiles", {"start": "1 2 three 0"}, "'three' is not a tile"),
        ("tiles", {"start": [1, 2, 3, 4]}, "0 is missing"),
        ("tiles", {"start": [1, 2.5, 3, 0]}, "expected a whole number"),
        ("tiles", {"start": ""}, "no board"),
    ],
)
def test_doubts_name_the_cause(kind, keys, message):
    with pytest.raises(InputError) as caught:
        typed(kind, **keys)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(JAM),
        "\n".join(" ".join(row) for row in JAM),
        "\n".join(",".join(row) for row in JAM),
        "# card one\n" + "\n".join(JAM),
        "/".join(JAM),
        f"```\n{LINE}\n```",
        LINE,
        LINE.replace(".", "o"),
        f"03 {LINE.replace('.', 'o')} 1234",
    ],
)
def test_bare_rush_hour_inline_and_in_a_file(tmp_path, text):
    (tmp_path / "jam.txt").write_text(text + "\n", "utf-8-sig")
    expected = make("rush-hour", start=JAM).task
    assert saitan.load(tmp_path / "jam.txt").task == saitan.load(text).task == expected


def test_a_database_says_how_many_boards_it_holds():
    with pytest.raises(InputError, match="has 3 levels; pick one"):
        saitan.load(f"03 {LINE} 12\n" * 3)


@pytest.mark.parametrize(
    "text",
    [
        "1 2 3 4 0 6 7 5 8",
        "1,2,3,4,0,6,7,5,8",
        "[1, 2, 3, 4, 0, 6, 7, 5, 8]",
        "[[1, 2, 3], [4, 0, 6], [7, 5, 8]]",
        "1 2 3\n4 _ 6\n7 5 8",
        "1\t2\t3\n4\t.\t6\n7\t5\t8",
        "3\n1 2 3\n4 0 6\n7 5 8",
        "1\n2\n3\n4\n0\n6\n7\n5\n8",
        "123406758",
        "```text\n1 2 3\n4 0 6\n7 5 8\n```",
        "123/4-6/758",
        "１　２　３\n４　０　６\n７　５　８",
    ],
)
def test_tiles_inline_in_a_file_and_in_toml(tmp_path, text):
    (tmp_path / "tiles.txt").write_text(text + "\n", "utf-8-sig")
    for puzzle in (
        saitan.load(text),
        saitan.load(tmp_path / "tiles.txt"),
        typed("tiles", start=text),
    ):
        assert puzzle.source["start"] == EIGHT and "gap last" in puzzle.assumed[-1]


@pytest.mark.parametrize(
    "start",
    [
        [1, 2, 3, 4, 0, 6, 7, 5, 8],
        [1, 2, 3, 4, "_", 6, 7, 5, 8],
        ["1 2 3", "4 . 6", "7 5 8"],
        [[1, 2, 3], [4, "_", 6], [7, 5, 8]],
    ],
)
def test_tiles_as_lists(start):
    assert typed("tiles", start=start).source["start"] == EIGHT


def test_tiles_take_a_goal_and_its_shape():
    assert optimum(saitan.load("1 0 2 3 4 5", goal="0 1 2\n3 4 5")) == 1


@pytest.mark.parametrize("text", ["9/9/9/9", "RR4/6/6/6/6/6", "\n".join(["G....."] * 6)])
def test_other_boards_are_not_taken_for_sliding_puzzles(tmp_path, text):
    (tmp_path / "board.txt").write_text(text, "utf-8-sig")
    with pytest.raises(InputError, match="needs --goal"):
        saitan.load(tmp_path / "board.txt")
