"""The types, objects, predicates and functions that are declared, and the check of each use."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from saitan.models.errors import InputError, listing, quoted, unknown
from saitan.models.families.pddl.problem import Atom, Parameter, Parameters
from saitan.models.families.pddl.syntax import (
    Group,
    Node,
    Word,
    as_group,
    as_name,
    error_at,
    expected,
)

ROOT = "object"
TOTAL_COST = "total-cost"

Types = tuple[str, ...]  # any one of these, as `either` lists them
Scope = Mapping[str, Types]  # the ?variables that may be used
Signatures = dict[str, list[Types]]


class Declarations:
    """Types must be declared first, and all objects before any parameter is read."""

    def __init__(self) -> None:
        self.supertypes: dict[str, set[str]] = {ROOT: {ROOT}}
        """All the supertypes of each type, including itself."""
        self.objects: dict[str, str] = {}
        """Each object's type."""
        self.predicates: Signatures = {"=": [(ROOT,), (ROOT,)]}
        self.functions: Signatures = {TOTAL_COST: []}
        self._variable_types: defaultdict[tuple[str, int], set[Types]] = defaultdict(set)
        """For each argument of a predicate or function, the types of the variables used there."""
        self._members: dict[Types, dict[str, None]] = {}

    def declare_types(self, sections: Sequence[Group]) -> None:
        """A type that is only named as a parent is declared by that, as a kind of `object`."""
        parents: defaultdict[str, set[str]] = defaultdict(set)
        for section in sections:
            for node, parent in _typed_list(section[1:]):
                name = as_name(node, "the name of a type")
                parent_name = ROOT if parent is None else as_name(parent, "one parent type")
                if name == ROOT != parent_name:
                    cause = f"every object is of the type {ROOT}, so it is no kind of {parent_name}"
                    raise error_at(node, f"{cause}; give this type another name")
                parents[name] |= {parent_name} - {name}
        try:
            for name in TopologicalSorter(parents).static_order():
                inherited = (self.supertypes[parent] for parent in parents.get(name, ()))
                self.supertypes[name] = {name, ROOT}.union(*inherited)
        except CycleError as error:
            circle = listing(sorted(set(error.args[1])), 8)
            raise error_at(sections[0], f"the types {circle} are subtypes of each other") from None

    def declare_objects(self, section: Group) -> None:
        for node, type_node in _typed_list(section[1:]):
            name = as_name(node, "the name of an object")
            if isinstance(type_node, Group):
                raise expected(f"one type for {name}", type_node)
            (kind,) = self._types(type_node)
            if self.objects.setdefault(name, kind) != kind:
                raise error_at(node, f"{name} is declared as {self.objects[name]} and as {kind}")

    def declare_predicates(self, section: Group) -> None:
        for node in section[1:]:
            self._declare(self.predicates, as_group(node, "a predicate, such as (at ?x)"))

    def declare_functions(self, section: Group) -> None:
        for node, result in _typed_list(section[1:]):
            if result not in (None, "number"):
                raise error_at(node, f"object fluents are not supported, and {node} is one")
            self._declare(self.functions, as_group(node, "a function, such as (distance ?x ?y)"))

    def _declare(self, signatures: Signatures, group: Group) -> None:
        if not group:
            raise expected("a name", group)
        name = as_name(group[0], "a name")
        signature = [types for _, types in self._variables(group[1:])]
        if signatures.setdefault(name, signature) != signature:
            raise error_at(group, f"{name} is declared twice, with different arguments")

    def parameters(self, nodes: Sequence[Node], outer: Scope) -> tuple[Parameters, Scope]:
        """The parameters of an action or a quantifier, and the scope inside it."""
        inner: dict[str, Types] = {}
        for word, types in self._variables(nodes):
            if word in inner:
                raise error_at(word, f"the variable {word} is declared twice")
            inner[str(word)] = types
        parameters = tuple(
            Parameter(name, _in_pddl(types), self._objects_of(types))
            for name, types in inner.items()
        )
        return parameters, {**outer, **inner}

    def atom(self, group: Group, scope: Scope) -> Atom:
        return self._applied("predicate", self.predicates, group, scope)

    def function_term(self, group: Group, scope: Scope) -> Atom:
        return self._applied("function", self.functions, group, scope)

    def _applied(self, what: str, signatures: Signatures, group: Group, scope: Scope) -> Atom:
        if not group.head:
            raise expected(f"a {what} and its arguments", group)
        if group.head not in signatures:
            raise _undeclared(what, group[0], signatures)
        signature = signatures[group.head]
        if len(group) - 1 != len(signature):
            given = f"{quoted(str(group))} has {len(group) - 1}"
            raise error_at(group, f"{group.head} takes {len(signature)} argument(s), and {given}")
        for place, wanted in enumerate(signature, 1):
            self._check_argument(group, place, wanted, scope)
        return Atom(tuple(map(str, group)))

    def _check_argument(self, group: Group, place: int, wanted: Types, scope: Scope) -> None:
        """A variable must be able to have the declared type, and an object must have it.

        Planners ignore the declared type. So an object of another passes too, if every variable
        in that place can stand for it: the actions then treat it like any other.
        """
        term = group[place]
        if not isinstance(term, Word):
            raise expected("an object or a variable", term)
        used = self._variable_types[group.head, place]
        if term.startswith("?"):
            if term not in scope:
                raise _undeclared("variable", term, scope)
            given = scope[term]
            used.add(given)
            fits = any(
                self._is_a(kind, given) and self._is_a(kind, wanted) for kind in self.supertypes
            )
        else:
            if term not in self.objects:
                raise _undeclared("object", term, self.objects)
            kind = self.objects[term]
            given = (kind,)
            fits = self._is_a(kind, wanted) or all(
                self._is_a(kind, each) for each in used or [wanted]
            )
        if not fits:
            raise error_at(
                term,
                f"{term} is not a {' or '.join(wanted)}, as {quoted(str(group))} needs: "
                f"its type is {_in_pddl(given)}",
            )

    def _is_a(self, kind: str, types: Types) -> bool:
        return not self.supertypes[kind].isdisjoint(types)

    def _variables(self, nodes: Sequence[Node]) -> Iterator[tuple[Word, Types]]:
        for node, type_node in _typed_list(nodes):
            if not isinstance(node, Word) or not node.startswith("?") or node == "?":
                raise expected("a variable, such as ?x", node)
            yield node, self._types(type_node)

    def _types(self, node: Node | None) -> Types:
        if node is None:
            return (ROOT,)
        is_either = isinstance(node, Group) and node.head == "either" and len(node) > 1
        names = node[1:] if isinstance(node, Group) and is_either else [node]
        for name in names:
            if as_name(name, "a type") not in self.supertypes:
                raise _undeclared("type", name, self.supertypes)
        return tuple(map(str, names))

    def _objects_of(self, types: Types) -> dict[str, None]:
        if types not in self._members:
            members = (name for name, kind in self.objects.items() if self._is_a(kind, types))
            self._members[types] = dict.fromkeys(members)
        return self._members[types]


def _typed_list(nodes: Sequence[Node]) -> Iterator[tuple[Node, Node | None]]:
    """Each item of a list such as `a b - truck c`, with the type that follows it, if any does."""
    waiting: list[Node] = []
    rest = iter(nodes)
    for node in rest:
        if not (isinstance(node, Word) and node.startswith("-")):
            waiting.append(node)
            continue
        kind: Node | None
        if node == "-":
            kind = next(rest, None)
        else:  # as in `?t -truck`
            kind = Word(node[1:])
            kind.line = node.line
        if kind is None:
            raise error_at(node, "a type must follow this '-'")
        yield from ((item, kind) for item in waiting)
        waiting = []
    yield from ((item, None) for item in waiting)


def _undeclared(what: str, node: Node, known: Mapping[str, object]) -> InputError:
    _, _, hint = str(unknown(what, str(node), sorted(known))).rpartition("; ")
    cause = f"the {what} {quoted(str(node))} is not declared"
    return error_at(node, f"{cause}; {hint}" if known else cause)


def _in_pddl(types: Types) -> str:
    return types[0] if len(types) == 1 else f"(either {' '.join(types)})"
