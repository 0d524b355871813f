"""Finding a puzzle by its name or in a file."""

import pytest
from support import DATA, EXAMPLES, optimum

import saitan
from saitan.models.builtin import entries
from saitan.models.errors import InputError
from saitan.models.families import FAMILIES, Family, Sized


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


@pytest.mark.parametrize(
    ("name", "length"),
    [("corners", 14), ("own-piece", 3), ("star", 12), ("colours", 9), ("blocks", 10)],
)
@pytest.mark.parametrize("folder", [EXAMPLES, DATA / "format-1"], ids=["example", "stored"])
def test_examples_and_stored_files_of_format_1(folder, name, length):
    puzzle = saitan.load(folder / f"{name}.toml")
    assert optimum(puzzle) == optimum(puzzle, "reference") == length


def tower(height):
    return {"start": {"A": [1] * height, "B": []}, "goal": {"B": [1] * height}}


def test_any_family_can_offer_sized_builtins(monkeypatch):
    sized = {"pile": Sized("equal discs", tower, "coins", 9, aliases=("heap",), notes=("a note",))}
    monkeypatch.setattr("saitan.models.families.hanoi.variants.PILES", sized, raising=False)
    monkeypatch.setitem(
        FAMILIES, "pile", Family("hanoi.puzzle:build", sized="hanoi.variants:PILES")
    )
    puzzle = saitan.load("HEAP:3")
    assert (puzzle.name, puzzle.notes, optimum(puzzle)) == ("pile:3", ("a note",), 3)
    assert "pile:N" in [entry.name for entry in entries()]
    with pytest.raises(InputError, match="the limit is 9 coins"):
        saitan.load("pile:10")


def test_an_empty_file_is_called_empty(tmp_path):
    (tmp_path / "board.txt").write_text("\n")
    with pytest.raises(InputError, match="the file is empty"):
        saitan.load(tmp_path / "board.txt")
