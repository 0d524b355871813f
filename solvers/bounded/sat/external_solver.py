"""The user's SAT solver, as a program that is run on a file. No shell is involved."""

import subprocess
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from saitan.models import disk
from saitan.models.errors import InputError, quoted
from saitan.solvers.bounded.sat import dimacs
from saitan.solvers.bounded.sat.dimacs import SATISFIABLE, UNSATISFIABLE

POLL = 0.02  # seconds
MAX_OUTPUT_MB = 256
EXIT_CODES = {SATISFIABLE: (10, 0), UNSATISFIABLE: (20, 0)}  # some solvers always exit with 0


class UndecidedError(Exception):
    """The solver gave no clear answer. The message says what the solver did."""


class Reply(NamedTuple):
    """An unambiguous answer from the solver, not yet checked."""

    true: set[int] | None
    """The true literals of the model. None stands for UNSATISFIABLE."""
    conflicts: int


class ExternalSolver:
    """The solver gets the formula's file as its last argument, and on standard input too."""

    def __init__(self, command: Sequence[str]) -> None:
        self.command = command
        self.is_minisat = False
        """Whether it has answered as MiniSat does, which writes a model only to a second file."""

    def solve(
        self, variables: int, clauses: Sequence[Sequence[int]], stop: threading.Event
    ) -> Reply:
        """Raises UndecidedError without a clear answer, as when `stop` is set."""
        with tempfile.TemporaryDirectory(dir=disk.temporary_folder()) as name:
            folder = Path(name)
            with (folder / "formula.cnf").open("wb") as file:
                file.writelines(dimacs.formula_lines(variables, len(clauses), clauses))
            try:
                return self._reply(folder, stop)
            except UndecidedError:
                disk.expect_room(folder)  # its answer may have been cut short
                raise

    def _reply(self, folder: Path, stop: threading.Event) -> Reply:
        model_file = folder / "model.txt"
        more_arguments = [model_file] if self.is_minisat else []
        code = self._run(folder, more_arguments, stop)
        with (folder / "stdout.txt").open(errors="replace") as file:
            printed = dimacs.read_output(file)
        status = _clear_status(printed, code, folder / "stderr.txt")
        if status == UNSATISFIABLE:
            return Reply(None, printed.conflicts)
        values = printed.values
        if printed.is_minisat_style and not values and not more_arguments:
            self.is_minisat = True
            return self._reply(folder, stop)
        if model_file.exists() and not values:
            values = model_file.read_text(errors="replace").removeprefix("SAT").split()
        true = dimacs.read_model(values)
        if true is None:
            raise UndecidedError("said SATISFIABLE, and gave no whole model in `v` lines")
        return Reply(true, printed.conflicts)

    def _run(self, folder: Path, more_arguments: Sequence[Path], stop: threading.Event) -> int:
        """Run the solver and return its exit code. Its output is left in the folder."""
        formula = folder / "formula.cnf"
        with (
            formula.open("rb") as stdin,
            (folder / "stdout.txt").open("wb") as stdout,
            (folder / "stderr.txt").open("wb") as stderr,
        ):
            words = [*self.command, str(formula), *map(str, more_arguments)]
            try:
                process = subprocess.Popen(words, stdin=stdin, stdout=stdout, stderr=stderr)
            except OSError as error:
                raise InputError(f"{self.command[0]} cannot be run: {error.strerror}") from None
            try:
                while not stop.is_set():
                    if stdout.tell() + stderr.tell() > MAX_OUTPUT_MB * 2**20:
                        raise UndecidedError(f"printed more than {MAX_OUTPUT_MB} MB")
                    with suppress(subprocess.TimeoutExpired):
                        return process.wait(POLL)
                raise UndecidedError("was stopped")
            finally:
                _kill(process)


def _clear_status(printed: dimacs.Output, code: int, stderr: Path) -> str:
    """The status on which the solver's output and exit code agree. Else raises UndecidedError."""
    if code < 0:
        raise UndecidedError(f"was killed by signal {-code}{_last_line(stderr)}")
    if not printed.statuses:
        raise UndecidedError(f"ended with exit code {code} and no answer{_last_line(stderr)}")
    if len(printed.statuses) > 1:
        raise UndecidedError("gave answers that contradict each other")
    (status,) = printed.statuses
    if status not in EXIT_CODES:
        raise UndecidedError(f"said {quoted(status)}")
    if code not in EXIT_CODES[status]:
        raise UndecidedError(f"said {status}, but ended with exit code {code}{_last_line(stderr)}")
    if status == UNSATISFIABLE and printed.values:
        raise UndecidedError(f"said {status}, but gave a model")
    return status


def _last_line(file: Path) -> str:
    line = file.read_bytes().strip().rpartition(b"\n")[2].decode(errors="replace")
    return f": {line[:200]!r}" if line else ""


def _kill(process: "subprocess.Popen[bytes]") -> None:
    """Kill the process and its descendants, since a solver is often started by a script."""
    if process.poll() is not None:
        return
    children = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    process.wait()
    for child in children:
        with suppress(psutil.Error):
            child.kill()
