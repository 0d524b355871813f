"""Input as people really save it: the clean form's result, or a message with the cause."""

import contextlib
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import DATA, EXAMPLES, make, optimum, shogi

import saitan
from saitan.models import builtin, catalog
from saitan.models.errors import InputError, MoveError
from saitan.models.families.board.pieces import OPENING, SHOGI, Game
from saitan.models.families.board.reading import read_position
from saitan.models.reading import sas
from saitan.models.reading.text import decode
from saitan.models.sas_writer import write_sas

CAMP = "9/9/9/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL"
AFTER_7G7F = OPENING.replace("9/PPPPPPPPP", "2P6/PP1PPPPPP")
DIAGRAM = (DATA / "swap-start.txt").read_text("utf-8")
BARE = DIAGRAM.replace("------------------\n", "")
SAVED = {
    "utf-8": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-le": lambda text: text.encode("utf-16-le"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "shift-jis": lambda text: text.encode("cp932"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "padded": lambda text: ("\n" + text.replace("\n", "  \n") + "\n\n").encode(),
    "unended": lambda text: text.rstrip("\n").encode(),
}


def board(text):
    return shogi(text, text).source["start"]


@pytest.mark.parametrize("saved", SAVED)
def test_files_however_saved(tmp_path, saved):
    def file(name, text):
        (tmp_path / name).write_bytes(SAVED[saved](text))
        return tmp_path / name

    assert saitan.load(file("a.txt", DIAGRAM), goal=CAMP).source["start"] == CAMP
    puzzle = saitan.load(file("p.toml", (EXAMPLES / "corners.toml").read_text("utf-8")))
    assert puzzle.source["start"] == "BSB/S1S/RSR"
    assert puzzle.notation.split(decode(file("m.txt", "▲２二銀\n３一銀左\n").read_bytes())) == [
        "▲2二銀",
        "3一銀左",
    ]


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
        shogi(CAMP, CAMP).goal_diagram(),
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
    position = read_position(name, SHOGI, DATA)
    assert Game(9, 9, SHOGI, True).sfen("".join(position.rows)) == sfen
    assert ("last main-line move" in "".join(position.notes)) == name.endswith(".kif")


def test_hands_are_read():
    assert read_position("ryu.bod", SHOGI, DATA).hands == {"G": 1, "P": 18}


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
    assert "takes 22 moves" in done.out and "bottom of a 9x9 board" in done.out
    assert (
        saitan.load("startpos", goal=DATA / "swap-goal.txt").goal == saitan.load("shogi-swap").goal
    )


def test_a_puzzle_file_names_files_beside_it(tmp_path):
    (tmp_path / "from.txt").write_text(DIAGRAM, "utf-8")
    (tmp_path / "p.toml").write_text(f'Kind = " Shogi"\nstart = "from.txt"\ngoal = "{CAMP}"')
    assert optimum(saitan.load(tmp_path / "p.toml")) == 0


def test_boards_wider_than_nine():
    result = saitan.prove(shogi("12/R11", "11R/12"), engines=["bfs"])
    assert result.moves in {("12b12a", "12a1a"), ("12b1b", "1b1a")}


def test_japanese_names():
    for name in ("振り分け:3", "振り分けハノイ：３", "HANOI-SPLIT:3"):
        assert saitan.load(name).name == "hanoi-split:3"
    assert saitan.load("SWAP:3").name == "hanoi-swap:3"
    assert saitan.load("箱入り娘").name == "klotski"


def test_the_list_marks_readings(cli):
    lines = {line.split()[0]: line for line in cli("list").out.split("\n") if line.strip()}
    assert "reading" in lines["hanoi-zigzag:N"] and "千鳥" in lines["hanoi-zigzag:N"]
    assert "reading" not in lines["hanoi-split:N"]
    assert sum(entry["reading"] for entry in cli("list", "--json").json["puzzles"]) == 8


