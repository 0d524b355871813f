"""Convert a certificate of format 1 or 2, so that the one checker reads it.

Format 1 is a subset of format 2. Neither holds a Task, so the puzzle's own is put in. Nothing here
is trusted: a mistake can only make the checker reject.
"""

import io
from typing import Any

from saitan.certificates.checker.archive import Archive
from saitan.certificates.checker.certificate import Certificate
from saitan.certificates.checker.rejection import require
from saitan.certificates.plans import actions_for
from saitan.certificates.steps import SIDES, with_steps
from saitan.certificates.task_data import for_the_checker, task_json
from saitan.models.puzzle import Puzzle

OLD_FORMATS = (1, 2)


def with_its_cost(manifest: dict[str, Any], puzzle: Puzzle[Any]) -> dict[str, Any]:
    """These formats have the key `cost` only if the puzzle has costs."""
    if puzzle.has_costs:
        require("cost" in manifest, "the puzzle has costs, and no cost is claimed")
        return manifest
    require("cost" not in manifest, "a cost is claimed, and the puzzle has no costs")
    return manifest | {"cost": manifest["length"]}


def converted(archive: Archive, manifest: dict[str, Any], puzzle: Puzzle[Any]) -> Certificate:
    """The manifest has its cost, and its plan has been replayed on the plain rules."""
    plan = manifest["plan"]
    manifest = manifest | {
        "actions": None if plan is None else actions_for(puzzle, plan),
        "evidence": {**manifest["evidence"], "symmetries": []},
    }
    task = for_the_checker(puzzle.task)
    members = _WithNewMembers(archive, {"task.json": b"".join(task_json(task))})
    certificate = Certificate(members, manifest, task)
    evidence = certificate.evidence
    if evidence["kind"] == "layers" and task.at_rest:
        old = {f"{side}.bin": archive.open(f"{side}.bin").read() for side in SIDES}
        sizes, new = with_steps(certificate.reduction.task, evidence, old, archive.tick)
        evidence |= sizes
        members.new |= new
    return certificate


class _WithNewMembers(Archive):
    def __init__(self, old: Archive, new: dict[str, bytes]) -> None:
        super().__init__(old.zipped, old.tick, old.memory_mb)
        self.new = new

    def open(self, name: str) -> io.BufferedIOBase:
        return io.BytesIO(self.new[name]) if name in self.new else super().open(name)

    def size(self, name: str) -> int:
        return len(self.new[name]) if name in self.new else super().size(name)
