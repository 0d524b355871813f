"""Which Saitan this is. The number alone stays the same when a researcher edits a built-in rule."""

import hashlib
import sys
from pathlib import Path

import saitan.version


def _digest_of_the_source() -> str:
    """Of the loaded package: an editable install may lend this file to an older release."""
    package = Path(sys.modules["saitan"].__path__[0])
    folders = (package, package / "models", package / "solvers")
    files = {file.resolve() for folder in folders for file in folder.rglob("*.py")}
    digests = sorted(hashlib.sha256(file.read_bytes()).digest() for file in files)
    return hashlib.sha256(b"".join(digests)).hexdigest()


# It is read once, so a worker that was upgraded and not restarted still tells what it runs.
RELEASE = f"{saitan.version.__version__} (source {_digest_of_the_source()[:16]})"


def mismatch(worker: str, theirs: str, ours: str) -> str:
    """The words with which a worker is refused."""
    return (
        f"the worker {worker} has another release of Saitan, {theirs}, and not {ours}; "
        "install the same one there, and restart the worker"
    )
