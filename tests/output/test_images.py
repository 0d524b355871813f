"""The sheet as a PNG and the plan as a GIF."""

from pathlib import Path

import pytest
from PIL import Image
from support import EXAMPLES, shogi

import saitan
from saitan.output import sheet
from saitan.output.images import fonts, formats


def solved(puzzle):
    return saitan.prove(puzzle, cross_check_time=0)


@pytest.mark.parametrize("puzzle", ["guarini", "hanoi:3", EXAMPLES / "bridge.toml"])
def test_a_sheet_fits_a_column_and_an_animation_has_every_position(puzzle, tmp_path):
    result = solved(puzzle)
    result.save(tmp_path / "plan.png")
    result.save(tmp_path / "plan.gif")
    with Image.open(tmp_path / "plan.png") as png, Image.open(tmp_path / "plan.gif") as gif:
        assert (png.format, png.width, gif.format) == ("PNG", 1080, "GIF")
        held = []
        for frame in range(gif.n_frames):
            gif.seek(frame)
            if gif.info["duration"] > formats.GLIDE_MS:
                held.append(gif.convert("RGB").tobytes())
    assert len(set(held)) == result.length + 1


def test_a_sheet_leaves_out_the_ranks_where_nothing_happens():
    result = solved(shogi("k8/9/9/9/G8/9/9/9/K8", "k8/9/9/G8/9/9/9/9/K8"))
    for _, _, scene in sheet.of_result(result).panels:
        labels = {placed.shape.text for placed in scene.ground} - {"", *"123456789"}
        assert (labels, round(scene.height, 1)) == ({"四", "五"}, 2.7)
        assert all(0 <= y < scene.height for _, _, y in scene.ground + scene.pieces)


def test_a_missing_japanese_font_is_an_error_before_the_proof(cli, monkeypatch):
    monkeypatch.setattr(fonts, "findSystemFonts", list)
    refused = cli("prove", "shogi-mino", "-o", "plan.gif")
    assert refused.code == 2 and "install a Japanese one" in refused.err and not refused.out
    assert not Path("plan.gif").exists()
    assert cli("prove", "hanoi:1", "--engine", "bfs", "-o", "plan.png").code == 0


def test_shogi_is_drawn_with_a_japanese_font(cli):
    try:
        formats.check_fonts(saitan.load("shogi-mino"))
    except saitan.InputError:
        pytest.skip("no Japanese font is installed")
    assert cli("prove", "shogi-mino", "--engine", "bfs", "-o", "plan.png").code == 0
    with Image.open("plan.png") as png:
        assert png.height < 1000
