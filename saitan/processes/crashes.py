"""Whose fault an engine's exception was: the disk's, the user's own code's, or Saitan's."""

import traceback

from saitan.models import disk
from saitan.processes.stops import Cause, Stop
from saitan.solvers.bounded.user_errors import users_error
from saitan.solvers.settings import Settings


def cause_of(error: BaseException, settings: Settings | None) -> Stop:
    """Only an engine that runs the user's code is given settings that hold it."""
    if isinstance(error, OSError) and disk.is_full(error):
        return Stop(Cause.FULL_DISK, disk.cause(error))
    if settings is not None and settings.users_code:
        at_their_line = users_error(error, [code.lines for code in settings.users_code])
        if at_their_line is not None:
            return Stop(Cause.USERS_ERROR, at_their_line)
        classes = settings.model_spec.users_classes
        if classes:  # one has returned something that cannot be used, such as None for a literal
            return Stop(Cause.USERS_ERROR, f"with {' and '.join(classes)}: {_described(error)}")
    return Stop(Cause.CRASH, f"crashed: {_described(error)}")


def _described(error: BaseException) -> str:
    """The error, with the last place outside OR-Tools that it passed."""
    frames = traceback.extract_tb(error.__traceback__)
    outside = [frame for frame in frames if "ortools" not in frame.filename]
    place = (outside or frames)[-1]
    return f"{type(error).__name__}: {error} (in {place.name}, line {place.lineno})"
