"""Every verdict names what was assumed about its puzzle."""

import csv
import json
from pathlib import Path

import pytest

import saitan
from saitan.models import catalog

ASSUMED = ("the goal is peg C", "discs are round")
CLAUSE = ", assuming that the goal is peg C and that discs are round"
SENTENCE = "This assumes that the goal is peg C and that discs are round."
STUCK = "3/P2/3 --goal 3/3/P2"


@pytest.fixture(autouse=True)
def everything_is_assumed(monkeypatch):
    named = catalog._named

    def with_assumptions(puzzle, name):
        puzzle.assumed = ASSUMED
        return named(puzzle, name)

    monkeypatch.setattr(catalog, "_named", with_assumptions)


@pytest.mark.parametrize(
    ("command", "lines"),
    [
        (
            "prove hanoi:2 --engine bfs",
            [f"Proved: the shortest solution takes 3 moves. {SENTENCE}"],
        ),
        (f"prove {STUCK}", [f"leave its file. {SENTENCE}"]),
        ("batch hanoi:2 --engine bfs", [f"takes 3 moves. {SENTENCE}"]),
        ("solve hanoi:2 --horizon 3", ["Feasible{}: there is"]),
        ("solve hanoi:2 --horizon 2", ["Infeasible{}: no solution"]),
        ("explore hanoi:2 --count", ["3 moves; it is unique{}."]),
        (f"explore {STUCK}", ["there is no solution{}."]),
        ("verify hanoi:1 --moves A>C", ["in 1 move{}.", "That is the shortest possible{}."]),
        ("verify hanoi:1 --moves A>B", ["Not a solution{}: ", "takes 1 move{}."]),
    ],
)
def test_the_lines_and_the_json(cli, command, lines):
    printed = " ".join(cli(*command.split()).out.split())
    for line in lines:
        assert line.format(CLAUSE) in printed
    assert cli(*command.split(), "--json").json["assumed"] == list(ASSUMED)


def test_the_first_answer_and_the_page(tmp_path):
    said = {}
    result = saitan.prove("hanoi:3", engines=["bfs", "cpsat"], progress=said.__setitem__)
    assert said["answer"].startswith(f"7 moves{CLAUSE}, says")
    result.save(tmp_path / "page.html")
    assert f"7 moves. {SENTENCE}" in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize("command", ["batch", "compare"])
def test_tables_whether_new_or_resumed(cli, command):
    for _ in range(2):
        printed = cli(command, "hanoi:2", "--engine", "bfs", "-o", "rows.csv").out
        (line,) = [line for line in printed.splitlines() if line.startswith("hanoi:2")]
        assert all(clause in line for clause in ASSUMED)
        (row,) = csv.DictReader(Path("rows.csv").read_text().splitlines())
        assert row["assumed"] == "; ".join(ASSUMED)
    assert json.loads(Path("rows.runs.jsonl").read_text())["assumed"] == list(ASSUMED)
