"""PDDL files: telling a problem from its domain, and finding the one beside the other."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from saitan.models.errors import InputError, at, listing
from saitan.models.reading.text import MAX_FILE, MAX_TASK_FILE, is_file, read_text

MAX_DEPTH = 100
USUAL_DOMAIN = "domain.pddl"
_HEADING = r"(?i)\s*\(\s*define\s*\(\s*(?P<part>domain|problem)\b\s*(?P<name>[^\s()]*)"
_ITS_DOMAIN = r"(?i)\(\s*:domain\s+([^\s()]+)"


class Texts(NamedTuple):
    """A domain and a problem, without their comments."""

    domain: str
    problem: str


def looks_like_pddl(text: str) -> bool:
    return _heading(_without_comments(text)) is not None


def in_order(first: Path, second: Path | None) -> tuple[Path, Path | None]:
    """The problem and the domain, whichever of them was given first."""
    if second is not None and _part(first) == "domain" and _part(second) == "problem":
        return second, first
    return first, second


def read_texts(problem: Path, domain: Path | None) -> tuple[Texts, Path]:
    """The two files' text, and the domain's path. With no `domain`, it lies beside the problem."""
    problem_text = _checked(problem, "problem")
    domain = domain or _domain_beside(problem, problem_text)
    with at(f"its domain {domain} (--domain names another)"):
        return Texts(_checked(domain, "domain"), problem_text), domain


def _without_comments(text: str) -> str:
    return re.sub(r";.*", "", text)


def _heading(text: str) -> tuple[str, str] | None:
    """Whether this is a domain or a problem, and its name."""
    found = re.match(_HEADING, text)
    return (found["part"].lower(), found["name"].lower()) if found else None


def _heading_of_file(path: Path, limit: int = MAX_TASK_FILE) -> tuple[str, str] | None:
    with suppress(InputError):
        return _heading(_without_comments(read_text(path, limit)))
    return None


def _part(path: Path) -> str | None:
    """What an ordinary file holds. A pipe can be read only once, so it is not looked into."""
    heading = _heading_of_file(path) if os.path.isfile(path) else None
    return heading[0] if heading else None


def _domain_beside(problem: Path, text: str) -> Path:
    """The file that defines the domain which the problem names. The usual file names come first."""
    usual = problem.with_name(USUAL_DOMAIN)
    named = re.search(_ITS_DOMAIN, text)
    if not named:
        return usual
    wanted = ("domain", named[1].lower())
    number = problem.stem.split("-")[0]
    likely = [USUAL_DOMAIN, f"{problem.stem}-domain.pddl", f"{number}-domain.pddl"]
    likely += [f"domain-{problem.stem}.pddl", f"domain_{problem.stem}.pddl"]
    for path in map(problem.with_name, likely):
        if _heading_of_file(path) == wanted:
            return path
    beside = sorted(filter(os.path.isfile, problem.parent.glob("*.[pP][dD][dD][lL]")))
    found = [path for path in beside if _heading_of_file(path, MAX_FILE) == wanted]
    if len(found) > 1:
        names = listing([path.name for path in found], 8)
        raise InputError(f"{names} each define its domain {named[1]}; choose one with --domain")
    if not found and not is_file(usual):
        raise InputError(
            f"there is no {USUAL_DOMAIN} beside it, nor another .pddl file that defines its "
            f"domain {named[1]}; name the file with --domain"
        )
    return found[0] if found else usual


def _checked(path: Path, part: str) -> str:
    """The text without comments, if its brackets balance and it is the part that it should be."""
    text = _without_comments(read_text(path, MAX_TASK_FILE))
    depth = 0
    for number, line in enumerate(text.split("\n"), 1):
        for bracket in re.finditer(r"[()]", line):
            depth += 1 if bracket[0] == "(" else -1
            if depth < 0:
                raise InputError(f"line {number}: a ')' closes nothing")
            if depth > MAX_DEPTH:
                raise InputError(f"line {number}: nesting passes {MAX_DEPTH} levels")
    if depth > 0:
        raise InputError("the file ends before its last ')'")
    heading = _heading(text)
    if heading is None:
        raise InputError(f"it does not begin with (define ({part} ...)")
    if heading[0] != part:
        raise InputError(f"it is a {heading[0]}, not a {part}; give a domain and a problem")
    return text + "\n"
