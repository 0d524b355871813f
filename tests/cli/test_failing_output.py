"""Output that fails is neither a verdict nor a bug, and a signal leaves nothing behind."""

import contextlib
import errno
import json
import os
import pty
import resource
import shlex
import signal
import subprocess
import sys
import time

import psutil
import pytest
from support import SAITAN

import saitan
from saitan.output import files
from saitan.processes.process_pool import POOL
from saitan.solvers.bounded.cpsat import lrat

pytestmark = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="it needs Linux")

PYTHON = shlex.quote(sys.executable)
# With --json its note goes to stderr, after the answer and before the files.
NOTED = "prove two.toml --engine bfs --json -o plan.plan --certificate proof.zip"
TWO_STEPS = """
kind = "task"
variables = { n = [0, 1, 2] }
start = { n = 0 }
goal = { n = 2 }
actions = [
    { name = "one", when = { n = 0 }, then = { n = 1 } },
    { name = "two", when = { n = 1 }, then = { n = 2 } },
]
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    (tmp_path / "two.toml").write_text(TWO_STEPS)


def shell(words, program="-m saitan", **options):
    command = ["bash", "-c", f"exec {PYTHON} {program} {words}"]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run(command, text=True, timeout=120, **options)


def the_files_are_whole():
    with open("plan.plan") as plan:
        return plan.read() == "one\ntwo\n" and saitan.check("proof.zip").length == 2


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextlib.contextmanager
def pipe_with_no_reader():
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        yield pipe


# Stderr.


def test_the_run_used_here_does_write_to_stderr():
    assert shell(NOTED).stderr.startswith("note: ")


@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-", "<&- 2>&-"])
def test_a_failing_stderr_changes_nothing(redirection):
    done = shell(f"{NOTED} {redirection}")
    assert (done.returncode, json.loads(done.stdout)["length"]) == (0, 2)
    assert the_files_are_whole()


@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-"])
def test_bad_input_keeps_its_code_when_it_cannot_be_reported(redirection):
    done = shell(f"prove absent.toml {redirection}")
    assert (done.returncode, done.stdout) == (2, "")


def test_a_reader_of_both_streams_that_has_gone():
    with pipe_with_no_reader() as pipe:
        assert shell(NOTED, stdout=pipe, stderr=pipe).returncode == 0
        assert shell("verify two.toml --moves one", stdout=pipe, stderr=pipe).returncode == 1
    assert the_files_are_whole()


def test_a_terminal_that_goes_away():
    ours, theirs = pty.openpty()
    command = [*SAITAN, *NOTED.split()]
    env = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=theirs, env=env) as run:
        os.close(theirs)
        os.read(ours, 1)  # the live display has begun
        os.close(ours)
    assert run.returncode == 0
    assert the_files_are_whole()


def test_a_line_logged_while_python_exits():
    script = (
        "import sys, saitan.cli; code = saitan.cli.main(['list']);"
        "sys.stderr.write('goodbye'); sys.exit(code)"
    )
    assert shell("2>/dev/full", f"-c {shlex.quote(script)}").returncode == 0


# Stdout, and the disk.


@pytest.mark.parametrize(
    ("redirection", "cause"), [(">/dev/full", errno.ENOSPC), (">&-", errno.EBADF)]
)
def test_a_failing_stdout_gets_one_message_and_loses_no_file(redirection, cause):
    done = shell(f"{NOTED.replace(' --json', '')} {redirection}")
    assert done.returncode == 2
    (said,) = done.stderr.splitlines()
    assert said.startswith("saitan: cannot write to stdout: ") and os.strerror(cause) in said
    assert the_files_are_whole()


@pytest.mark.parametrize("words", ["--help", "--version", "list", "hanoi moves 64"])
def test_no_command_hides_a_full_stdout(words):
    done = shell(f"{words} >/dev/full")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


def test_a_command_that_prints_nothing_needs_no_stdout():
    assert shell("export two.toml -o two.sas >&-").returncode == 0


def test_engines_start_with_every_standard_descriptor_closed():
    assert shell(f"{NOTED} <&- >&- 2>&-").returncode == 2
    assert the_files_are_whole()
    script = "import saitan; assert saitan.prove('two.toml', engines=['bfs']).length == 2"
    assert shell("<&- >&- 2>&-", f"-c {shlex.quote(script)}").returncode == 0


def test_a_full_disk_keeps_the_answer_and_the_old_file(tmp_path):
    def allow_only_small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    (tmp_path / "page.html").write_text("old")
    done = shell("prove two.toml --engine bfs -o page.html", preexec_fn=allow_only_small_files)
    assert done.returncode == 2
    assert "Proved" in done.stdout
    assert done.stderr == f"saitan: page.html: cannot write it: {os.strerror(errno.EFBIG)}\n"
    assert sorted(os.listdir()) == ["page.html", "two.toml"]
    assert (tmp_path / "page.html").read_text() == "old"


def test_a_full_disk_under_a_temporary_file_is_no_bug(cli, monkeypatch):
    def full(*args, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    POOL.clear()  # a warm process already has its file
    monkeypatch.setattr("tempfile.TemporaryFile", full)
    done = cli("prove", "two.toml", "--engine", "bfs")
    assert (done.code, done.err.count("\n")) == (2, 1)
    assert "No space left on device" in done.err


# Signals.


@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_partial_file(tmp_path, sent):
    command = [*SAITAN, "export", "hanoi:8", "--horizon", "3000", "-o", "long.cnf"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as run:
        wait_until(lambda: list(tmp_path.glob(".saitan-*")))
        run.send_signal(sent)
        run.send_signal(sent)
        assert run.stderr.read() == b""
    assert run.returncode == -sent
    assert os.listdir() == ["two.toml"]


def test_sigterm_leaves_no_process_and_no_proof_files():
    command = [*SAITAN, "prove", "hanoi:6", "--engine", "cpsat", "--certificate", "proof.zip"]
    with subprocess.Popen(command) as run:
        parent = psutil.Process(run.pid)

        def is_refuting():
            with contextlib.suppress(psutil.NoSuchProcess):
                for child in parent.children():
                    if any(file.path.startswith("/tmp/lrat") for file in child.open_files()):
                        return child
            assert run.poll() is None

        refuters = []
        wait_until(lambda: refuters.append(is_refuting()) or refuters[-1])
        # Holding them open keeps their identity: another run may make files of these names.
        with contextlib.ExitStack() as stack:
            held = [stack.enter_context(path.open("rb")) for path in lrat.FILES if path.exists()]
            run.terminate()
            run.wait()
            assert {os.fstat(file.fileno()).st_nlink for file in held} == {0}
    assert run.returncode == -signal.SIGTERM
    assert not refuters[-1].is_running()
    assert os.listdir() == ["two.toml"]


def test_nohup_is_respected():
    def ignore_hangups():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    command = [*SAITAN, "hanoi", "moves", "17"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, preexec_fn=ignore_hangups) as run:
        run.stdout.readline()
        run.send_signal(signal.SIGHUP)
        assert len(run.stdout.readlines()) == 2**17 - 2
    assert run.returncode == 0


def test_the_command_leaves_its_callers_handlers_and_streams(cli):
    before = signal.getsignal(signal.SIGTERM), sys.stdout, sys.stderr
    cli("list")
    assert (signal.getsignal(signal.SIGTERM), sys.stdout, sys.stderr) == before


# Names that clash.


@pytest.mark.parametrize("other", ["out.json", "./out.json", "link.json", "here/out.json"])
def test_two_outputs_with_one_name(other):
    os.symlink("out.json", "link.json")
    os.symlink(".", "here")
    with pytest.raises(saitan.InputError, match=r"another output, out\.json, is this same file"):
        files.distinct(["out.json", "fine.json", other], [])


@pytest.mark.parametrize("output", ["two.toml", "./two.toml", "soft", "hard"])
def test_an_output_that_is_an_input(output):
    os.symlink("two.toml", "soft")
    os.link("two.toml", "hard")
    with pytest.raises(saitan.InputError, match="this is an input"):
        files.distinct([output], ["hanoi:3", "two.toml"])


def test_an_input_that_is_no_file_clashes_with_nothing(cli):
    files.distinct(["klotski", None, None], ["klotski", None, "9/" * 5000, "\0"])
    assert cli("hanoi", "tree", 2, "-o", "a.svg", "-o", "b.svg").code == 0
    assert cli("hanoi", "tree", 2, "-o", "c.svg", "-o", "./c.svg").code == 2
    assert not os.path.exists("c.svg")
