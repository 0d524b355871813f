"""Files with a puzzle on each line, collections past 1 MB, and puzzles given as dicts."""

import textwrap
import tracemalloc

import numpy as np
import pytest

import saitan
from saitan import InputError
from saitan.models import catalog

JAM = "IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM"
EASY = "ooooooooooooAAoooooooooooooooooooooo"
WALLED = "#oooooooooooAAoooooooooooooooooooooo"
TILES = ["1 2 3 4 5 6 7 0 8", "1 2 3 4 5 6 0 7 8", "1 2 3 4 0 6 7 5 8"]


def saved(tmp_path, text, encoding="utf-8", name="boards.txt"):
    path = tmp_path / name
    path.write_bytes(text.encode(encoding))
    return path


def titles(path, goal=None):
    found = []
    for _, read in catalog.load_all(path, goal, None, False, None, None):
        try:
            found.append(read().title)
        except InputError:
            found.append(None)
    return found


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (f"{JAM}\n{EASY}\n{WALLED}", "utf-8"),
        (f"60 {JAM} 2332\r\n01 {EASY} 5\r\n01 {WALLED} 5\r\n", "utf-8-sig"),
        (f"# 三つの問題\n\n{JAM}  # hard\n; easy\n{EASY}\n\n{WALLED}\n", "cp932"),
        (f"moves,board,size\n60,{JAM},2332\n,,\n1,{EASY},5\n1,{WALLED},5\n", "utf-16"),
        (f"My jams,,\nBoard,Remarks\n {JAM} ,hard\n{EASY},\n{WALLED},\n", "utf-8"),
        (f'"name";"board"\n"a";"{JAM}"\n"b";"{EASY}"\n"c";"{WALLED}"\n', "utf-8"),
    ],
)
def test_rush_hour_as_it_is_kept(tmp_path, text, encoding):
    assert titles(saved(tmp_path, text, encoding)) == [JAM, EASY, WALLED]


@pytest.mark.parametrize("heading", ["名前,盤面", "Nr;Brett", "puzzle_id\tstart_state"])
def test_headings_in_any_words_are_no_level(tmp_path, heading):
    rows = [f"問{number},{line}" for number, line in enumerate(TILES)]
    assert titles(saved(tmp_path, "\n".join([heading, *rows]), "utf-8-sig")) == TILES


