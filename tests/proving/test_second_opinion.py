"""Where only one method proves an answer, the checker judges its evidence."""

import pytest
from support import make, shogi

import saitan
from saitan.output import words
from saitan.solvers.bounded.cpsat import lrat
from saitan.solvers.engine import ENGINES, Scope


@pytest.fixture
def only(monkeypatch):
    """Leave out every engine but one."""

    def keep(kept):
        for name, row in ENGINES.items():
            if name != kept:
                nothing = Scope("other puzzles", lambda puzzle: False)
                monkeypatch.setitem(ENGINES, name, row._replace(handles=nothing))

    return keep


@pytest.mark.parametrize("engine", ["bfs", "astar", "cpsat"])
def test_each_kind_of_evidence_is_checked(only, engine):
    only(engine)
    result = saitan.prove("shogi-mino")
    assert (result.length, result.checked, result.cross_checked) == (6, True, False)
    assert words.assurance(result).startswith(f"Checked: only {engine} proved it, and the checker")
    assert result.to_json()["checked"] and not result.unchecked and not result.notes


def test_an_invariant_and_a_reduction_are_checked_and_a_short_argument_is_not():
    assert saitan.prove("hanoi:30").checked
    assert saitan.prove(shogi("GS/SG", "SG/GS")).checked
    assert not saitan.prove(make("tiles", start=[[2, 1], [3, 0]])).checked


@pytest.mark.parametrize("options", [{"cross_check_time": 0}, {"engines": ["bfs"]}])
def test_one_proof_is_all_that_is_made_if_that_is_asked(only, options):
    only("bfs")
    result = saitan.prove("guarini", **options)
    assert (result.length, result.checked, result.unchecked) == (16, False, "")


def test_an_engine_with_no_evidence(only):
    only("symbolic")
    result = saitan.prove("guarini")
    assert (result.length, result.checked) == (16, False)
    assert "did not confirm it: symbolic gives it no evidence" in words.assurance(result)


def test_a_false_optimum_is_caught(only, stand_in):
    only(stand_in("sells_a_longer_plan_with_evidence", under="bfs"))
    with pytest.raises(saitan.InternalError, match="the checker rejects bfs's evidence"):
        saitan.prove("guarini")


@pytest.mark.parametrize(
    ("name", "options", "why"),
    [
        ("dawdles_over_evidence", {"cross_check_time": 4}, "the cross-check time of 4 s"),
        ("crashes_over_evidence", {}, "out of cheese"),
    ],
)
@pytest.mark.slow
def test_a_check_that_does_not_end_leaves_the_answer_unchecked(only, stand_in, name, options, why):
    only(stand_in(name, under="bfs"))
    result = saitan.prove("hanoi:1", **options)
    assert (result.status, result.checked) == ("optimal", False) and why in result.unchecked


def test_the_files_of_a_killed_lrat_proof_are_removed(tmp_path, monkeypatch):
    monkeypatch.setattr(lrat, "FOLDER", tmp_path)
    monkeypatch.setattr(lrat, "FILES", (tmp_path / "lrat.txt",))
    with lrat.reserved(print):
        lrat.remove_leftovers()
        assert (tmp_path / "lrat.txt").exists()
    (tmp_path / "lrat.txt").touch(lrat.OUR_MODE)
    lrat.remove_leftovers()
    assert not any(tmp_path.iterdir())
