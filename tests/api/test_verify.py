import pytest
from support import DATA, make, play, shogi

import saitan

KOTA7 = (
    "7i7h 5i5h 8h7i 7i6h 6i7i 3i3h 6h5i 7h6i 6i6h 5i4h 4h3i "
    "4i5i 7i6i 3h4i 2h3h 6h7i 4i4h 5i4i 3i2h 5h5i 4h3i 3h8h"
)
SHOCHANDAS = (
    "５八飛 ７八銀 ３八銀 ７九角 ６八角 ７九金 ６九玉 ５九角 ４八角 ３九角 ２八角 "
    "５九玉 ６九銀 ６八銀 ６九金 ７九銀 ８八飛 ３九金 ４九銀 ４八銀 ４九金 ３九銀"
)
SWAP = saitan.load("shogi-swap")


@pytest.mark.parametrize("moves", [KOTA7, SHOCHANDAS])
def test_published_solutions(cli, moves):
    done = cli("verify", "shogi-swap", "--moves", moves, "--json")
    assert done.code == 0
    assert [done.json[key] for key in ("solves", "length", "optimum", "first_illegal")] == [
        True,
        22,
        22,
        None,
    ]


def test_a_longer_solution_is_told_by_how_much(cli):
    done = cli("verify", "hanoi:1", "--moves", "A>B B>C")
    assert (done.code, "1 more than the shortest, 1" in done.out) == (0, True)


def test_the_list_is_judged_even_when_the_optimum_is_out_of_reach():
    found = saitan.verify("hanoi-cyclic:40", "A>B", time_limit=0.5)
    assert (found.solves, found.optimum, found.first_illegal) == (False, None, None)
    assert "do not reach the goal" in found.reason


@pytest.mark.parametrize(
    "text",
    [
        "6i5h 4i4h",
        "6I5H,\n\n4i4h;",
        '["6i5h", "4i4h"]',
        "position startpos moves 6i5h 4i4h",
        "▲５八金左 ▲４八金上",
        "▲５八金左△パス▲４八金直",
        "58金左、48金直",
        "①５八金左 ②４八金上まで2手",
        "1.五八金左 2.四八金上",
        "58金左→48金上",
        "+6958KI +4948KI",
        "５八金左４八金上",
        "1. 5八金左\n2. 4八金(49)\nまで2手",
        "# mine\n1 ５八金(69)\n2 ４八金(49)",
        "手合割：平手\n手数----指手--\n 1 ５八金(69) ( 0:01/00:00:01)\n"
        "*良い手\n 2 パス\n 3 ４八金(49)\n 4 中断",
    ],
)
def test_shogi_lists_as_people_write_them(text):
    assert play(SWAP, text) == ["6i5h", "4i4h"]


def test_japanese_notation_from_the_opening():
    after = dict(SWAP.plain.moves(SWAP.plain.start))["4i5h"]
    assert [SWAP.notation.spell(SWAP.plain.start, m) for m in ("6i5h", "4i5h")] == [
        "５八金左",
        "５八金右",
    ]
    assert [SWAP.notation.spell(after, m) for m in ("5h6h", "6i6h")] == ["６八金寄", "６八金上"]


@pytest.mark.parametrize(
    ("name", "text", "moves"),
    [
        ("hanoi:2", "A>B A>C B>C", ["A>B", "A>C", "B>C"]),
        ("hanoi:2", "1. a -> b\n2. A→C,Ｂ＞Ｃ", ["A>B", "A>C", "B>C"]),
        ("hanoi:2", "AB ac\nB C\n", ["A>B", "A>C", "B>C"]),
        ("guarini", "Na1-b3 c1a2 nab1", ["3c2a", "1c3b", "3a2c"]),
        ("klotski", "N:DR, p right, J↓", ["N:DR", "P:R", "J:D"]),
        ("eight-puzzle", "5 6 8:R", ["5:D", "6:D", "8:R"]),
    ],
)
def test_other_families_lists(name, text, moves):
    assert play(saitan.load(name), text) == moves


def test_peg_names_may_be_any_text():
    puzzle = make("hanoi", start={"left peg": [1], "<b>": [], "3": []}, goal={"3": [1]})
    assert play(puzzle, "left peg><b>\n<b> -> 3") == ["left peg><b>", "<b>>3"]