SHOGI_FILE = 'kind = "shogi"\nstart = {}\ngoal = {}\n'
TOWER_FILE = 'kind = "hanoi"\nstart = {{ A = [2, 1], B = [] }}\ngoal = {}\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            'kind = "shogi"\nstrat = "G1/2"\ngoal = "1G/2"',
            "unknown key 'strat'; did you mean 'start'",
        ),
        ('knid = "shogi"\nstart = "G1/2"', "did you mean 'kind'"),
        ('kind = "shougi"', "did you mean 'shogi'"),
        ('format = 2\nkind = "shogi"', "reads format 1"),
        ("kind = “shogi”", "ASCII character"),
        ("kind = " + "[" * 5000, "nested too deeply"),
        ("a." * 5000 + "b = 1", "nested"),
        ("a." * 200_000 + "b", "nested"),
        ("#" * 2**20 + "\n\n", "larger than 1 MB"),
        (SHOGI_FILE.format('"G2/2/3"', '"3/3/2G"'), "start: the board is ragged: rank 2 has 2"),
        (SHOGI_FILE.format('"G2/3/3"', '"3/3/2X"'), "goal: rank 3: unknown piece 'X'"),
        (SHOGI_FILE.format('["金象・", "・・・"]', '"3/3"'), "start: line 1: unknown piece '象'"),
        (SHOGI_FILE.format('["金・・", "・・", "・・・"]', '"3/3"'), "ragged: line 2"),
        (SHOGI_FILE.format('["金銀金", "", "歩歩歩"]', '"3/3"'), "line 2 is blank"),
        (SHOGI_FILE.format('["歩歩歩歩", " 角 飛", "金銀銀金"]', '"3/3"'), "half-width spaces"),
        (
            SHOGI_FILE.format('["歩歩歩 ←七段目", "・角・", "金玉金"]', 3),
            "line 1: unknown piece '←'",
        ),
        (SHOGI_FILE.format('["・角・", "金玉金（先手）"]', 3), "line 2: unknown piece"),
        (SHOGI_FILE.format('["象虎金", "・角・"]', 3), "line 1: unknown piece '象'"),
        (SHOGI_FILE.format('["ロロロ", "・角・", "金玉金"]', 3), "line 1: unknown piece 'ロ'"),
        (
            'kind = "chess"\nstart = ["xx.", "N..", "..."]\ngoal = "3/3"',
            "line 1: unknown piece 'x'",
        ),
        (SHOGI_FILE.format('["・・・・・・・・・一", "・・・・歩・・・・二"]', 3), "labelled 一"),
        (SHOGI_FILE.format('["持駒 金", "金・"]', '["持駒 なし", "・金"]'), "the hands differ"),
        ('kind = "rush-hour"\nstart = ["AA.."]', "4 cells"),
        (SHOGI_FILE.format('"G2/3"', '"3/3/2G"'), "the start is 3 by 2"),
        (SHOGI_FILE.format('"G98/99"', '"3/3"'), "larger than 26"),
        (SHOGI_FILE.format('"G?/2"', '"2/2"'), "only a goal"),
        (SHOGI_FILE.format('"G#/2"', '"1G/2"'), "hole at one end"),
        (SHOGI_FILE.format('"Gp/2"', '"G1/1p"'), "a move by White"),
        (SHOGI_FILE.format('"G1/2 b P 1"', '"GP/2 b - 1"'), "a capture or a drop"),
        (SHOGI_FILE.format('"gone.kif"', '"2/2"'), "no file"),
        (SHOGI_FILE.format(3, 3), "start: expected a string"),
        (SHOGI_FILE.format('"1 ７六歩(77)\\n2 ふむ\\n3 ２六歩(27)"', 3), "line 2"),
        (SHOGI_FILE.format('"▲７六歩 △３四歩\\n▲５八金"', 3), "line 2"),
        (SHOGI_FILE.format('"手合割：変な手合"', 3), "unknown handicap"),
        (SHOGI_FILE.format('"position startpos moves 7g7e"', 3), "move 1"),
        (SHOGI_FILE.format(1, 1) + "[pieces.C]\nstep = []", "did you mean 'steps'"),
        (SHOGI_FILE.format(1, 1) + "[pieces.C]\nslides = [[0, 0]]", "not both 0"),
        (SHOGI_FILE.format(1, 1) + "[pieces.G]", "already written"),
        ('kind = "chess"\nstart = "P1/2"\ngoal = "2/P1"', "unknown piece 'P'"),
        (TOWER_FILE.format("{ B = [2, 1], B = [] }"), "repeated"),
        (TOWER_FILE.format("{ B = [2, 1], b = [] }"), "repeated"),
        (TOWER_FILE.format("{ D = [2, 1] }"), "goal: unknown peg 'D'"),
        (TOWER_FILE.format("{ B = [2.5] }"), "peg B: 2.5 is not a disc"),
        (TOWER_FILE.format(f"{{ B = {[1] * 300} }}"), "256 discs"),
        (TOWER_FILE.format('{ B = [] }\nmoves = [["A", "A"]]'), "two different pegs"),
        ('kind = "sliding"\nstart = ["A.A"]\ngoal = ["???"]', "in parts"),
        ('kind = "sliding"\nstart = ["A.."]\ngoal = ["?AA"]', "another shape"),
        ('kind = "sliding"\nstart = ["A..", ".."]\ngoal = ["???"]', "row 2 has 2"),
        ('kind = "rush-hour"\nstart = "AAo"', "3 cells"),
        ('kind = "rush-hour"\nstart = "BBooooooo"', "car 'A'"),
        ('kind = "tiles"\nstart = [[1, 1], [2, 0]]', "3 is missing"),
    ],
    ids=lambda value: ascii(value[:40]),
)
def test_bad_files_name_the_place_and_the_cause(cli, tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text, "utf-8")
    done = cli("prove", "bad.toml")
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1)
    assert done.err.startswith("saitan: bad.toml: ") and message in done.err


