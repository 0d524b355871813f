"""A certificate says format 1 only if a checker that knows no later format can read it."""

import pytest
from support import make, unpack

import saitan
from saitan.certificates.checker import kinds
from saitan.models import catalog
from saitan.models.families.sliding import encoding

KINGS = {"kind": "chess", "start": "K2/3/2k", "goal": "2K/3/k2"}
TILES = {"kind": "tiles", "start": [[1, 2], [0, 3]]}
TRAY = {"kind": "sliding", "start": ["AB.", "#.#"], "goal": ["BA.", "#.#"], "metric": "path"}
SWITCH = {
    "kind": "task",
    "variables": {"lamp": ["off", "on"]},
    "actions": [{"name": "press", "then": {"lamp": "on"}}],
    "start": {"lamp": "off"},
    "goal": {"lamp": "on"},
}
CARS = ["......", "......", "XX....", "......", "......", "......"]


def first_format(puzzle, evidence="layers"):
    return kinds.first_format(kinds.named(evidence), puzzle)


@pytest.mark.parametrize(
    ("keys", "version"),
    [
        (KINGS, 1),
        (KINGS | {"turns": "alternate"}, 2),
        (KINGS | {"attacks": "forbidden"}, 2),
        (KINGS | {"metric": "path"}, 2),
        (TILES, 1),
        (TILES | {"alike": True}, 2),
        (TRAY, 1),
        (SWITCH, 1),
        (SWITCH | {"costs": {"press": 1}}, 2),
        ({"kind": "rush-hour", "start": CARS, "car": "X"}, 2),
        ({"kind": "sokoban", "start": ["#####", "#@$.#", "#####"]}, 2),
    ],
)
def test_a_later_key_needs_format_2(keys, version):
    assert first_format(make(**keys)) == version


def test_only_the_built_ins_with_later_keys_need_format_2():
    names = [entry.name.replace(":N", ":3") for entry in catalog.entries()]
    later = {name for name in names if first_format(saitan.load(name)) == 2}
    assert later == {"bishops", "four-frogs"}


def test_moves_in_steps_need_format_2_where_the_evidence_is_about_the_task(monkeypatch):
    monkeypatch.setattr(encoding, "MAX_ROUTES", 0)
    assert first_format(make(**TRAY), "layers") == 2
    assert first_format(make(**TRAY), "obstacle") == 1


def test_the_format_is_written_and_accepted(tmp_path):
    saitan.prove("four-frogs", engines=["bfs"], certificate=tmp_path / "frogs.zip")
    manifest, _ = unpack(tmp_path / "frogs.zip")
    assert manifest["format"] == 2
    assert saitan.check(tmp_path / "frogs.zip").length == 7
