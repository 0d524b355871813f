"""The page's game in real Chromium: its moves against the plain rules, its clicks, its hints."""

import runpy
from functools import cache

import pytest
from playwright.sync_api import expect
from support import DATA, EXAMPLES, chess, make, shogi

import saitan
from saitan.models.drawing.look import UNIT
from saitan.models.replay.judge import judge_text
from saitan.output.page import users_drawing

WALK = """steps => {
  let seed = 7;
  return Array.from({ length: steps }, () => {
    const buttons = [...document.querySelectorAll("#legal button")];
    const uses = [...document.querySelectorAll("#pieces use")];
    const seen = {
      yours: byId("yours").textContent,
      caption: byId("caption").textContent,
      size: byId("board").getAttribute("viewBox"),
      legal: buttons.map((button) => button.value),
      pieces: uses.map((use) => [
        ...use.style.transform.match(/[\\d.]+/g).map(Number),
        document.querySelector(use.getAttribute("href")).textContent,
      ]),
      diagram: byId("diagram").hidden ? null : byId("diagram").textContent,
    };
    seed = (seed * 48271) % 2147483647;
    buttons[seed % buttons.length]?.click();
    return seen;
  });
}"""


@cache
def example(name):
    return runpy.run_path(str(EXAMPLES / f"{name}.py"))


def sums(most=9, **options):
    def moves(n):
        return [("add", n + step, step) for step in (1, 2, 4) if n + step <= most]

    return saitan.from_rules("sums", start=0, moves=moves, solved=lambda n: n == 7, **options)


def robots(draw):
    """Two robots in a corridor, with a variable each."""

    def step(me, other, way):
        return lambda s: {me: to} if 0 <= (to := s[me] + way) < 6 and to != s[other] else None

    pairs = [("red", "blue"), ("blue", "red")]
    return saitan.define(
        "robots",
        variables={"red": range(6), "blue": range(6)},
        actions={f"{me} {way}": step(me, other, way) for me, other in pairs for way in (-1, 1)},
        start={"red": 0, "blue": 1},
        goal={"red": 3},
        draw=draw,
    )


def corridor(s):
    return [[{3: "*", s["red"]: "red", s["blue"]: "blue"}.get(cell) for cell in range(6)]]


def written_twice():
    return saitan.define(
        "twice",
        variables={"x": range(4)},
        actions=[saitan.Move(f"to {(x + 1) % 4}", {"x": x}, {"x": (x + 1) % 4}) for x in range(4)],
        start={"x": 0},
        goal={"x": 2},
        rules=lambda s: [("turn", {"x": (s["x"] + 1) % 4})],
    )


OPEN = ("9/9/9/9/9/9/9/9/KG7", "7GK/9/9/9/9/9/9/9/9")
PUZZLES = {
    "promotion and check": lambda: shogi("r8/9/9/1PS1N4/9/9/9/9/1K7", "r8/9/9/1PS1N4/9/9/9/1K7/9"),
    "paths in steps": lambda: shogi(*OPEN, metric="path"),
    "paths as routes": lambda: chess(["n.n", "...", "N.N"], ["N.N", "...", "n.n"], metric="path"),
    "turns": lambda: chess(["n.n", "...", "N.N"], ["N.N", "...", "n.n"], turns="alternate"),
    "no attacks": lambda: saitan.load("bishops"),
    "discs": lambda: saitan.load("hanoi-4peg:4"),
    "stacks": lambda: saitan.load(EXAMPLES / "colours.toml"),
    "alike blocks": lambda: saitan.load("klotski"),
    "blocks in steps": lambda: saitan.load(EXAMPLES / "roomy.toml"),
    "alike tiles": lambda: make(
        "tiles", start=["1 1 2", "2 1 ."], goal=["1 1 1", "2 2 ."], alike=True
    ),
    "cars": lambda: saitan.load(EXAMPLES / "jams.txt", level=3),
    "pushes": lambda: saitan.load(EXAMPLES / "warehouse.sok", level=2, metric="pushes"),
    "costs": lambda: saitan.load(EXAMPLES / "bridge.toml"),
    "copies": lambda: example("lights_out")["lights_out"](3),
    "runs": lambda: example("peg_runs")["puzzle"],
    "pddl": lambda: saitan.load(DATA / "negative-p.pddl", domain=DATA / "negative.pddl"),
    "written twice": written_twice,
    "one name for two moves": lambda: saitan.define(
        "twins",
        variables={"x": range(3)},
        actions=[saitan.Move("go", {}, {"x": x}) for x in range(3)],
        start={"x": 0},
        goal={"x": 2},
    ),
    "a grid that grows": lambda: sums(draw=lambda n: [["red"] * n] if n else "nothing"),
    "a function": lambda: sums(draw=lambda n: [[True] * n + [False] * (9 - n)]),
    "a grid by facts": lambda: robots(corridor),
    "a text by facts": lambda: robots(lambda s: f"red {s['red']}\nblue {s['blue']}"),
    "a text by positions": lambda: robots(lambda s: f"gap {s['blue'] - s['red']} at {s['red']}"),
}


