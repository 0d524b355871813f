"""A domain and its problem once they are read and checked: still with variables, as written.

A *fact* is a ground atom, such as ("at", "truck", "depot"). A *binding* gives each ?variable an
object. Equality is the predicate `=`, whose facts are all true at the start and never change.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

Fact = tuple[str, ...]
Binding = dict[str, str]


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    type: str
    objects: Mapping[str, None]
    """Those of its type, in the order of their declaration."""


Parameters = tuple[Parameter, ...]


@dataclass(frozen=True, slots=True)
class Atom:
    """A predicate or a function, followed by objects and ?variables. As an effect, an addition."""

    words: tuple[str, ...]

    @property
    def variables(self) -> set[str]:
        return {word for word in self.words if word.startswith("?")}

    def ground(self, binding: Binding) -> Fact:
        return tuple(map(binding.get, self.words, self.words))


@dataclass(frozen=True, slots=True)
class Not:
    """As an effect, a deletion."""

    part: "Formula"


@dataclass(frozen=True, slots=True)
class And:
    parts: tuple["Formula", ...]


@dataclass(frozen=True, slots=True)
class Or:
    parts: tuple["Formula", ...]


@dataclass(frozen=True, slots=True)
class Imply:
    premise: "Formula"
    conclusion: "Formula"


@dataclass(frozen=True, slots=True)
class ForAll:
    parameters: Parameters
    body: "Formula"


@dataclass(frozen=True, slots=True)
class Exists:
    parameters: Parameters
    body: "Formula"


@dataclass(frozen=True, slots=True)
class When:
    condition: "Formula"
    effect: "Formula"


Formula = Atom | Not | And | Or | Imply | ForAll | Exists | When


@dataclass(frozen=True, slots=True)
class Arithmetic:
    operator: str
    operands: tuple["Amount", ...]


Amount = Fraction | Atom | Arithmetic


@dataclass(frozen=True)
class Schema:
    """An action of the domain."""

    name: str
    number: int
    """It is the first, second or later action of that name. Nearly always 1."""
    parameters: Parameters
    precondition: Formula
    effect: Formula
    cost: Amount
    line: int

    def binding(self, objects: Sequence[str]) -> Binding:
        return {each.name: name for each, name in zip(self.parameters, objects, strict=True)}

    def move_name(self, binding: Binding) -> str:
        step = text_of((self.name, *(binding[each.name] for each in self.parameters)))
        return step if self.number == 1 else f"{step} #{self.number}"


@dataclass(frozen=True)
class Derivation:
    """One way in which a derived predicate becomes true."""

    parameters: Parameters
    condition: Formula


@dataclass(frozen=True)
class Problem:
    objects: Mapping[str, None]
    schemas: Sequence[Schema]
    derivations: Mapping[str, Sequence[Derivation]]
    """By predicate. None depends on its own negation."""
    fluents: frozenset[str]
    """The predicates that some effect adds or deletes."""
    init: Sequence[Fact]
    values: Mapping[Fact, Fraction]
    """The value of each ground function term."""
    goal: Formula
    notes: tuple[str, ...]


def bindings(parameters: Parameters, outer: Binding) -> Iterator[Binding]:
    """`outer`, extended in every way over the parameters, which hide any outer one of that name."""
    names = [parameter.name for parameter in parameters]
    for objects in product(*(parameter.objects for parameter in parameters)):
        yield outer | dict(zip(names, objects, strict=True))


def conjuncts(formula: Formula) -> Iterator[Formula]:
    """The parts of an `and`, however nested, or else the formula alone."""
    if isinstance(formula, And):
        for part in formula.parts:
            yield from conjuncts(part)
    else:
        yield formula


def text_of(words: Sequence[str]) -> str:
    return f"({' '.join(words)})"


def written(formula: Formula, binding: Binding) -> str:
    """A formula in PDDL, with objects in place of the variables that are bound."""
    keyword = type(formula).__name__.lower()
    match formula:
        case Atom():
            return text_of(formula.ground(binding))
        case ForAll(parameters, body) | Exists(parameters, body):
            declared = text_of([f"{each.name} - {each.type}" for each in parameters])
            inner = binding | {each.name: each.name for each in parameters}
            return text_of([keyword, declared, written(body, inner)])
        case And(parts) | Or(parts):
            pass
        case Not(part):
            parts = (part,)
        case Imply(first, second) | When(first, second):
            parts = (first, second)
    return text_of([keyword, *(written(part, binding) for part in parts)])
