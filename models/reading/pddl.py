"""PDDL, through Fast Downward's translator. It is GPL, so it runs as a program of its own."""

import importlib.util
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from saitan.models.errors import InputError, at
from saitan.models.reading.text import MAX_TASK_FILE, read_text

MAX_DEPTH = 100
SECONDS = 120


def translate(problem: Path, domain: Path) -> str:
    """The problem as SAS text."""
    texts = {"problem": _checked(problem, "problem")}
    with at(f"its domain {domain} (--domain names another)"):
        texts["domain"] = _checked(domain, "domain")
    if importlib.util.find_spec("fast_downward") is None:
        raise InputError('PDDL needs an extra: run pip install ".[pddl]" in the project\'s folder')
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for part, text in texts.items():
            (folder / part).write_text(text, encoding="utf-8")
        command = [sys.executable, "-P", "-m", "fast_downward.translate", "domain", "problem"]
        try:
            done = subprocess.run(
                command,
                cwd=folder,
                capture_output=True,
                errors="replace",
                timeout=SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise InputError(f"translating it takes more than {SECONDS} s, the limit") from None
        if done.returncode:
            said = done.stderr if "Traceback" in done.stderr else done.stdout + done.stderr
            lines = [s.strip() for s in said.strip().split("\n") if not s.startswith("Parsing...")]
            cause = " ".join(lines[-1:] if "Traceback" in said else lines[-4:])
            raise InputError(f"the PDDL translator refuses it: {cause[-400:]}")
        return read_text(folder / "output.sas", MAX_TASK_FILE)


def _checked(path: Path, part: str) -> str:
    """The text without comments, if its brackets balance and it is the part that it should be."""
    text = re.sub(r";.*", "", read_text(path, MAX_TASK_FILE))
    depth = 0
    for number, line in enumerate(text.split("\n"), 1):
        for bracket in re.findall(r"[()]", line):
            depth += 1 if bracket == "(" else -1
            if not 0 <= depth <= MAX_DEPTH:
                cause = (
                    "a ')' closes nothing" if depth < 0 else f"nesting passes {MAX_DEPTH} levels"
                )
                raise InputError(f"line {number}: {cause}")
    if depth:
        raise InputError("the file ends before its last ')'")
    if not re.match(rf"(?i)\s*\(\s*define\s*\(\s*{part}\b", text):
        raise InputError(f"it does not begin with (define ({part} ...)")
    return text + "\n"