def unproved(puzzle):
    """A result with no plan, which is enough for a game."""
    return saitan.Result(puzzle.name, "unknown", _puzzle=puzzle)


def after(puzzle, position, written):
    notation = puzzle.notation
    if puzzle.plain.is_written_twice:
        written = "turn"
    (move,) = notation.split(written)
    return dict(puzzle.plain.moves(position))[notation.read(position, move, None)]


@pytest.mark.parametrize("kind", PUZZLES)
def test_a_random_walk_has_the_plain_rules_moves_and_pictures(visit, kind, monkeypatch):
    if "by facts" in kind:
        monkeypatch.setattr(users_drawing, "MAX_POSITIONS", 1)
    puzzle = PUZZLES[kind]()
    position = puzzle.plain.start
    seed = 7
    for seen in visit(unproved(puzzle)).evaluate(WALK, 4 if "steps" in kind else 20):
        ends = [after(puzzle, position, written) for written in seen["legal"]]
        assert set(ends) == {end for _, end in puzzle.plain.moves(position)} - {position}
        scene = puzzle.view.scene(position)
        if not isinstance(scene, str):
            drawn = {(round(UNIT * x, 1), round(UNIT * y, 1), s.text) for s, x, y in scene.pieces}
            assert float(seen["size"].split()[2]) == round(UNIT * scene.width, 1)
            hidden = set(map(tuple, seen["pieces"])) - drawn
            assert drawn <= set(map(tuple, seen["pieces"]))
            assert {text for _, _, text in hidden} <= {"*"}  # under a robot
        elif kind != "pddl":  # its lines are in another order
            assert seen["diagram"] == scene
        last, seed = position, seed * 48271 % 2147483647
        position = ends[seed % len(ends)] if ends else position
    judged = judge_text(puzzle, seen["yours"])
    assert (judged.first_illegal, judged.position) == (None, puzzle.view.diagram(last))
    if not puzzle.has_costs:
        assert seen["caption"].split()[0] == str(judged.length or "Start")


def click_square(page, column, row):
    """Of a shogi board."""
    point = f"new DOMPoint({UNIT * (column + 0.6)}, {UNIT * (row + 1.1)})"
    on_screen = f"{point}.matrixTransform(byId('board').getScreenCTM())"
    x, y = page.evaluate(f"(p => [p.x, p.y])({on_screen})")
    page.mouse.click(x, y)


def hint(page):
    page.click("#hint")
    expect(page.locator("#status")).not_to_contain_text("…", timeout=60_000)
    return page.inner_text("#status")


def test_the_swap_is_posed_and_played(visit, tmp_path):
    page = visit(saitan.prove("shogi-swap", engines=["bfs"], cross_check_time=0))
    assert (tmp_path / "page.html").stat().st_size < 2_000_000
    assert "22" in page.inner_text("#to-beat") and page.is_visible("#aim svg")
    click_square(page, 2, 6)
    assert page.locator("#dots g").count() == page.locator("#legal button").count() == 1
    click_square(page, 2, 5)
    assert (page.inner_text("#yours"), page.inner_text("#caption")) == ("7g7f", "1 move")
    assert hint(page) == "The goal cannot be reached from here."
    page.click("#undo")
    for first in ("7i7h", "2h5h", "5i5h"):  # so the hints are not those of one plan
        page.click(f"#legal button[value='{first}']")
        assert "21 moves away" in hint(page)
        page.keyboard.press("r")
    page.evaluate("player.hints.mostSearched = 1000")
    page.click("#legal button[value='2h1h']")
    assert "does not know" in hint(page)


FOLLOW = """async () => {
  while (!byId("hint").disabled) {
    await byId("hint").onclick();
    document.querySelector("#legal .best").click();
  }
}"""


