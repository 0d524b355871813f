"""A SAT solver that misbehaves: `pretend_solver.py HOW [ARGUMENT] FORMULA`."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

how, *arguments, formula = sys.argv[1:]


def honest():
    done = subprocess.run(["cadical", "-q", formula], capture_output=True, text=True, check=False)
    return done.stdout, done.returncode


def answer(text, code):
    sys.stdout.write(text)
    sys.exit(code)


def start_a_sleeper(**options):
    """It records its own number and the sleeper's, in the file that the test names."""
    sleeper = subprocess.Popen(["sleep", "100"], **options)
    with open(arguments[0], "a") as file:
        file.write(f"{os.getpid()} {sleeper.pid}\n")


if how == "prints":
    answer(arguments[0], int(arguments[1]))
if how == "is-killed":
    os.write(1, b"s UNSATISFIABLE\n")
    os.kill(os.getpid(), signal.SIGKILL)
if how == "crashes":
    sys.exit("out of cheese")
if how == "floods":
    while True:
        os.write(1, b"c" * 10_000)
if how == "hangs":
    start_a_sleeper(start_new_session=True)
    Path(os.environ["TMPDIR"], "its-own-file").touch()
    time.sleep(100)
if how == "grows":
    start_a_sleeper()
    hoard = b"x" * 600 * 2**20
    time.sleep(100)
if how == "leaves-a-child":
    start_a_sleeper(process_group=0)
    answer(*honest())
if how == "reads-stdin":
    os.execvp("cadical", ["cadical"])
if how == "exits-with-0":
    answer(honest()[0].replace("\n", "\r\n"), 0)
if how == "cuts-its-model":
    text, code = honest()
    answer(text.removesuffix("0\n"), code)
if how == "denies-its-first-model":
    text, code = honest()
    is_a_control = len(Path(formula).read_text().splitlines()[1].split()) == 2
    has_lied = Path(arguments[0])
    if code == 10 and not is_a_control and not has_lied.exists():
        has_lied.touch()
        answer("s UNSATISFIABLE\n", 20)
    answer(text, code)
