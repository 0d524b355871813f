"""Get the evidence for a certificate, and keep it as a finished archive until the run ends."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from saitan.certificates.kinds import KINDS
from saitan.models import disk
from saitan.models.errors import InternalError
from saitan.processes.stops import Cause, LimitReachedError, Stop
from saitan.processes.supervisor import Supervisor
from saitan.proving.ledger import Ledger
from saitan.proving.lineup import evidence_kind
from saitan.solvers.engine import Evidence

if TYPE_CHECKING:  # the writer is loaded only by a run that needs it
    from saitan.certificates.writer import Claim


class NotWrittenError(Exception):
    """The answer stands, but there is no certificate of it."""


def smallest_evidence(ledger: Ledger) -> Evidence | None:
    """The smallest evidence at hand: an engine's, an obstacle, or a plan that costs nothing."""
    in_hand = list(ledger.evidence)
    if ledger.obstacle is not None:
        in_hand.append(Evidence("reduction" if ledger.reduction else "obstacle"))
    if ledger.cost == 0:
        in_hand.append(Evidence("none"))
    return min(in_hand, key=lambda evidence: list(KINDS).index(evidence.kind), default=None)


def claim_in(ledger: Ledger, kind: str) -> "Claim":
    """What a certificate of the ledger's verdict asserts, with evidence of this kind."""
    from saitan.certificates.writer import claim_about

    traps = ledger.reduction.traps if ledger.reduction else ()
    return claim_about(ledger.puzzle, kind, ledger.plan, ledger.cost, traps)


class ArchiveBuilder:
    """Builds the certificate in a temporary file.

    Evidence is written as soon as an engine gives it, so that a later limit does not lose it.
    """

    def __init__(self, ledger: Ledger, supervisor: Supervisor, folder: Path) -> None:
        self.ledger = ledger
        self.supervisor = supervisor
        self.folder = folder
        self.file: IO[bytes] | None = None
        self.kind: str | None = None
        """The kind of evidence that was tried last. If writing it failed, `file` is unchanged."""
        self.failure = "no engine gave its evidence within the limits"

    def close(self) -> None:
        if self.file is not None:
            self.file.close()

    def write_smallest_evidence(self) -> None:
        """Write the smallest evidence received so far. The limits do not interrupt this."""
        evidence = smallest_evidence(self.ledger)
        if evidence is not None and evidence.kind != self.kind:
            self._write(evidence, to_the_end=True)

    def finished(self, may_work: bool) -> IO[bytes]:
        """The finished archive, rewound. With `may_work`, CP-SAT may be run to get evidence."""
        if not self.ledger.is_decided:
            raise NotWrittenError("nothing was proved")
        self.write_smallest_evidence()
        kinds = {evidence_kind(name, self.ledger.puzzle) for name in self.ledger.provers}
        if self.file is None and may_work and "lrat" in kinds:
            try:
                with self._refutation() as evidence:
                    self._write(evidence, to_the_end=False)
            except LimitReachedError as error:
                raise NotWrittenError(str(error.stop)) from None
            except OSError as error:
                raise NotWrittenError(f"{error.filename}: {disk.cause(error)}") from None
        if self.file is None:
            raise NotWrittenError(self.failure)
        self.file.seek(0)
        return self.file

    def _write(self, evidence: Evidence, to_the_end: bool) -> None:
        from saitan.certificates import writer

        def write(file: IO[bytes]) -> None:
            writer.write(file, claim_in(self.ledger, evidence.kind), evidence)

        try:
            with ExitStack() as unless_written:
                file = unless_written.enter_context(tempfile.TemporaryFile(dir=self.folder))
                self.supervisor.do("certificate", partial(write, file), to_the_end=to_the_end)
                unless_written.pop_all()
        except OSError as error:
            self.failure = f"cannot write it: {disk.cause(error)}"
        except writer.TooLargeError as error:
            self.failure = str(error)
        else:
            self.close()
            self.file = file
        self.kind = evidence.kind

    @contextmanager
    def _refutation(self) -> Iterator[Evidence]:
        """Have CP-SAT refute the checker's formula, since the engine's proof is not checkable."""
        from saitan.certificates import refuting
        from saitan.solvers.bounded.cpsat import lrat

        assert self.ledger.reduction
        task = self.ledger.reduction.task
        horizon = refuting.horizon_to_refute(task, self.ledger.length)
        with lrat.reserved(self._wait_for_another_run) as proof:
            self.supervisor.progress(
                "certificate", f"refuting horizon {horizon} again, with a proof"
            )
            try:
                refuted = self._refuted(f"{refuting.__name__}:refute", (task, horizon))
            except (NotWrittenError, InternalError):
                disk.expect_room(proof.parent)  # CP-SAT then dies, or leaves its proof cut short
                raise
            finally:
                self.supervisor.stop_all()  # or CP-SAT could recreate the removed files
            yield refuting.evidence(refuted, proof)

    def _refuted(self, target: str, job: object) -> Any:
        *answers, ended = self.supervisor.stream("certificate", target, job)
        if ended.stop:
            raise NotWrittenError(f"while CP-SAT wrote its proof, {ended.stop}")
        return answers[0]

    def _wait_for_another_run(self) -> None:
        self.supervisor.progress("certificate", "waiting for another run to finish its LRAT proof")
        if time.monotonic() > self.supervisor.limits.deadline:
            raise LimitReachedError(Stop(Cause.TIME_LIMIT))
