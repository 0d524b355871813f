"""Shogi and chess positions and moves in the forms that people have, and no doubtful verdict."""

import os
from urllib.parse import quote, quote_plus

import pytest
from support import make, optimum, play, shogi

import saitan
from saitan.models.errors import InputError, MoveError
from saitan.models.families.board.pieces import OPENING
from saitan.models.keys import from_keys

KNIGHT = "8/8/8/8/8/8/8/N7"
KNIGHT_GOAL = "7N/8/8/8/8/8/8/8"
ROOK_TO_5H = OPENING.replace("1B5R1", "1B2R4")
TWO_MOVES = "lnsgkgsnl/1r5b1/pppppp1pp/6p2/9/2P6/PP1PPPPPP/1B5R1/LNSGKGSNL"
PROMOTED = "+R7+b/9/9/9/9/9/9/9/+P7+p"
SWAP = saitan.load("shogi-swap")
GUARINI = saitan.load("guarini")


def board(text):
    return shogi(text, text).source["start"]


@pytest.mark.parametrize(
    "form",
    [
        "{} w - - 0 1",
        "{} b - -",
        "{} w KQkq e3 12 40",
        "{} w Kq",
        "{} w HAha - 0 1",
        '{} w - - bm Nb3; id "corner 1/2";',
        "position fen {} w - - 0 1",
        "{}_w_-_-_0_1",
        "https://lichess.org/editor/{}_w_-_-_0_1?color=white",
    ],
)
def test_a_fen_is_chess(form):
    start, goal = form.format(KNIGHT), form.format(KNIGHT_GOAL)
    expected = {"kind": "chess", "start": KNIGHT, "goal": KNIGHT_GOAL}
    assert saitan.load(start, goal=goal).source == expected
    assert saitan.load(start, goal=KNIGHT_GOAL).source == expected
    assert saitan.load(KNIGHT, goal=goal).source == expected
    assert make("chess", start=start, goal=goal).source == expected


def test_fens_give_the_chess_answers(cli, tmp_path):
    (tmp_path / "from.fen").write_text(f"A knight's walk\n{KNIGHT} w - - 0 1\n")
    (tmp_path / "to.txt").write_text(".......N\n" + "........\n" * 7)
    assert (
        cli("prove", "from.fen", "--goal", "to.txt", "--engine", "bfs", "--json").json["length"]
        == 6
    )
    start, goal = "4k3/8/8/8/8/8/8/4K2R w K - 0 1", "4k3/8/8/8/8/8/7R/4K3 b - - 1 1"
    assert optimum(make("chess", start=start, goal=goal)) == 1
    assert optimum(saitan.load("n1n/3/N1N w - - 0 1", goal="N1N/3/n1n")) == 16
    assert optimum(saitan.load("Q2/3/3", goal="2Q/3/3 w - -")) == 1


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="needs names for pipes")
def test_a_position_is_read_from_a_pipe_once():
    reading, writing = os.pipe()
    os.write(writing, f"{KNIGHT} w - - 0 1".encode())
    os.close(writing)
    assert saitan.load(f"/dev/fd/{reading}", goal=KNIGHT_GOAL).source["start"] == KNIGHT
    os.close(reading)


@pytest.mark.parametrize(
    ("start", "goal", "message"),
    [
        (KNIGHT, KNIGHT_GOAL, "could be chess or shogi.*'w - - 0 1' for chess"),
        (f"{KNIGHT} w", f"{KNIGHT_GOAL} w -", "could be chess or shogi"),
        ("k7/8/8/8/8/8/8/R7", "k7/8/8/8/8/8/8/7R", "could be chess or shogi"),
        (f"{KNIGHT} w - - 0 1", f"{KNIGHT_GOAL} b - 1", "start is a chess FEN, but the goal is a"),
        ("startpos", f"{KNIGHT} w - - 0 1", "goal is a chess FEN, but the start is a shogi"),
        ("N1/2 w - - 0 1", "・桂\n・・", "goal is a shogi position"),
        ("N1/P1 w - - 0 1", "1N/P1 w - - 0 1", "row 2: unknown piece 'P'; .* no pawns: write #"),
        ("Q2/3/3", "2Q/3/3", "unknown piece 'Q'; for chess, give a FEN"),
        ("N1/2 w - - 0 1 moves a2b2", "1N/2", "moves after a chess position"),
        ("N1/2 w KX - 0 1", "1N/2", "not 'w KX - 0 1'"),
        ("startpos", "https://lishogi.org/abcd1234/sente", "nothing is fetched"),
        ("startpos", "https://example.org/games/1.kif", "nothing is fetched"),
        ("startpos", "https://lishogi.org/analysis", "nothing is fetched"),
        ("startpos", f"lishogi.org/editor/annanshogi/{OPENING}_b_-_1", "move in other ways"),
        ("startpos", f"lishogi.org/analysis/{OPENING}_b_-_1?moves=7g7f", "has moves after"),
        ("startpos", f"{OPENING}_b_P_1", "the hands differ"),
    ],
)
def test_a_doubtful_position_is_refused_with_the_mend(start, goal, message):
    with pytest.raises(InputError, match=message):
        saitan.load(start, goal=goal)


