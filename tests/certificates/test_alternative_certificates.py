"""Evidence for goals with alternatives. What heeds only some of them must be rejected."""

import json
import zipfile

import numpy as np
import pytest
from alternatives import jugs, shelf, tasks_with_alternatives
from support import DATA, is_satisfiable

import saitan
from saitan.certificates.refuting import frozen_formula

# A walk from 2 must end at 0 or at 5, in either order of the two alternatives.
STEPS = [
    {"name": f"to {y}", "when": {"at": x}, "then": {"at": y}}
    for x in range(6)
    for y in (x - 1, x + 1)
    if 0 <= y < 6
]
NEAR = ["to 1", "to 0"]
FAR = ["to 3", "to 4", "to 5"]


@pytest.fixture(params=[(0, 5), (5, 0)])
def check(request, tmp_path):
    puzzle = {
        "kind": "task",
        "variables": {"at": list(range(6))},
        "actions": STEPS,
        "start": {"at": 2},
        "goal": [{"at": x} for x in request.param],
    }

    def check(plan, evidence, traps=(), **members):
        manifest = {"format": 2, "name": "walk", "puzzle": puzzle, "evidence": evidence}
        manifest |= {"length": plan and len(plan), "plan": plan, "traps": list(traps)}
        with zipfile.ZipFile(tmp_path / "proof.zip", "w") as archive:
            archive.writestr("certificate.json", json.dumps(manifest))
            for name, numbers in members.items():
                is_rows = name in ("images", "states", "forward", "backward")
                array = np.array(numbers, "u1" if is_rows else ">i8")
                archive.writestr(f"{name}.bin", array.tobytes())
        return saitan.check(tmp_path / "proof.zip")

    return check


def test_the_backward_layers_begin_at_every_alternative(check):
    layers = {"kind": "layers", "forward": [1, 2]}
    assert check(NEAR, layers | {"backward": [2]}, forward=[2, 1, 3], backward=[0, 5]).accepted
    forged = check(FAR, layers | {"backward": [1, 1]}, forward=[2, 1, 3], backward=[5, 4])
    assert "0 moves from the goal is left out" in forged.reason


def estimates(check, plan, partition, tables=(), **members):
    evidence = {"kind": "estimates", "partitions": [partition], "tables": tables, "states": 0}
    names = ("weights", "classes", "images", "distances", "states", "costs")
    return check(plan, evidence, shares=[1] * len(STEPS), **dict.fromkeys(names, ()) | members)


def test_a_pattern_database_is_0_at_every_alternative(check):
    def by_distances(plan, distances):
        table = {"variables": [0], "images": 6, "partitions": [0]}
        members = {"classes": range(6), "images": range(6), "distances": distances}
        return estimates(check, plan, {"scale": None}, [table], **members)

    assert by_distances(NEAR, [0, 1, 2, 2, 1, 0]).accepted
    assert "above 0 at a goal" in by_distances(FAR, [5, 4, 3, 2, 1, 0]).reason


def test_a_potential_is_measured_from_the_heaviest_alternative(check):
    assert estimates(check, NEAR, {"scale": 1}, weights=[0, 1, 2, 2, 1, 0]).accepted
    forged = estimates(check, FAR, {"scale": 1}, weights=[5, 4, 3, 2, 1, 0])
    assert "the start is left out" in forged.reason


def test_a_trap_contradicts_every_alternative(check):
    forged = check(None, {"kind": "reduction"}, traps=[{"at": ["0", "1", "2", "3", "4"]}])
    assert "suits the goal" in forged.reason
    assert not check(None, {"kind": "reduction"}).accepted


def test_the_formula_is_satisfiable_just_from_the_optimum_on():
    for task in tasks_with_alternatives(seed=4, count=60):
        within = {task.start}
        for horizon in range(4):
            formula, _ = frozen_formula(task, horizon)
            assert is_satisfiable(formula) == any(map(task.is_goal, within))
            within |= {after for state in within for _, after in task.successors(state)}


@pytest.mark.parametrize(
    ("puzzle", "evidence", "length"),
    [
        (jugs([{"b": 4}, {"a": 1}]), "lrat", 4),
        (shelf([{"door": "open"}, {"door": "open", "lamp": "on"}]), "reduction", None),
    ],
)
def test_true_certificates(tmp_path, puzzle, evidence, length):
    saitan.prove(puzzle, engines=["cpsat"], certificate=tmp_path / "proof.zip")
    found = saitan.check(tmp_path / "proof.zip")
    assert (found.accepted, found.evidence, found.length) == (True, evidence, length)


def test_a_stored_certificate_still_checks():
    assert saitan.check(DATA / "format-2" / "alternatives-lrat.zip").length == 4
