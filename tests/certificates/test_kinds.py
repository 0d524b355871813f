"""Evidence is checked by the row that its kind names, and by nothing else."""

import json
import zipfile

import pytest

import saitan
from saitan.certificates.kinds import KINDS


def check(folder, discs, plan, kind):
    manifest = {
        "format": 1,
        "name": "tower",
        "puzzle": saitan.load(f"hanoi:{discs}").source,
        "length": None if plan is None else len(plan),
        "plan": plan,
        "traps": [],
        "evidence": {"kind": kind},
    }
    with zipfile.ZipFile(folder / "proof.zip", "w") as archive:
        archive.writestr("certificate.json", json.dumps(manifest))
    return saitan.check(folder / "proof.zip")


def test_an_unknown_kind_shows_nothing(tmp_path):
    assert "unknown" in check(tmp_path, 1, ["A>C"], "unsolved").reason


@pytest.mark.parametrize("kind", ["none", "layers", "trust me", ["none"], None])
def test_an_empty_plan_is_its_own_proof(tmp_path, kind):
    found = check(tmp_path, 0, [], kind)
    assert (found.accepted, found.length, found.evidence) == (True, 0, "none")


@pytest.mark.parametrize("kind", [*KINDS, ["none"], None])
@pytest.mark.parametrize("plan", [None, [], ["A>B", "B>C"]])
def test_a_kinds_name_alone_proves_no_false_claim(tmp_path, kind, plan):
    assert not check(tmp_path, 1, plan, kind).accepted
