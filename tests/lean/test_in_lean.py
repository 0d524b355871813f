"""Lean checks `proofs/` and some exports. `make lean` runs these, and `make test` does not."""

import json
import math
import random
import re
import shutil
import subprocess
from dataclasses import replace
from itertools import pairwise
from unittest.mock import patch

import pytest
from costly import costly_tasks, declared, with_costs
from lean_puzzles import AWKWARD_NAMES, chain, grid
from oracles import brute_force, costs_to_the_goal
from support import DATA, EXAMPLES, ROOT, make, shogi

import saitan
from saitan import Copy, Move
from saitan.lean.writer import PROOF, fixed_part
from saitan.models.families.sliding import encoding as sliding_encoding
from saitan.models.task import MAX_COST
from saitan.testing import random_tasks

pytestmark = [
    pytest.mark.lean,
    pytest.mark.skipif(not shutil.which("lean"), reason="Lean 4 is not on the path"),
]

KERNELS_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}
OPTIMUM = re.compile(r"(?m)^(def optimum .*:= )(.*)$")


@pytest.fixture
def lean(tmp_path):
    def run(text):
        (tmp_path / "Checked.lean").write_text(text, "utf-8")
        command = ["lean", "Checked.lean"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    return run


@pytest.fixture
def exported(tmp_path):
    def export(puzzle):
        saitan.export(puzzle, tmp_path / "exported.lean")
        return (tmp_path / "exported.lean").read_text("utf-8")

    return export


def further_axioms(done):
    """Lean must have said nothing but its lists of axioms. Returns those beyond the kernel's."""
    listing = re.compile(r"'[\w.]*shortest' depends on axioms: \[([^]]*)\]\n")
    assert (done.returncode, listing.sub("", done.stdout), done.stderr) == (0, "", "")
    found = {name.strip() for names in listing.findall(done.stdout) for name in names.split(",")}
    assert found
    return found - KERNELS_AXIOMS


def is_proved(done):
    return all("native_decide" in name for name in further_axioms(done))


def is_refuted(done):
    return done.returncode == 1 and re.search(r"(?s)`native_decide`.*is false", done.stdout)


def optimum_in(text):
    line = OPTIMUM.search(text)
    assert line or "description = some task ∧ task.Unsolvable" in text
    return line and int(line[2])


def shifted(text, change):
    return OPTIMUM.sub(rf"\1\2 {change}", text)


def together(texts):
    """Many exports as one file, each in a namespace, since the fixed parts take Lean 10 s."""
    fixed = [fixed_part(name) for name in ("opening", "statement", *PROOF)]
    sections = []
    for number, text in enumerate(texts):
        for part in fixed:
            assert part in text
            text = text.replace(part, "")
        sections.append(f"namespace Puzzle{number}\n{text}\nend Puzzle{number}\n")
    return "\n".join(fixed + sections)


def founding(name):
    return (ROOT / "proofs" / name).read_text("utf-8")


def test_the_swap(lean):
    text = founding("Swap.lean")
    assert optimum_in(text) == 22
    (search,) = further_axioms(lean(text))
    assert "native_decide" in search


LIST_LEGAL_MOVES = """
def listLegal (ranks : List String) (played : List Move) : IO Unit :=
  let position := played.foldl (fun position move => move.play position) (diagram ranks)
  let all := board.flatMap fun source => board.flatMap fun target =>
    [false, true].map (Move.mk source target)
  let name (square : Square) := s!"{square.1}{Char.ofNat (96 + square.2.toNat)}"
  IO.println <| " ".intercalate <| (all.filter (·.Legal position)).map fun move =>
    name move.source ++ name move.target ++ if move.promotes then "+" else ""
"""


def test_the_swaps_statement_has_the_plain_rules_of_shogi(lean):
    """Nothing in Lean checks a statement, so compare its legal moves on random boards."""

    def in_lean(name):
        source, target = ((int(name[i]), ord(name[i + 1]) - 96) for i in (0, 2))
        return f"⟨{source}, {target}, {str(name.endswith('+')).lower()}⟩"

    rng = random.Random(9)
    statement, _, _ = founding("Swap.lean").partition("/-! The last theorem")
    lines = [statement, LIST_LEGAL_MOVES]
    expected = []
    for _ in range(40):
        squares = rng.sample([*"PPLLNNSSGBRKplnsgbrk", *"." * 61], 81)
        ranks = ["".join(squares[first : first + 9]) for first in range(0, 81, 9)]
        sfen = re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(ranks))
        rules = shogi(sfen, sfen).plain
        position, played = rules.start, []
        for _ in range(rng.choice([0, 0, 6])):
            moves = dict(rules.moves(position))
            if moves:
                name = rng.choice([name for name in moves if name.endswith("+")] or list(moves))
                position = moves[name]
                played.append(in_lean(name))
        expected.append({name for name, _ in rules.moves(position)})
        lines.append(f"#eval listLegal {json.dumps(ranks)} [{', '.join(played)}]")
    done = lean("\n".join(lines))
    assert [set(line.split()) for line in done.stdout.splitlines()] == expected
    assert sum(map(len, expected)) > 1000


def test_hanoi_needs_only_the_kernel(lean):
    assert further_axioms(lean(founding("Hanoi.lean"))) == set()


@pytest.mark.parametrize("change", ["+ 1", "- 1"])
def test_another_optimum_fails(lean, exported, change):
    hanoi = lean(shifted(founding("Hanoi.lean"), change))
    assert hanoi.returncode == 1 and "optimum n" in hanoi.stdout
    assert is_refuted(lean(shifted(founding("Swap.lean"), change)))
    assert is_refuted(lean(shifted(exported("hanoi:3"), change)))


