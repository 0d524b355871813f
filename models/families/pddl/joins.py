"""Find the bindings of an action under which the atoms that it needs have all been reached.

This is a database join, done a fact at a time: each new fact is joined with those before it.
"""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from math import prod

from saitan.models.families.pddl.budget import Budget
from saitan.models.families.pddl.problem import Atom, Binding, Fact, Schema, bindings, conjuncts

Names = tuple[str, ...]
Table = defaultdict[Names, list[Binding]]


class Relation:
    """The bindings under which one atom of a precondition is a fact that has been reached."""

    def __init__(self, atom: Atom, objects: Mapping[str, Container[str]]) -> None:
        self.atom = atom
        self.variables = atom.variables
        self.objects = objects
        self.rows: list[Binding] = []
        self._tables: dict[Names, Table] = {}

    def add(self, fact: Fact) -> Binding | None:
        """The binding that makes the atom this fact, if there is one of the right types."""
        row: Binding = {}
        for word, argument in zip(self.atom.words, fact, strict=True):
            if word not in self.variables:
                fits = word == argument
            else:
                fits = row.setdefault(word, argument) == argument and argument in self.objects[word]
            if not fits:
                return None
        self.rows.append(row)
        for names, table in self._tables.items():
            table[tuple(row[name] for name in names)].append(row)
        return row

    def table(self, names: Names) -> Table:
        """The rows by their objects for these variables. It stays up to date."""
        if names not in self._tables:
            self._tables[names] = defaultdict(list)
            for row in self.rows:
                self._tables[names][tuple(row[name] for name in names)].append(row)
        return self._tables[names]


class Join:
    """Joins a precondition's positive basic atoms with variables. The caller tests the rest."""

    def __init__(self, schema: Schema, derived: Container[str], budget: Budget) -> None:
        self.schema = schema
        self.budget = budget
        objects = {parameter.name: parameter.objects for parameter in schema.parameters}
        self.relations = [
            Relation(part, objects)
            for part in dict.fromkeys(_atoms(schema))
            if part.variables and part.words[0] not in derived
        ]
        joined = set().union(*(relation.variables for relation in self.relations))
        self._free = tuple(each for each in schema.parameters if each.name not in joined)
        self._plans: dict[Relation | None, list[tuple[Names, Table]]] = {}
        self._found: set[Names] = set()

    def new_bindings(self, first: Relation | None, row: Binding) -> Iterator[Binding]:
        """The bindings, not yet returned, that extend `row` of `first`. With None, all of them."""
        if not all(relation.rows for relation in self.relations):
            return
        for joined in self._joined(first, row):
            key = tuple(joined.get(parameter.name, "") for parameter in self.schema.parameters)
            if key not in self._found:
                self._found.add(key)
                self.budget.spend(prod(len(parameter.objects) for parameter in self._free))
                yield from bindings(self._free, joined)

    def _joined(self, first: Relation | None, row: Binding) -> Iterator[Binding]:
        if first not in self._plans:
            self._plans[first] = list(self._plan(first))
        plan = self._plans[first]
        pending = [(row, 0)]
        while pending:
            binding, done = pending.pop()
            if done == len(plan):
                yield binding
                continue
            names, table = plan[done]
            matches = table.get(tuple(map(binding.__getitem__, names)), ())
            self.budget.spend(len(matches))
            pending += [(binding | match, done + 1) for match in matches]

    def _plan(self, first: Relation | None) -> Iterator[tuple[Names, Table]]:
        """The join order: next is always the connected relation with the fewest new variables."""
        bound = set(first.variables) if first else set()
        others = [relation for relation in self.relations if relation is not first]

        def join_cost(relation: Relation) -> tuple[bool, int]:
            new = relation.variables - bound
            return new == relation.variables, len(new)

        while others:
            self.budget.spend(len(others))
            relation = min(others, key=join_cost)
            others.remove(relation)
            names = tuple(sorted(relation.variables & bound))
            yield names, relation.table(names)
            bound |= relation.variables


def _atoms(schema: Schema) -> Iterator[Atom]:
    return (part for part in conjuncts(schema.precondition) if isinstance(part, Atom))
