"""Check a certificate, with no solver and with no code from the search or the reduction.

A certificate claims that the cheapest solution of a puzzle has some cost, or that there is none.
Unless the puzzle has costs, every move costs 1. The plan, replayed on the plain rules, shows that
this cost is enough. The evidence gives a lower bound, which shows that less is not. The claim
stands if the two agree.

Read `confirm` below first, then `kinds`, which leads to the check of each kind of evidence.
"""

import math
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from saitan.certificates.checker import archive, kinds
from saitan.certificates.checker.claim import Claim
from saitan.certificates.checker.rejection import Rejected, require
from saitan.models.errors import InputError, quoted

# What reading a broken archive raises, and what using a manifest of the wrong shape raises.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError, struct.error)
_MALFORMED = (LookupError, TypeError, ValueError, AttributeError, RecursionError, OverflowError)


@contextmanager
def opened(path: str | Path, tick: archive.Tick, memory_mb: float = math.inf) -> Iterator[Claim]:
    """The claim in a file, not yet checked. Inside the block, any flaw in the file is Rejected.

    An InputError passes through: the file is unreadable or past a limit, and was not judged.
    """
    try:
        with archive.opened(path, tick, memory_mb) as members:
            yield Claim(members)
    except InputError:
        raise
    except _DAMAGE as error:
        raise Rejected(f"the file is damaged, cut short or no archive: {error}") from None
    except _MALFORMED as error:
        raise Rejected(f"it is malformed: {quoted(error)}") from None


def confirm(claim: Claim) -> None:
    """Raise Rejected unless the plan and the evidence together prove the claim."""
    kind = kinds.named(claim.evidence["kind"])
    _check_numbers(claim)
    claims_unsolvable = claim.length is None
    if claim.plan is not None:
        _replay(claim)

    if kind.needs_plan:
        require(claims_unsolvable or claim.plan is not None, "there is no plan")
        if claim.cost == 0:
            return  # Nothing is cheaper than a free plan, whatever the evidence is called.
        require(
            not claim.puzzle.plain.solved(claim.puzzle.plain.start), "the start is already solved"
        )
    if claim.puzzle.has_costs and not claims_unsolvable:
        require(kind.knows_costs, "the evidence counts moves, so it shows no plan to be cheapest")

    bound = kind.lower_bound(claim)
    needed = math.inf if claims_unsolvable else claim.cost
    if bound != needed:
        claimed = "that there is no solution" if claims_unsolvable else claim.cost
        raise Rejected(f"the evidence shows a lower bound of {bound}, not {claimed}")


def _check_numbers(claim: Claim) -> None:
    """The length and the cost must suit the puzzle and each other."""
    manifest = claim.manifest
    if claim.puzzle.has_costs:
        require("cost" in manifest, "the puzzle has costs, and no cost is claimed")
    else:
        require("cost" not in manifest, "a cost is claimed, and the puzzle has no costs")
    if claim.length is None:
        require(claim.cost is None, "a cost is claimed, and no solution")
    else:
        require(type(claim.length) is int, "the length must be a count")
        require(type(claim.cost) is int, "the cost must be a whole number")


def _replay(claim: Claim) -> None:
    """The plan must have the length and cost claimed, and lead to the goal by the plain rules."""
    plan = claim.plan
    has_the_length = type(plan) is list and len(plan) == claim.length
    require(has_the_length, "the plan is not of the length claimed")
    position = claim.puzzle.plain.start
    cost = 0
    for number, move in enumerate(plan, 1):
        results = (after for name, after in claim.moves(position) if name == move)
        position = next(results, None)
        require(position is not None, f"move {number} of the plan is illegal")
        cost += claim.puzzle.plain.cost(move)
        claim.tick("moves", number)
    require(claim.puzzle.plain.solved(position), "the plan does not reach the goal")
    require(cost == claim.cost, f"the plan costs {cost}, not {claim.cost}")
