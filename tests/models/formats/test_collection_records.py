"""No line of a collection is dropped silently, and no level's number shifts."""

import textwrap

import pytest
from support import optimum

import saitan
from saitan import InputError
from saitan.models import catalog

TWO = "ooBoooooBoooAABooooooooooooooooooooo"
THREE = "ooooooooBoooAABooEoooooEoooCCooooooo"
WALLED = "#oooooooBoooAABooooooooooooooooooooo"
TILES = ["1 2 3 4 5 6 7 0 8", "1 2 3 4 5 6 0 7 8"]
GAP_FIRST = " ".join(map(str, range(16)))
SLC = """<?xml version="1.0" encoding="ISO-8859-1"?>
<SokobanLevels>
  <Title>Café &amp; cellar</Title>
  <LevelCollection Copyright="A. Person">
    <Level Id="Entrée" Width="5" Height="3"><L>#####</L><L>#@$.#</L><L>#####</L></Level>
    {}
    <Level Id="3" Width="7" Height="4">
      <L> #####</L>
      <L>##   ##</L>
      <L>#@ $ .#</L>
      <L>#######</L>
    </Level>
  </LevelCollection>
</SokobanLevels>
"""


@pytest.fixture
def saved(tmp_path):
    def save(text, name="boards.txt", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


def titles(path):
    found = []
    for _, read in catalog.load_all(path, None, None, False, None, None):
        try:
            found.append(read().title)
        except InputError:
            found.append(None)
    return found


def in_groups(board, between, size=6):
    return between.join(textwrap.wrap(board, size))


@pytest.mark.parametrize(("between", "size"), [("", 6), ("/", 6), (" ", 6), (",", 6), (" ", 1)])
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_board_that_begins_with_a_wall_is_a_level(saved, between, size, place):
    boards = [TWO, THREE]
    boards.insert(place, WALLED)
    path = saved("\n".join(in_groups(board, between, size) for board in boards))
    assert titles(path) == boards
    assert optimum(saitan.load(path, level=place + 1)) == 2


@pytest.mark.parametrize("between", ["", "/", " "])
def test_a_damaged_board_that_begins_with_a_wall_keeps_its_place(saved, between):
    damaged = in_groups(WALLED, between)[:-1]
    assert titles(saved(f"{TWO}\n{damaged}\n{THREE}")) == [TWO, None, THREE]


@pytest.mark.parametrize(
    "comment",
    ["#", "#easy ones", f"# {WALLED}", f"# {TILES[0]}", "#" * 36, '# say, "hi', f";{TWO}"],
)
def test_comments_are_no_levels(saved, comment):
    assert titles(saved(f"{comment}\n{TWO}\n{comment}\n{THREE}")) == [TWO, THREE]


@pytest.mark.parametrize("between", ["", " ", "\t"])
def test_rows_of_one_board_may_begin_with_a_wall(saved, between):
    rows = ["#.....", "..B...", "AAB...", "#.....", "#CCC..", "......"]
    text = "# 12\n" + "\n".join(between.join(row) for row in rows)
    assert saitan.load(saved(text)).source["start"] == rows


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize(
    "label",
    [
        '"warm-up\n(for children)"',
        '"a, b\n\n# c; ""d"""',
        "2024-05-06 12:30",
        "5/6/24 12:30:00",
        '5" board',
        "",
    ],
)
@pytest.mark.parametrize("boards", [[TWO, THREE], TILES])
def test_a_table_is_read_in_records(saved, delimiter, label, boards):
    rows = [("name", "board"), (label, boards[0]), ("second", boards[1])]
    assert titles(saved("\r\n".join(map(delimiter.join, rows)), "a.csv")) == boards


def test_a_cell_may_hold_the_rows_of_a_board(saved):
    rows = in_groups(TWO, "\n")
    assert titles(saved(f'name,board\na,"{rows}"\nb,{THREE}')) == [TWO, THREE]


@pytest.mark.parametrize("third", ["c", '"c"'])
def test_an_open_quotation_mark_swallows_no_level(saved, third):
    with pytest.raises(InputError, match="line 2: a quotation mark is opened and not closed"):
        saitan.load(saved(f'a,{TWO}\n"b,{THREE}\n{third},{TWO}\n'), level=2)


def test_a_title_with_no_comment_sign_shifts_no_number(saved):
    with pytest.raises(InputError, match="line 1, 'My jams', may be a title or a damaged level 1"):
        saitan.load(saved(f"My jams\n{TWO}\n{THREE}"), level=2)


def test_one_board_among_many_damaged_ones_is_found(saved):
    assert titles(saved(f"{TWO[1:]}\n" * 9 + THREE)) == [None] * 9 + [THREE]


@pytest.mark.parametrize(
    "label", [" {}   ", "#{} ", "{}: ", "{},", "korf{} ", "Korf {} ", "Korf {}: ", "very easy\t"]
)
def test_tiles_after_a_number_or_a_name(saved, label):
    boards = ["1 2 0 3 4 5 6 7 8 9 10 11 12 13 14 15", "1 5 2 3 4 6 0 7 8 9 10 11 12 13 14 15"]
    lines = [label.format(number) + board for number, board in enumerate(boards, 1)]
    path = saved("\n" + "\n".join(lines))
    assert [optimum(saitan.load(path, level=n, goal=GAP_FIRST)) for n in (1, 2)] == [2, 3]
    assert optimum(saitan.load(lines[1], goal=GAP_FIRST)) == 3


def test_a_numbered_board_is_not_dropped_beside_a_plain_one(saved):
    assert titles(saved(f"#1 {TILES[0]}\n{TILES[1]}")) == TILES


def test_a_grid_whose_row_could_be_a_board_is_one_board(saved):
    path = saved("1 0 2 3 4 5 6 7 8\n9 10 11 12 13 14 15 16 17")
    goal = "0 1 2 3 4 5 6 7 8/9 10 11 12 13 14 15 16 17"
    assert optimum(saitan.load(path, goal=goal)) == 1


def test_a_saved_sokoban_solution_is_no_rush_hour_board(saved):
    level = "#####\n#@$.#\n#####\nSolution\n" + "rrll" * 9 + "\n\n"
    assert saitan.load(saved(level * 2), level=2).source["kind"] == "sokoban"


@pytest.mark.parametrize("name", ["levels.slc", "levels.xml"])
@pytest.mark.parametrize("encoding", ["latin-1", "utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("damaged", "cause"),
    [
        ("<Level><L>#####</L><L># $.#</L><L>#####</L></Level>", "there is no player"),
        ('<Level Height="4"><L>#####</L><L>#@$.#</L><L>#####</L></Level>', "it has 3 rows"),
        ("<Level/>", "there is no player"),
    ],
)
def test_levels_in_xml(saved, name, encoding, damaged, cause):
    path = saved("\n" + SLC.format(damaged), name, encoding)
    assert [optimum(saitan.load(path, level=level)) for level in (1, 3)] == [1, 3]
    with pytest.raises(InputError, match=f"level 2, at line 7: .*{cause}"):
        saitan.load(path, level=2)


def test_an_id_is_a_title(saved):
    assert saitan.load(saved(SLC.format(""), "a.slc", "latin-1"), level=1).title == "Entrée"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SLC.format("<Level>"), "line 13: this is not valid XML: mismatched tag"),
        (SLC.format("<L>#@$.#</L>"), "line 6: a row is an <L> of plain text in a <Level>"),
        ('<!DOCTYPE a [<!ENTITY w "##">]><SokobanLevels>&w;</SokobanLevels>', "entity 'w'"),
        ('<!DOCTYPE a SYSTEM "a.dtd"><SokobanLevels>&w;</SokobanLevels>', "entity 'w'"),
        ("<SokobanLevels/>", "there is no level in it"),
    ],
)
def test_xml_that_is_refused(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        saitan.load(saved(text, "a.slc"), level=1)


def test_a_first_row_with_an_empty_first_cell_is_a_level(saved):
    assert titles(saved(f";{TWO}\nb;{THREE}")) == [TWO, THREE]


def test_a_board_whose_first_row_is_all_walls_is_a_level(saved):
    walled = "######" + WALLED[6:]
    assert titles(saved(f"{in_groups(walled, ' ')}\n{THREE}")) == [walled, THREE]


@pytest.mark.parametrize(
    ("first", "assumed"), [("easy,n/a", ("line 1 is a row of headings",)), ("name,board", ())]
)
def test_headings_that_could_be_a_level_are_named_in_the_verdict(saved, first, assumed):
    assert saitan.load(saved(f"{first}\nb,{TWO}\nc,{THREE}"), level=2).assumed == assumed
