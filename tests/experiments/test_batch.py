"""`batch`: order, isolation, limits, warm workers, and how it ends."""

import csv
import itertools
import json
import runpy
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from batch_faults import KillsItself, KillsItsWorker, TooTight
from copying import pancakes
from costly import declared
from oracles import brute_force
from support import EXAMPLES

import saitan
from saitan.jobs import mapping, worker

SLOW = "hanoi-cyclic:40"
TOWERS = ["hanoi:1", "hanoi:2", "hanoi:3"]
SCAN = runpy.run_path(str(EXAMPLES / "longest_exchange.py"))


def walk(steps):
    """A king that is `steps` moves from its goal."""
    return {"kind": "chess", "start": ["K" + "." * steps], "goal": ["." * steps + "K"]}


def descendants():
    return {child.pid for child in psutil.Process().children(recursive=True)}


@pytest.fixture(autouse=True)
def leaves_no_process():
    before = descendants()
    yield
    assert descendants() <= before


def test_every_kind_of_input_gets_its_row_in_order(tmp_path):
    lines = tmp_path / "tiles.txt"
    lines.write_text("1 2 3 4 5 6 7 0 8\n1 2 3\n2 1 3 4 5 6 7 8 0\n")
    lock = threading.Lock()  # it cannot be pickled
    counter = saitan.from_rules(
        "count", start=0, moves=lambda n: [("up", n + 1)] if lock else [], solved=lambda n: n == 4
    )
    given = [walk(5), lines, counter, "nothing", None, saitan.load("hanoi:2"), {"kind": "shogi"}]
    results = list(saitan.batch(iter([*given, EXAMPLES / "bridge.toml"])))
    assert [(result.status, result.cost, bool(result.error)) for result in results] == [
        ("optimal", 5, False),
        ("optimal", 1, False),
        ("unknown", None, True),
        ("unsolvable", None, False),
        ("optimal", 4, False),
        ("unknown", None, True),
        ("unknown", None, True),
        ("optimal", 3, False),
        ("unknown", None, True),
        ("optimal", 17, False),
    ]
    assert results[2].puzzle.endswith("tiles.txt, level 2")
    assert all(results[n].cross_checked and results[n].replayed for n in (0, 1, 7, 9))
    assert {"cpsat", "bfs"} <= results[0].engines.keys()
    results[0].save(tmp_path / "walk.html")


def test_tiny_puzzles_are_cross_checked_with_no_new_processes():
    puzzles = [saitan.load(keys) for keys in itertools.islice(SCAN["exchanges"]("銀仲"), 1, 31)]
    seen = set()
    for puzzle, result in zip(puzzles, saitan.batch(puzzles), strict=True):
        seen |= descendants()
        assert result.length == brute_force(puzzle)
        assert result.cross_checked or not result.engines
    assert len(seen) <= 3 * psutil.cpu_count() + 3  # a worker and two engines for each core


def test_puzzles_with_copies_need_no_new_processes():
    stacks = [declared(pancakes(stack)) for stack in itertools.permutations(range(4))]
    seen = set()
    for result in saitan.batch(stacks):
        seen |= descendants()
        assert result.cross_checked
    assert len(seen) <= 3 * psutil.cpu_count() + 3


def test_the_solver_joins_when_the_searches_are_slow():
    result = next(saitan.batch([EXAMPLES / "open-board.toml"]))
    assert (result.length, result.cross_checked) == (16, True)
    assert "cpsat" in result.engines


def test_the_example_finds_tetsus_exchange():
    some = (keys for keys in SCAN["exchanges"]("銀銅仲鯨") if keys["title"].startswith("銀銅銀/仲"))
    (best,) = SCAN["longest"](some, count=1)
    assert (best.length, best.puzzle) == (154, "銀銅銀/仲・仲/鯨鯨鯨")


def test_a_slow_puzzle_has_its_own_limit_and_holds_back_only_so_many(monkeypatch):
    monkeypatch.setattr(mapping, "MAX_WAITING", 5)
    taken = itertools.count()
    endless = (SLOW if n == 0 else walk(2) for n in taken)
    results = saitan.batch(endless, engines=["bfs"], time_limit=2)
    slow = next(results)
    assert next(taken) <= 7 + 8 * psutil.cpu_count()
    assert (slow.status, slow.engines["bfs"].stopped) == ("unknown", "it reached the time limit")
    assert slow.lower_bound > 0
    assert [result.length for result in itertools.islice(results, 20)] == [2] * 20
    results.close()


def test_a_memory_limit_is_for_each_puzzle():
    puzzles = ["hanoi-4peg:20", *TOWERS]
    greedy, *others = saitan.batch(puzzles, engines=["bfs"], memory_limit=300)
    assert "memory limit of 300 MB" in greedy.engines["bfs"].stopped
    assert [result.length for result in others] == [1, 3, 7]


