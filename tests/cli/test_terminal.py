"""What reaches a console: no control characters, charts that it can draw, and steady progress."""

import contextlib
import os
import pty
import re
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from support import EXAMPLES, SAITAN

import saitan
from saitan.cli import terminal

NASTY = "a\x1b[2J\x07\r\x9b\u202e\nProved"
SPELT = r"a\x1b[2J\x07\r\x9b\u202e\nProved"


def is_harmless(text):
    lines = text.split("\n")
    return all(line.isprintable() and line != "Proved" for line in lines)


@pytest.mark.parametrize(
    "words",
    [
        ["prove", f"{NASTY}/absent.toml"],
        ["check", NASTY],
        ["list", NASTY],
        ["prove", "hanoi:1", "--engine", "bfs", "-o", f"{NASTY}/out.json"],
        ["prove", "hanoi:1", "--engine", "bfs", "--certificate", NASTY],
    ],
)
def test_control_characters_in_arguments_are_spelt_out(cli, words):
    done = cli(*words)
    assert is_harmless(done.out + done.err)
    assert SPELT in done.out + done.err


def test_a_file_with_control_characters_in_its_name(cli):
    shutil.copy(EXAMPLES / "star.toml", f"{NASTY}.toml")
    done = cli("prove", f"{NASTY}.toml", "--engine", "bfs")
    assert done.code == 0
    assert is_harmless(done.out + done.err)


def test_results_keep_their_lines_and_their_kanji(capsys):
    terminal.say("歩\u3000金\n\x1b[2J", "")
    assert capsys.readouterr().out == "歩\u3000金\n\\x1b[2J\n\n"


def on_a_terminal(command, encoding):
    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm", "COLUMNS": "30", "PYTHONIOENCODING": encoding}
    shown = b""
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=env) as run:
        os.close(theirs)
        with contextlib.suppress(OSError):
            while piece := os.read(ours, 4096):
                shown += piece
    os.close(ours)
    assert run.returncode == 0
    return shown.decode(encoding)


@pytest.mark.parametrize("encoding", ["cp932", "ascii"])
def test_charts_trees_and_progress_on_a_console_without_their_characters(encoding):
    chart = on_a_terminal([*SAITAN, "explore", "hanoi:3"], encoding)
    assert "##### < goal" in chart
    tree = on_a_terminal([*SAITAN, "hanoi", "tree", "2"], encoding)
    assert "\n+-" in tree and "\n| " in tree and "\n`-" in tree
    assert (chart + tree).isascii() and "\\u" not in chart + tree


def test_a_console_that_has_them_gets_the_drawing_characters(cli):
    assert "█ ◀ goal" in cli("explore", "hanoi:2").out


def test_live_progress_obeys_no_control_character():
    script = (
        "from saitan.cli import terminal\n"
        "with terminal.progress() as show:\n"
        "    show('bfs', '\\x1b[2J'); show('note', '\\x1b[2J'); terminal.note('\\x1b[2J')"
    )
    shown = on_a_terminal([SAITAN[0], "-c", script], "utf-8")
    assert "\x1b[2J" not in shown
    assert r"bfs: \x1b[2J" in shown


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(terminal, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


@pytest.mark.parametrize(
    ("speakers", "expected"),
    [
        (["bfs"] * 21, ["bfs: 10", "bfs: 20"]),
        (["reading"] * 13, ["reading: 2", "reading: 12"]),
        (["reading"] * 2 + ["bfs"] * 3, []),
        (
            ["reading"] * 4 + ["compiling"] * 2 + ["bfs"] * 9,
            ["reading: 2", "compiling: 4", "bfs: 14"],
        ),
        (["note", "answer"], ["note: 0", "first answer: 1"]),
    ],
)
def test_the_rhythm_of_a_log(capsys, clock, speakers, expected):
    with terminal.progress() as show:
        for second, who in enumerate(speakers):
            clock.now = second
            show(who, str(second))
    assert capsys.readouterr().err.splitlines() == expected


def test_a_finished_phase_leaves_the_live_display(clock):
    from rich.progress import Progress

    display = Progress(disable=True)
    lines = terminal._LiveLines(display)
    lines.show("reading", "1 s so far")
    lines.show("cpsat", "building")
    clock.now = 5
    lines.show("bfs", "depth 1")
    assert [task.description for task in display.tasks] == ["cpsat: building", "bfs: depth 1"]


def test_the_display_knows_every_phase():
    """An unknown phase is taken for an engine, so its live line would stay until the run ends."""
    package = Path(saitan.__file__).parent
    files = [file for file in package.rglob("*.py") if file.parent.name != "testing"]
    source = "".join(file.read_text("utf-8") for file in files)
    assert set(re.findall(r'\.do(?:_here)?\(\s*"([^"]+)"', source)) <= terminal.PHASES
