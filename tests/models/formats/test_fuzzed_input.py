"""Mangled input is refused cleanly or read consistently, and a fair share of it is read."""

import random

import pytest
from support import DATA, EXAMPLES, make, shogi

import saitan
from saitan.models import builtin
from saitan.models.errors import InputError, MoveError
from saitan.models.families.board.pieces import OPENING
from saitan.models.formats import sas_reader
from saitan.models.formats.sas_writer import write_sas
from saitan.models.formats.text import decode
from saitan.models.formats.toml import read_toml
from saitan.models.importing import from_typed_keys

DIAGRAM = (DATA / "swap-start.txt").read_text("utf-8")
TRIES = 400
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
LISTS = {
    "shogi-swap": ["▲５八金右 同 飛成 7g7f", "1 ７六歩(77) (0:01/0)"],
    "hanoi:2": ["A>B, ac 1. B -> C", "Move disk 1 from A to B", "1->2 (1, 3)"],
    "klotski": ["N:D O down 1 P+2"],
    "guarini": ["Na1-b3 c1a2"],
}


def mangled(samples):
    """Samples with a few stretches cut out or replaced."""
    rng = random.Random(1)
    pool = "".join(sorted(set("".join(samples)))) + "?#+\0²٣ßǅİ"
    for _ in range(TRIES):
        text = rng.choice(samples)
        for _ in range(rng.choice([1, 1, 2, 4])):
            at = rng.randint(0, len(text))
            cut = rng.randint(0, rng.choice([1, 4, 60]))
            added = "".join(rng.choices(pool, k=rng.randint(0, 3)))
            text = text[:at] + added + text[at + cut :]
        yield text


def accepted(read, inputs, share):
    """What `read` makes of the inputs that it takes. It must take this share, and refuse some."""
    results = []
    refused = 0
    for each in inputs:
        try:
            results.append(read(each))
        except (InputError, MoveError):
            refused += 1
    assert refused > 0
    assert len(results) >= share * (len(results) + refused)
    return results


def test_positions():
    for puzzle in accepted(lambda text: shogi(text, text), mangled(POSITIONS), share=0.15):
        assert make(**puzzle.source).plain.start == puzzle.plain.start


def test_puzzle_files():
    def read(text):
        return from_typed_keys(read_toml(text), None)

    for puzzle in accepted(read, mangled(FILES), share=0.1):
        assert make(**puzzle.source).view.goal_diagram() == puzzle.view.goal_diagram()
        scene = puzzle.view.scene(puzzle.plain.start)
        assert scene == puzzle.view.diagram(puzzle.plain.start) or scene.width > 0


def test_sas():
    texts = mangled([write_sas(saitan.load("hanoi:2").task)])
    for puzzle in accepted(
        lambda text: make(**sas_reader.read_sas(text, False)), texts, share=0.05
    ):
        assert puzzle.encoding.encode(puzzle.plain.start) == puzzle.task.start


@pytest.mark.parametrize("name", LISTS)
def test_move_lists(name):
    puzzle = saitan.load(name)

    def first_move(text):
        written = puzzle.notation.split(text) or [""]
        return puzzle.notation.read(puzzle.plain.start, written[0], None)

    moves = accepted(first_move, mangled(LISTS[name]), share=0.3)
    assert set(moves) <= dict(puzzle.plain.moves(puzzle.plain.start)).keys()


def test_bytes():
    rng = random.Random(1)
    inputs = [rng.randbytes(rng.randint(0, 40)) + b"\r\n" for _ in range(TRIES)]
    for text in accepted(decode, inputs, share=0.3):
        assert "\r" not in text and "\0" not in text
