"""PDDL to SAS by Fast Downward's translator. It is GPL, so it runs as a program of its own."""

import importlib.util
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from saitan.models.errors import InputError
from saitan.models.reading.pddl import Texts
from saitan.models.reading.text import MAX_TASK_FILE

SECONDS = 120
POLL_SECONDS = 0.02  # a time limit can interrupt only between two waits
COMMAND = [sys.executable, "-P", "-m", "fast_downward.translate", "domain", "problem"]
NO_INVARIANTS = ["--invariant-generation-max-candidates", "0"]


class RefusedError(InputError):
    """The translator does not take the files."""


def translate(texts: Texts, with_invariants: bool = True) -> str:
    """The problem as SAS text. Without invariants, each atom is a variable of its own."""
    if importlib.util.find_spec("fast_downward") is None:
        raise InputError('PDDL needs an extra: run pip install ".[pddl]" in the project\'s folder')
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "domain").write_text(texts.domain, encoding="utf-8")
        (folder / "problem").write_text(texts.problem, encoding="utf-8")
        if _run_in(folder, COMMAND if with_invariants else COMMAND + NO_INVARIANTS) != 0:
            raise RefusedError(f"the PDDL translator refuses it: {_complaint(folder)}")
        output = folder / "output.sas"
        if output.stat().st_size > MAX_TASK_FILE:
            raise InputError(f"as SAS it is larger than {MAX_TASK_FILE // 2**20} MB, the limit")
        return _written(output)


def _run_in(folder: Path, command: list[str]) -> int:
    """Run the translator, and give its exit code. It never outlives this call."""
    deadline = time.monotonic() + SECONDS
    with (folder / "out").open("wb") as out, (folder / "err").open("wb") as err:
        process = subprocess.Popen(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=out, stderr=err
        )
        try:
            while process.poll() is None:
                if time.monotonic() > deadline:
                    raise InputError(f"translating it takes more than {SECONDS} s, the limit")
                time.sleep(POLL_SECONDS)
        finally:
            process.kill()
            process.wait()
    return process.returncode


def _complaint(folder: Path) -> str:
    """The last words of a translator that failed."""
    errors = _written(folder / "err")
    if "Traceback" in errors:
        lines = errors.strip().split("\n")[-1:]
    else:
        said = (_written(folder / "out") + errors).strip().split("\n")
        lines = [line for line in said if not line.startswith("Parsing...")][-4:]
    return " ".join(line.strip() for line in lines)[-400:]


def _written(path: Path) -> str:
    return path.read_text("utf-8", errors="replace")
