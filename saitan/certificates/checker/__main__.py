"""The command. It exits with 0 if it accepts, 1 if it rejects, and 2 if it cannot judge."""

import sys
from argparse import ArgumentParser

from . import archive, judge
from .certificate import Certificate
from .rejection import Refused, Rejected


def main() -> int:
    parser = ArgumentParser(prog="python -m checker", description="Check a Saitan certificate.")
    parser.add_argument("file", metavar="FILE.zip")
    path = parser.parse_args().file
    try:
        with archive.opened(path, archive.no_tick) as members:
            certificate = Certificate.read(members, members.json("certificate.json"))
            say(_about_the_task(certificate))
            judge.confirm(certificate)
    except Rejected as error:
        say(f"Rejected: {error}.")
        return 1
    except (Refused, MemoryError) as error:
        say(f"Not judged: {str(error) or 'the memory ran out'}.")
        return 2
    say(f"Accepted: {_what_is_proved(certificate)}.")
    say("That the Task states any particular puzzle is not checked here; `saitan check` does that.")
    return 0


def say(line: str) -> None:
    """Names from the file are escaped, so that they cannot pass for a line of the verdict."""
    sys.stdout.write(line.encode("unicode_escape").decode() + "\n")


def _about_the_task(certificate: Certificate) -> str:
    task = certificate.task
    size = f"{len(task.variables):,} variables and {len(task.actions):,} actions"
    return f"The Task in task.json has {size}. Its digest is {certificate.digest}."


def _what_is_proved(certificate: Certificate) -> str:
    if certificate.cost is None:
        return "this Task has no plan"
    if certificate.task.has_costs or certificate.task.at_rest:
        return f"this Task has a plan of cost {certificate.cost}, and none is cheaper"
    return f"this Task has a plan of {certificate.cost} moves, and none is shorter"


if __name__ == "__main__":
    sys.exit(main())
