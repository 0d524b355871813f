"""The checker's folder, copied elsewhere, judges a certificate with Python and NumPy alone."""

import hashlib
import json
import re
import shutil
import struct
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pytest
from copying import conditional_tasks
from support import DATA, ROOT, check_packed, pack, unpack

import saitan
from saitan.certificates.checker import __main__ as command
from saitan.certificates.checker.task_reader import read_task
from saitan.certificates.task_data import for_the_checker, task_json

CHECKER = ROOT / "saitan" / "certificates" / "checker"
SAMPLES = DATA / "format-3"
VERDICTS = {
    "symmetric-layers": "has a plan of 49 moves, and none is shorter",
    "costs-estimates": "has a plan of cost 3, and none is cheaper",
    "board-lrat": "has a plan of 5 moves, and none is shorter",
    "board-reduction": "has no plan",
}


@pytest.fixture
def alone(monkeypatch, capsys):
    def run(path):
        monkeypatch.setattr(sys, "argv", ["checker", str(path)])
        return command.main(), capsys.readouterr().out

    return run


def test_a_copy_needs_only_numpy(tmp_path):
    shutil.copytree(CHECKER, tmp_path / "checker")
    for path in Path(np.__file__).parents[1].glob("numpy*"):
        (tmp_path / path.name).symlink_to(path)
    for name, verdict in VERDICTS.items():
        path = SAMPLES / f"{name}.zip"
        without_packages = [sys.executable, "-E", "-S", "-m", "checker", path]
        said = subprocess.check_output(without_packages, cwd=tmp_path, text=True)
        digest = hashlib.sha256(unpack(path)[1]["task.json"]).hexdigest()
        assert f"Accepted: this Task {verdict}." in said
        assert digest in said and saitan.check(path).digest == digest


def test_the_docs_give_its_size():
    lines = sum(len(path.read_text("utf-8").splitlines()) for path in CHECKER.rglob("*.py"))
    docs = (ROOT / "docs" / "certificates.md").read_text("utf-8")
    (stated,) = re.findall(r"It has about ([\d,]+) lines", docs)
    assert abs(int(stated.replace(",", "")) - lines) < 100


def test_the_example_in_the_format_is_a_task():
    docs = (ROOT / "docs" / "certificate-format.md").read_text("utf-8")
    shown = read_task(json.loads(docs.split("```json")[1].split("```")[0]), lambda *_: None)
    real = for_the_checker(saitan.load("hanoi:1").task)
    assert shown == real._replace(actions=real.actions[:2])


def test_a_task_is_read_as_it_was_written():
    wide = saitan.load("shogi-mino").task
    for task in map(for_the_checker, [wide, *conditional_tasks(5, 100)]):
        assert read_task(json.loads(b"".join(task_json(task))), lambda *_: None) == task


@pytest.mark.parametrize(
    ("path", "said"),
    [
        (DATA / "format-1" / "hanoi-lrat.zip", "`saitan check` reads formats 1 and 2"),
        (SAMPLES / "hanoi-invariant.zip", "needs `saitan check`"),
        (DATA / "absent.zip", "cannot read it"),
    ],
)
def test_what_it_cannot_judge(alone, path, said):
    code, out = alone(path)
    assert code == 2 and said in out and "Accepted" not in out
    assert not path.exists() or saitan.check(path).accepted


@pytest.fixture
def edited(tmp_path):
    """A stored certificate, after a function has changed its manifest or its Task."""

    def edit(change, name="board-lrat"):
        manifest, members = unpack(SAMPLES / f"{name}.zip")
        task = json.loads(members["task.json"])
        change(manifest, task)
        return pack(tmp_path / "edited.zip", manifest, members | {"task.json": json.dumps(task)})

    return edit


def shortcut(manifest, task):
    effects = {name: values[0] for name, values in task["goals"][0].items()}
    action = {"name": "x\nAccepted", "cost": 1, "pre": {}, "effects": effects, "conditional": []}
    task["actions"].append(action)


