"""True certificates are accepted, and each forgery is rejected for the right reason."""

import json
import os
import subprocess
import sys
import zipfile
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import brute_force
from support import DATA, SAITAN, check_packed, make, pack, shogi, small_puzzles, unpack

import saitan
from saitan.certificates import refuting, writer
from saitan.certificates.checker.archive import JSON_LIMITS
from saitan.certificates.checker.formula import Formula
from saitan.models.families.board.encoding import BoardEncoding
from saitan.models.families.hanoi.encoding import ByDisc
from saitan.models.replay import task_audit
from saitan.proving import audit
from saitan.solvers.bounded.cpsat import lrat

NO_SOLUTION = dict.fromkeys(["plan", "actions", "length", "cost"])
ONE_WAY = [["A", "B"], ["B", "C"], ["A", "C"]]
STUCK = make(
    "hanoi", start={"A": [3, 2, 1], "B": [], "C": []}, goal={"C": [3, 2, 1]}, moves=ONE_WAY
)


def certify(folder, puzzle, engine):
    path = folder / "proof.zip"
    assert saitan.prove(puzzle, engines=[engine], certificate=path).certificate == str(path)
    return path


@pytest.fixture
def forge(tmp_path):
    def check(manifest, members):
        found = check_packed(tmp_path, manifest, members)
        assert not found.accepted and found.length is None
        return found.reason

    return check


@pytest.fixture
def layers(tmp_path):
    return unpack(certify(tmp_path, "hanoi:3", "bfs"))


@pytest.fixture
def refutation():
    return unpack(DATA / "format-1" / "board-lrat.zip")


@pytest.fixture
def two_sided():
    return unpack(DATA / "format-1" / "board-two-sided.zip")


@pytest.mark.parametrize(
    ("puzzle", "engine", "evidence", "length"),
    [
        ("shogi-mino", "bfs", "layers", 6),
        ("shogi-mino", "cpsat", "lrat", 6),
        ("hanoi:0", "cpsat", "none", 0),
        ("hanoi:1", "cpsat", "lrat", 1),
        ("hanoi:4", "cpsat", "lrat", 15),
        ("hanoi:4", "theorem", "invariant", 15),
        ("hanoi:64", "theorem", "invariant", 2**64 - 1),
        ("rush-hour", "bfs", "layers", 51),
        (shogi("k3r4/9/9/9/9/9/P8/9/4K4", "k3r4/9/9/9/9/P8/9/9/5K3"), "cpsat", "lrat", 2),
        (STUCK, "bfs", "layers", None),
        (shogi("4r4/9/9/9/9/9/9/9/3K5", "4r4/9/9/9/9/9/9/9/4K4"), "bfs", "obstacle", None),
        (shogi("4r4/9/9/9/9/9/9/9/3K5", "4r4/9/9/9/9/9/9/9/5K3"), "bfs", "layers", None),
        (STUCK, "cpsat", "lrat", None),
        (shogi("GS/SG", "SG/GS"), "bfs", "reduction", None),
        (make("tiles", start=[[2, 1], [3, 0]]), "bfs", "obstacle", None),
    ],
)
def test_true_certificates(tmp_path, puzzle, engine, evidence, length):
    found = saitan.check(certify(tmp_path, puzzle, engine))
    assert (found.accepted, found.evidence, found.length) == (True, evidence, length)


