"""The page's replay in real Chromium, and the SVG sheet."""

from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect
from support import EXAMPLES, make, shogi

import saitan
from saitan.models.drawing.look import UNIT

MARKUP = "</script><img src=x onerror=alert(1)>&"
ONE_STEP = {"variables": {MARKUP: [0, 1]}, "start": {MARKUP: 0}, "goal": {MARKUP: 1}}
HOSTILE = [
    make("hanoi", title=MARKUP, start={MARKUP: [1], "B": []}, goal={"B": [1]}),
    shogi("C1/2", "1C/2", title=MARKUP, pieces={"C": {"name": MARKUP, "steps": [[1, 0]]}}),
    make("sliding", title=MARKUP, start=["<&."], goal=[".<&"]),
    saitan.define(MARKUP, actions=[saitan.Move(MARKUP, {}, {MARKUP: 1})], **ONE_STEP),
]


def solved(puzzle):
    return saitan.prove(puzzle, engines=["bfs"])


def places(page):
    script = "pieces => pieces.map(p => p.style.transform.match(/[\\d.]+/g))"
    return sorted((float(x), float(y)) for x, y in page.eval_on_selector_all("#pieces use", script))


@pytest.mark.parametrize(
    "puzzle",
    [
        "shogi-mino",
        "hanoi:3",
        "guarini",
        "klotski",
        shogi("9/9/9/P8/9/9/9/9/9", "+P8/9/9/9/9/9/9/9/9"),
    ],
)
def test_every_control_keeps_the_picture_and_the_list_in_step(visit, puzzle):
    result = solved(puzzle)
    page, puzzle = visit(result), result._subject
    positions = list(puzzle.plain.positions(result.moves))

    def is_at(step):
        expect(page.locator("#counter")).to_have_text(f"{step} / {result.length}")
        pieces = puzzle.view.scene(positions[step]).pieces
        assert places(page) == sorted(
            (round(UNIT * x, 1), round(UNIT * y, 1)) for _, x, y in pieces
        )
        current = page.locator("#moves [aria-current]")
        if step:
            assert (
                puzzle.notation.spell(positions[step - 1], result.moves[step - 1])
                in current.inner_text()
            )
        else:
            assert current.count() == 0

    assert not page.is_visible("#moves")
    page.click("#reveal")
    is_at(0)
    page.click("#next")
    is_at(1)
    for key, step in (
        ("ArrowRight", 2),
        ("End", result.length),
        ("ArrowLeft", result.length - 1),
        ("Home", 0),
    ):
        page.keyboard.press(key)
        is_at(step)
    page.click("#moves li:nth-child(2) button")
    is_at(2)
    page.locator("#scrub").fill(str(result.length - 1))
    page.keyboard.press(" ")
    is_at(result.length)


def test_a_phone_in_dark_mode(visit):
    result = saitan.prove("shogi-mino")
    page = visit(result, viewport={"width": 340, "height": 700}, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert page.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))") < 60
    page.click("summary")
    assert "horizon 5 refuted" in page.inner_text("dl") and "to depth" in page.inner_text("dl")


@pytest.mark.parametrize("puzzle", HOSTILE)
def test_markup_stays_text(visit, tmp_path, puzzle):
    result = solved(puzzle)
    page = visit(result)
    page.click("#legal button")
    assert MARKUP in page.inner_text("header") and page.locator("img").count() == 0
    result.save(tmp_path / "sheet.svg")
    assert not [
        e
        for e in ElementTree.parse(tmp_path / "sheet.svg").iter()
        if e.tag.endswith(("img", "script"))
    ]
    page.set_content(puzzle._repr_html_() + result._repr_html_())
    assert page.locator("img").count() == 0
    page.frame_locator("iframe").locator("#reveal").click()
    expect(page.frame_locator("iframe").locator("#counter")).to_have_text(f"0 / {result.length}")


def test_long_and_absent_plans(visit, tmp_path):
    long = saitan.prove("hanoi:12", engines=["theorem"])
    (page := visit(long)).click("#reveal")
    assert "2,000 of its moves" in page.inner_text("main")
    long.save(tmp_path / "long.svg")
    assert (tmp_path / "long.svg").read_text().count('href="#ground') <= 121
    assert "18446744073709551615" in visit(saitan.prove("hanoi:64")).inner_text("header")
    assert "unsolvable" in visit(solved(shogi("G1/2", "S1/2"))).inner_text("header")


@pytest.mark.parametrize(
    "name", ["shogi-mino", "rush-hour", "eight-puzzle", EXAMPLES / "blocks.toml"]
)
def test_the_sheet_has_every_position(cli, tmp_path, name):
    length = cli("prove", name, "--engine", "bfs", "-o", "s.svg", "--json").json["length"]
    root = ElementTree.parse(tmp_path / "s.svg").getroot()
    assert sum(element.tag.endswith("use") for element in root.iter()) == length + 1


def test_a_sheet_has_each_positions_own_floor_and_no_control_character(tmp_path):
    puzzle = saitan.from_rules(
        "holes",
        start=0,
        moves=lambda n: [("on", n + 1)],
        solved=lambda n: n == 2,
        draw=lambda n: [[" " if i == n else "\x00" for i in range(3)]],
    )
    saitan.prove(puzzle).save(tmp_path / "sheet.svg")
    root = ElementTree.parse(tmp_path / "sheet.svg").getroot()
    assert len({use.get("href") for use in root.iter() if use.tag.endswith("use")}) == 3
