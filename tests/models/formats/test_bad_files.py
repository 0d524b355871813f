"""A bad puzzle file gets one message, with the place and the cause."""

import pytest
from support import make

import saitan
from saitan.models.errors import InputError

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
    start = ["ABCDEFGH" + "." * 24, *["." * 32] * 31]
    with pytest.raises(InputError, match="the limit"):
        saitan.prove(make("sliding", start=start, goal=start[::-1], metric="slide"))
