"""PDDL text as nested lists of words, each of which knows its line."""

import re
from collections.abc import Iterator

from saitan.models.errors import InputError, quoted
from saitan.models.formats import fields

MAX_DEPTH = 100
_TOKEN = re.compile(r"[()]|\?[^\s()?]*|[^\s()?]+")


class Word(str):
    line: int


class Group(list["Word | Group"]):
    """What stands between two brackets."""

    line: int

    @property
    def head(self) -> str:
        """Its first word, or nothing if it does not begin with a word."""
        return self[0] if self and isinstance(self[0], Word) else ""

    def __str__(self) -> str:
        return f"({' '.join(map(str, self))})"


Node = Word | Group


class DomainError(InputError):
    """An error in the domain. The importer puts the domain's file name before `cause`."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause

    def __str__(self) -> str:
        return f"its domain: {self.cause}"


def without_comments(text: str) -> str:
    return re.sub(r";.*", "", text)


def error_at(node: Node, cause: object) -> InputError:
    return InputError(f"line {node.line}: {cause}")


def expected(what: str, node: Node) -> InputError:
    return error_at(node, f"expected {what}, not {quoted(str(node))}")


def as_group(node: Node, what: str) -> Group:
    if not isinstance(node, Group):
        raise expected(what, node)
    return node


def as_name(node: Node, what: str) -> str:
    """A word that is neither a ?variable nor a :keyword."""
    if not isinstance(node, Word) or node.startswith(("?", ":")):
        raise expected(what, node)
    if "," in node:
        raise error_at(node, f"{quoted(str(node))} has a comma; only spaces stand between names")
    try:
        return fields.printable(str(node))
    except InputError as error:
        raise error_at(node, error) from None


def operands(group: Group, count: int) -> list[Node]:
    """What follows the first word, which must be so many things."""
    if len(group) != count + 1:
        raise error_at(group, f"`{group.head}` takes {count} argument(s), not {len(group) - 1}")
    return group[1:]


def parse(text: str, part: str) -> Group:
    """The one `(define (domain NAME) ...)` of a text, or the same with `problem` for `part`."""
    top = _nested(text)
    match top:
        case [["define", ["domain" | "problem" as found, *_], *_], *_] if found != part:
            raise InputError(f"it is a {found}, not a {part}; give a domain and a problem")
        case [["define", ["domain" | "problem", Word()], *_] as definition, *rest]:
            if rest:
                raise error_at(rest[0], f"this stands after the ')' that ends the {part}")
            return as_group(definition, "a definition")
    raise InputError(f"it does not begin with (define ({part} NAME) ...")


def _nested(text: str) -> Group:
    top = Group()
    open_groups = [top]
    for word in _words(text):
        if word == "(":
            group = Group()
            group.line = word.line
            open_groups[-1].append(group)
            open_groups.append(group)
            if len(open_groups) > MAX_DEPTH + 1:
                raise error_at(word, f"nesting passes {MAX_DEPTH} levels")
        elif word != ")":
            open_groups[-1].append(word)
        elif open_groups.pop() is top:
            raise error_at(word, "a ')' closes nothing")
    if open_groups[-1] is not top:
        raise error_at(open_groups[-1], "the file ends before the ')' for this line's '('")
    return top


def _words(text: str) -> Iterator[Word]:
    for number, line in enumerate(without_comments(text).lower().split("\n"), 1):
        for found in _TOKEN.finditer(line):
            word = Word(found[0])
            word.line = number
            yield word
