"""The portfolio's decisions, as a pure function of the standings: no engine and no clock runs."""

import math
from pathlib import Path

import pytest

import saitan
from saitan.processes.stops import Cause
from saitan.proving.arguments import checked_settings
from saitan.proving.lineup import lineup_for
from saitan.proving.portfolio import advice, next_step
from saitan.proving.standings import Standing, Standings

FRESH = Standing()


def lineup(name="klotski", cores=2, certificate=False, in_a_batch=False, **options):
    puzzle = saitan.load(name)
    settings = checked_settings(**options)
    cache_folder = Path("an empty folder") if in_a_batch else None
    return lineup_for(puzzle, puzzle.task, settings, cores, certificate, cache_folder)


def proved(length):
    return Standing(lower_bound=length, is_decided=True, is_running=False)


def slowing(bound, seconds=2.0):
    """The second half of its time has added one move."""
    return Standing(seconds, bound, bound - 1)


def ended(cause, bound=0):
    return Standing(lower_bound=bound, is_running=False, cause=cause)


def steps(lineup, waited=0.0, status=None, first_proof=0.5, checker=None, **engines):
    """Every step that the portfolio takes from here: an engine to start, or one with its cause."""
    is_decided = any(engine.is_decided for engine in engines.values())
    race = Standings(engines)
    if is_decided:
        race = Standings(engines, status or "optimal", first_proof, waited, checker=checker)
    taken = []
    race = race._replace(all_have_ended=not any(each.is_running for each in engines.values()))
    while step := next_step(lineup, race):
        name, stop = step
        taken.append((name, stop.cause) if stop else name)
        if name == "checker":
            race = race._replace(checker=FRESH._replace(is_running=not stop))
            continue
        engines[name] = engines[name]._replace(is_running=False) if stop else FRESH
        race = race._replace(all_have_ended=False)
    return taken


@pytest.mark.parametrize(
    ("name", "options", "first"),
    [
        ("hanoi:8", {}, ("cpsat", "bfs")),
        ("hanoi:9", {}, ("theorem", "bfs")),
        ("hanoi:9", {"seed": 0}, ("theorem", "bfs", "cpsat")),
        ("hanoi:20", {}, ("theorem",)),
        ("guarini", {"in_a_batch": True}, ("bfs", "symbolic")),
        ("hanoi:3", {"in_a_batch": True}, ("cpsat", "bfs")),
    ],
)
def test_who_starts(name, options, first):
    assert lineup(name, **options).first == first


def test_nobody_joins_engines_that_have_only_begun():
    assert steps(lineup(), cpsat=FRESH, bfs=FRESH) == []


@pytest.mark.parametrize(("name", "length"), [("hanoi-tricolor:2", 22), ("klotski", 81)])
def test_an_easy_puzzle_waits_for_no_head_start(name, length):
    assert steps(lineup(name), cpsat=FRESH, bfs=proved(length)) == ["symbolic"]
    agreed = {"bfs": proved(length), "symbolic": proved(length)}
    assert steps(lineup(name), cpsat=FRESH, **agreed) == [("cpsat", Cause.NOT_NEEDED)]


@pytest.mark.parametrize("name", ["shogi-swap", "shogi-mino", "shogi-yagura"])
def test_the_solver_has_a_head_start_on_a_short_shogi_plan(name):
    assert steps(lineup(name), waited=10, cpsat=Standing(15), bfs=proved(22)) == []
    assert steps(lineup(name), waited=20, cpsat=Standing(25), bfs=proved(22)) == ["symbolic"]


def test_a_first_run_of_the_swap_waits_for_the_search_to_compile():
    compiling = Standing(is_compiling=True)
    stalled = Standing(8, 15, 15)
    assert steps(lineup("shogi-swap"), cpsat=stalled, bfs=Standing(0.5, 18))[0] == "symbolic"
    assert steps(lineup("shogi-swap"), cpsat=stalled, bfs=compiling) == []
    assert steps(lineup("klotski"), cpsat=stalled, bfs=compiling)[0] == "symbolic"


def test_it_has_none_on_a_long_one():
    assert steps(lineup("shogi-edo"), cpsat=FRESH, bfs=proved(99)) == ["symbolic"]


@pytest.mark.parametrize(("name", "options"), [("hanoi:8", {}), ("klotski", {"seed": 0})])
def test_the_solver_is_waited_for_on_a_classic_tower_or_with_an_option(name, options):
    assert steps(lineup(name, **options), waited=50, cpsat=Standing(50), bfs=proved(255)) == []


def test_a_short_plan_keeps_the_solver_its_core_for_a_while():
    others = {"bfs": proved(16), "symbolic": slowing(5)}
    assert steps(lineup("guarini"), waited=3, cpsat=Standing(3), **others) == ["checker"]
    assert steps(lineup("guarini"), waited=13, cpsat=Standing(13), **others)[0] == "reference"


@pytest.mark.parametrize("search", [slowing(30), ended(Cause.MEMORY_LIMIT), ended(Cause.CRASH)])
def test_astar_joins_when_blind_search_is_out_of_reach(search):
    assert steps(lineup(), cpsat=FRESH, bfs=search)[0] == "astar"


def test_it_does_not_join_a_search_that_keeps_its_pace():
    assert steps(lineup(), cpsat=FRESH, bfs=Standing(2, 4000, 2000)) == []


def test_an_overtaken_search_gives_up_its_core():
    engines = {"cpsat": Standing(2, 49, 48), "bfs": slowing(30), "astar": Standing(2, 50, 45)}
    assert steps(lineup(), **engines) == [("bfs", Cause.OFF_COURSE)]
    assert steps(lineup(cores=3), **engines) == []


