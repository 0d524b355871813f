"""Write a certificate. `checker` reads it, and docs/certificates.md gives the format."""

import json
import zipfile
from collections.abc import Sequence
from typing import IO, Any, NamedTuple

from saitan.certificates.checker.archive import FORMAT, MAX_MANIFEST
from saitan.models.puzzle import Puzzle
from saitan.models.reduction import Facts
from saitan.solvers.engine import Evidence
from saitan.version import __version__

COMPRESSION_LEVEL = 4


class Claim(NamedTuple):
    """What the evidence is evidence of."""

    puzzle: Puzzle[Any]
    length: int | None
    plan: Sequence[str] | None
    traps: Sequence[Facts]


class TooLargeError(Exception):
    """The checker would refuse this certificate."""


def write(file: IO[bytes], claim: Claim, evidence: Evidence) -> None:
    manifest = json.dumps(_manifest(claim, evidence), separators=(",", ":")).encode()
    if len(manifest) > MAX_MANIFEST:
        raise TooLargeError(f"the puzzle and its plan pass {MAX_MANIFEST // 2**20} MB")
    with zipfile.ZipFile(
        file, "w", zipfile.ZIP_DEFLATED, compresslevel=COMPRESSION_LEVEL
    ) as archive:
        with archive.open("certificate.json", "w") as member:
            member.write(manifest)
        for name, pieces in evidence.members.items():
            with archive.open(name, "w", force_zip64=True) as member:
                for piece in pieces:
                    member.write(piece)
    file.flush()


def _manifest(claim: Claim, evidence: Evidence) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "written_by": f"saitan {__version__}",
        "name": claim.puzzle.name,
        "puzzle": claim.puzzle.source,
        "length": claim.length,
        "plan": claim.plan,
        "traps": [_by_name(claim.puzzle, trap) for trap in claim.traps],
        "evidence": {"kind": evidence.kind, **evidence.keys},
    }


def _by_name(puzzle: Puzzle[Any], trap: Facts) -> dict[str, list[str]]:
    named = {}
    for variable, dead in zip(puzzle.task.variables, trap, strict=True):
        if dead:
            named[variable.name] = [variable.values[x] for x in sorted(dead)]
    return named