@pytest.mark.parametrize(
    ("puzzle", "text", "number", "why"),
    [
        (SWAP, "７八金左", 1, "no gold can go to 7h that way"),
        (SWAP, "７八銀 同　金", 2, "nothing is ever captured"),
        (SWAP, "7g7f △３四歩", 2, "White never moves"),
        (SWAP, "3c3d", 1, "White's"),
        (SWAP, "５五歩打", 1, "never dropped"),
        (SWAP, "8h5e", 1, "blocked"),
        (SWAP, "7g7e", 1, "does not move"),
        (SWAP, "７六歩成", 1, "cannot promote"),
        (SWAP, "5e5d", 1, "no piece on 5e"),
        (SWAP, "5i5j", 1, "off the board"),
        (shogi("9/P8/9/9/9/9/9/9/9", "+P8/9/9/9/9/9/9/9/9"), "９一歩不成", 1, "must promote"),
        (shogi("3r5/9/9/9/9/9/9/9/4K4", "3r5/9/9/9/9/9/9/9/5K3"), "5i6i", 1, "king attacked"),
        ("hanoi:2", "A>B A>B", 2, "disc 2 may not go on disc 1"),
        ("hanoi:2", "B>C", 1, "peg B is empty"),
        ("hanoi-linear:2", "A>C", 1, "no move goes from A to C"),
        ("klotski", "N:D o down 1\nNL", 3, "the way of N is blocked"),
        ("eight-puzzle", "8", 1, "cannot move"),
        ("rush-hour", "A:U", 1, "can only go L, R"),
    ],
)
def test_the_first_bad_move_is_named_with_its_cause(puzzle, text, number, why):
    found = saitan.verify(puzzle, text, time_limit=0.01)
    assert (found.solves, found.first_illegal) == (False, number)
    assert why in found.reason


@pytest.mark.parametrize(
    ("name", "text", "choices"),
    [
        ("shogi-swap", "７六歩 ５八金", "５八金左 (6i5h) or ５八金右 (4i5h)"),
        ("guarini", "Na1-b3 c1a2 Nb1", "or"),
    ],
)
def test_an_ambiguous_move_is_answered_with_its_readings(name, text, choices):
    with pytest.raises(ValueError, match="ambiguous: write") as caught:
        play(saitan.load(name), text)
    assert choices in str(caught.value)


def test_action_names_may_hold_commas_and_come_as_planners_write_them():
    names = ["go(0,1)", "a, b", "(go c)", "(go d)"]
    steps = [saitan.Move(name, {"n": n}, {"n": n + 1}) for n, name in enumerate(names)]
    line = saitan.define(
        "line", variables={"n": range(5)}, actions=steps, start={"n": 0}, goal={"n": 4}
    )
    assert saitan.verify(line, names).solves
    assert play(line, "go(0,1)\na, b\n(GO C) (go  d)") == names
    assert play(line, "go(0,1),\na, b\n0: (go c) [1]\n; cost") == names[:3]


def test_exit_codes(cli):
    assert cli("verify", "hanoi:2", "--moves", "A>B").code == 1
    assert cli("verify", "hanoi:0", "--moves", "").code == 0
    assert cli("verify", "hanoi:2", "--moves", "A>B whatever").code == 2
    assert "mine.txt: cannot read it" in cli("verify", "hanoi:2", "--moves", "mine.txt").err


@pytest.mark.parametrize(
    "name", ["guarini", "klotski", "rush-hour", "eight-puzzle", "hanoi-uneven:4"]
)
def test_a_proved_plan_reads_back_in_both_spellings(name):
    result = saitan.prove(puzzle := saitan.load(name), engines=["bfs"])
    spellings = map(puzzle.notation.spell, puzzle.plain.positions(result.moves), result.moves)
    assert (
        play(puzzle, " ".join(result.moves))
        == play(puzzle, "\n".join(spellings))
        == list(result.moves)
    )


@pytest.mark.parametrize(
    ("puzzle", "endings"),
    [
        (DATA / "typed" / "hash.toml", ".plan .json"),
        (DATA / "typed" / "trip.pddl", ".plan .json"),
        (DATA / "typed" / "rush-red-r.toml", ".plan .json"),
        ("hanoi:0", ".plan .json"),
        ("shogi-mino", ".plan .json .kif"),
    ],
)
def test_what_prove_saves_is_read_back(tmp_path, puzzle, endings):
    puzzle = saitan.load(puzzle)  # or grounding PDDL would count against the short limit
    result = saitan.prove(puzzle, engines=["bfs"])
    for ending in endings.split():
        result.save(tmp_path / f"saved{ending}")
        found = saitan.verify(puzzle, tmp_path / f"saved{ending}", time_limit=0.01)
        assert (found.solves, found.length) == (True, result.length)
