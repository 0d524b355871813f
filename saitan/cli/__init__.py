"""The `saitan` command. This package is the only one that prints or chooses an exit code."""

import pkgutil
from collections.abc import Sequence

from saitan.cli import signals, streams, terminal
from saitan.cli.arguments import overridden, parser
from saitan.cli.codes import BAD_INPUT, BUG, INTERRUPTED, UNDECIDED
from saitan.models import disk
from saitan.models.collector import collect_rarely
from saitan.models.errors import ClusterError, InputError, InternalError


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit code. Every failure becomes one message."""
    collect_rarely()
    with streams.guarded() as stdout, signals.clean_up_on_signals():
        try:
            return _run(argv, stdout)
        except InputError as error:
            terminal.complain(str(error))
            return BAD_INPUT
        except OSError as error:  # such as a full disk under a temporary file
            refusal = "the disk is full" if disk.is_full(error) else "the system refused"
            terminal.complain(f"{refusal}: {error}")
            return BAD_INPUT
        except InternalError as error:
            terminal.complain(*f"no answer, because a check failed: {error}".split("\n"))
            return BUG
        except ClusterError as error:
            terminal.complain(f"the cluster failed: {error}")
            return UNDECIDED
        except KeyboardInterrupt:
            terminal.complain("interrupted")
            return INTERRUPTED
        except MemoryError:
            terminal.complain("out of memory")
            return UNDECIDED
        except Exception:  # noqa: BLE001 - Python's own exit code, 1, would read as a definite no
            import traceback

            terminal.complain("no answer, because of a bug:", *traceback.format_exc().splitlines())
            return BUG


def _run(argv: Sequence[str] | None, stdout: streams.Guarded) -> int:
    try:
        args = parser().parse_args(argv)
    except SystemExit:  # after --help or --version
        _check_stdout(stdout)
        raise
    for note in overridden(args):
        terminal.note(note)
    module, name = args.run.split(".")
    command = pkgutil.resolve_name(f"saitan.cli.{module}:{name}")
    code: int = command(args)
    _check_stdout(stdout)  # only now, so that the command has written its files
    return code


def _check_stdout(stdout: streams.Guarded) -> None:
    """Raise InputError if stdout failed, unless its reader merely stopped early, as `head` does."""
    stdout.flush()
    if stdout.failure and not isinstance(stdout.failure, BrokenPipeError):
        raise InputError(f"cannot write to stdout: {disk.cause(stdout.failure)}")
