"""Classify an engine's exception: a full disk, an error in the user's code, or a bug in Saitan."""

import traceback

from saitan.models import disk
from saitan.processes.stops import Cause, Stop
from saitan.solvers.bounded.user_errors import users_error
from saitan.solvers.settings import Settings


def cause_of(error: BaseException, settings: Settings | None) -> Stop:
    """Why the engine stopped. `settings` holds user code only if this engine runs that code."""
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
    """The error as text, with the innermost frame of its traceback that is outside OR-Tools."""
    frames = traceback.extract_tb(error.__traceback__)
    outside = [frame for frame in frames if "ortools" not in frame.filename]
    place = (outside or frames)[-1]
    return f"{type(error).__name__}: {error} (in {place.name}, line {place.lineno})"
