"""What a certificate says. None of it is trusted."""

import hashlib
from functools import cached_property
from typing import Any, Self

from .archive import Archive
from .justification import Facts, Justified, justify
from .rejection import Refused, require
from .task import Task
from .task_reader import read_task

FORMAT = 3
NEED_THE_RULES = ("obstacle", "invariant", "counts")  # these kinds do not argue from a Task


class Certificate:
    """A Task and a manifest, with the archive that holds the larger evidence."""

    def __init__(self, archive: Archive, manifest: dict[str, Any], task: Task) -> None:
        self.archive = archive
        self.tick = archive.tick
        self.manifest = manifest
        self.task = task
        self.cost = manifest["cost"]
        """The optimum that is claimed, or None for "there is no plan"."""
        self.evidence = manifest["evidence"]
        """The `kind`, and that kind's own keys."""

    @classmethod
    def read(cls, archive: Archive, manifest: dict[str, Any]) -> Self:
        if type(manifest["format"]) is not int or manifest["format"] != FORMAT:
            raise Refused(f"this reads format {FORMAT}; `saitan check` reads formats 1 and 2 too")
        if manifest["evidence"]["kind"] in NEED_THE_RULES:
            needed = "`saitan check`" if manifest["puzzle"] else "saitan.check(path, puzzle=yours)"
            raise Refused(f"its evidence is about a puzzle's own rules, so it needs {needed}")
        return cls(archive, manifest, read_task(archive.json("task.json"), archive.tick))

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of task.json."""
        return hashlib.file_digest(self.archive.open("task.json"), "sha256").hexdigest()

    @cached_property
    def reduction(self) -> Justified:
        """Check the traps, and build the smaller Task that the evidence refers to."""
        return justify(self.task, self._traps())

    def _traps(self) -> list[Facts]:
        """The manifest's traps, with numbers in place of names."""
        task = self.task
        # A trap is of use only if it removes an action, so a longer list could only waste time.
        require(len(self.manifest["traps"]) <= len(task.actions) + 2, "there are idle traps")
        variable_names = {variable.name for variable in task.variables}
        traps: list[Facts] = []
        for named in self.manifest["traps"]:
            self.tick("traps", len(traps))
            require(named.keys() <= variable_names, "a trap is not this Task's")
            trap = []
            for name, values in task.variables:
                trap.append({values.index(value) for value in named.get(name, ())})
            traps.append(trap)
        return traps
