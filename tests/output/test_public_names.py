"""What is made for publishing names a puzzle's files without their folders."""

import shutil
import zipfile

import pytest
from support import EXAMPLES

import saitan

SECRET = "alice's drafts"


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / SECRET).mkdir()
    for name in ("start.txt", "goal.txt", "warehouse.sok"):
        shutil.copy(EXAMPLES / name, folder)
    return folder


def test_no_page_picture_export_or_certificate_has_the_folder(folder, tmp_path):
    puzzle = saitan.load(folder / "start.txt", goal=folder / "goal.txt")
    result = saitan.prove(puzzle, engines=["bfs"], certificate=tmp_path / "proof.zip")
    assert SECRET in result.puzzle
    result.save(tmp_path / "page.html")
    result.save(tmp_path / "sheet.svg")
    saitan.export(puzzle, tmp_path / "puzzle.toml")
    saitan.explore(puzzle).save(tmp_path / "chart.svg")
    written = ("page.html", "sheet.svg", "puzzle.toml", "chart.svg")
    texts = [(tmp_path / name).read_text("utf-8") for name in written]
    with zipfile.ZipFile(tmp_path / "proof.zip") as archive:
        texts.append(archive.read("certificate.json").decode())
    for text in texts:
        assert "start.txt to goal.txt" in text
        assert "drafts" not in text


def test_a_level_keeps_its_number_and_a_name_that_is_no_path_is_whole(folder):
    level = saitan.load(folder / "warehouse.sok", level=2, metric="pushes")
    assert level.public_name == "warehouse.sok, level 2"
    keys = {
        "kind": "hanoi",
        "title": "1/2 a tower",
        "start": {"A": [1], "B": []},
        "goal": {"B": [1]},
    }
    assert saitan.load(keys).public_name == "1/2 a tower"


def test_a_long_or_unprintable_folder_is_left_out_too_and_a_new_name_is_kept(tmp_path):
    (folder := tmp_path / f"{'drafts' * 40}\u3000").mkdir()
    for name in ("blocks.toml", "warehouse.sok"):
        shutil.copy(EXAMPLES / name, folder)
    assert saitan.load(folder / "warehouse.sok", level=2).public_name == "warehouse.sok, level 2"
    puzzle = saitan.load(folder / "blocks.toml")
    assert puzzle.public_name == "blocks.toml"
    puzzle.name = "mine"
    assert puzzle.public_name == "mine"
