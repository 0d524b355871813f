"""The child process that runs one engine. `saitan.running.crew` is the other end of its pipes."""

import os
import pickle
import threading
import traceback
from collections.abc import Callable, Generator, Iterator
from importlib import import_module
from typing import Any, BinaryIO, NamedTuple

from saitan.models.errors import InputError, InternalError


class Ended(NamedTuple):
    """The last message about a piece of work."""

    cause: str = ""
    """Why it stopped early. Empty if it ran to its end."""
    error: Exception | None = None
    """To be raised to the caller."""


def messages(target: str, job: Any) -> Generator[Any, None, None]:
    """What `module:function` yields for `job`, and then how it ended."""
    module, name = target.split(":")
    try:
        run: Callable[[Any], Iterator[Any]] = getattr(import_module(module), name)
        yield from run(job)
    except (InputError, InternalError) as error:
        yield Ended(error=error)
    except MemoryError:
        yield Ended("it ran out of memory")
    except Exception as error:  # noqa: BLE001 - one engine's fault must not stop the others
        frames = traceback.extract_tb(error.__traceback__)
        frame = next((f for f in reversed(frames) if "ortools" not in f.filename), frames[-1])
        yield Ended(
            f"it crashed: {type(error).__name__}: {error} (in {frame.name}, line {frame.lineno})"
        )
    else:
        yield Ended()


def main() -> None:
    inbox, outbox = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a print in a user's formulation must not land among the messages
    target, job = pickle.load(inbox)  # from the parent process, never from a file
    threading.Thread(target=_listen, args=(inbox, job), daemon=True).start()
    for message in messages(target, job):
        pickle.dump(message, outbox, pickle.HIGHEST_PROTOCOL)
        outbox.flush()
    os._exit(0)


def _listen(inbox: BinaryIO, job: Any) -> None:
    """Take the parent's word on free cores, and end when the parent does, however it does."""
    while byte := inbox.read(1):
        job.cores = byte[0]
    os._exit(1)