@pytest.mark.parametrize("form", ["{}", "easy;{}"])
@pytest.mark.parametrize("between", [",", " "])
def test_a_board_in_groups_is_not_taken_for_headings(tmp_path, form, between):
    grouped = [between.join(textwrap.wrap(board, 6)) for board in (JAM, EASY)]
    assert titles(saved(tmp_path, "\n".join(map(form.format, grouped)))) == [JAM, EASY]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"# Korf's way\n1 1 {TILES[0]}\n2 2 {TILES[1]}", "line 2: .* each tile from 1 up once"),
        ("1 2 3 4 5 0\n1 2 3 4 0 5", "line 1: .* put / between its rows"),
        (f"{JAM[1:]}\n{EASY[1:]}", "line 1: .* 36 cells"),
        (f"start: {TILES[0]}\ngoal: {TILES[1]}", "line 1: "),
    ],
)
def test_a_file_of_mistyped_boards_is_told_its_first_fault(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        saitan.load(saved(tmp_path, text))


@pytest.mark.parametrize(
    ("typed", "cause"), [(JAM[1:], "36 cells"), ("1 2 3 4 5 6 7 9 8", "one gap"), (".", "folder")]
)
def test_a_mistyped_argument_is_not_taken_for_a_name(typed, cause):
    with pytest.raises(InputError, match=cause):
        saitan.load(typed)


@pytest.mark.parametrize(
    "form", ["{}", "12. {}", "[{}]", "7\t{}\t31", '7,"{}"', lambda line: line.replace(" ", ",")]
)
def test_tiles_as_they_are_kept(tmp_path, form):
    write = form.format if isinstance(form, str) else form
    assert titles(saved(tmp_path, "\n".join(map(write, TILES)))) == TILES


@pytest.mark.parametrize("place", [0, 1, 2])
@pytest.mark.parametrize(
    ("good", "bad"),
    [
        ([JAM, EASY], JAM[:-1]),
        ([JAM, EASY], WALLED[:-1]),
        ([JAM, EASY], f"1,{EASY[:-2]},5"),
        ([JAM, EASY], "not a board"),
        ([JAM, EASY], "o" * 5000),
        (TILES[:2], "1 2 3 0"),
        (TILES[:2], "1 2 3 4 5 6 7 7 0"),
        (TILES[:2], f"{TILES[0]}\t{TILES[1]}"),
        (TILES[:2], f"{TILES[0]}\t1 2 3 4 5 6 7 8 8"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_line_keeps_its_place(tmp_path, good, bad, place):
    path = saved(tmp_path, "\n".join([*good[:place], bad, *good[place:]]))
    assert titles(path) == [*good[:place], None, *good[place:]]
    with pytest.raises(InputError, match=f"level {place + 1}, at line {place + 1}: "):
        saitan.load(path, level=place + 1)


def test_rows_of_larger_boards_are_not_taken_for_boards(tmp_path):
    grid = "1 2 3 0\n5 6 7 4\n9 10 11 8\n13 14 15 12\n"
    assert len(saitan.load(saved(tmp_path, grid)).task.variables) == 16
    with pytest.raises(InputError):
        saitan.load(saved(tmp_path, f"{grid}\n{grid}"), level=1)


def test_one_goal_for_all_the_lines(tmp_path):
    path = saved(tmp_path, "\n".join(TILES))
    first, second = (saitan.load(path, level=level, goal=TILES[1]) for level in (1, 2))
    assert (first.plain.solved(first.plain.start), second.plain.solved(second.plain.start)) == (
        False,
        True,
    )
    with pytest.raises(InputError, match="has 3 levels; pick one"):
        saitan.load(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_a_large_file_of_lines_is_streamed(tmp_path, encoding):
    path = saved(tmp_path, "# 問題集です\r\n" + f"60 {JAM} 2332\r\n" * 30_000 + EASY, encoding)
    assert saitan.load(path, level=30_001).title == EASY


def test_streaming_holds_less_than_the_file(tmp_path):
    saitan.load(saved(tmp_path, f"{JAM}\n{EASY}"), level=1)  # for the imports
    path = saved(tmp_path, f"60 {JAM} 2332\n" * 100_000)
    tracemalloc.start()
    levels = catalog.load_all(path, None, None, False, None, None)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert levels.count == 100_000
    assert peak < path.stat().st_size / 2


def test_a_large_file_of_sokoban_levels(tmp_path):
    level = "; " + "a long remark " * 20 + "\n#####\n#@$.#\n#####\n\n"
    path = saved(tmp_path, level * 4000)
    assert path.stat().st_size > 2**20
    assert catalog.load_all(path, None, None, False, None, None).count == 4000


def test_any_other_large_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="larger than 1 MB"):
        saitan.load(saved(tmp_path, "some words\n" * 100_000))


def test_a_dict_is_read_as_a_file_is():
    keys = {"kind": "tiles", "start": [[1, 2], [0, 3]]}
    expected = saitan.load("1 2/0 3").task
    for start in (keys["start"], ((1, 2), (0, 3)), np.array(keys["start"])):
        assert saitan.load(keys | {"start": start}).task == expected
    puzzle = saitan.load(keys | {"title": "small"})
    keys["start"][0][0] = 9
    assert (puzzle.name, puzzle.source["start"][0][0]) == ("small", 1)


def test_bad_dicts():
    endless = []
    endless.append(endless)
    for keys, cause in [
        ({}, "'kind' is missing"),
        ({"kind": "tiles", "start": {1, 2}}, "no puzzle file can"),
        ({"kind": "tiles", "start": endless}, "no puzzle file can"),
        ({"kind": "tiles", "start": None}, "expected a list"),
        ({"kind": "tiles", "start": "1 2/0 3", 7: 1}, "unknown key"),
    ]:
        with pytest.raises(InputError, match=cause):
            saitan.load(keys)