def test_routes_on_an_open_board_are_refused_past_the_limit():
    start = ["A" + "." * 9, *["." * 10] * 9]
    with pytest.raises(InputError, match="routes"):
        saitan.prove(make("sliding", start=start, goal=start[::-1], metric="path"))


@pytest.mark.parametrize(
    ("name", "length"),
    [("corners", 14), ("own-piece", 3), ("star", 12), ("colours", 9), ("blocks", 10)],
)
@pytest.mark.parametrize("folder", [EXAMPLES, DATA / "format-1"], ids=["example", "stored"])
def test_examples_and_stored_files_of_format_1(folder, name, length):
    puzzle = saitan.load(folder / f"{name}.toml")
    assert optimum(puzzle) == optimum(puzzle, "reference") == length


@st.composite
def mangled(draw, samples):
    text = draw(st.sampled_from(samples))
    pool = "".join(sorted(set("".join(samples)))) + "?#+\0²٣ßǅİ"
    for _ in range(draw(st.integers(1, 4))):
        at, cut = draw(st.integers(0, len(text))), draw(st.integers(0, 4) | st.integers(0, 60))
        text = text[:at] + draw(st.text(pool, max_size=3)) + text[at + cut :]
    return text


FUZZ = settings(max_examples=5 * settings().max_examples)
POSITIONS = [
    *(decode(path.read_bytes()) for path in sorted(DATA.glob("*.kif"))),
    (DATA / "ryu.bod").read_text("utf-8") + "1 ４四玉(45)\n",
    DIAGRAM,
    "position startpos moves 7g7f 3c3d",
    f"{OPENING} b 2Pp 1",
    "PI\n+\n+7776FU\n-3334FU\n",
    "▲７六歩 △３四歩 ▲２二角成 △同　銀",
]
FILES = [
    p.read_text("utf-8") for p in sorted([*EXAMPLES.glob("*.toml"), *builtin.FOLDER.glob("*.toml")])
]
LISTS = [
    "▲５八金右 同 飛成 7g7f",
    "1 ７六歩(77) (0:01/0)",
    "A>B, ac 1. B -> C",
    "N:D O down 1 P+2",
    "Na1-b3 c1a2",
]


@FUZZ
@given(mangled(POSITIONS))
def test_fuzzed_positions_load_or_are_refused(text):
    with contextlib.suppress(InputError):
        puzzle = shogi(text, text)
        assert make(**puzzle.source).start == puzzle.start


@FUZZ
@given(mangled(FILES))
def test_fuzzed_files_load_or_are_refused(text):
    with contextlib.suppress(InputError, tomllib.TOMLDecodeError):
        puzzle = catalog.from_keys(tomllib.loads(text), None)
        assert make(**puzzle.source).goal_diagram() == puzzle.goal_diagram()
        assert puzzle.scene(puzzle.start).width > 0


@FUZZ
@given(mangled([write_sas(saitan.load("hanoi:2").task)]))
def test_fuzzed_sas_loads_or_is_refused(text):
    with contextlib.suppress(InputError):
        puzzle = make(**sas.read_sas(text, False))
        assert puzzle.encode(puzzle.start) == puzzle.task.start


@FUZZ
@given(
    mangled(LISTS),
    st.sampled_from([saitan.load(n) for n in ("shogi-swap", "guarini", "hanoi:2", "klotski")]),
)
def test_fuzzed_move_lists_are_legal_or_refused(text, puzzle):
    with contextlib.suppress(InputError):
        for written in puzzle.notation.split(text):
            with contextlib.suppress(InputError, MoveError):
                assert puzzle.notation.read(puzzle.start, written, None) in dict(
                    puzzle.moves(puzzle.start)
                )


@given(st.binary(max_size=40))
def test_any_bytes_decode_or_are_refused(data):
    with contextlib.suppress(InputError):
        assert "\r" not in decode(data)