@settings(max_examples=settings().max_examples // 4)
@given(small_puzzles(), st.sampled_from(["bfs", "cpsat"]))
def test_certificates_of_random_puzzles(tmp_path_factory, puzzle, engine):
    truth = brute_force(puzzle)
    found = saitan.check(
        certify(tmp_path_factory.mktemp("c"), puzzle, "bfs" if truth is None else engine)
    )
    assert (found.accepted, found.length) == (True, truth)


@pytest.mark.slow
def test_the_swap(tmp_path):
    path = certify(tmp_path, "shogi-swap", "bfs")
    assert path.stat().st_size < 10 * 2**20
    assert saitan.check(path).length == 22


@pytest.mark.parametrize("path", sorted((DATA / "format-1").glob("*.zip")), ids=lambda p: p.stem)
def test_stored_certificates_of_format_1_still_check(path):
    found = saitan.check(path)
    assert found.accepted and found.length == unpack(path)[0]["length"]


def test_checking_imports_no_solver_and_no_reduction():
    script = (
        "import sys; sys.modules.update(ortools=None, numba=None); from saitan.cli import main\n"
        "codes = [main(['check', path]) for path in sys.argv[1:]]\n"
        "shared = [m for m in sys.modules if 'solvers' in m or 'reduction' in m]\n"
        "sys.exit(bool(any(codes) or shared))"
    )
    paths = list((DATA / "format-1").glob("*.zip"))
    subprocess.run([sys.executable, "-c", script, *paths], check=True, capture_output=True)


def test_a_renamed_puzzle_shows_what_it_is(cli, layers):
    manifest, members = layers
    pack("renamed.zip", manifest | {"name": "hanoi:9"}, members)
    done = cli("check", "renamed.zip")
    assert done.code == 0 and "A | 3 2 1" in done.out and "C | 3 2 1" in done.out


def test_a_state_left_out(forge, layers):
    manifest, members = layers
    manifest["evidence"]["forward"][-1] -= 1
    members["forward.bin"] = members["forward.bin"][:-3]
    assert "is left out" in forge(manifest, members)


def test_a_label_raised(forge, layers):
    manifest, members = layers
    manifest["evidence"]["forward"][2] -= 1
    manifest["evidence"]["forward"][3] += 1
    assert "at a cost of 2, is left out or listed at a higher cost" in forge(manifest, members)


def test_a_backward_state_left_out(forge, two_sided):
    manifest, members = two_sided
    sizes = manifest["evidence"]["backward"]
    members["backward.bin"] = members["backward.bin"][: -len(members["backward.bin"]) // sum(sizes)]
    sizes[-1] -= 1
    assert "from the goal is left out" in forge(manifest, members)


@pytest.mark.parametrize(
    ("side", "reason"), [("forward", "is left out"), ("backward", "from the goal is left out")]
)
def test_an_empty_last_layer_is_no_proof_of_unsolvability(forge, two_sided, side, reason):
    manifest, members = two_sided
    manifest["evidence"][side].append(0)
    assert reason in forge(manifest | {"length": None, "plan": None}, members)


def test_a_longer_plan_sold_as_optimal(forge, layers, refutation):
    manifest, members = layers
    longer = ["A>B", "B>A", *manifest["plan"]]
    manifest |= writer.claim_about(saitan.load("hanoi:3"), "layers", longer, 9, []).manifest
    assert "a cheaper plan may exist" in forge(manifest, members)
    manifest, members = refutation
    manifest["evidence"]["horizon"] += 1
    assert "not the Task's" in forge(manifest, members)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"plan": ["A>C"] * 7}, "move 2 of the plan is illegal"),
        ({"plan": ["A>B", "B>A"] * 3 + ["A>B"]}, "does not reach the goal"),
        ({"plan": None, "actions": None}, "no plan"),
        ({"actions": [0] * 7}, "action 2 of the plan is illegal"),
        ({"actions": [-1]}, "action 1 of the plan is illegal"),
        ({"actions": []}, "does not reach the goal"),
        ({"cost": 6}, "the plan costs 7, not 6"),
        ({"plan": [], "length": 0}, "does not reach the goal"),
        ({"length": 6}, "not of the length claimed"),
        (NO_SOLUTION, "a cheaper plan may exist"),
        (NO_SOLUTION | {"evidence": {"kind": "obstacle"}}, "no such obstacle"),
        (NO_SOLUTION | {"evidence": {"kind": "reduction"}}, "lower bound of 0"),
        ({"traps": [{"disc 1": ["B"]}]}, "leads out of a position called dead"),
        ({"traps": [{"disc 1": ["A", "B", "C"]}]}, "suits the goal"),
        ({"evidence": {"kind": "trust me"}}, "unknown"),
        ({"traps": [{}] * 1000}, "idle traps"),
        ({"evidence": 3}, "malformed"),
        (
            {"puzzle": {"kind": "shogi", "start": str(DATA / "ryu.bod"), "goal": "9"}},
            "does not load",
        ),
    ],
)
def test_false_claims(forge, layers, change, reason):
    assert reason in forge(layers[0] | change, layers[1])


