"""PDDL files: telling a problem from its domain, and finding the one beside the other."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from saitan.models.errors import InputError, at, listing
from saitan.models.families.pddl.syntax import DomainError, parse, without_comments
from saitan.models.formats.text import MAX_FILE, MAX_TASK_FILE, WESTERN, is_file, read_text
from saitan.models.keys import from_keys
from saitan.models.puzzle import Keys, Puzzle

USUAL_DOMAIN = "domain.pddl"
_HEADING = r"(?i)\s*\(\s*define\s*\(\s*(?P<part>domain|problem)\b\s*(?P<name>[^\s()]*)"
_ITS_DOMAIN = r"(?i)\(\s*:domain\s+([^\s()]+)"


def looks_like_pddl(text: str) -> bool:
    return _heading(without_comments(text)) is not None


def in_order(first: Path, second: Path | None) -> tuple[Path, Path | None]:
    """The problem and the domain, whichever of them was given first."""
    if second is not None and _part(first) == "domain" and _part(second) == "problem":
        return second, first
    return first, second


def load_pddl(problem: Path, domain: Path | None, unit_cost: bool) -> Puzzle[Any]:
    """With no `domain`, look for one in the problem's folder."""
    problem_text = _text(problem)
    parse(problem_text, "problem")  # or a damaged problem would be blamed for having no domain
    used = domain or _domain_beside(problem, problem_text)
    place = f"its domain {used}"
    with at(f"{place} (--domain names another)"):
        keys: Keys = {"kind": "pddl", "domain": _text(used), "problem": problem_text}
    if unit_cost:
        keys["unit_cost"] = True
    try:
        puzzle = from_keys(keys)
    except DomainError as error:
        raise InputError(f"{place}: {error.cause}") from None
    if domain is None and used.name != USUAL_DOMAIN:
        puzzle.notes = (f"its domain is taken from {used.name!r}", *puzzle.notes)
    return puzzle


def _text(path: Path, limit: int = MAX_TASK_FILE) -> str:
    """Comments are left out, since a certificate will hold the text. No line's number changes."""
    return without_comments(read_text(path, limit, WESTERN))


def _heading(text: str) -> tuple[str, str] | None:
    """Whether this is a domain or a problem, and its name."""
    found = re.match(_HEADING, text)
    return (found["part"].lower(), found["name"].lower()) if found else None


def _heading_of_file(path: Path, limit: int = MAX_TASK_FILE) -> tuple[str, str] | None:
    """A pipe can be read only once, so it is not looked into."""
    if os.path.isfile(path):
        with suppress(InputError):
            return _heading(_text(path, limit))
    return None


def _part(path: Path) -> str | None:
    heading = _heading_of_file(path)
    return heading[0] if heading else None


def _domain_beside(problem: Path, text: str) -> Path:
    """The file that defines the domain which the problem names. The usual file names come first."""
    usual = problem.with_name(USUAL_DOMAIN)
    named = re.search(_ITS_DOMAIN, text)
    if not named:
        return usual
    wanted = ("domain", named[1].lower())
    number = problem.stem.split("-")[0]
    likely = {USUAL_DOMAIN, f"{problem.stem}-domain.pddl", f"{number}-domain.pddl"}
    likely |= {f"domain-{problem.stem}.pddl", f"domain_{problem.stem}.pddl"}
    paths = sorted(map(problem.with_name, likely))
    found = [path for path in paths if _heading_of_file(path) == wanted]
    if not found:
        beside = sorted(problem.parent.glob("*.[pP][dD][dD][lL]"))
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
