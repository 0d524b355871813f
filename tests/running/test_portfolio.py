"""Who runs when the user names no engine, and for how long."""

import math

import pytest
from support import EXAMPLES

import saitan
from saitan.proving import pace, portfolio
from saitan.proving.pace import Pace
from saitan.proving.portfolio import Wishes, first_engines

LONG = "hanoi-linear:4"  # 80 moves


@pytest.fixture
def impatient(monkeypatch):
    """The same rules, on a clock that a test can wait for."""
    for name, seconds in {"LEAST_WAIT": 1, "HEAD_START": 0.5, "PATIENCE": 0}.items():
        monkeypatch.setattr(portfolio, name, seconds)
    monkeypatch.setattr(pace, "STALLED_AFTER", 0.5)


@pytest.fixture
def no_reserves(monkeypatch):
    monkeypatch.setattr(portfolio, "RESERVES", ())


def provers(result):
    return {name for name, engine in result.engines.items() if engine.is_decided}


@pytest.mark.parametrize(
    ("discs", "gave_options", "engines"),
    [
        (8, False, ("cpsat", "bfs")),
        (9, False, ("theorem", "bfs")),
        (9, True, ("theorem", "bfs", "cpsat")),
        (20, False, ("theorem",)),
    ],
)
def test_hanoi_starts_engines_that_can_finish(discs, gave_options, engines):
    assert first_engines(saitan.load(f"hanoi:{discs}"), Wishes((), gave_options)) == engines


@pytest.mark.parametrize(("name", "length"), [("hanoi:7", 127), ("shogi-mino", 6)])
def test_cpsat_is_one_of_the_two_where_it_is_on_course(name, length):
    result = saitan.prove(name)
    assert (result.length, list(result.engines)) == (length, ["cpsat", "bfs"])
    assert provers(result) == {"cpsat", "bfs"}
    tried = {(h.horizon, h.status) for h in result.engines["cpsat"].horizons}
    assert {(length - 1, "infeasible"), (length, "feasible")} <= tried


def test_an_option_for_cpsat_keeps_it_one_of_the_two():
    result = saitan.prove(LONG, seed=0)
    assert (result.length, provers(result)) == (80, {"cpsat", "bfs"})


@pytest.mark.parametrize(("name", "length"), [("dads", 59), ("tetsu", 154)])
def test_a_long_puzzle_is_cross_checked_by_another_method(cli, name, length):
    done = cli("prove", EXAMPLES / f"{name}.toml")
    assert f"takes {length} moves" in done.out and "Cross-checked" in done.out
    assert "cpsat" not in done.out and "at least 0" not in done.out


def test_the_json_keeps_the_engines_that_did_not_finish(stand_in):
    stand_in("spins", "cpsat")
    result = saitan.prove(LONG)
    engines = result.to_json()["engines"]
    assert (result.cross_checked, list(engines)[:2]) == (True, ["cpsat", "bfs"])
    assert (engines["cpsat"]["status"], bool(engines["cpsat"]["stopped"])) == ("unknown", True)


def test_only_an_engine_that_takes_it_is_told_the_length(stand_in):
    stand_in("waits_for_the_length", "cpsat")
    assert saitan.prove("hanoi:3").engines["cpsat"].note == "it was told 7"


@pytest.mark.usefixtures("impatient")
def test_the_solvers_head_start_on_a_short_plan_runs_out(stand_in):
    stand_in("spins", "cpsat")
    result = saitan.prove("guarini")
    assert (result.length, result.cross_checked) == (16, True)


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize("search", ["spins", "runs_out_of_memory", "raises"])
def test_when_the_first_two_fail_the_others_get_their_turn(stand_in, search):
    stand_in("spins", "cpsat")
    stand_in(search, "bfs")
    result = saitan.prove(LONG)
    assert (result.length, provers(result)) == (80, {"astar", "symbolic"})


@pytest.mark.usefixtures("impatient")
def test_an_engine_that_was_set_aside_runs_again_if_all_others_fail(stand_in, monkeypatch):
    monkeypatch.setattr("saitan.processes.limits._usable_cores", lambda: 1)
    monkeypatch.setattr(portfolio, "RESERVES", ("symbolic",))
    monkeypatch.setattr(portfolio, "LEAST_WAIT", 30)
    stand_in("raises", "symbolic")
    said = []
    result = saitan.prove(LONG, progress=lambda *line: said.append(line))
    assert ("cpsat", "it was not on course to finish soon") in said
    assert provers(result) == {"cpsat", "bfs"} and not result.engines["cpsat"].stopped


@pytest.mark.usefixtures("impatient", "no_reserves")
def test_with_no_method_on_course_it_gives_up_and_says_what_to_try(cli, stand_in):
    stand_in("spins", "cpsat")
    done = cli("prove", LONG)
    assert done.code == 0 and "not cross-checked" in done.out and "not on course" in done.out
    assert "try --cross-check-time" in done.out and "at least 0" not in done.out


@pytest.mark.usefixtures("impatient", "no_reserves")
def test_a_cross_check_time_is_honoured_in_full(stand_in):
    stand_in("is_late", "cpsat")
    assert saitan.prove(LONG, cross_check_time=60).cross_checked


def test_an_engine_that_gives_evidence_keeps_running_for_a_certificate(stand_in, tmp_path):
    stand_in("raises", "cpsat")
    stand_in("is_late", "bfs")
    result = saitan.prove(LONG, certificate=tmp_path / "c", cross_check_time=0)
    assert provers(result) == {"symbolic", "bfs"}
    assert saitan.check(tmp_path / "c").length == 80


@pytest.mark.usefixtures("no_reserves")
def test_a_limit_in_the_cross_check_loses_nothing(cli, stand_in, tmp_path):
    stand_in("dawdles", "cpsat")
    words = "--certificate c.zip -o p.plan --time-limit 4 --cross-check-time 600"
    done = cli("prove", LONG, *words.split())
    assert done.code == 0 and "time limit" in done.out
    assert saitan.check("c.zip").length == len((tmp_path / "p.plan").read_text().split()) == 80


@pytest.mark.usefixtures("no_reserves")
def test_ctrl_c_in_the_cross_check_loses_nothing(cli, stand_in, tmp_path, monkeypatch):
    def interrupt_once_bfs_has_ended(self, who, text):
        if text.startswith("optimal after"):
            raise KeyboardInterrupt

    stand_in("dawdles", "cpsat")
    monkeypatch.setattr("saitan.cli.prove._Display.__call__", interrupt_once_bfs_has_ended)
    done = cli("prove", LONG, "--certificate", "c.zip", "-o", "p.plan")
    assert done.code == 130 and "Proved: the shortest solution takes 80" in done.out
    assert saitan.check("c.zip").length == len((tmp_path / "p.plan").read_text().split()) == 80


def paced(seconds_for, bounds):
    found = Pace()
    for bound in bounds:
        found.note(seconds_for(bound), bound)
    return found


def test_a_steady_pace_is_carried_forward():
    steady = paced(lambda bound: bound / 100, range(1, 1001))
    assert steady.seconds_to(4000) == pytest.approx(30, rel=0.02)
    assert steady.seconds_to(1001) == 0 and not steady.is_stalled


def test_a_pace_that_doubles_with_each_move_is_a_stall():
    doubling = paced(lambda bound: 2.0 ** (bound - 37), range(1, 41))
    assert doubling.is_stalled
    assert doubling.seconds_to(42) < 60 < doubling.seconds_to(60)
    assert Pace().seconds_to(5) == math.inf