def test_a_fen_in_a_shogi_file_is_refused():
    with pytest.raises(InputError, match=r'start: this is a chess FEN.*kind = "chess"'):
        shogi(f"{KNIGHT} w - - 0 1", KNIGHT_GOAL)


@pytest.mark.parametrize(
    ("start", "assumed"),
    [
        (f"{KNIGHT} b - 1", False),
        (f"{OPENING} w - - 0 1", False),  # as variant engines write shogi
        ("G7/8/8/8/8/8/8/N7", False),
        ("K2/3/2R", False),
        ("4k4/9/9/9/9/9/9/9/N3K4", False),
        ("4k4/9/9/9/9/9/9/9/N3K4 b - - 0 1", True),
        ("k2/3/2R", True),
        ("8/8/8/8/8/8/8/KRB5", False),  # these move alike in both games
        ("3/3/N2", True),
    ],
)
def test_shogi_stays_shogi(start, assumed):
    puzzle = saitan.load(start, goal=start)
    assert puzzle.source["kind"] == "shogi"
    assert puzzle.assumed == (("the game is shogi, not chess",) if assumed else ())


def test_a_stored_source_keeps_its_kind():
    stored = from_keys({"kind": "shogi", "start": KNIGHT, "goal": KNIGHT_GOAL})
    assert (stored.plain.game.shogi, stored.notes, optimum(stored)) == (True, (), None)


@pytest.mark.parametrize("sfen", [ROOK_TO_5H, PROMOTED, "rbsgk/4p/5/P4/KGSBR"])
@pytest.mark.parametrize(
    "form",
    [
        "{sfen}_b_-_1",
        "{sfen}_w_2Pb_120",
        "{sfen}_b",
        "my position\n{sfen}_b_-_120\n",
        "{quoted}",
        "https://lishogi.org/editor/{sfen}_b_-_1",
        "https://lishogi.org/analysis/standard/{sfen}_b_-_1?color=gote#0",
        "lishogi.org/editor/{sfen}",
        "http://www.lishogi.org/editor/{sfen}%20b%20-%201/",
        "https://lishogi.org/editor/{quoted}",
        "https://lishogi.org/analysis?sfen={quoted}",
        "https://lishogi.org/editor?orientation=sente&sfen={form_encoded}",
        "https://lishogi.org/editor?sfen={sfen}+b+-+1",
        "A problem from 2024\nhttps://lishogi.org/editor/{sfen}_b_-_1\n",
    ],
)
def test_sfen_as_addresses_write_it(form, sfen):
    whole = f"{sfen} b - 1"
    text = form.format(sfen=sfen, quoted=quote(whole, safe=""), form_encoded=quote_plus(whole))
    assert board(text) == sfen


def test_an_address_as_the_goal():
    goal = f"https://lishogi.org/editor/{ROOK_TO_5H}_b_-_1"
    assert optimum(saitan.load("startpos", goal=goal)) == 1


def test_underscores_may_still_be_empty_squares():
    assert board("G__/___/K_b") == "G2/3/K1b"
    assert board("5/K_b_P") == "5/K1b1P"


def test_an_address_beside_a_diagram_is_a_caption():
    assert board(f"金・・\n・・銀\nhttps://lishogi.org/editor/{OPENING}_b_-_1") == "G2/2S"


KIF_ENDINGS = "トライ 詰 詰み 投了 反則勝ち 不戦敗 入玉宣言 時間切れ 最大手数 Time-up".split()  # noqa: SIM905


@pytest.mark.parametrize("ending", KIF_ENDINGS)
def test_endings_of_japanese_records(ending):
    for text in (
        f"手合割：平手\n1 ７六歩(77)\n2 ３四歩(33)\n3 {ending} ( 0:01/00:00:02)\n",
        f"▲７六歩 △３四歩 ▲{ending}",
        f"▲７六歩 △３四歩\n{ending}",
    ):
        assert board(text) == TWO_MOVES
    for text in (
        f"手合割：平手\n1 ７六歩(77)\n2 {ending}\n",
        f"1 ７六歩(77)\n2 {ending}\n",
        f"▲７六歩 △{ending}",
    ):
        assert play(SWAP, text) == ["7g7f"]


def test_a_title_that_begins_with_an_ending_ends_nothing():
    assert board("1 詰将棋の図\n手合割：平手\n1 ７六歩(77)\n2 ３四歩(33)") == TWO_MOVES


@pytest.mark.parametrize("ending", ["resign", "win", "RESIGN", "rep_draw"])
def test_endings_of_usi_lines(ending):
    assert board(f"position startpos moves 7g7f 3c3d {ending}") == TWO_MOVES
    assert play(SWAP, f"position startpos moves 7g7f {ending}") == ["7g7f"]
    with pytest.raises(InputError, match="move 2"):
        board(f"position startpos moves 7g7f {ending} 3c3d")


