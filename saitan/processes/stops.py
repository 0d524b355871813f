"""Why work stopped. Code tests the Cause, and never parses the text that is made from it."""

from enum import Enum
from typing import Any, NamedTuple


class Cause(Enum):
    """Each value is the cause in words. A Stop's detail goes in the braces."""

    TIME_LIMIT = "it reached the time limit{}"
    MEMORY_LIMIT = "it reached the memory limit of {}"
    NO_MEMORY = "it ran out of memory"
    FULL_DISK = "it could not write a temporary file: {}"
    CRASH = "it {}"
    USERS_ERROR = "it crashed in your own code: {}"
    CLUSTER = "the cluster failed: {}"
    INTERRUPT = "it was interrupted"
    GAVE_UP = "it gave up"
    CROSS_CHECK_TIME = "it did not finish in the cross-check time of {}"
    OFF_COURSE = "it was not on course to finish soon"
    HOPELESS = "it was too far behind {}, which ran out of memory"
    NOT_NEEDED = "{} first"
    UNSUITED = "it was left out, since {}"


class Stop(NamedTuple):
    cause: Cause
    detail: str = ""

    def __str__(self) -> str:
        return self.cause.value.format(self.detail)


class LimitReachedError(Exception):
    """A phase of the caller's own process passed a limit, so the whole request ends."""

    def __init__(self, stop: Stop) -> None:
        super().__init__(stop)
        self.stop = stop


class Interrupted(KeyboardInterrupt):
    """Ctrl-C. `result` is what the call would have returned, with the bounds reached so far."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result
