"""Comparisons: their files, their time-outs, and resuming."""

import csv
import json
from xml.etree import ElementTree

from support import make

import saitan
from saitan.experiments import runs as measuring
from saitan.solvers.engine import ENGINES, Engine

GRID = ["compare", "hanoi:2", "hanoi:3", "--formulation", "basic", "--engine", "bfs", "--seeds", 2]


def test_compare_writes_every_form_and_resumes(cli, tmp_path, monkeypatch):
    measure, measured = measuring.measure, []

    def interrupted_once(puzzle, settings, progress):
        measured.append(settings)
        if len(measured) == 3:
            raise KeyboardInterrupt
        return measure(puzzle, settings)

    monkeypatch.setattr(measuring, "measure", interrupted_once)
    assert cli(*GRID, "-o", "r.csv").code == 130
    assert "hanoi:2" in (tmp_path / "r.csv").read_text()
    done = cli(*GRID, "-o", "r.csv", "-o", "r.json", "-o", "r.svg", "-o", "r.png")
    assert (done.code, len(measured)) == (0, 1 + 6)
    runs = json.loads((tmp_path / "r.json").read_text())["runs"]
    assert [run["length"] for run in runs] == [3, 3, 3, 7, 7, 7]
    rows = list(csv.DictReader((tmp_path / "r.csv").read_text().splitlines()))
    row = next(
        row for row in rows if (row["puzzle"], row["horizon"], row["seed"]) == ("hanoi:3", "6", "1")
    )
    assert row["horizon_status"] == "infeasible" and int(row["variables"]) > 0 and row["ortools"]
    assert (tmp_path / "r.png").read_bytes().startswith(b"\x89PNG")
    assert ElementTree.parse(tmp_path / "r.svg").getroot().tag.endswith("svg")


def test_compare_shows_a_time_out_as_one(cli):
    done = cli("compare", "hanoi:30", "--engine", "bfs", "--time-limit", 0.5, "-o", "t.png")
    assert done.code == 0 and "time-out" in done.out and "0/1" in done.out


def test_a_name_stays_text_in_a_spreadsheet(tmp_path):
    puzzle = make("tiles", start=[[1, 0]])
    puzzle.name = "=1+1"
    saitan.compare(puzzle, engines=["bfs"], output=tmp_path / "r.csv")
    assert (tmp_path / "r.csv").read_text().splitlines()[1].startswith("'=1+1,")


def test_a_crash_is_exit_3_whatever_its_words(cli, monkeypatch):
    monkeypatch.setitem(ENGINES, "frail", Engine("stand_ins:is_killed", "", "frailty"))
    done = cli("compare", "hanoi:2", "--engine", "frail", "--engine", "symbolic", "--json")
    assert (done.code, [run["length"] for run in done.json["runs"]]) == (3, [None, 3])