def test_another_puzzles_evidence(forge, layers, tmp_path):
    theirs, members = unpack(certify(tmp_path, "hanoi-three-hills:3", "bfs"))
    assert theirs["length"] == layers[0]["length"]
    ours = layers[0] | {"evidence": theirs["evidence"]}
    assert "its Task is not its puzzle's: at the start" in forge(ours, members)
    assert "the start is left out" in forge(ours, members | {"task.json": layers[1]["task.json"]})
    invariant = unpack(DATA / "format-1" / "hanoi-invariant.zip")[0]["evidence"]
    assert "not the classic" in forge(theirs | {"evidence": invariant}, {})


@pytest.mark.parametrize(
    ("family", "puzzle", "lost", "reason"),
    [
        (ByDisc, saitan.load("hanoi:3"), "3 A>C", "A>C, 4 moves from the start, is left out"),
        (BoardEncoding, shogi("3/1G1/G2", "3/G2/1G1"), "", "leads out of a position called dead"),
    ],
)
def test_a_move_missing_from_the_task(tmp_path, monkeypatch, family, puzzle, lost, reason):
    def lossy(self, compile_=family.compile):
        task = compile_(self)
        retreats = () if lost else [f"{f}a{f}b" for f in "123"]
        return replace(
            task, actions=tuple(a for a in task.actions if a.name not in (lost, *retreats))
        )

    monkeypatch.setattr(family, "compile", lossy)
    with monkeypatch.context() as careless:
        careless.setattr(task_audit, "compare_moves", lambda *_: None)
        careless.setattr(audit, "probe_traps", lambda *_: None)
        path = certify(tmp_path, make(**puzzle.source), "bfs")
    assert reason in saitan.check(path).reason


def test_an_extra_clause(forge, refutation):
    manifest, members = refutation
    assert "is not the Task's" in forge(
        manifest, members | {"formula.cnf": members["formula.cnf"] + b"1 0\n"}
    )


def test_both_orders_of_one_pair_pruned(forge, refutation):
    manifest, members = refutation
    task, evidence = audit.checked_reduction(make(**manifest["puzzle"])).task, manifest["evidence"]
    a, b = next(
        (a, b)
        for a, banned in enumerate(evidence["pruned"])
        for b in banned
        if task.actions[a].pre.keys().isdisjoint(task.actions[b].pre)
    )
    evidence["pruned"][b].append(a)
    members["formula.cnf"] = b"".join(
        refuting.dimacs(Formula(task, evidence["horizon"], evidence["pruned"]))
    )
    assert "nothing justifies pruning" in forge(manifest, members)
    evidence["order"][0] = evidence["order"][1]
    assert "each action once" in forge(manifest, members)


@pytest.mark.parametrize(
    ("last", "reason"),
    [
        (b"", "ends before the empty clause"),
        (b"999999 0 1 0\n", "hint 1 forces nothing"),
        (b"999999 0 888888 0\n", "hint 888888 is not a clause"),
        (b"999999 0 0\n", "no conflict"),
        (b"999999 0 5", "cut short"),
    ],
)
def test_a_bad_proof(forge, refutation, last, reason):
    manifest, members = refutation
    lines = members["proof.lrat"].splitlines(keepends=True)
    assert reason in forge(manifest, members | {"proof.lrat": b"".join(lines[:-1]) + last})


def test_a_false_invariant(forge):
    manifest, _ = unpack(DATA / "format-1" / "hanoi-invariant.zip")
    assert "not 2^n-1" in forge(manifest | {"length": 2**64}, {})
    states = manifest["evidence"]["states"]
    states.remove(next(state for state in states if state[3] == 1))
    assert "not closed" in forge(manifest, {})


