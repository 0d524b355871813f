"""Where the compiled kernels are kept, and whether a search will find its own there.

This imports no Numba, so the process that starts a search can ask, and show the wait as progress.
"""

import hashlib
import os
import sys
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import platformdirs

COMPILED = ("bfs:run", "astar.engine:run", "census.of_a_task:run")  # what imports kernels
SWITCHES = ("NUMBA_BOUNDSCHECK", "NUMBA_DISABLE_JIT")


@cache
def folder() -> Path | None:
    """A folder for exactly these sources and switches. None if it cannot be written.

    Numba notices an edit only in a kernel's own file, and not in the functions that it calls.
    """
    numba = find_spec("numba")
    assert numba and numba.origin
    sources = [Path(numba.origin), *sorted(Path(__file__).with_name("kernels").glob("*.py"))]
    described: list[object] = [sys.version, *map(os.environ.get, SWITCHES)]
    described += [(path.resolve(), path.stat().st_mtime, path.read_bytes()) for path in sources]
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("saitan"))
    path = root / f"kernels-{hashlib.sha256(repr(described).encode()).hexdigest()[:16]}"
    with suppress(OSError):
        path.mkdir(parents=True, exist_ok=True)
    return path if os.access(path, os.W_OK) else None


def has_kernels(target: str) -> bool:
    return target.removeprefix(f"{__package__}.") in COMPILED


def must_compile(target: str) -> bool:
    """Whether importing `module:function` will take seconds, because it compiles kernels."""
    if not has_kernels(target):
        return False
    marker = _marker(target)
    return marker is None or not marker.exists()


def note_compiled(target: str) -> None:
    """Record that a target has been imported, so that its kernels are in the folder."""
    marker = _marker(target)
    if marker is not None:
        with suppress(OSError):
            marker.touch()


def _marker(target: str) -> Path | None:
    """The file whose presence says that a target's kernels have been compiled."""
    path = folder()
    return path and path / target.partition(":")[0]
