"""PDDL as nested lists, and the ways to take them apart."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

Expression = list[Any]  # of words and expressions
Atom = tuple[str, ...]
Binding = dict[str, str]  # from ?variables to objects
Typed = list[tuple[str, list[str]]]  # names, each with the types of which it has one

ROOT_TYPE = "object"
_TOKEN = r"[()]|\??[^\s()?]+"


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


def by_keyword(parts: Expression) -> dict[str, Expression]:
    """What follows an action's name, as in `:parameters (...) :effect (...)`."""
    return dict(zip(parts[::2], parts[1::2], strict=True))


def within(expression: object) -> Iterator[Expression]:
    """The expression, and all those inside it, that begin with a word."""
    if isinstance(expression, list):
        if expression and isinstance(expression[0], str):
            yield expression
        for part in expression:
            yield from within(part)


def ground(atom: Sequence[str], binding: Binding) -> Atom:
    """The atom with objects in place of its variables."""
    return tuple(binding.get(word, word) for word in atom)


def conjuncts(condition: Expression) -> list[Expression]:
    """The parts of an `and`, or else the condition alone."""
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
