"""PDDL files: telling a problem from its domain, finding the one beside the other, and parsing."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from saitan.models.errors import InputError, at, listing
from saitan.models.reading.text import MAX_FILE, MAX_TASK_FILE, is_file, read_text

MAX_DEPTH = 100
USUAL_DOMAIN = "domain.pddl"
_HEADING = r"(?i)\s*\(\s*define\s*\(\s*(?P<part>domain|problem)\b\s*(?P<name>[^\s()]*)"
_ITS_DOMAIN = r"(?i)\(\s*:domain\s+([^\s()]+)"
_TOKEN = r"[()]|\??[^\s()?]+"

Expression = list[Any]  # of words and expressions
Atom = tuple[str, ...]
Binding = dict[str, str]  # from ?variables to objects
Typed = list[tuple[str, list[str]]]  # names, each with the types of which it has one
ROOT_TYPE = "object"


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


def parse(text: str) -> Expression:
    """A checked text as nested lists of words in small letters."""
    open_lists: list[Expression] = [[]]
    for found in re.finditer(_TOKEN, text.lower()):
        if found[0] == "(":
            open_lists.append([])
        elif found[0] == ")":
            closed = open_lists.pop()
            open_lists[-1].append(closed)
        else:
            open_lists[-1].append(found[0])
    definition: Expression = open_lists[0][0]
    return definition


def sections(definition: Expression, keyword: str) -> list[Expression]:
    """What follows the keyword, in each of the definition's parts that begins with it."""
    return [part[1:] for part in definition if isinstance(part, list) and part[:1] == [keyword]]


def within(expression: object) -> Iterator[Expression]:
    """The expression, and all those inside it, that begin with a word."""
    if isinstance(expression, list):
        if expression and isinstance(expression[0], str):
            yield expression
        for part in expression:
            yield from within(part)


def ground(atom: Sequence[str], binding: Binding) -> Atom:
    return tuple(binding.get(word, word) for word in atom)


def conjuncts(condition: Expression) -> list[Expression]:
    return condition[1:] if condition[:1] == ["and"] else [condition]


def typed(words: Expression) -> Typed:
    """Read a list such as `a b - truck c - (either van car) d`."""
    names: Typed = []
    waiting = []
    rest = iter(words)
    for word in rest:
        if word != "-":
            waiting.append(word)
            continue
        kind = next(rest)
        types = kind[1:] if isinstance(kind, list) else [kind]
        names += [(name, types) for name in waiting]
        waiting = []
    return names + [(name, [ROOT_TYPE]) for name in waiting]


def objects_by_type(domain: Expression, problem: Expression) -> defaultdict[str, set[str]]:
    """The objects of each type, those of its subtypes included."""
    parents: defaultdict[str, list[str]] = defaultdict(list)
    for section in sections(domain, ":types"):
        for name, types in typed(section):
            parents[name] += types
    objects: defaultdict[str, set[str]] = defaultdict(set)
    for section in sections(domain, ":constants") + sections(problem, ":objects"):
        for name, types in typed(section):
            pending = [ROOT_TYPE, *types]
            while pending:
                kind = pending.pop()
                if name not in objects[kind]:
                    objects[kind].add(name)
                    pending += parents[kind]
    return objects
