"""Check a certificate, with no solver and with no code from the search or the reduction.

A certificate claims that the shortest solution of a puzzle has some length, or that there is none.
Its plan, replayed on the plain rules, shows that so many moves are enough. Its evidence gives a
lower bound, which shows that fewer are not. The claim stands if the two agree.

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
def opened(path: str | Path, tick: archive.Tick) -> Iterator[Claim]:
    """The claim in a file, not yet checked. Inside the block, any flaw in the file is Rejected.

    An InputError passes through: the file is unreadable or past a limit, and was not judged.
    """
    try:
        with archive.opened(path, tick) as members:
            yield Claim(members)
    except InputError:
        raise
    except _DAMAGE as error:
        raise Rejected(f"the file is damaged, cut short or no archive: {error}") from None
    except _MALFORMED as error:
        raise Rejected(f"it is malformed: {quoted(error)}") from None


def confirm(claim: Claim) -> None:
    """Raise Rejected unless the plan and the evidence together prove the claim."""
    claims_unsolvable = claim.length is None
    require(claims_unsolvable or type(claim.length) is int, "the length must be a count")
    if claim.plan is not None:
        _replay(claim)

    kind = kinds.named(claim.evidence["kind"])
    if kind.needs_plan:
        if claim.plan == []:
            return  # Nothing is shorter than no move, whatever the evidence is called.
        require(claims_unsolvable or claim.plan is not None, "there is no plan")
        require(not claim.puzzle.solved(claim.puzzle.start), "the start is already solved")

    bound = kind.lower_bound(claim)
    needed = math.inf if claims_unsolvable else claim.length
    if bound != needed:
        claimed = "that there is no solution" if claims_unsolvable else claim.length
        raise Rejected(f"the evidence shows a lower bound of {bound}, not {claimed}")


def _replay(claim: Claim) -> None:
    """The plan must have the length claimed, and lead to the goal by the plain rules."""
    plan = claim.plan
    has_the_length = type(plan) is list and len(plan) == claim.length
    require(has_the_length, "the plan is not of the length claimed")
    position = claim.puzzle.start
    for number, move in enumerate(plan, 1):
        results = (after for name, after in claim.moves(position) if name == move)
        position = next(results, None)
        require(position is not None, f"move {number} of the plan is illegal")
        claim.tick("moves", number)
    require(claim.puzzle.solved(position), "the plan does not reach the goal")
