"""The time, memory and cores that one request may use."""

import math
import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache

import psutil

from saitan.models.argument_types import expect_types
from saitan.models.errors import InputError

MB = 2**20
DEFAULT_MEMORY_MB = 4096

Progress = Callable[[str, str], None]
"""Called with a source (an engine, a phase, `note` or `answer`) and a line of text."""


def silent(who: str, text: str) -> None:
    """The Progress that shows nothing."""


def check_limits(time_limit: float | None, memory_limit: float | None) -> None:
    expect_types(time_limit=time_limit, memory_limit=memory_limit)
    for name, value in (("time", time_limit), ("memory", memory_limit)):
        if value is not None and not value > 0:
            raise InputError(f"the {name} limit must be above 0, not {value}")


class Limits:
    """The limits of one request. Its clock starts at construction. None means the default."""

    def __init__(
        self, time_limit: float | None, memory_limit: float | None, cores: int | None = None
    ) -> None:
        check_limits(time_limit, memory_limit)
        self.deadline = time.monotonic() + (time_limit or math.inf)
        self.engines_grace = 0.0
        """Seconds past the deadline before engines are killed, if they stop by themselves."""
        self.cores = cores or usable_cores()
        self.memory_mb: float = memory_limit or min(DEFAULT_MEMORY_MB, installed_memory_mb() // 2)

    @property
    def usable_memory_mb(self) -> float:
        """The limit, or the machine's memory if that is less. Engines size their tables by it."""
        return min(self.memory_mb, installed_memory_mb())


@cache
def installed_memory_mb() -> int:
    return int(psutil.virtual_memory().total // MB)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def resident(pid: int) -> int:
    """The bytes of memory that a process holds, or 0 if it is gone."""
    with suppress(psutil.Error):
        return int(process_of(pid).memory_info().rss)
    return 0


@lru_cache(maxsize=64)
def process_of(pid: int) -> psutil.Process:
    """A cached psutil handle. A batch polls 1,000 times a second, and a new handle is slow."""
    return psutil.Process(pid)
