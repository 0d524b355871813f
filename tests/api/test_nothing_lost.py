"""No input is overwritten, no failure is true, and no limit or full disk is disguised."""

import errno
import json
import os
import shutil
import stat
import tempfile
import zipfile
from pathlib import Path

import pytest
from support import DATA

import saitan
from saitan.api.explore import _Explorer
from saitan.output import files
from saitan.processes import child
from saitan.processes.stops import Cause, LimitReachedError, Stop

TOWER = 'kind = "hanoi"\nstart = { A = [2, 1], B = [], C = [] }\ngoal = { C = [2, 1] }\n'
LEVEL = "#####\n#@$.#\n#####\n"
DOMAIN = "(define (domain d) (:predicates (p)) (:action a :parameters () :effect (p)))"
PROBLEM = "(define (problem q) (:domain d) (:init) (:goal (p)))"
BFS = {"engines": ["bfs"]}

pytestmark = pytest.mark.usefixtures("cli")  # for its empty folder


WRITERS = {
    "out.zip": lambda puzzle, path: saitan.prove(puzzle, certificate=path, **BFS),
    "out.html": lambda puzzle, path: saitan.prove(puzzle, **BFS).save(path),
    "explored.json": lambda puzzle, path: saitan.explore(puzzle).save(path),
    "race.md": lambda puzzle, path: saitan.compare(puzzle, output=path, **BFS),
    "race.tex": lambda puzzle, path: saitan.compare(puzzle, **BFS).save(path),
    "rows.csv": lambda puzzle, path: list(saitan.batch([puzzle], output=path, **BFS)),
    "rows.jsonl": lambda puzzle, path: list(saitan.batch(iter([puzzle]), output=path, **BFS)),
}


@pytest.mark.parametrize("output", WRITERS)
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_python_replaces_no_input_under_any_name(output, link):
    Path("t.toml").write_text(TOWER)
    link("t.toml", output)
    with pytest.raises(saitan.InputError, match="this is an input"):
        WRITERS[output]("t.toml", output)
    assert Path(output).read_text() == TOWER


def test_a_solution_does_not_replace_its_collection():
    Path("levels.txt").write_text(f"{LEVEL}\n{LEVEL}")
    result = saitan.prove(saitan.load("levels.txt", level=2), **BFS)
    with pytest.raises(saitan.InputError, match="this is an input"):
        result.save("levels.txt")


@pytest.mark.parametrize(
    ("command", "link"),
    [
        ("prove --certificate domain.pddl", None),
        ("prove -o a.html", "a.html"),
        ("explore -o a.csv", "a.csv"),
        ("export -o a.sas", "a.sas"),
        ("batch -o a.csv", "a.csv"),
        ("batch -o a.csv", "a.runs.jsonl"),
        ("compare -o a.csv", "a.csv"),
        ("compare -o a.csv", "a.runs.jsonl"),
    ],
)
def test_no_command_replaces_the_domain_that_it_found(cli, command, link):
    Path("domain.pddl").write_text(DOMAIN)
    Path("problem.pddl").write_text(PROBLEM)
    if link:
        os.symlink("domain.pddl", link)
    done = cli(*command.split(), "problem.pddl")
    assert (done.code, done.out) == (2, "")
    assert "this is an input" in done.err
    assert Path("domain.pddl").read_text() == DOMAIN


def test_methods_and_code_are_inputs():
    Path("methods.md").write_text('[quick]\nengine = "bfs"\n')
    with pytest.raises(saitan.InputError, match="this is an input"):
        saitan.compare("hanoi:1", methods="methods.md", output="methods.md")
    Path("mine.py").write_text("import saitan\nclass Mine(saitan.Basic): pass\n")
    with pytest.raises(saitan.InputError, match="would be overwritten"):
        saitan.prove("hanoi:1", formulation="mine.py:Mine", certificate="mine.py")


@pytest.mark.parametrize("mode", [0o600, 0o666, 0o440])
def test_a_replaced_file_keeps_its_mode_and_its_draft_is_no_more_open(mode):
    path = Path("out.txt")
    path.touch()
    path.chmod(mode)
    with files.replacing(path) as file:
        assert stat.S_IMODE(os.fstat(file.fileno()).st_mode) & ~mode == 0
        file.write(b"new")
    assert (stat.S_IMODE(path.stat().st_mode), path.read_text()) == (mode, "new")


