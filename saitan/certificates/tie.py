"""Tie a certificate to its puzzle. The checker proves something of a Task, and knows no puzzle.

The puzzle is built from the keys in the manifest. The certificate's Task must be that puzzle's, the
plan must solve the puzzle by its plain rules, and the Task must pass an audit against them.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from saitan.certificates import counts, invariant, old_formats, users_rules
from saitan.certificates.checker import judge
from saitan.certificates.checker.archive import Archive
from saitan.certificates.checker.certificate import FORMAT, NEED_THE_RULES, Certificate
from saitan.certificates.checker.rejection import Refused, Rejected, require
from saitan.certificates.differences import difference
from saitan.certificates.task_data import for_the_checker
from saitan.certificates.walk import Walk
from saitan.models.errors import InputError, InternalError, listing
from saitan.models.families.function_puzzle.rules import FunctionRules
from saitan.models.formats import fields
from saitan.models.keys import from_keys
from saitan.models.puzzle import Puzzle
from saitan.models.replay import task_audit


class Proved(NamedTuple):
    length: int | None
    cost: int | None
    kind: str
    digest: str | None
    """Of the Task, unless the evidence is about the plain rules."""


def confirm(
    archive: Archive, wanted: Puzzle[Any] | None, on_puzzle: Callable[[Puzzle[Any]], None]
) -> Proved:
    """Raise Rejected unless the certificate proves its claim, and is about `wanted` if given.

    `on_puzzle` is called with the certificate's own puzzle, as soon as that is read.
    """
    manifest = archive.json("certificate.json")
    version = manifest["format"]
    if type(version) is not int or version not in (*old_formats.OLD_FORMATS, FORMAT):
        raise Refused(f"this release reads certificates of formats 1 to {FORMAT} only")
    if manifest["puzzle"] is None:
        return _proved_of_functions(archive, manifest, wanted, on_puzzle)
    try:
        puzzle: Puzzle[Any] = from_keys(manifest["puzzle"])
        puzzle.about = fields.about(manifest.get("about", ""))
        puzzle.name = fields.printable(manifest["name"])
    except InputError as error:
        raise Rejected(f"its puzzle does not load: {error}") from None
    on_puzzle(puzzle)
    if version != FORMAT:
        manifest = old_formats.with_its_cost(manifest, puzzle)
    try:
        if wanted is not None:
            has_other_keys = _require_the_same(puzzle, wanted)
            if wanted.plain.users_functions:
                manifest, puzzle = _on_users_rules(manifest, puzzle, wanted)
            elif has_other_keys:
                task_audit.survey(wanted)
        return _proved(archive, manifest, puzzle)
    except InputError as error:
        raise Refused(str(error)) from None
    except InternalError as error:
        raise Rejected(f"the audit failed: {error}") from None


def _proved_of_functions(
    archive: Archive,
    manifest: dict[str, Any],
    wanted: Puzzle[Any] | None,
    on_puzzle: Callable[[Puzzle[Any]], None],
) -> Proved:
    if wanted is None:
        raise Refused(
            "it is about a puzzle from saitan.from_rules, and holds no code, so the check needs "
            "that puzzle: call saitan.check(path, puzzle=yours)"
        )
    if not isinstance(wanted.plain, FunctionRules):
        raise Rejected(f"it is not a proof about {wanted.name}, but about one from from_rules")
    wanted.plain.moves(wanted.plain.start)  # raises InputError if the functions are faulty
    on_puzzle(wanted)
    counts.confirm(wanted.plain, manifest, archive.tick)
    return Proved(manifest["length"], manifest["cost"], "counts", None)


def _require_the_same(puzzle: Puzzle[Any], wanted: Puzzle[Any]) -> bool:
    """Two puzzles are the same if their keys are, or else their Tasks. True if the keys differ."""
    not_yours = f"it is not a proof about {wanted.name}"
    require(wanted.has_task, f"{not_yours}, which is given by functions and not by actions")
    keys = puzzle.keys_unlike(wanted)
    if not keys:
        return False
    found = difference(for_the_checker(puzzle.task), for_the_checker(wanted.task), "yours")
    if found is None:
        return True
    if "kind" in keys:
        raise Rejected(f"{not_yours}: it is of the kind {puzzle.source['kind']}, and {found}")
    raise Rejected(f"{not_yours}: they differ in {listing(keys, len(keys))}; {found}")


def _on_users_rules(
    manifest: dict[str, Any], puzzle: Puzzle[Any], wanted: Puzzle[Any]
) -> tuple[dict[str, Any], Puzzle[Any]]:
    users = users_rules.numbered_like(puzzle, wanted)
    if (plan := manifest["plan"]) is None:
        return manifest, users
    _replay(puzzle, plan, manifest["length"], manifest["cost"])
    return manifest | {"plan": users_rules.same_plan(puzzle, plan, users)}, users


def _proved(archive: Archive, manifest: dict[str, Any], puzzle: Puzzle[Any]) -> Proved:
    length, cost, plan = manifest["length"], manifest["cost"], manifest["plan"]
    kind = manifest["evidence"]["kind"]
    if length is None:
        require(cost is None, "a cost is claimed, and no solution")
    else:
        require(type(length) is int, "the length must be a count")
        require(type(cost) is int, "the cost must be a whole number")
    if plan is not None:
        _replay(puzzle, plan, length, cost)
    if cost != 0:
        require(not puzzle.plain.solved(puzzle.plain.start), "the start is already solved")
    if kind in NEED_THE_RULES:
        _confirm_by_the_family(puzzle, manifest["evidence"], length, cost)
        return Proved(length, cost, kind, None)

    if manifest["format"] == FORMAT:
        certificate = Certificate.read(archive, manifest)
        task = for_the_checker(puzzle.task)
        if certificate.task != task:
            found = difference(certificate.task, task, "the puzzle") or "the order differs"
            raise Rejected(f"its Task is not its puzzle's: {found}")
    else:
        certificate = old_formats.converted(archive, manifest, puzzle)
    judge.confirm(certificate)
    if cost == 0:  # a free plan is its own proof, whatever the file calls its evidence
        return Proved(length, cost, "none", certificate.digest)
    _audit(certificate, puzzle, kind)
    return Proved(length, cost, kind, certificate.digest)


def _replay(puzzle: Puzzle[Any], plan: Any, length: int, cost: int) -> None:
    """The plan must have the length and cost claimed, and lead to the goal by the plain rules."""
    require(type(plan) is list and len(plan) == length, "the plan is not of the length claimed")
    position = puzzle.plain.start
    for number, move in enumerate(plan, 1):
        results = (after for name, after in puzzle.plain.moves(position) if name == move)
        position = next(results, None)
        require(position is not None, f"move {number} of the plan is illegal")
    require(puzzle.plain.solved(position), "the plan does not reach the goal")
    true_cost = sum(map(puzzle.plain.cost, plan))
    require(true_cost == cost, f"the plan costs {true_cost}, not {cost}")


def _confirm_by_the_family(
    puzzle: Puzzle[Any], evidence: Any, length: int | None, cost: int | None
) -> None:
    if evidence["kind"] == "obstacle":  # the family's own short argument, such as parity
        require(puzzle.plain.obstacle(), "the puzzle's rules show no such obstacle")
        require(length is None, f"the evidence shows a lower bound of {math.inf}, not {cost}")
    else:
        require(evidence["kind"] == "invariant", "such evidence is only for a puzzle of functions")
        optimum = invariant.optimum(puzzle, evidence["states"])
        require(length == cost == optimum, "the length claimed is not 2^n-1")


def _audit(certificate: Certificate, puzzle: Puzzle[Any], kind: str) -> None:
    """A move that the Task lacks, or that costs too much in it, would give a false lower bound."""
    task_audit.probe_traps(puzzle, certificate.reduction.dead)
    if kind == "layers":
        task_audit.compare_moves(puzzle, puzzle.plain.start)
        Walk(certificate, puzzle).run()
        if not puzzle.plain.users_functions:
            return
    task_audit.survey(puzzle)
    if certificate.cost is not None:
        task_audit.replay(puzzle, certificate.manifest["plan"])
