"""A proof in this process, with its certificate if one is wanted."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from saitan.models.errors import InputError
from saitan.models.puzzle import Puzzle
from saitan.output import files
from saitan.processes.stops import Cause, Interrupted, Stop
from saitan.processes.supervisor import Supervisor
from saitan.proving.arguments import unused_options
from saitan.proving.evidence import ArchiveBuilder, NotWrittenError
from saitan.proving.lineup import evidence_kind, first_engines
from saitan.proving.race import Race
from saitan.proving.result import Result
from saitan.solvers.engine import ENGINES
from saitan.solvers.settings import Settings


def check_request(certificate: str | Path, puzzle: Puzzle[Any], settings: Settings) -> None:
    """Refuse now a certificate that could not be made, or that would replace an input."""
    if puzzle.plain.rests_on:
        raise InputError(
            f"{puzzle.name}: a proof that rests on your estimate has no certificate; "
            "leave `estimate` out to get one"
        )
    certifying_engines = sorted(name for name in ENGINES if evidence_kind(name, puzzle))
    if settings.engines and set(certifying_engines).isdisjoint(settings.engines):
        raise InputError(
            f"a certificate of this puzzle needs one of the engines {', '.join(certifying_engines)}"
        )
    files.writable(certificate)
    files.distinct([certificate], [*puzzle.files, *settings.sat_solver])


def prove_here(
    puzzle: Puzzle[Any], settings: Settings, supervisor: Supervisor, certificate: str | Path | None
) -> Result:
    race = Race(puzzle, settings, supervisor)
    race.ledger.notes += unused_options(settings, first_engines(puzzle, settings))
    # The command line's Progress can also show the first answer in full.
    race.on_answer = getattr(supervisor.progress, "first_answer", None)
    if certificate is not None:
        race.archive = ArchiveBuilder(race.ledger, supervisor, Path(certificate).parent)
    with supervisor:
        try:
            return _certified(race.run(), race.archive, certificate, interrupted=False)
        except KeyboardInterrupt:
            race.end(Stop(Cause.INTERRUPT))
            result = _certified(race.ledger.result(), race.archive, certificate, interrupted=True)
            raise Interrupted(result) from None
        finally:
            if race.archive is not None:
                race.archive.close()


def _certified(
    result: Result, archive: ArchiveBuilder | None, path: str | Path | None, interrupted: bool
) -> Result:
    if archive is None or path is None:
        return result
    try:
        return with_certificate(result, archive.finished(may_work=not interrupted), path)
    except NotWrittenError as error:
        return _without_certificate(result, Stop(Cause.INTERRUPT) if interrupted else error)


def with_certificate(result: Result, archive: IO[bytes], path: str | Path) -> Result:
    """Write the certificate to `path`. If that fails, the answer stands and a note says why."""
    try:
        with files.replacing(path) as file:
            shutil.copyfileobj(archive, file)
    except InputError as error:
        return _without_certificate(replace(result, certificate=None), error)
    return replace(result, certificate=str(path))


def _without_certificate(result: Result, cause: object) -> Result:
    return replace(result, notes=(*result.notes, f"no certificate was written: {cause}"))