@pytest.mark.parametrize(
    "form",
    [
        "PI,+,+7776FU,T1,{},T2,%TORYO",
        "V2.2,N+Sato,N-Ito,PI,+\n+7776FU,{}\n%CHUDAN,T1",
        "N+Sato, Pierre\n$EVENT:one, two\nPI\n+\n+7776FU,T1,'good, +2726FU\n{}\n",
        "/\nPI\n+\n+7776FU\n{},%TORYO,T3\n+2726FU\n",
    ],
)
def test_csa_statements_may_share_a_line(form):
    puzzle = shogi(form.format("-3334FU"), TWO_MOVES)
    assert puzzle.plain.solved(puzzle.plain.start) and not puzzle.assumed
    assert play(SWAP, form.format("+5958OU")) == ["7g7f", "5i5h"]


@pytest.mark.parametrize("between", ["%TORYO\n/\nV2.2\n", "/\n", "%TORYO\n", "V2.2\n"])
def test_a_csa_file_of_several_games_says_so(between):
    text = between.join(["PI\n+\n+7776FU\n-3334FU\n", "PI\n+\n+2726FU\nbroken\n", "PI\n+\n"])
    puzzle = shogi(text, TWO_MOVES)
    assert puzzle.plain.solved(puzzle.plain.start)
    assert puzzle.assumed == ("the start's file means the first of its 3 games",)
    with pytest.raises(InputError, match="holds 3 games"):
        play(SWAP, text)


@pytest.mark.parametrize(
    ("puzzle", "text", "names"),
    [
        (SWAP, "+\n+7776FU,T3,+2726FU\nT1\n%TORYO", ["7g7f", "2g2f"]),
        (SWAP, "Solution: 7g7f\n2g2f", ["7g7f", "2g2f"]),
        (SWAP, "先手：甲\n解答：▲７六歩 ▲２六歩", ["7g7f", "2g2f"]),
        (SWAP, "Solved in 2 moves: 7g7f 2g2f", ["7g7f", "2g2f"]),
        (SWAP, f"{OPENING}_b_-_1_moves_7g7f_2g2f_resign", ["7g7f", "2g2f"]),
        (SWAP, "position startpos moves", []),
        (SWAP, "[]", []),
        (GUARINI, "1. ♘ab3! 1... Nc3-a2+ 1-0", ["3c2a", "1a3b"]),
    ],
)
def test_more_lists_as_people_write_them(puzzle, text, names):
    assert play(puzzle, text) == names


@pytest.mark.parametrize(
    ("puzzle", "text"),
    [
        (SWAP, "77 76"),
        (SWAP, "7g7f 2g2f 2 moves"),
        (SWAP, "+7776XX"),
        (SWAP, "同歩"),
        (SWAP, "７十十歩"),
        (SWAP, "７六象"),
        (SWAP, "a1b3"),
        (SWAP, "Solution: pawn up"),
        (SWAP, "https://lishogi.org/abcd1234"),
        (SWAP, f"{SWAP.view.goal_diagram()}\n7g7f"),
        (GUARINI, "Xb3"),
        (GUARINI, "７六歩"),
        (GUARINI, "P*5e"),
        (GUARINI, f"{GUARINI.view.goal_diagram()}\nNa1-b3"),
    ],
)
def test_what_cannot_be_read_is_bad_input(puzzle, text):
    with pytest.raises(InputError):
        play(puzzle, text)


@pytest.mark.parametrize(
    ("puzzle", "text", "why"),
    [
        (SWAP, "+7776KI", "no gold on 7g"),
        (SWAP, "-7776FU", "White never moves"),
        (SWAP, "+0055FU", "never dropped"),
        (SWAP, "+7776TO", "cannot promote"),
        (GUARINI, "Nxb3", "nothing is ever captured"),
        (GUARINI, "Na1xb3", "nothing is ever captured"),
        (GUARINI, "O-O", "no castling"),
        (GUARINI, "Qb3", "no such piece can go to b3"),
        (GUARINI, "Nb3", "ambiguous: write Na1-b3 or Nc1-b3$"),
        (GUARINI, "3c2b", "a knight does not move from a1 to b2"),
    ],
)
def test_what_is_read_and_illegal_is_a_bad_move(puzzle, text, why):
    with pytest.raises(MoveError, match=why):
        play(puzzle, text)


def test_every_file_of_a_wide_chessboard_can_be_named():
    puzzle = make("chess", start="26/23R2", goal="26/23R2")
    for name, _ in puzzle.plain.moves(puzzle.plain.start):
        assert play(puzzle, puzzle.notation.spell(puzzle.plain.start, name)) == [name]
    assert play(puzzle, "x1x2") == play(puzzle, "Rx2") == ["3b3a"]
