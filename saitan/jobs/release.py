"""Identify this release by its version and a digest of its source, so that local edits count."""

import hashlib
import sys
from pathlib import Path

import saitan.version


def _digest_of_the_source() -> str:
    """Hash the loaded package's source.

    The package is found through `sys.modules`, since with an editable install this file may be
    imported into an older release.
    """
    package = Path(sys.modules["saitan"].__path__[0])
    folders = (package, package / "models", package / "solvers")
    files = {file.resolve() for folder in folders for file in folder.rglob("*.py")}
    digests = sorted(hashlib.sha256(file.read_bytes()).digest() for file in files)
    return hashlib.sha256(b"".join(digests)).hexdigest()


# Computed once, so a worker that was upgraded and not restarted reports the code that it runs.
RELEASE = f"{saitan.version.__version__} (source {_digest_of_the_source()[:16]})"


def mismatch(worker: str, theirs: str, ours: str) -> str:
    """The message that refuses a worker with another release."""
    return (
        f"the worker {worker} has another release of Saitan, {theirs}, and not {ours}; "
        "install the same one there, and restart the worker"
    )
