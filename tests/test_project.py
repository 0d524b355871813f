"""The package as it is installed, its layers, and the examples in its docs."""

import doctest
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import zipfile
from pathlib import Path

import pytest
from support import ROOT, SAITAN

import saitan

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FROM_AN_EMPTY_FOLDER = ("formulations.md", "tutorial.md")
RUNS_ITS_PYTHON = ("tutorial.md",)


def sources(folder):
    found = (path for path in (ROOT / folder).rglob("*") if path.is_file())
    return [
        p
        for p in found
        if "__pycache__" not in p.parts and p.resolve().is_relative_to(ROOT / folder)
    ]


def copy_of_the_project(folder):
    ignored = shutil.ignore_patterns(".*", "build", "*.egg-info")
    return shutil.copytree(ROOT, folder / "tree", symlinks=True, ignore=ignored)


def test_the_wheel_holds_the_whole_tree_and_runs_outside_it(tmp_path):
    copy_of_the_project(tmp_path)
    build = [
        sys.executable,
        "-m",
        "pip",
        "wheel",
        "-q",
        "--no-deps",
        "-w",
        tmp_path,
        tmp_path / "tree",
    ]
    subprocess.run(build, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    expected = {
        f"saitan/{path.relative_to(ROOT)}".replace("saitan/saitan/", "saitan/")
        for folder in ("saitan", "models", "solvers")
        for path in sources(folder)
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if name.startswith("saitan/")} == expected
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--target",
        tmp_path / "site",
        wheel,
    ]
    subprocess.run(install, check=True)
    shutil.rmtree(tmp_path / "tree")
    # The wheel comes first on the path, and -S keeps the editable install's hooks out.
    env = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(tmp_path / "site"), sysconfig.get_path("purelib")])
    }
    env["NUMBA_DISABLE_JIT"] = "1"  # a new install would compile its kernels afresh
    saitan_command = [sys.executable, "-S", tmp_path / "site/bin/saitan"]
    command = [*saitan_command, "prove", "shogi-mino", "-o", "mino.html"]
    said = subprocess.check_output(command, cwd=tmp_path, env=env, text=True)
    assert "takes 6 moves" in said and "cpsat and bfs each proved" in said


def test_the_sdist_holds_all_that_the_tests_need(tmp_path):
    tree = copy_of_the_project(tmp_path)
    build = f"from setuptools import build_meta; build_meta.build_sdist({str(tmp_path)!r})"
    subprocess.run([sys.executable, "-c", build], cwd=tree, check=True, capture_output=True)
    (sdist,) = tmp_path.glob("*.tar.gz")
    with tarfile.open(sdist) as archive:
        held = {name.partition("/")[2] for name in archive.getnames()}
    folders = ("tests", "examples", "docs", "proofs", "saitan", "models", "solvers")
    assert {str(path.relative_to(ROOT)) for f in folders for path in sources(f)} <= held


def test_help_and_list_import_no_solver():
    for words in (["--help"], ["list"], ["prove", "--help"]):
        command = [sys.executable, "-X", "importtime", "-m", "saitan", *words]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        assert "prove" in done.stdout or "cpsat" in done.stdout
        assert not re.search(r"ortools|numpy|constraint", done.stderr)
    assert saitan.__version__ in subprocess.check_output([*SAITAN, "--version"], text=True)


@pytest.fixture
def in_the_readers_folder(page, tmp_path, monkeypatch):
    if page.name not in FROM_AN_EMPTY_FOLDER:
        shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.usefixtures("in_the_readers_folder")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_docs_are_true(page, cli):
    """`console` and `pycon` blocks are run, and `toml` blocks proved. `...` matches anything.

    A block that opens with a comment such as `# mine.py` is saved under that name.
    """
    text = page.read_text("utf-8")
    assert text.startswith("# "), "a page opens with its title"
    for link, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", text):
        target = page.parent / link if link else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
    names = {}  # a page is one Python session
    for language, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", text):
        file_name = re.match(r"# (\w+\.\w+)\n", block)
        if file_name:
            Path(file_name[1]).write_text(block, "utf-8")
        elif language == "python" and page.name in RUNS_ITS_PYTHON:
            exec(block, names)
        elif language == "toml":
            Path("puzzle.toml").write_text(block, "utf-8")
            assert saitan.prove("puzzle.toml", engines=["bfs"]).status == "optimal"
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert not runner.run(test, clear_globs=False).failed
            names = test.globs
        elif language == "console":
            for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", block):
                code, out, err = run(command, cli)
                assert code in ((0, 1) if shown else (0,)), err
                checker = doctest.OutputChecker()
                assert checker.check_output(shown or "...", out, doctest.ELLIPSIS), out


def run(command, cli):
    """A command that needs no shell runs in this process, which has its imports already."""
    if re.fullmatch(r"saitan [\w\s:./+=-]+", command):
        return cli(*command.split()[1:])
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    return done.returncode, done.stdout, done.stderr