@pytest.mark.parametrize("kind", ["alike blocks", "pushes", "costs", "runs", "a function"])
def test_hints_lead_to_a_best_solution_and_then_from_anywhere(visit, kind):
    puzzle = PUZZLES[kind]()
    result = saitan.prove(puzzle, cross_check_time=0)
    page = visit(result)
    page.evaluate(FOLLOW)
    assert "No solution is better" in page.inner_text("#status")
    if kind == "alike blocks":
        page.click("#restart")
        for move in ("P:R", "Q:L", "P:L", "Q:R"):  # no block moves twice in a row
            page.click(f"#legal button[value='{move}']")
        page.evaluate(FOLLOW)
        assert page.inner_text("#status") == "Solved with 85 moves. It can be done with 81 moves."
    assert judge_text(puzzle, page.inner_text("#yours")).reason is None


def test_two_moves_of_one_block_are_one_where_a_path_is_a_move(visit):
    page = visit(unproved(saitan.load("klotski")))
    for _ in range(2):
        page.click("#legal button[value='P:R']")
    assert (page.inner_text("#yours"), page.inner_text("#caption")) == ("P:R2", "1 move")
    page.click("#legal button[value='P:L2']")
    assert (page.inner_text("#yours"), page.inner_text("#caption")) == ("", "Start")
    page = visit(unproved(chess(["R.", "R."], ["RR", ".."], metric="path")))
    for move in ("Ra2-b2", "Ra1-a2"):  # one rook could reach that position, but two did
        page.click(f"#legal button[value='{move}']")
    assert page.inner_text("#caption") == "2 moves"


def test_the_keyboard_and_a_choice_of_promotion(visit):
    page = visit(unproved(saitan.load("eight-puzzle")))
    for key in ("ArrowDown", "ArrowLeft", "ArrowLeft", "z", "ArrowRight"):
        page.keyboard.press(key)
    assert page.inner_text("#yours").split() == ["5:D", "2:R"]
    page = visit(unproved(shogi("9/9/9/P8/9/9/9/9/9", "+P8/9/9/9/9/9/9/9/9")))
    click_square(page, 0, 2)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.inner_text("#yours") == "9d9c+"


def test_japanese_on_a_phone_by_touch(visit):
    result = saitan.prove(make("tiles", start=["1 2", ". 3"]), engines=["bfs"])
    page = visit(result, locale="ja-JP", viewport={"width": 320, "height": 640}, has_touch=True)
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert "最短は 1 手" in page.inner_text("header") and "1 マスだけ" in page.inner_text("header")
    assert result.assumed[0] in page.inner_text("header")
    page.locator("#pieces use").last.tap()
    page.tap("#dots g")
    assert "これが最善です" in page.inner_text("#status")


def test_a_large_graph_is_only_a_replay(visit, monkeypatch):
    monkeypatch.setattr(users_drawing, "MAX_POSITIONS", 8)
    page = visit(saitan.prove(sums()))
    assert "cannot be played" in page.inner_text("#status") and not page.is_visible("#hint")
    page.click("#reveal")
    page.keyboard.press("End")
    assert page.inner_text("#diagram") == "7"


def test_which_drawings_are_made_of_their_facts():
    users_drawing.DrawnByFacts(robots(corridor), [])
    with pytest.raises(saitan.InputError, match="not the sum"):
        users_drawing.DrawnByFacts(PUZZLES["a text by positions"](), [])
    at_the_end = robots(lambda s: "!" if (s["red"], s["blue"]) == (5, 0) else "?")
    with pytest.raises(saitan.InputError, match="not the sum"):
        users_drawing.DrawnByFacts(at_the_end, [(5, 0)])


@pytest.mark.parametrize(("drawn", "cause"), [([1], "rows of cells"), ([[1.5]], "a cell is")])
def test_a_grid_that_is_none(drawn, cause):
    for puzzle in (robots(lambda s: drawn), sums(draw=lambda n: drawn)):
        with pytest.raises(saitan.InputError, match=f"draw.*{cause}"):
            puzzle.view.diagram(puzzle.plain.start)


def test_an_authors_words_stand_beside_a_familys_rules_but_replace_a_digest(visit):
    towers = saitan.load("hanoi:2")
    lights = saitan.define(
        "light",
        variables={"on": [0, 1]},
        actions={"press": lambda s: {"on": 1}},
        start={"on": 0},
        goal={"on": 1},
    )
    for puzzle, shows_the_rules in ((towers, True), (lights, False)):
        puzzle.about = "Mind the gap."
        header = visit(saitan.prove(puzzle, engines=["reference"])).inner_text("#rules")
        assert "Mind the gap." in header
        assert (puzzle.rules in header) == shows_the_rules
