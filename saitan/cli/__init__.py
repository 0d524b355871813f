"""The `saitan` command. This package is the only one that prints or chooses an exit code."""

import io
import pkgutil
import sys
from collections.abc import Sequence

from saitan.cli.arguments import parser
from saitan.cli.codes import BAD_INPUT, BUG, INTERRUPTED, NO, UNDECIDED, YES
from saitan.models.errors import InputError, InternalError

__all__ = ["BAD_INPUT", "BUG", "INTERRUPTED", "NO", "UNDECIDED", "YES", "main"]


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a terminal that has no kanji
    try:
        args = parser().parse_args(argv)
        module, name = args.run.split(".")
        command = pkgutil.resolve_name(f"saitan.cli.{module}:{name}")
        code: int = command(args)
    except InputError as error:
        return _fail(BAD_INPUT, str(error))
    except InternalError as error:
        return _fail(BUG, f"no answer, because a check failed: {error}")
    except KeyboardInterrupt:
        return _fail(INTERRUPTED, "interrupted")
    except MemoryError:
        return _fail(UNDECIDED, "out of memory")
    except Exception:  # noqa: BLE001 - Python's own exit code, 1, would read as a definite no
        import traceback

        return _fail(BUG, f"no answer, because of a bug:\n{traceback.format_exc()}")
    return code


def _fail(code: int, message: str) -> int:
    sys.stderr.write(f"saitan: {message}\n")
    return code