def test_an_export_that_is_small_only_after_the_reduction(lean, exported):
    text = exported("shogi-mino")
    assert optimum_in(text) == 6 and ".trap" in text
    assert text.count("\n  action `") == len(saitan.load("shogi-mino").task.actions)
    assert is_proved(lean(text))


def test_false_files_fail(lean, exported):
    """Each has a real plan of the cost that it claims, or claims that there is none."""
    roads = [
        Move("direct", when={"at": "home"}, then={"at": "shop"}),
        Move("out", when={"at": "home"}, then={"at": "park"}),
        Move("on", when={"at": "park"}, then={"at": "shop"}),
    ]
    keys = {"variables": {"at": ["home", "park", "shop"]}, "start": {"at": "home"}}
    walk = saitan.define("walk", **keys, actions=roads, goal={"at": "shop"}, costs={"direct": 3})
    shortcut = exported(walk).replace("`direct` costs 3", "`direct` costs 1")
    direct = exported(saitan.define("walk", **keys, actions=roads, goal={"at": "shop"}))
    dear = shifted(direct.replace("`direct` costs 1", "`direct` costs 3"), "+ 2")
    no_arguments = "List Argument := []"
    walled = exported(grid(3, {"x": 2}, forbidden=[{"x": 1}]))
    false_files = [
        shortcut,
        dear,
        dear.replace(no_arguments, "List Argument := [.trap [(0, 1)]]"),
        dear.replace(no_arguments, "List Argument := [.unreachable [(0, 1)]]"),
        walled.replace("forbid `x` = `1`", "forbid `x` = `1` and `y` = `0`"),
        walled.replace("forbid `x` = `1`", "forbid `x` = `no such value`"),
    ]
    assert len(set(false_files)) == 6
    done = lean(together(false_files))
    assert is_refuted(done) and done.stdout.count("is false") == 6


def test_each_family(lean, exported):
    tray = make("sliding", start=["AB.", "#.#"], goal=["BA.", "#.#"], metric="path")
    with patch.object(sliding_encoding, "MAX_ROUTES", 0):
        assert tray.task.moves_in_steps
    puzzles = [
        tray,
        make("sliding", start=["AB", "C."], goal=["BA", "C."]),
        *map(saitan.load, ["hanoi:5", "hanoi-cyclic:3", "guarini", "four-frogs", "rush-hour"]),
        saitan.load(EXAMPLES / "warehouse.sok", level=1),
        saitan.load(DATA / "negative-p.pddl", domain=DATA / "negative.pddl"),
    ]
    texts = list(map(exported, puzzles))
    assert list(map(optimum_in, texts)) == list(map(brute_force, puzzles))
    assert is_proved(lean(together(texts)))


def test_edge_cases(lean, exported):
    lamp = {"variables": {"lamp": [0, 1]}, "start": {"lamp": 0}}
    light = [Move("light", when={}, then={"lamp": 1})]
    cells = ["a", "b", "c", "d"]
    swaps = [
        Move(left + right, when={}, then={left: Copy(right), right: Copy(left)})
        for left, right in pairwise(cells)
    ]
    row = {"variables": dict.fromkeys(cells, range(4)), "actions": swaps}
    row["start"] = dict(zip(cells, [3, 2, 1, 0], strict=True))
    row["goal"] = dict(zip(cells, range(4), strict=True))
    cases = [
        (saitan.define("no actions", **lamp, actions=[], goal={"lamp": 1}), None),
        (saitan.define("solved", **lamp, actions=[], goal={"lamp": 0}), 0),
        (saitan.define("free", **lamp, actions=light, goal={"lamp": 1}, costs={"light": 0}), 0),
        (
            saitan.define(
                "dear", **lamp, actions=light, goal={"lamp": 1}, costs={"light": MAX_COST}
            ),
            MAX_COST,
        ),
        (saitan.define("copies", **row), 6),
        (grid(3, {"x": 2, "y": 2}, forbidden=[{"x": 0, "y": 0}]), 4),
        (grid(4, [{"x": 3, "y": 3}, {"x": [1, 2], "y": 3}]), 4),
        (grid(9, {"x": 8, "y": 8}, forbidden=[{"x": 7, "y": 8}, {"x": 8, "y": 7}]), None),
        (chain(AWKWARD_NAMES, name='-/ "'), len(AWKWARD_NAMES) - 1),
    ]
    texts = [exported(puzzle) for puzzle, _ in cases]
    assert list(map(optimum_in, texts)) == [optimum for _, optimum in cases]
    assert is_proved(lean(together(texts)))


def test_many_actions_and_a_long_plan(lean, exported):
    text = exported(chain([str(number) for number in range(20_001)]))
    assert optimum_in(text) == 20_000
    assert is_proved(lean(text))


def test_random_tasks(lean, exported):
    rng = random.Random(22)
    tasks = costly_tasks(22, 20)
    for draw in (random_tasks.random_task, random_tasks.random_task_with_conditional_effects):
        for _ in range(15):
            tasks.append(draw(rng))
            tasks.append(with_costs(random_tasks.with_alternative_goals(draw, rng), rng))
    # Traps arise where few actions can be undone.
    tasks += [replace(task, actions=task.actions[::2]) for task in tasks[::4]]
    texts = [exported(declared(task)) for task in tasks]
    truths = [costs_to_the_goal(task)[task.start] for task in tasks]
    assert list(map(optimum_in, texts)) == [None if cost == math.inf else cost for cost in truths]
    for feature in (".trap <|", ".unreachable <|", "task.Unsolvable :=", "` if `", "  forbid `"):
        assert sum(feature in text for text in texts) >= 5
    assert is_proved(lean(together(texts)))