def test_cut_and_damaged_files(cli, tmp_path):
    whole = (DATA / "format-1" / "board-lrat.zip").read_bytes()
    for data in (
        b"",
        whole[:100],
        whole[: len(whole) // 2],
        whole[:-9],
        whole[:200] + bytes(50) + whole[250:],
    ):
        (tmp_path / "cut.zip").write_bytes(data)
        done = cli("check", "cut.zip", "--json")
        assert (done.code, done.json["accepted"]) == (1, False)
    assert cli("check", "absent.zip").code == 2


@pytest.mark.parametrize("member", ["certificate.json", "task.json", "forward.bin"])
def test_a_bomb_is_refused_unread(tmp_path, layers, member, monkeypatch):
    monkeypatch.setattr("saitan.certificates.checker.archive.RATIO_EXEMPT_BYTES", 2**20)
    members = {"certificate.json": json.dumps(layers[0]), **layers[1], member: bytes(2**25)}
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    with pytest.raises(saitan.InputError, match="unpacks to over"):
        saitan.check(tmp_path / "bomb.zip")


def test_a_check_keeps_to_its_memory_limit(tmp_path):
    path = certify(tmp_path, "eight-puzzle", "bfs")
    done = subprocess.run(
        [*SAITAN, "check", path, "--memory-limit", "5"], capture_output=True, text=True
    )
    assert done.returncode == 2 and "5 MB of memory" in done.stderr


@pytest.mark.slow
def test_two_lrat_runs_at_once(tmp_path):
    commands = [
        [*SAITAN, "prove", f"hanoi:{n}", "--engine", "cpsat", "--certificate", tmp_path / f"{n}"]
        for n in (5, 6)
    ]
    runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
    assert [run.wait() for run in runs] == [0, 0]
    assert [saitan.check(tmp_path / name).length for name in "56"] == [31, 63]


def test_lrat_files_that_are_not_ours_are_left_alone(tmp_path, monkeypatch):
    precious, paths = tmp_path / "precious", (tmp_path / "lrat.txt", tmp_path / "lrat0.bin")
    monkeypatch.setattr(lrat, "FOLDER", tmp_path)
    monkeypatch.setattr(lrat, "FILES", paths)
    precious.write_text("mine")
    for link in (os.symlink, os.link):
        link(precious, paths[1])
        with pytest.raises(saitan.InputError, match="not Saitan's"), lrat.reserved(print):
            pytest.fail("the files were claimed")
        assert not paths[0].exists() and paths[1].read_text() == "mine"
        paths[1].unlink()
    paths[0].touch(lrat.OUR_MODE)  # left by a run that was killed
    with lrat.reserved(print):
        assert all(path.exists() for path in paths)
    assert not any(path.exists() for path in paths)


def test_an_empty_proof_is_never_written(tmp_path, monkeypatch):
    monkeypatch.setattr(lrat, "PROOF", tmp_path / "empty")
    lrat.PROOF.touch()
    with pytest.raises(saitan.InternalError, match="no whole proof"):
        lrat._expect_complete()


def test_no_proof_leaves_the_old_file(cli, tmp_path, monkeypatch):
    (tmp_path / "old.zip").write_text("old")
    assert (
        cli("prove", "hanoi-cyclic:30", "--time-limit", 0.3, "--certificate", "old.zip").code == 3
    )
    monkeypatch.setitem(JSON_LIMITS, "certificate.json", 10)
    done = cli("prove", "hanoi:2", "--engine", "bfs", "--certificate", "old.zip")
    assert done.code == 3 and "no certificate was written" in done.out
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_check_shows_the_rules_that_a_diagram_cannot(tmp_path):
    lookalike = {"X": {"name": "\uf9c4", "steps": [[0, 1]]}}  # a compatibility form of 龍
    found = saitan.check(certify(tmp_path, shogi("2/X1", "X1/2", pieces=lookalike), "bfs"))
    assert "X" in found.start and "own piece X steps [[0, 1]]" in found.rules
    river = unpack(DATA / "format-1" / "task-layers.zip")[0]["puzzle"]
    altered = river | {"actions": [river["actions"][0], *river["actions"][:-1]]}
    assert saitan.check(DATA / "format-1" / "task-layers.zip").rules == make(**river).rules
    assert make(**altered).rules != make(**river).rules


def test_a_solved_start_needs_no_long_check(forge, refutation):
    manifest, members = refutation
    manifest["puzzle"]["goal"], manifest["evidence"]["horizon"] = "???/???/???", 10**18
    assert "already solved" in forge(manifest | {"plan": None, "length": None}, members)
