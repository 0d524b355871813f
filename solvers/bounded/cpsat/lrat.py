"""Get an LRAT refutation of plain clauses out of CP-SAT.

OR-Tools 9.15 writes proofs to fixed names in /tmp, whatever TMPDIR says. So a run locks the folder,
creates those files beforehand, and removes them afterwards. It touches no file of another program.
"""

import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from saitan.models import disk
from saitan.models.errors import InputError, InternalError
from saitan.solvers.bounded.cpsat.parameters import new_solver

FOLDER = Path("/tmp")
PROOF = FOLDER / "lrat.txt"
FILES = (PROOF, *(FOLDER / f"lrat{n}.bin" for n in range(3)))
OUR_MODE = 0o700  # marks the files as Saitan's, since no other program makes them executable


@contextmanager
def reserved(waiting: Callable[[], None]) -> Iterator[Path]:
    """Lock the proof's files. `waiting` is called while another run has them, and may raise."""
    if os.name != "posix":
        raise InputError("LRAT certificates need Linux or macOS; a search engine's work anywhere")
    import fcntl

    folder = os.open(FOLDER, os.O_RDONLY)
    made = []
    try:
        while True:
            try:
                fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                waiting()
                time.sleep(0.05)
        for path in FILES:
            _create(path)
            made.append(path)
        yield PROOF
    finally:
        for path in made:
            path.unlink(missing_ok=True)
        os.close(folder)


def remove_leftovers() -> None:
    """Remove the files that a killed run left, unless another run now holds the lock."""

    def give_up() -> None:
        raise BlockingIOError

    with suppress(InputError, OSError), reserved(give_up):
        pass


def _create(path: Path) -> None:
    """Create the file. An existing one is replaced only if a killed run of Saitan left it."""
    try:
        if os.path.lexists(path):
            found = path.lstat()
            if (found.st_mode, found.st_uid) == (stat.S_IFREG | OUR_MODE, os.getuid()):
                path.unlink()
        os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, OUR_MODE))
    except OSError as error:
        if disk.is_full(error):
            raise
        raise InputError(
            f"{path} is not Saitan's, and CP-SAT must write there: move it away"
        ) from None


def refute(variables: int, clauses: Iterable[Sequence[int]]) -> None:
    """Leave a refutation in PROOF, which the caller has reserved. Clauses are numbered from 1."""
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    for _ in range(variables):
        model.proto.variables.add().domain.extend((0, 1))
    for clause in clauses:
        # DIMACS numbers variables from 1 and CP-SAT from 0. Their negations are numbered alike.
        literals = [n - 1 if n > 0 else n for n in clause]
        model.proto.constraints.add().bool_or.literals.extend(literals)
    # Without both of these, or with presolve, CP-SAT silently writes no proof.
    solver = new_solver({"output_lrat_proof": "true", "check_merged_lrat_proof": "true"})
    status = solver.solve(model)
    if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        raise InternalError("the certificate's formula has a plan at the horizon that was refuted")
    if status != cp_model.INFEASIBLE:
        raise InternalError(
            f"the certificate's formula is {solver.status_name(status)}, not refuted"
        )
    _expect_complete()


def _expect_complete() -> None:
    """The proof must end in the empty clause, and have only steps that the checker reads."""
    last = b""
    with PROOF.open("rb") as file:
        for last in file:
            _, _, hints = last.partition(b" 0 ")
            if b"-" in hints:
                raise InternalError(
                    "CP-SAT's proof has a RAT step, which the checker does not read"
                )
    adds_the_empty_clause = last.split()[1:2] == [b"0"]
    if not adds_the_empty_clause or not last.endswith(b" 0\n"):
        raise InternalError(f"CP-SAT left no whole proof in {PROOF}")
