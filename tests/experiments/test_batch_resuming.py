"""A batch goes on from where it stopped, and never takes a row that is out of date."""

import csv
import json
import signal
import subprocess
from pathlib import Path

import psutil
import pytest
from support import SAITAN

import saitan

BOARDS = ["1 2 3 4 5 6 7 0 8", "1 2 3 4 5 6 0 7 8", "1 2 3 0 5 6 4 7 8"]
JOURNAL = Path("rows.runs.jsonl")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved_rows():
    return len(JOURNAL.read_text().strip().split("\n"))


def run(boards, **options):
    Path("boards.txt").write_text("\n".join(boards))
    options = {"engines": ["symbolic"], "output": "rows.csv"} | options
    return list(saitan.batch("boards.txt", **options))


def test_rows_are_found_by_their_puzzles():
    first = run(BOARDS[:2])
    second = run(BOARDS[::-1])
    assert [result.length for result in second] == [3, 2, 1]
    assert saved_rows() == 3
    assert second[2].to_json() == first[0].to_json() | {"puzzle": "boards.txt, level 3"}
    assert second[2].moves == first[0].moves
    second[2].save("replay.html")


@pytest.mark.parametrize(
    "change",
    [{"engines": ["reference"]}, {"time_limit": 50}, {"memory_limit": 900}, {"goal": BOARDS[2]}],
)
def test_other_terms_are_proved_again(change):
    run(BOARDS[:2])
    run(BOARDS[:2], **change)
    assert saved_rows() == 4


def test_a_damaged_row_is_proved_again():
    run(BOARDS)
    first, second, third = JOURNAL.read_text().strip().split("\n")
    damaged = json.dumps(json.loads(second) | {"engines": 7})
    JOURNAL.write_text("\n".join([first, damaged, third[:-20]]))
    assert [result.length for result in run(BOARDS)] == [1, 2, 3]
    assert saved_rows() == 5


def test_a_function_is_never_taken_from_the_journal():
    def lengths(goal):
        count = saitan.from_rules(
            "count", start=0, moves=lambda n: [("up", n + 1)], solved=lambda n: n == goal
        )
        return [result.length for result in saitan.batch(count, output="rows.csv")]

    assert (lengths(2), lengths(3)) == ([2], [3])


def test_a_users_schedule_is_resumed_only_on_request():
    Path("plan.py").write_text("def pick(lower, upper): return lower")
    totals = []
    for resume in (False, False, True):
        run(BOARDS[:1], schedule="plan.py:pick", resume=resume)
        totals.append(saved_rows())
    assert totals == [1, 2, 2]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.slow
def test_nothing_is_lost_or_doubled(ending):
    """The last puzzle takes its whole time limit, so the signal always finds the run at work."""
    towers = [f"hanoi:{discs}" for discs in range(1, 7)]
    words = [
        *towers,
        "hanoi-cyclic:40",
        "--engine",
        "symbolic",
        "--time-limit",
        "1.5",
        "-o",
        "rows.csv",
    ]
    command = [*SAITAN, "batch", *words, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        before = [process.stdout.readline() for _ in range(3)]
        workers = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(ending)
        assert process.wait() == (130 if ending == signal.SIGINT else -ending)
    _, alive = psutil.wait_procs(workers, timeout=2)
    assert workers and all(worker.status() == psutil.STATUS_ZOMBIE for worker in alive)
    assert list(Path().iterdir()) == [JOURNAL]

    after = subprocess.run(command, capture_output=True)
    assert after.stdout.splitlines(keepends=True)[:3] == before
    rows = list(csv.DictReader(Path("rows.csv").read_text().splitlines()))
    assert [row["length"] for row in rows] == ["1", "3", "7", "15", "31", "63", ""]
    assert saved_rows() == 7
