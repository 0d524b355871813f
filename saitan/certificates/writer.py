"""Write a certificate. `checker` reads it, and docs/certificates.md gives the format."""

import json
import time
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from saitan import __version__
from saitan.api import export as exporting
from saitan.certificates.checker import formula
from saitan.certificates.checker.archive import FORMAT, MAX_MANIFEST
from saitan.models.errors import InputError
from saitan.models.task import Task
from saitan.output import files
from saitan.running.crew import Crew
from saitan.running.ledger import Ledger
from saitan.running.limits import MB, Limits, Progress
from saitan.running.verdict import DECIDED
from saitan.running.worker import Ended
from saitan.solvers.bounded.cpsat import lrat
from saitan.solvers.engine import beyond_every_plan

Members = Mapping[str, Iterable[bytes]]


class _NotWrittenError(Exception):
    """The answer stands, but there is no certificate of it."""


def check_request(path: str | Path, engines: Collection[str]) -> None:
    files.writable(path)
    if {"theorem", "bfs", "cpsat"}.isdisjoint(engines):
        raise InputError("a certificate needs the bfs, cpsat or theorem engine")


def certify(ledger: Ledger, path: str | Path, limits: Limits, progress: Progress) -> None:
    try:
        if ledger.status not in DECIDED:
            raise _NotWrittenError("nothing was proved")
        with ExitStack() as stack:
            evidence, members = _evidence(ledger, stack, limits, progress)
            manifest = json.dumps(_manifest(ledger, evidence), separators=(",", ":")).encode()
            if len(manifest) > MAX_MANIFEST:
                raise _NotWrittenError(f"the puzzle and its plan pass {MAX_MANIFEST // MB} MB")
            progress("certificate", "writing the archive")
            _write(path, {"certificate.json": [manifest], **members}, limits)
    except _NotWrittenError as cause:
        ledger.notes.append(f"no certificate was written: {cause}")
    else:
        ledger.certificate = str(path)


def _manifest(ledger: Ledger, evidence: dict[str, Any]) -> dict[str, Any]:
    puzzle, reduction = ledger.puzzle, ledger.reduction
    traps = [
        {
            name: [values[x] for x in sorted(dead)]
            for (name, values), dead in zip(puzzle.task.variables, trap, strict=True)
            if dead
        }
        for trap in (reduction.traps if reduction else ())
    ]
    return {
        "format": FORMAT,
        "written_by": f"saitan {__version__}",
        "name": puzzle.name,
        "puzzle": puzzle.source,
        "length": ledger.length,
        "plan": ledger.plan,
        "traps": traps,
        "evidence": evidence,
    }


def _evidence(
    ledger: Ledger, stack: ExitStack, limits: Limits, progress: Progress
) -> tuple[dict[str, Any], Members]:
    """The smallest evidence that the engines which finished can give."""
    if ledger.obstacle or ledger.reduction is None:
        return {"kind": "reduction" if ledger.reduction else "obstacle"}, {}
    if "theorem" in ledger.evidence:
        return {"kind": "invariant", "states": ledger.evidence["theorem"].keys["states"]}, {}
    if ledger.length == 0:
        return {"kind": "none"}, {}
    if "bfs" in ledger.evidence:
        kind, keys, members = ledger.evidence["bfs"]
        return {"kind": kind, **keys}, members
    if "cpsat" not in ledger.engines or ledger.engines["cpsat"].status not in DECIDED:
        raise _NotWrittenError("no engine gave its evidence within the limits")

    def waiting() -> None:
        progress("certificate", "waiting for another run to finish its LRAT proof")
        _keep_time(limits)

    task = ledger.reduction.task
    horizon = beyond_every_plan(task) if ledger.length is None else ledger.length - 1
    proof = stack.enter_context(lrat.reserved(waiting))
    progress("certificate", f"refuting horizon {horizon} again, with a proof")
    with Crew(limits) as crew:
        crew.start("certificate", f"{__name__}:refute", (task, horizon))
        for _, message in crew.messages():
            if not isinstance(message, Ended):
                order, pruned = message
            elif message.cause:
                raise _NotWrittenError(f"while CP-SAT wrote its proof, {message.cause}")
    file = stack.enter_context(proof.open("rb"))
    evidence = {"kind": "lrat", "encoding": formula.VERSION, "horizon": horizon}
    return evidence | {"order": order, "pruned": pruned}, {
        "formula.cnf": exporting.dimacs(formula.Formula(task, horizon, pruned)),
        "proof.lrat": iter(lambda: file.read(MB), b""),
    }


def refute(job: tuple[Task, int]) -> Iterator[tuple[list[int], Any]]:
    """Run in a process of its own."""
    frozen, order = exporting.frozen_formula(*job)
    lrat.refute(frozen.variables, frozen.clauses())
    yield order, frozen.pruned


def _keep_time(limits: Limits) -> None:
    if time.monotonic() > limits.deadline:
        raise _NotWrittenError("the time limit was reached")


def _write(path: str | Path, members: Members, limits: Limits) -> None:
    with (
        files.replacing(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=4) as archive,
    ):
        for name, pieces in members.items():
            with archive.open(name, "w", force_zip64=name != "certificate.json") as member:
                for piece in pieces:
                    _keep_time(limits)
                    member.write(piece)
