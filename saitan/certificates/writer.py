"""Write a certificate. `checker` reads it, and docs/certificates.md gives the format."""

import json
import zipfile
from collections.abc import Sequence
from typing import IO, Any, NamedTuple

from saitan.certificates.checker.archive import FORMAT, MAX_MANIFEST, unpacks_to_too_much
from saitan.models.puzzle import Puzzle
from saitan.models.reduction import Facts
from saitan.solvers.engine import Evidence
from saitan.version import __version__

COMPRESSION_LEVEL = 4
# Estimates may hold long runs of one number. At this level even those compress by less than 250 to
# 1, so they stay inside the checker's limit on the compression ratio.
LEVEL_FOR_ESTIMATES = 1


class Claim(NamedTuple):
    """What a certificate asserts, and what its evidence must prove."""

    puzzle: Puzzle[Any]
    length: int | None
    plan: Sequence[str] | None
    traps: Sequence[Facts]
    cost: int | None = None
    """The plan's cost. It is written only for a puzzle with costs."""


class TooLargeError(Exception):
    """The checker would refuse this certificate."""


def write(file: IO[bytes], claim: Claim, evidence: Evidence) -> None:
    manifest = json.dumps(_manifest(claim, evidence), separators=(",", ":")).encode()
    if len(manifest) > MAX_MANIFEST:
        raise TooLargeError(f"the puzzle and its plan pass {MAX_MANIFEST // 2**20} MB")
    level = LEVEL_FOR_ESTIMATES if evidence.kind == "estimates" else COMPRESSION_LEVEL
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=level) as archive:
        with archive.open("certificate.json", "w") as member:
            member.write(manifest)
        for name, pieces in evidence.members.items():
            with archive.open(name, "w", force_zip64=True) as member:
                for piece in pieces:
                    member.write(piece)
            if unpacks_to_too_much(archive.getinfo(name)):
                raise TooLargeError(f"{name} would unpack to more than the checker reads")
    file.flush()


def _manifest(claim: Claim, evidence: Evidence) -> dict[str, Any]:
    manifest = {
        "format": FORMAT,
        "written_by": f"saitan {__version__}",
        "name": claim.puzzle.name,
        "puzzle": claim.puzzle.source,
        "length": claim.length,
        "plan": claim.plan,
        "traps": [_by_name(claim.puzzle, trap) for trap in claim.traps],
        "evidence": {"kind": evidence.kind, **evidence.keys},
    }
    if claim.puzzle.has_costs:
        manifest["cost"] = claim.cost
    return manifest


def _by_name(puzzle: Puzzle[Any], trap: Facts) -> dict[str, list[str]]:
    named = {}
    for variable, dead in zip(puzzle.task.variables, trap, strict=True):
        if dead:
            named[variable.name] = [variable.values[x] for x in sorted(dead)]
    return named
