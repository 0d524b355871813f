"""Re-check a certificate, with no solver and with no code from the search or the reduction."""

import math
import struct
import zipfile
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from saitan.certificates.checker import archive, invariant, layers, refutation
from saitan.certificates.checker.justification import Rejected, justify, require
from saitan.models.catalog import from_keys
from saitan.models.errors import InputError, at, quoted
from saitan.models.puzzle import Puzzle
from saitan.models.reading import fields
from saitan.output.data import as_json
from saitan.running.limits import Limits, Progress, silent

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError, struct.error)
_MALFORMED = (LookupError, TypeError, ValueError, AttributeError, RecursionError, OverflowError)


@dataclass(frozen=True)
class Check:
    """The name is only the archive's word. The start, the goal and the rules were checked."""

    accepted: bool = False
    puzzle: str | None = None
    length: int | None = None
    """The proved optimum; None if the puzzle is unsolvable or the certificate rejected."""
    status: str | None = None
    """`optimal` or `unsolvable`, once accepted."""
    evidence: str | None = None
    reason: str | None = None
    """Why it was rejected."""
    start: str | None = None
    goal: str | None = None
    rules: str | None = None

    def to_json(self) -> dict[str, Any]:
        return as_json(self)


def check(
    path: str | Path, *, memory_limit: float | None = None, progress: Progress = silent
) -> Check:
    """Accept or reject a certificate. Raises InputError if it is unreadable or past a limit."""
    limits, found = Limits(None, memory_limit), Check()
    with at(path):
        try:
            with archive.opened(path, limits, progress) as opened:
                manifest = opened.manifest()
                puzzle = _puzzle(manifest)
                start, goal = puzzle.diagram(puzzle.start), puzzle.goal_diagram()
                found = Check(puzzle=puzzle.name, start=start, goal=goal, rules=puzzle.rules)
                length = _established(opened, manifest, puzzle)
        except InputError:
            raise
        except Rejected as error:
            return replace(found, reason=str(error))
        except _DAMAGE as error:
            return replace(found, reason=f"the file is damaged, cut short or no archive: {error}")
        except _MALFORMED as error:
            return replace(found, reason=f"it is malformed: {quoted(error)}")
    status = "unsolvable" if length is None else "optimal"
    kind = "none" if length == 0 else manifest["evidence"]["kind"]
    return replace(found, accepted=True, length=length, status=status, evidence=kind)


def _puzzle(manifest: dict[str, Any]) -> Puzzle[Any]:
    try:
        puzzle = from_keys(manifest["puzzle"], None)
        puzzle.name = fields.printable(manifest["name"])
    except InputError as error:
        raise Rejected(f"its puzzle does not load: {error}") from None
    return puzzle


def _established(
    opened: archive.Archive, manifest: dict[str, Any], puzzle: Puzzle[Any]
) -> int | None:
    length, plan, evidence = manifest["length"], manifest["plan"], manifest["evidence"]
    require(length is None or type(length) is int, "the length must be a count")
    if plan is not None:
        require(type(plan) is list and len(plan) == length, "the plan is not of the length claimed")
        position = puzzle.start
        for number, move in enumerate(plan, 1):
            position = next(
                (to for name, to in opened.moves(puzzle, position) if name == move), None
            )
            require(position is not None, f"move {number} of the plan is illegal")
            opened.tick("moves", number)
        require(puzzle.solved(position), "the plan does not reach the goal")
    if evidence["kind"] == "invariant":
        require(length == invariant.optimum(evidence, puzzle), "the length claimed is not 2^n-1")
    elif plan != []:  # nothing is shorter than no move
        require(length is None or plan is not None, "there is no plan")
        require(not puzzle.solved(puzzle.start), "the start is already solved")
        bound = _lower_bound(opened, manifest, puzzle)
        claim = "that there is no solution" if length is None else f"{length}"
        proved = bound == (math.inf if length is None else length)
        require(proved, f"the evidence shows a lower bound of {bound}, not {claim}")
    return length  # type: ignore[no-any-return]


def _lower_bound(opened: archive.Archive, manifest: dict[str, Any], puzzle: Puzzle[Any]) -> float:
    evidence = manifest["evidence"]
    if evidence["kind"] == "obstacle":
        require(puzzle.obstacle(), "the puzzle's rules show no such obstacle")
        return math.inf
    variables, traps = puzzle.task.variables, list[list[set[int]]]()
    require(len(manifest["traps"]) <= len(puzzle.task.actions) + 2, "there are idle traps")
    for named in manifest["traps"]:
        opened.tick("traps", len(traps))
        require(named.keys() <= {name for name, _ in variables}, "a trap is not this puzzle's")
        traps.append([set(map(values.index, named.get(name, ()))) for name, values in variables])
    justified = justify(puzzle.task, traps)
    justified.probe(puzzle, opened.moves)
    if evidence["kind"] == "reduction":
        return 0 if all(justified.task.goal.values()) else math.inf
    if evidence["kind"] == "layers":
        return layers.lower_bound(opened, evidence, puzzle, justified)
    require(evidence["kind"] == "lrat", "the kind of evidence is unknown")
    return refutation.lower_bound(opened, evidence, justified.task)
