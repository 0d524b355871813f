"""Sokoban levels as people keep them, and `--level` and `--metric`."""

import random
import re
from contextlib import suppress

import pytest
from support import EXAMPLES, optimum

import saitan
from saitan.models.errors import InputError

ONE = "#####\n#@$.#\n#####"
TWO = "######\n#@$ .#\n######"
RAGGED = "  ####\n###  ###\n#@ $ *.#\n#    ###\n######"
WAREHOUSE = EXAMPLES / "warehouse.sok"


@pytest.fixture
def load(tmp_path):
    def from_text(text, name="levels.txt", encoding="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return saitan.load(tmp_path / name, **options)

    return from_text


def drawn(puzzle):
    return puzzle.view.diagram(puzzle.plain.start)


def counted(text):
    return re.sub(r"(.)\1+", lambda run: f"{len(run[0])}{run[1]}", text)


def each_line(template, text):
    return "\n".join(template.format(line) for line in text.split("\n"))


WRITTEN = {
    "plain": RAGGED,
    "dashes": RAGGED.replace(" ", "-"),
    "underscores": RAGGED.replace(" ", "_"),
    "letters": RAGGED.translate(str.maketrans("@$*", "pbB")),
    "full width": RAGGED.translate(str.maketrans("#@$*. ", "＃＠＄＊．\u3000")),
    "crlf": RAGGED.replace("\n", "\r\n"),
    "bom": "\ufeff" + RAGGED,
    "indented": each_line("    {}", RAGGED),
    "tabbed": each_line("\t{}\t", RAGGED),
    "padded": each_line("{:20}", RAGGED),
    "counts": counted(RAGGED.replace(" ", "-")),
    "counted spaces": counted(RAGGED),
    "one line": counted(RAGGED.replace(" ", "-")).replace("\n", "|"),
    "ended line": RAGGED.replace("\n", "|") + "|",
    "two lines": "2-4#|3#2-3#|\n#@-$-*.#|#4-3#|6#",
    "groups": "2-2(2#)|3#2-3#|#@-$-*.#|#2(2(-))3#|3(##)",
    "comments": f"; a $ and a # @\n# my level\n{RAGGED} ; the end\n:: # @ $ . #",
    "banner": f"##########\n# Level 1 #\n##########\n\n{RAGGED}\n\n##########",
    "dated": f"# ...\n\n#*#*#*#\n\n# 1.4.2000\n{RAGGED}",
    "rules": f"------\n{RAGGED}\n------",
    "fenced": f"```\n{RAGGED}\n```",
    "illustrated": f"{RAGGED}\nComment:\n{ONE}\nComment-End:",
    "solved": f"{RAGGED}\nAuthor: A. Keeper\n\nSolution\n2(ur)\n3d",
}


@pytest.mark.parametrize("name", ["level.xsb", "level.SOK", "level.txt", "level"])
@pytest.mark.parametrize("form", WRITTEN)
def test_a_level_however_written(load, form, name):
    assert drawn(load(WRITTEN[form], name)) == RAGGED


@pytest.mark.parametrize(
    "start",
    [f'"""\n{RAGGED}\n"""', str(RAGGED.split("\n")), f'"{WRITTEN["one line"]}"'],
)
def test_a_puzzle_file(load, start):
    puzzle = load(f'kind = "sokoban"\nmetric = "pushes"\nstart = {start}', "level.toml")
    assert (drawn(puzzle), puzzle.has_costs) == (RAGGED, True)


def test_a_level_as_the_argument():
    assert drawn(saitan.load("5#|#@$.#|5#")) == ONE


@pytest.mark.parametrize(
    "layout",
    [
        "{0}\n{1}\n\n",
        "{0}\n{1}\n",
        "{0}\n\n{1}\n\n",
        "; {0}\n\n{1}\n\n",
        "# {0}\n{1}\n\n",
        "'{0}'\n{1}\n\n",
        "{1}\n; {0}\n\n",
        "{1}\n{0}\n",
        "{1}\nTitle: {0}\nAuthor: Somebody\n\n",
        "; a remark\n{1}\nAuthor: Somebody\nTitle: {0}\n\n",
        "Title: {0}\nAuthor: Somebody\n{1}\n\n",
        "{0}\n\n{1}\n\nAuthor: Somebody\n\nSolution 2/2\nRR\n\n",
        "{0}\n{1}\n--------\n",
    ],
)
@pytest.mark.parametrize("heading", ["", "; My levels\n; Copyright: me\n\n"])
def test_titles_before_or_after(load, layout, heading):
    levels = {"First": ONE, "Second": RAGGED, "Third 倉庫": TWO}
    text = heading + "".join(layout.format(*level) for level in levels.items())
    for number, (title, rows) in enumerate(levels.items(), 1):
        puzzle = load(text, encoding="utf-8-sig", level=number)
        assert (puzzle.title, drawn(puzzle), puzzle.notes) == (title, rows, ())
        assert puzzle.name.endswith(f"levels.txt, level {number}")
    with pytest.raises(InputError, match="it has 3 levels; pick one with --level"):
        load(text, encoding="utf-8-sig")


@pytest.mark.parametrize(
    "text", [f"{ONE}\n-----\n{TWO}", f"#1\n{ONE}\n#2\n{TWO}", "5#|#@$.#|5#\n6#|#@$-.#|6#"]
)
def test_levels_with_no_blank_line_between(load, text):
    assert [drawn(load(text, level=n)) for n in (1, 2)] == [ONE, TWO]


def test_a_title_with_another_number_is_pointed_out(load):
    text = f"; 0\n{ONE}\n\n; 1\n{TWO}"
    assert load(text, level=1).notes == ("levels are counted from 1, and this one's title is '0'",)


DAMAGED = [
    ("#####\n# $.#\n#####", "there is no player"),
    ("######\n#@$.@#\n######", "more than one player: at row 2, column 2, and at row 2, column 5"),
    ("######\n#@$$.#\n######", "2 boxes and 1 target"),
    ("######\n#+$ .#\n######", "1 box and 2 targets"),
    ("###\n#@#\n###", "no boxes"),
    ("#####\n#@$.\n#####", "not closed"),
    ("## ##\n#@$.#\n#####", "not closed"),
    ("#####\n#@$.#", "not closed"),
    ("#####\n#@$.# $.\n#####", "row 2, column 7: this box is outside"),
    ("######\n#@$x.#\n######", "row 2, column 4: 'x' is none of the signs"),
    ("XXXXX\nX@*.X\nXXXXX", "'X' is none of the signs"),
    ("#########\n#\t#\n#@$.    #\n#########", "row 2: a tab"),
    ("#####\n#@$.#\n\n#   #\n#####", "in the middle of the level, is blank"),
    ("#####\n\n#@$.#\n\n#####", "in the middle of the level, is blank"),
    ("#####\n#@$.#\n#oops#\n#####", "is no row: '#oops#'"),
    ("1 #####\n2 #@$.#\n3 #####", "numbered"),
    ("5#|#@$.#|2(5#", "not closed"),
    ("5#|#@$.#|5#3", "the count '3' has nothing after it"),
    ("999999999#|#@$.#|5#", "the limit"),
    ("9(9(9(9(9(9(9(9(#))))))))|#@$.#|5#", "the limit"),
    ("(" * 50 + "#@$.#" + ")" * 50, "nested"),
    ("101#|#@$.#|5#", "at most 100 rows"),
]


@pytest.mark.parametrize(("rows", "why"), DAMAGED)
def test_a_damaged_level_is_refused_and_keeps_its_number(load, rows, why):
    text = f"{ONE}\n\n{rows}\n\n{TWO}"
    with pytest.raises(InputError, match=f"level 2, at line 5: .*{re.escape(why)}"):
        load(text, level=2)
    assert load(text, level=1).notes == ()
    third = load(text, level=3)
    assert drawn(third) == TWO
    assert "level 2, at line 5, is damaged" in third.notes[0]
    assert third.assumed[0].startswith("level 3 is the one at line")


def test_two_damaged_levels_in_a_row_are_two(load):
    text = f"{DAMAGED[0][0]}\n\n{DAMAGED[2][0]}\n\n{TWO}"
    assert drawn(load(text, level=3)) == TWO


def test_ornaments_take_no_part(load):
    puzzle = load("#####\n#@$.# *\n#####\n-\n*#*")
    assert optimum(puzzle) == 1
    assert "ornaments" in puzzle.notes[0]


def test_any_text_is_a_level_or_bad_input():
    rng = random.Random(0)
    accepted = 0
    for _ in range(150):
        noise = "".join(rng.choices("#@+$*. -\n\n|()23\t;x", k=rng.choice([1, 2, 5, 60])))
        cut = rng.randint(0, len(RAGGED))
        with suppress(InputError):
            puzzle = saitan.load(RAGGED[:cut] + noise + RAGGED[cut:], level=1)
            accepted += 1
            saitan.testing.check_puzzle(puzzle, positions=10)
    assert 10 < accepted < 140


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ([WAREHOUSE], "it has 3 levels"),
        ([WAREHOUSE, "--level", 0], "there is no level 0: it has 3 levels"),
        ([WAREHOUSE, "--level", 4], "there is no level 4"),
        ([WAREHOUSE, "--level", 1, "--metric", "push"], "did you mean 'pushes'"),
        (["klotski", "--level", 1], "this is one puzzle"),
        (["klotski", "--metric", "pushes"], "unknown metric 'pushes'"),
        (["hanoi:2", "--metric", "moves"], "only one way to count moves"),
        (["absent.xsb"], "there is no such file"),
    ],
)
@pytest.mark.parametrize(
    "command", ["prove", "explore", "compare", "verify --moves r", "export -o a.sas"]
)
def test_a_level_or_a_metric_that_means_nothing(cli, command, words, why):
    outcome = cli(*command.split(), *words)
    assert outcome.code == 2
    assert why in outcome.err


def test_a_file_with_the_ending_and_no_level(load):
    with pytest.raises(InputError, match="there is no level in it"):
        load("Title: to do\n", "empty.sok")


def test_the_metric_of_another_family():
    puzzle = saitan.load("klotski", metric="step")
    assert (puzzle.name, puzzle.title) == ("klotski", saitan.load("klotski").title)
    assert optimum(puzzle) == 116
