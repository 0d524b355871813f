"""What can be tested of the Lean files without Lean."""

import math
import random
import re
from pathlib import Path
from urllib.parse import unquote

import pytest
from costly import costly_tasks
from hypothesis import given
from hypothesis import strategies as st
from lean_puzzles import AWKWARD_NAMES, chain, grid
from oracles import costs_to_the_goal
from support import ROOT

import saitan
from saitan.api import export_lean
from saitan.lean import rehearsal
from saitan.lean.request import Meeting, Request
from saitan.lean.text import label, literal
from saitan.lean.writer import fixed_part, lean_file
from saitan.models.errors import InputError, InternalError
from saitan.testing.random_tasks import random_task_with_conditional_effects

SUSPECT = re.compile(r"sorry|axiom(?!s shortest)|implemented_by|unsafe|extern")
LITERAL = re.compile(r'"(?:[^"\\]|\\.)*"')


def value_of(lean_literal):
    def unescaped(match):
        return match[2] or chr(int(match[1], 16))

    return re.sub(r'\\(?:x(..)|(["\\]))', unescaped, lean_literal[1:-1])


@pytest.mark.parametrize("name", ["Hanoi.lean", "Swap.lean"])
def test_a_founding_result_has_no_gap_and_prints_its_axioms(name):
    text = (ROOT / "proofs" / name).read_text("utf-8")
    assert not SUSPECT.search(text)
    assert len(re.findall(r"(?m)^def optimum ", text)) == 1
    assert text.endswith("\n#print axioms shortest\n")
    assert all(module.startswith("Std.") for module in re.findall(r"(?m)^import (.*)", text))
    assert ("native_decide" in text) == (name == "Swap.lean")


def test_the_swap_has_the_same_search_lemma_as_the_exports():
    assert fixed_part("search") in (ROOT / "proofs/Swap.lean").read_text("utf-8")


@given(st.text(st.characters()) | st.sampled_from([*AWKWARD_NAMES, "a\nb\r", "\u202e", "\ud800"]))
def test_a_name_is_one_printable_literal_from_which_it_can_be_read_back(name):
    written = literal(label(name))
    assert LITERAL.fullmatch(written) and written.isprintable() and "`" not in written
    assert unquote(value_of(written), errors="surrogatepass") == name


def test_names_stay_inside_literals():
    plain_names = [f"name {number}" for number in range(len(AWKWARD_NAMES))]
    awkward, plain = (
        lean_file(puzzle, Meeting(optimum=9, radius=0), range(9), arguments=[])
        for puzzle in (chain(AWKWARD_NAMES, name='-/ "'), chain(plain_names))
    )
    assert LITERAL.sub("", awkward) == LITERAL.sub("", plain)
    assert "action `飛車 𠮷` costs 1" in awkward and not SUSPECT.search(awkward)


def test_the_rehearsal_finds_the_optimum_even_if_a_side_runs_out_of_room():
    rng = random.Random(1)
    tasks = costly_tasks(1, 30) + [random_task_with_conditional_effects(rng) for _ in range(15)]
    refused = 0
    for task in tasks:
        if task.is_goal(task.start):
            continue
        costs = costs_to_the_goal(task)
        truth = None if costs[task.start] == math.inf else costs[task.start]
        (meeting,) = rehearsal.run(Request(task, limit=len(costs)))
        assert meeting.optimum == truth
        with_little_room = [each.optimum for each in rehearsal.run(Request(task, limit=3))]
        assert with_little_room in ([], [truth])
        refused += not with_little_room
    assert 0 < refused < 30


def test_a_search_past_the_limit_is_refused_and_the_old_file_stays(cli, monkeypatch):
    monkeypatch.setattr(export_lean, "MAX_STATES", 1000)
    Path("old.lean").write_text("old")
    refusal = cli("export", "hanoi:64", "-o", "old.lean")
    assert refusal.code == 2 and "more than 1,000 states, the limit" in refusal.err
    assert Path("old.lean").read_text() == "old"


def test_a_puzzle_of_functions_is_refused(tmp_path):
    puzzle = saitan.from_rules("count", start=0, moves=lambda n: [("up", n + 1)], solved=bool)
    with pytest.raises(InputError, match=r"state it with saitan\.define"):
        saitan.export(puzzle, tmp_path / "count.lean")


def test_nothing_is_written_if_the_engines_disagree_with_the_rehearsal(tmp_path, monkeypatch):
    monkeypatch.setattr(export_lean, "_rehearse", lambda *_: Meeting(optimum=3, radius=0))
    with pytest.raises(InternalError, match="disagree"):
        saitan.export(grid(3, {"x": 2}), tmp_path / "grid.lean")
    assert not list(tmp_path.iterdir())


def test_an_export_states_the_optimum_and_notes_the_options_for_formulas(tmp_path):
    notes = saitan.export(grid(3, {"x": 2}), tmp_path / "a.lean", horizon=3, formulation="basic")
    text = (tmp_path / "a.lean").read_text("utf-8")
    assert "\ndef optimum : Nat := 2\n" in text and fixed_part("search") in text
    assert [note.split()[0] for note in notes] == ["--horizon", "--formulation"]
    assert all("a .lean file" in note for note in notes)
