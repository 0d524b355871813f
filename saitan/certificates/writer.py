"""Write a certificate. docs/certificate-format.md gives the format."""

import json
import zipfile
from collections.abc import Iterable, Sequence
from typing import IO, Any, NamedTuple

from saitan.certificates.checker import task as checkers
from saitan.certificates.checker.archive import no_tick, unpacks_to_too_much
from saitan.certificates.checker.certificate import FORMAT, NEED_THE_RULES
from saitan.certificates.checker.justification import justify
from saitan.certificates.plans import actions_for
from saitan.certificates.task_data import for_the_checker, task_json
from saitan.models.puzzle import Puzzle
from saitan.models.reduction import Facts
from saitan.solvers.engine import Evidence
from saitan.version import __version__

COMPRESSION_LEVEL = 4
# Estimates may hold long runs of one number. At this level even those compress by less than 250 to
# 1, so they stay inside the checker's limit on the compression ratio.
LEVEL_FOR_ESTIMATES = 1


class Claim(NamedTuple):
    """What a certificate asserts. It is plain data, so another process can write it."""

    manifest: dict[str, Any]
    """Every key but `evidence`."""
    task: checkers.Task | None
    """None if the evidence is about the plain rules."""
    traps: Sequence[Facts]


class TooLargeError(Exception):
    """The checker would refuse this certificate."""


def claim_about(
    puzzle: Puzzle[Any],
    kind: str,
    plan: Sequence[str] | None,
    cost: int | None,
    traps: Sequence[Facts],
) -> Claim:
    """The claim for evidence of this kind. A cost with no plan is a length too long to list."""
    has_task = puzzle.has_task and kind not in NEED_THE_RULES
    manifest = {
        "format": FORMAT,
        "written_by": f"saitan {__version__}",
        "name": puzzle.public_name,
        "about": puzzle.about,
        "puzzle": puzzle.source if puzzle.has_task else None,
        "length": cost if plan is None else len(plan),
        "cost": cost,
        "plan": plan,
        "actions": actions_for(puzzle, plan) if has_task and plan is not None else None,
        "traps": [_by_name(puzzle, trap) for trap in traps],
    }
    return Claim(manifest, for_the_checker(puzzle.task) if has_task else None, traps)


def write(file: IO[bytes], claim: Claim, evidence: Evidence) -> None:
    members: dict[str, Iterable[bytes]] = {}
    if claim.task is not None:
        members["task.json"] = task_json(claim.task)
        if evidence.kind == "layers" and claim.task.at_rest:
            evidence = _with_steps(justify(claim.task, claim.traps).task, evidence)
    manifest = claim.manifest | {"evidence": {"kind": evidence.kind, **evidence.keys}}
    members = {"certificate.json": [json.dumps(manifest, separators=(",", ":")).encode()]} | members
    level = LEVEL_FOR_ESTIMATES if evidence.kind == "estimates" else COMPRESSION_LEVEL
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=level) as archive:
        for name, pieces in {**members, **evidence.members}.items():
            with archive.open(name, "w", force_zip64=not name.endswith(".json")) as member:
                for piece in pieces:
                    member.write(piece)
            if unpacks_to_too_much(archive.getinfo(name)):
                raise TooLargeError(f"{name} would unpack to more than the checker reads")
    file.flush()


def _with_steps(task: checkers.Task, layers: Evidence) -> Evidence:
    from saitan.certificates.steps import with_steps  # few puzzles need it, and it loads NumPy

    whole = {name: b"".join(pieces) for name, pieces in layers.members.items()}
    sizes, members = with_steps(task, layers.keys, whole, no_tick)
    pieces = {name: [data] for name, data in members.items()}
    return Evidence(layers.kind, {**layers.keys, **sizes}, pieces)


def _by_name(puzzle: Puzzle[Any], trap: Facts) -> dict[str, list[str]]:
    named = {}
    for variable, dead in zip(puzzle.task.variables, trap, strict=True):
        if dead:
            named[variable.name] = [variable.values[x] for x in sorted(dead)]
    return named
