"""Recognise a full disk, which other programs and libraries report as something else."""

import errno
import os
import shutil
import tempfile
from pathlib import Path

FULL = (errno.ENOSPC, errno.EDQUOT)
LEAST_ROOM = 2**16  # bytes; a write that failed may leave a few blocks free


def is_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in FULL


def cause(error: OSError) -> str:
    """Why a write failed, in words."""
    return f"the disk is full ({error.strerror})" if is_full(error) else str(error.strerror)


def expect_room(folder: str | Path) -> None:
    """After another program has failed to write in `folder`, raise OSError if the disk is full."""
    if os.path.isdir(folder) and shutil.disk_usage(folder).free < LEAST_ROOM:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(folder))


def temporary_folder() -> str:
    """As `tempfile.gettempdir`, which says "No such file or directory" when all are full."""
    try:
        return tempfile.gettempdir()
    except FileNotFoundError:
        expect_room(os.environ.get("TMPDIR", "/tmp"))
        raise