def test_failures_are_false():
    Path("forged.zip").write_text("no archive")
    assert not saitan.check("forged.zip")
    assert saitan.check(DATA / "format-1" / "chess-layers.zip")
    assert not saitan.verify("hanoi:1", "A>B")
    assert saitan.verify("hanoi:1", "A>C")


@pytest.mark.parametrize("count", [False, True])
@pytest.mark.parametrize(
    "stop", [KeyboardInterrupt(), LimitReachedError(Stop(Cause.MEMORY_LIMIT, "1 MB"))]
)
def test_a_stop_during_the_listing_keeps_the_count(monkeypatch, count, stop):
    whole = saitan.explore("guarini", count=count, solutions=70)

    def shown(self, plan):
        if len(self.listed) == 70:
            raise stop
        return plan

    monkeypatch.setattr(_Explorer, "_shown", shown)
    try:
        found = saitan.explore("guarini", count=count, solutions=10_000)
    except saitan.Interrupted as interrupt:
        found = interrupt.result
    assert (found.length, found.shortest_solutions, found.partial) == (16, 4_726_784, True)
    assert found.solutions == whole.solutions


@pytest.mark.parametrize("command", ["batch", "compare"])
def test_an_edited_row_is_proved_again(cli, command):
    words = command, "hanoi:2", "--engine", "bfs", "-o", "rows.csv", "--json"
    cli(*words)
    journal = Path("rows.runs.jsonl")
    row = json.loads(journal.read_text())
    edited = row | {"length": 2, "cost": 2, "lower_bound": 2}
    unsigned = {name: value for name, value in edited.items() if name != "digest"}
    before = f"{json.dumps(edited)}\n{json.dumps(unsigned)}"
    journal.write_text(before)
    printed = cli(*words).json
    assert printed.get("runs", [printed])[0]["length"] == 3
    assert journal.read_text().startswith(before + "\n")


def test_check_refuses_what_may_never_end():
    os.mkfifo("pipe.zip")
    for path in ("pipe.zip", "/dev/zero"):
        with pytest.raises(saitan.InputError, match="a device or a pipe"):
            saitan.check(path)


def test_check_refuses_a_manifest_that_explodes():
    with zipfile.ZipFile("bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("certificate.json", "[" + "[]," * 5_000_000 + "0]")
    with pytest.raises(saitan.InputError, match="may need over 100 MB"):
        saitan.check("bomb.zip", memory_limit=100)


def test_check_refuses_a_proof_that_explodes():
    saitan.prove("hanoi:2", engines=["cpsat"], certificate="true.zip")
    with (
        zipfile.ZipFile("true.zip") as true,
        zipfile.ZipFile("bomb.zip", "w", zipfile.ZIP_DEFLATED) as bomb,
    ):
        for name in true.namelist():
            bomb.writestr(name, "1 d 0\n" * 10**6 if name == "proof.lrat" else true.read(name))
    with pytest.raises(saitan.InputError, match=r"proof\.lrat unpacks to over"):
        saitan.check("bomb.zip")


def no_space(*_, **__):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.mark.parametrize(
    "command",
    [
        "prove hanoi:2",
        "batch hanoi:2 -o rows.csv",
        "prove 3/P2/3 --goal 3/3/P2 --certificate c.zip",
    ],
)
def test_a_full_disk_under_a_temporary_file(cli, monkeypatch, command):
    monkeypatch.setattr(tempfile, "TemporaryFile", no_space)
    done = cli(*command.split())
    assert done.code in (2, 3)
    assert "the disk is full" in " ".join((done.out + done.err).split())


def test_a_full_disk_that_tempfile_calls_a_missing_folder(cli, monkeypatch):
    def none_is_usable():
        raise FileNotFoundError(errno.ENOENT, "No usable temporary directory found")

    full = shutil.disk_usage(".")._replace(free=0)
    monkeypatch.setattr(tempfile, "gettempdir", none_is_usable)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
    assert "the disk is full" in cli("prove", "hanoi:2").err


def test_a_full_disk_is_no_crash_of_an_engine():
    (ended,) = child.messages(f"{__name__}:no_space", job=())
    assert "the disk is full" in str(ended.stop)
    assert ended.stop.cause is Cause.FULL_DISK
