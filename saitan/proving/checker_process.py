"""The checker's process, for an answer that no second method is on course to prove.

An engine keeps no evidence unless a certificate was asked for, since that can slow it down. So the
engine that has the proof runs again here, and its evidence goes to the checker through a temporary
certificate.
"""

import math
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pkgutil import resolve_name
from typing import NamedTuple

from saitan.certificates import refuting, writer
from saitan.certificates.checker import judge
from saitan.certificates.checker.archive import Archive, no_tick
from saitan.certificates.checker.certificate import Certificate
from saitan.certificates.checker.rejection import Refused, Rejected
from saitan.models.errors import InputError, InternalError
from saitan.proving.opinion import Opinion
from saitan.solvers.bounded.cpsat import lrat
from saitan.solvers.engine import ENGINES, Evidence, Job


class Request(NamedTuple):
    claim: writer.Claim
    engine: str
    run: str
    """The engine's generator, as `module:function`."""
    job: Job
    """The engine's Job, with `evidence` set."""
    evidence: Evidence | None
    """None unless the engine has already given its evidence."""


def run(request: Request) -> Iterator[Opinion]:
    yield Opinion(f"getting {request.engine}'s evidence")
    try:
        with tempfile.TemporaryFile() as file:
            with _evidence(request) as evidence:
                writer.write(file, request.claim, evidence)
            del evidence
            yield Opinion(f"checking {request.engine}'s evidence")
            archive = Archive(zipfile.ZipFile(file), no_tick, math.inf)
            judge.confirm(Certificate.read(archive, archive.json("certificate.json")))
    except Rejected as error:
        raise InternalError(f"the checker rejects {request.engine}'s evidence: {error}") from None
    except (Refused, writer.TooLargeError, InputError, OSError) as error:
        yield Opinion(failure=str(error))
    else:
        yield Opinion(is_accepted=True)


@contextmanager
def _evidence(request: Request) -> Iterator[Evidence]:
    if request.evidence is not None:
        yield request.evidence
    elif ENGINES[request.engine].gives == "lrat":
        task = request.job.task
        horizon = refuting.horizon_to_refute(task, request.claim.manifest["length"])
        with lrat.reserved(waiting=lambda: None) as proof:
            (refuted,) = refuting.refute((task, horizon))
            yield refuting.evidence(refuted, proof)
    else:
        yield _by_a_search(request)


def _by_a_search(request: Request) -> Evidence:
    *_, last = resolve_name(request.run)(request.job)
    if last.evidence is None:
        raise Refused(f"{request.engine}'s evidence does not fit in the memory limit")
    evidence: Evidence = last.evidence
    return evidence