@pytest.mark.parametrize("name", ["symmetric-layers", "costs-estimates", "board-lrat"])
def test_evidence_about_another_task_is_rejected(alone, edited, name):
    code, out = alone(edited(shortcut, name))
    assert code == 1 and "\nRejected: " in out and "\nAccepted" not in out


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda manifest, task: manifest.update(cost=6), "the plan costs 5, not 6"),
        (lambda manifest, task: manifest.update(length=6), "not of the length claimed"),
        (lambda manifest, task: manifest.update(cost=None), "a plan is given, and no cost"),
        (lambda manifest, task: manifest["actions"].pop(), "does not reach the goal"),
        (lambda manifest, task: task.update(note="trust me"), "must have just the keys"),
        (lambda manifest, task: task["actions"][0].update(cost=-1), "must cost a whole number"),
        (lambda manifest, task: task["actions"][0].update(cost=True), "must cost a whole number"),
        (lambda manifest, task: task["start"].popitem(), "each variable a value"),
        (lambda manifest, task: task["goals"].clear(), "must have a goal"),
        (lambda manifest, task: task["goals"].append({"nowhere": []}), "malformed"),
        (lambda manifest, task: task["variables"].append(task["variables"][0]), "one name"),
    ],
)
def test_false_claims_and_malformed_tasks(alone, edited, change, reason):
    code, out = alone(edited(change))
    assert code == 1 and reason in out


def test_a_repeated_key_is_rejected(tmp_path):
    manifest, members = unpack(SAMPLES / "board-lrat.zip")
    twice = members["task.json"].replace(b'{"start"', b'{"goals": [{}], "start"')
    assert "repeated" in check_packed(tmp_path, manifest, members | {"task.json": twice}).reason


def test_only_the_tie_sees_that_the_task_is_not_the_puzzles(alone, edited):
    def rename(manifest, task):
        task["actions"][0]["name"] = "another"

    path = edited(rename)
    assert alone(path)[0] == 0
    assert saitan.check(path).reason == (
        "its Task is not its puzzle's: only the certificate has the action 'another'"
    )


def test_effects_that_disagree_make_no_plan(alone, tmp_path):
    effects = [{"when": {}, "variable": "x", "value": value} for value in "ab"]
    task = {
        "variables": [{"name": "x", "values": ["a", "b"]}],
        "start": {"x": "a"},
        "goals": [{"x": ["b"]}],
        "forbidden": [],
        "at_rest": {},
        "actions": [{"name": "go", "cost": 0, "pre": {}, "effects": {}, "conditional": effects}],
    }
    manifest = {"format": 3, "cost": 0, "actions": [0], "length": 1, "plan": ["go"]}
    manifest |= {"traps": [], "evidence": {"kind": "none"}}
    code, out = alone(pack(tmp_path / "c.zip", manifest, {"task.json": json.dumps(task)}))
    assert code == 1 and "action 1 of the plan is illegal" in out


def renamed_by_unzip(name, shown):
    member = zipfile.ZipInfo(name)
    field = struct.pack("<BI", 1, zlib.crc32(name.encode())) + shown.encode()
    member.extra = struct.pack("<HHHH", 0xCAFE, 0, 0x7075, len(field)) + field
    return member


@pytest.mark.parametrize(
    "decoy",
    [
        "./task.json",
        "../task.json",
        "TASK.json",
        "task.json;1",
        renamed_by_unzip("notes.txt", "task.json"),
    ],
)
def test_a_member_that_could_pass_for_the_task_is_rejected(alone, tmp_path, decoy):
    path = shutil.copy(SAMPLES / "board-reduction.zip", tmp_path)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr(decoy, "{}")
    code, out = alone(path)
    assert code == 1 and re.search("unusual name|two names", out)


def test_a_task_given_as_pairs_cannot_repeat_a_key(alone, tmp_path):
    manifest, members = unpack(SAMPLES / "board-reduction.zip")
    pairs = [("actions", []), *json.loads(members["task.json"]).items()]
    code, out = alone(pack(tmp_path / "p.zip", manifest, {"task.json": json.dumps(pairs)}))
    assert code == 1 and "task.json must hold an object" in out


def test_actions_are_not_called_moves_if_a_move_takes_several(alone, edited):
    def never_at_rest(manifest, task):
        task["at_rest"] = {task["variables"][0]["name"]: []}
        manifest.update(plan=[], length=0)

    code, out = alone(edited(never_at_rest))
    assert code == 0 and "a plan of cost 5, and none is cheaper" in out
