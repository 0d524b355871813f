"""A proof's key in the journal: a digest of its puzzle, its settings and their files."""

import hashlib
import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from saitan.jobs.release import RELEASE
from saitan.models.formats.text import is_file
from saitan.models.puzzle import Puzzle
from saitan.solvers.bounded import user_code
from saitan.solvers.bounded.schedules import schedule_text
from saitan.solvers.bounded.user_code import UserCode
from saitan.solvers.settings import Settings
from saitan.version import IMPORTED_AT


class Key(NamedTuple):
    digest: str
    files: Mapping[Path, float]
    """The files of the user's code, each with the time of its last change."""

    @property
    def has_users_code(self) -> bool:
        """Whether the proof ran a user's code. That may read anything, so a digest can be stale."""
        return bool(self.files)

    def files_have_changed(self) -> bool:
        """Whether the user's files were edited since the digest was made, so it may be wrong."""
        return _modification_times(list(self.files)) != self.files


def settings_key(settings: Settings) -> Key | None:
    limits = settings.time_limit, settings.memory_limit, settings.cross_check_time
    described = [
        RELEASE,
        settings.engines,
        settings.only_horizon,
        [None if limit is None else float(limit) for limit in limits],
        settings.steers_the_solver,
        settings.as_written.get("formulation"),
        [row.name for row in settings.model_spec.rules],
        schedule_text(settings.schedule),
        settings.seed,
        settings.params,
        settings.sat_solver,
    ]
    programs = [Path(word) for word in settings.sat_solver if is_file(word)]
    return _key(described, settings.users_code, programs)


def proof_key(puzzle: Puzzle[Any], settings: Key | None, *more: object) -> Key | None:
    """The key of a proof. It depends on the puzzle's content, and not on its name.

    None if the puzzle, or the user's code, cannot be identified by data and files.
    """
    if settings is None or not puzzle.has_task:
        return None
    functions = list(map(user_code.from_object, puzzle.plain.users_functions))
    key = _key([puzzle.source, puzzle.notes, settings.digest, more], functions, [])
    return key and Key(key.digest, {**settings.files, **key.files})


def _key(described: object, code: Sequence[UserCode], programs: Sequence[Path]) -> Key | None:
    if not all(map(_is_known_by_its_name, code)):
        return None
    files = _modification_times([*programs, *(path for each in code for path in each.sources)])
    contents = [hashlib.sha256(path.read_bytes()).hexdigest() for path in files]
    names = [(each.name, _session_of(each, files)) for each in code]
    return Key(digest_of([described, names, contents]), files)


def _is_known_by_its_name(code: UserCode) -> bool:
    """Whether a file and a name identify the code. Several lambdas or closures can share a name."""
    if code.folder is not None:
        return bool(code.sources)
    module = sys.modules.get(getattr(code.code, "__module__", ""))
    return bool(code.sources) and getattr(module, code.name, None) is code.code


def _session_of(code: UserCode, files: Mapping[Path, float]) -> object:
    """An id of this Python session, if it may have imported a file before the file's last edit.

    Code named as `file.py:Name` is read afresh, with the files in its folder, so it is never stale.
    """
    imported = (path for path in code.sources if code.folder not in path.parents)
    if all(files.get(path, 0) < IMPORTED_AT for path in imported):
        return None
    return IMPORTED_AT, id(code.code)


def _modification_times(paths: Sequence[Path]) -> dict[Path, float]:
    return {path: path.stat().st_mtime for path in paths if path.is_file()}


def digest_of(data: object) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()
