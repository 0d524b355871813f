"""The plain rules: PDDL's own meaning, applied to the formulas as they were written.

A position is the set of true facts of the predicates that actions change. Nothing here is ground
in advance, and no fact or action is left out.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from saitan.models.errors import listing
from saitan.models.families.pddl.costs import cost_of
from saitan.models.families.pddl.problem import (
    And,
    Atom,
    Binding,
    Exists,
    Fact,
    ForAll,
    Formula,
    Imply,
    Not,
    Or,
    Parameters,
    Problem,
    Schema,
    When,
    bindings,
    conjuncts,
)
from saitan.models.parts.rules import Rules

Facts = frozenset[Fact]
Index = dict[tuple[str, int, str], list[Fact]]
"""Facts by their predicate, a place, and the word at that place. Place 0 has them all."""


class Lookup(NamedTuple):
    """A step of a join: the true facts that match an atom give bindings for its new variables."""

    atom: Atom
    known_place: int
    """The place of a word that is an object, or a variable that is already bound."""
    new_places: dict[str, int]
    """The place of each variable that is not yet bound."""
    typed: Parameters = ()
    """Those variables, with their types."""
    negated: Sequence[Formula] = ()
    """The precondition's negated atoms that can be tested once these variables are bound."""


class PddlRules(Rules[Facts]):
    is_described_in_full = False

    def __init__(self, problem: Problem, costs_in_use: set[int], digest: str) -> None:
        self.problem = problem
        self.has_costs = bool(costs_in_use - {1})
        self.has_free_moves = 0 in costs_in_use
        self.digest = digest
        self._schemas = {(schema.name, schema.number): schema for schema in problem.schemas}
        self._costs: dict[str, int] = {}
        self.start = frozenset(fact for fact in problem.init if fact[0] in problem.fluents)
        self.static = frozenset(problem.init) - self.start
        self._static_index = _index(self.static)
        self._sizes = Counter(fact[0] for fact in problem.init)
        self._variety = Counter((predicate, place) for predicate, place, _ in _index(problem.init))
        """How many different words stand in each place of each predicate, at the start."""
        self._lookups = [self._lookups_of(schema) for schema in problem.schemas]

    def moves(self, position: Facts) -> list[tuple[str, Facts]]:
        index = _index(position)
        moves = {}
        for schema, lookups in zip(self.problem.schemas, self._lookups, strict=True):
            for binding in self._candidates(schema.parameters, lookups, position, index):
                if self.holds(schema.precondition, binding, position):
                    moves[schema.move_name(binding)] = self.after(schema, binding, position)
        return [(name, moves[name]) for name in sorted(moves)]

    def solved(self, position: Facts) -> bool:
        return self.holds(self.problem.goal, {}, position)

    def cost(self, move: str) -> int:
        if move not in self._costs:
            step, _, number = move.partition(") #")  # as in `(drive a b) #2`
            name, *objects = step.strip("()").split()
            schema = self._schemas[name, int(number or 1)]
            self._costs[move] = cost_of(schema, schema.binding(objects), self.problem.values)
        return self._costs[move]

    def describe(self) -> str:
        names = dict.fromkeys(schema.name for schema in self.problem.schemas)
        actions = listing(list(names), 8) or "there are none"
        rules = (
            f"One move is an action of the PDDL domain ({actions}). "
            f"The puzzle's digest is {self.digest}."
        )
        if not self.has_costs:
            return rules
        return f"Actions have costs, and the cheapest solution is best. {rules}"

    def holds(
        self, condition: Formula, binding: Binding, position: Facts, deriving: Facts = frozenset()
    ) -> bool:
        """`deriving` holds the derived facts that are being evaluated further up the stack."""
        match condition:
            case Atom():
                fact = condition.ground(binding)
                if fact[0] in self.problem.derivations:
                    return self._is_derived(fact, position, deriving)
                return fact in position or fact in self.static
            case And(parts):
                return all(self.holds(part, binding, position, deriving) for part in parts)
            case Not(part):
                return not self.holds(part, binding, position, deriving)
            case Or(parts):
                return any(self.holds(part, binding, position, deriving) for part in parts)
            case Imply(premise, conclusion):
                return self.holds(Or((Not(premise), conclusion)), binding, position, deriving)
            case ForAll(parameters, body):
                inner = bindings(parameters, binding)
                return all(self.holds(body, each, position, deriving) for each in inner)
            case Exists(parameters, body):
                inner = bindings(parameters, binding)
                return any(self.holds(body, each, position, deriving) for each in inner)
        raise AssertionError("`when` is no condition")

    def _is_derived(self, fact: Fact, position: Facts, deriving: Facts) -> bool:
        """Circular derivations are skipped: a derivable fact always has another derivation."""
        if fact in deriving:
            return False
        for derivation in self.problem.derivations[fact[0]]:
            arguments = list(zip(derivation.parameters, fact[1:], strict=True))
            if all(argument in parameter.objects for parameter, argument in arguments):
                binding = {parameter.name: argument for parameter, argument in arguments}
                if self.holds(derivation.condition, binding, position, deriving | {fact}):
                    return True
        return False

    def after(self, schema: Schema, binding: Binding, position: Facts) -> Facts:
        """Every effect reads the position before, and an addition outweighs a deletion."""
        added: set[Fact] = set()
        deleted: set[Fact] = set()
        pending = [(schema.effect, binding)]
        while pending:
            effect, binding = pending.pop()
            match effect:
                case Atom():
                    added.add(effect.ground(binding))
                case Not(Atom() as atom):
                    deleted.add(atom.ground(binding))
                case And(parts):
                    pending += [(part, binding) for part in parts]
                case ForAll(parameters, body):
                    pending += [(body, each) for each in bindings(parameters, binding)]
                case When(condition, body) if self.holds(condition, binding, position):
                    pending.append((body, binding))
        return (position - deleted) | added

    # Trying every object for every parameter would be too slow. So a join of the precondition's
    # positive atoms gives candidate bindings, and `holds` tests each.

    def _lookups_of(self, schema: Schema) -> list[Lookup]:
        """The join order: next is always the atom with the fewest expected matches."""
        needed = [
            part
            for part in conjuncts(schema.precondition)
            if isinstance(part, Atom) and part.words[0] not in self.problem.derivations
        ]
        unbound = set().union(*(atom.variables for atom in needed))
        negated = [
            (part, part.part.variables)
            for part in conjuncts(schema.precondition)
            if isinstance(part, Not)
            and isinstance(part.part, Atom)
            and part.part.variables <= unbound
        ]
        lookups = []
        while unbound:
            options = (self._lookup(atom, unbound, schema.parameters) for atom in needed)
            lookup = min(options, key=self._expected_fits)
            needed.remove(lookup.atom)
            unbound -= lookup.atom.variables
            due = [part for part, variables in negated if variables.isdisjoint(unbound)]
            negated = [(part, variables) for part, variables in negated if part not in due]
            lookups.append(lookup._replace(negated=due))
        return lookups

    def _lookup(self, atom: Atom, unbound: set[str], parameters: Parameters) -> Lookup:
        known = [place for place, word in enumerate(atom.words) if word not in unbound]
        most_varied = max(known, key=lambda place: self._variety[atom.words[0], place])
        new = {word: place for place, word in enumerate(atom.words) if word in unbound}
        return Lookup(atom, most_varied, new, tuple(p for p in parameters if p.name in new))

    def _expected_fits(self, lookup: Lookup) -> float:
        if not lookup.new_places:
            return 0
        predicate = lookup.atom.words[0]
        fits = self._sizes[predicate] / max(self._variety[predicate, lookup.known_place], 1)
        for parameter in lookup.typed:
            words = self._variety[predicate, lookup.new_places[parameter.name]]
            fits *= min(1, len(parameter.objects) / max(words, 1))
        return fits

    def _candidates(
        self, parameters: Parameters, lookups: Sequence[Lookup], position: Facts, index: Index
    ) -> Iterator[Binding]:
        """Bindings of the right types, among which are all that meet the precondition."""
        partial: list[Binding] = [{}]
        for lookup in lookups:
            partial = [
                more for so_far in partial for more in self._fits(lookup, so_far, position, index)
            ]
        for binding in partial:
            free = tuple(each for each in parameters if each.name not in binding)
            yield from bindings(free, binding) if free else [binding]

    def _fits(
        self, lookup: Lookup, binding: Binding, position: Facts, index: Index
    ) -> Iterator[Binding]:
        atom, known_place, new_places, typed, negated = lookup
        pattern = atom.ground(binding)
        if not new_places:
            if pattern in position or pattern in self.static:
                yield binding
            return
        key = (pattern[0], known_place, pattern[known_place])
        for fact in index.get(key) or self._static_index.get(key) or ():
            if not all(fact[new_places[each.name]] in each.objects for each in typed):
                continue
            extended = binding | {name: fact[place] for name, place in new_places.items()}
            fits = atom.ground(extended) == fact
            if fits and all(self.holds(part, extended, position) for part in negated):
                yield extended


def _index(facts: Iterable[Fact]) -> Index:
    index = defaultdict(list)
    for fact in facts:
        for place, word in enumerate(fact):
            index[fact[0], place, word].append(fact)
    return index