def test_a_worker_that_hangs_is_killed(monkeypatch):
    monkeypatch.setattr(worker, "HUNG_SECONDS", -59.9)
    (result,) = saitan.batch(SLOW, engines=["bfs"], time_limit=60)
    assert (result.lower_bound, result.engines["bfs"].stopped) == (0, "it reached the time limit")


@pytest.mark.parametrize(
    ("formulation", "cause"), [(KillsItsWorker, "signal 9"), (KillsItself, "exit code 1")]
)
def test_a_crash_stops_nothing_else(formulation, cause):
    results = list(saitan.batch(TOWERS, engines=["cpsat"], formulation=formulation))
    assert [result.length for result in results] == [1, None, 7]
    assert (results[1].status, results[1].error) == ("unknown", None)
    assert cause in results[1].engines["cpsat"].stopped


def test_a_disagreement_fails_the_run_after_the_rows_before_it(tmp_path):
    results = saitan.batch(TOWERS, formulation=TooTight, output=tmp_path / "rows.csv")
    assert next(results).length == 1
    with pytest.raises(saitan.InternalError, match="hanoi:2: the engines disagree"):
        next(results)
    assert not (tmp_path / "rows.csv").exists()


def test_a_users_plain_rules_are_compared_in_this_process():
    asked = []

    def rules(state):
        asked.append(state)
        return []

    puzzle = saitan.define(
        "switch",
        variables={"on": [0, 1]},
        actions=[saitan.Move("flip", when={"on": 0}, then={"on": 1})],
        start={"on": 0},
        goal={"on": 1},
        rules=rules,
    )
    with pytest.raises(saitan.InternalError, match="the Task allows flip"):
        list(saitan.batch([puzzle], engines=["symbolic"]))
    assert asked


def test_an_error_in_the_callers_generator_comes_after_its_rows():
    def puzzles():
        yield walk(3)
        raise KeyError("mine")

    results = saitan.batch(puzzles(), engines=["symbolic"])
    assert next(results).length == 3
    with pytest.raises(KeyError, match="mine"):
        next(results)


def test_an_executor_gets_several_puzzles_at_a_time(monkeypatch):
    monkeypatch.setattr(mapping, "CHUNK_SECONDS", 100)
    monkeypatch.setattr(worker, "MAX_CHUNK_SECONDS", 0.02)  # so most chunks are left unfinished
    steps = [1 + n % 7 for n in range(80)]
    with ThreadPoolExecutor(2) as executor:
        results = saitan.batch(map(walk, steps), engines=["symbolic"], executor=executor)
        assert [result.length for result in results] == steps


def test_a_script_may_forget_a_batch_that_is_at_work():
    script = f"""
import psutil, saitan
results = saitan.batch(["hanoi:1"] + ["{SLOW}"] * 50, engines=["bfs"])
next(results)
print(*[child.pid for child in psutil.Process().children(recursive=True)])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")
    pids = [int(word) for word in done.stdout.split() if psutil.pid_exists(int(word))]
    assert done.stdout.strip()
    assert all(psutil.Process(pid).status() == psutil.STATUS_ZOMBIE for pid in pids)


@pytest.mark.parametrize(
    "options",
    [{"engines": ["bsf"]}, {"time_limit": 0}, {"output": "rows.json"}, {"cross_check_time": -1}],
)
def test_bad_options_are_refused_at_the_call(options):
    with pytest.raises(saitan.InputError):
        saitan.batch(TOWERS, **options)


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("hanoi:1 2,1,3/4,5,0", 0),
        (f"hanoi:1 {SLOW} --time-limit 0.3", 3),
        (f"nothing {SLOW} --time-limit 0.3", 2),
    ],
)
def test_the_exit_codes(cli, words, code):
    done = cli("batch", *words.split(), "--engine", "symbolic")
    assert (done.code, done.out.count("\n")) == (code, 4)


def test_the_files_and_the_json(cli):
    Path("sly.toml").write_text('title = "=1+1"\nkind = "tiles"\nstart = "1 2/0 3"')
    words = ["sly.toml", "@nothing", "--engine", "bfs", "--json", "-o", "a.csv", "-o", "a.jsonl"]
    printed = cli("batch", *words).out
    assert printed == Path("a.jsonl").read_text()
    proved = cli("prove", "sly.toml", "--engine", "bfs", "--json").json
    assert [list(json.loads(line)) for line in printed.splitlines()] == [list(proved)] * 2
    sly, nothing = csv.DictReader(Path("a.csv").read_text().splitlines())
    assert (sly["title"], sly["length"], nothing["puzzle"]) == ("'=1+1", "1", "'@nothing")
    assert "unknown puzzle" in nothing["error"]


def test_a_level_and_a_metric_go_for_each_collection(cli):
    levels = EXAMPLES / "warehouse.sok"
    row = cli("batch", levels, "--level", "2", "--metric", "pushes", "--json").json
    assert row["cost"] == saitan.prove(saitan.load(levels, level=2, metric="pushes")).cost
    assert row["cost"] < row["length"]