def test_an_engine_whose_method_has_a_proof_is_stopped():
    taken = steps(lineup(), bfs=slowing(30), astar=proved(50), symbolic=FRESH)
    assert taken[0] == ("bfs", Cause.NOT_NEEDED)


def test_one_that_gave_up_its_core_runs_again_if_all_others_fail():
    failed = dict.fromkeys(["bfs", "astar", "symbolic"], ended(Cause.CRASH))
    assert steps(lineup(), cpsat=ended(Cause.OFF_COURSE), **failed) == ["cpsat"]


def test_a_cross_check_that_is_off_course_gets_as_long_as_the_first_proof_took():
    engines = {"astar": proved(57), "cpsat": slowing(40), "symbolic": slowing(30)}
    assert steps(lineup(), waited=9, first_proof=10, **engines) == ["checker"]
    taken = steps(lineup(), waited=10, first_proof=10, checker=FRESH, **engines)
    assert taken == [("cpsat", Cause.OFF_COURSE), ("symbolic", Cause.OFF_COURSE)]


def test_a_cross_check_time_is_honoured_in_full():
    engines = {"astar": proved(57), "cpsat": slowing(40), "symbolic": slowing(30)}
    patient = lineup(cross_check_time=100)
    assert steps(patient, waited=99, first_proof=10, **engines) == ["checker"]
    assert steps(patient, waited=100, **engines)[0] == ("cpsat", Cause.CROSS_CHECK_TIME)


def test_an_engine_that_owes_a_certificate_is_not_stopped():
    engines = {"symbolic": proved(81), "bfs": Standing(1, 70, 30)}
    assert steps(lineup(cross_check_time=0), **engines) == [("bfs", Cause.CROSS_CHECK_TIME)]
    assert steps(lineup(cross_check_time=0, certificate=True), **engines) == []


def test_the_run_ends_when_all_are_far_behind_one_that_ran_out_of_memory():
    gone = {"bfs": ended(Cause.MEMORY_LIMIT, 36), "astar": ended(Cause.MEMORY_LIMIT, 55)}
    behind = {"cpsat": slowing(41, 10), "symbolic": slowing(30, 10)}
    assert steps(lineup(), **gone, **behind) == [(name, Cause.HOPELESS) for name in behind]
    assert steps(lineup(), **gone, **behind | {"cpsat": slowing(52, 10)}) == []
    assert steps(lineup(engines=[*gone, *behind]), **gone, **behind) == []
    (note,) = advice(lineup(), Standings(gone | {"cpsat": ended(Cause.HOPELESS)}))
    assert "--engine" in note and "--memory-limit" in advice(lineup(), Standings(gone))[0]


def test_in_a_batch_the_solver_joins_only_slow_searches():
    frugal = lineup("guarini", cores=3, in_a_batch=True)
    assert steps(frugal, bfs=FRESH, symbolic=FRESH) == []
    assert steps(frugal, bfs=proved(16), symbolic=proved(16)) == []
    assert steps(frugal, bfs=proved(16), symbolic=Standing(1.5, 14, 7)) == ["cpsat"]


def test_named_engines_are_never_replaced():
    named = lineup(engines=["bfs", "cpsat"])
    assert steps(named, bfs=ended(Cause.CRASH), cpsat=slowing(3, 100)) == []
    assert steps(named, waited=59, bfs=proved(81), cpsat=FRESH) == []
    for waited, status in [(60, "optimal"), (2, "unsolvable")]:
        taken = steps(named, waited, status, bfs=proved(81), cpsat=FRESH)
        assert taken == [("cpsat", Cause.CROSS_CHECK_TIME)]


def test_a_pace_is_carried_forward():
    assert Standing(10, 1000, 500).seconds_to(4001) == 30
    assert slowing(40, 8).seconds_to(41) == 0
    assert slowing(40, 8).seconds_to(43) == 24
    assert FRESH.seconds_to(5) == math.inf


HOPELESS_OTHERS = {
    "cpsat": ended(Cause.OFF_COURSE),
    "bfs": ended(Cause.MEMORY_LIMIT),
    "symbolic": slowing(20),
}


def test_the_checker_starts_only_if_no_second_method_is_on_course():
    assert steps(lineup(), astar=proved(55), **HOPELESS_OTHERS) == ["checker"]
    assert steps(lineup(), astar=proved(55), **HOPELESS_OTHERS | {"symbolic": FRESH}) == []


def test_the_checker_starts_only_with_time_to_finish():
    slow_proof = proved(55)._replace(cpu_seconds=40)
    assert "checker" not in steps(lineup(), astar=slow_proof, **HOPELESS_OTHERS)
    assert "checker" in steps(lineup(cross_check_time=99), astar=slow_proof, **HOPELESS_OTHERS)
    assert "checker" not in steps(lineup(cross_check_time=0), astar=proved(55), **HOPELESS_OTHERS)


def test_the_checker_stops_at_a_cross_check_or_at_its_time():
    agreed = steps(lineup(), checker=FRESH, bfs=proved(55), symbolic=proved(55))
    assert agreed == [("checker", Cause.NOT_NEEDED)]
    others = dict.fromkeys(["cpsat", "symbolic"], ended(Cause.CRASH))
    alone = {"first_proof": 5, "checker": FRESH, "bfs": proved(55), **others}
    assert steps(lineup(), waited=30, **alone) == []
    assert steps(lineup(), waited=60, **alone) == [("checker", Cause.CROSS_CHECK_TIME)]
