"""Tell when the translator's invariants cannot be trusted.

The translator makes one variable of atoms of which, it proves, at most one is ever true. Its proof
takes an action that adds such an atom and deletes another to keep their number. That is false if
the action also adds the deleted atom back, since an addition outweighs a deletion. The translated
task then has other plans than the PDDL, and a wrong answer would be "proved".

The proof overlooks the second addition only where a condition shows that atom to be true already,
while a different condition shows the deleted one to be. So the test is whether two conditions, a
deletion and an addition can all name one atom, in an action that adds some other atom too.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, product

from saitan.models.reading.pddl_syntax import (
    Atom,
    Binding,
    Expression,
    by_keyword,
    conjuncts,
    ground,
    objects_by_type,
    sections,
    typed,
)

QUANTIFIED = "? "  # begins the new name of a quantified variable, as no word of a file can


def are_doubtful(domain: Expression, problem: Expression) -> bool:
    """Whether some action may break an invariant that the translator would take to be proved."""
    actions = [_Action(parts) for _, *parts in sections(domain, ":action")]
    changing = {atom[0] for action in actions for atom in action.added + action.deleted}
    changing |= {head[0] for head, *_ in sections(domain, ":derived")}
    constants = _Constants(domain, problem, changing)
    return any(
        constants.allow(action, same) for action in actions for same in action.addings_back()
    )


class _Action:
    """The atoms that an action's conditions need, and those that it may add and delete."""

    def __init__(self, parts: Expression) -> None:
        fields = by_keyword(parts)
        self.parameters = typed(fields.get(":parameters", []))
        self.precondition = fields.get(":precondition", [])
        self.needed: set[Atom] = set()
        self.added: list[Atom] = []
        self.deleted: list[Atom] = []
        self._numbers = count()
        self._read_condition(self.precondition, {}, is_positive=True)
        self._read_effect(fields.get(":effect", []), {})

    def addings_back(self) -> Iterator[Binding]:
        """Each way to equate terms so that a deleted atom is added back, beside another atom."""
        for added, deleted in product(self.added, self.deleted):
            if _unifier([added, deleted]) is None:
                continue
            alike = [atom for atom in self.needed if atom[0] == added[0]]
            showing = [atom for atom in alike if self._may_show_true(atom, added)]
            for first, second in product(showing, alike):
                same = _unifier([added, deleted, first, second])
                if first != second and same is not None and self._adds_several(same):
                    yield same

    def _may_show_true(self, needed: Atom, added: Atom) -> bool:
        """Whether the translator might take a condition to be an added atom.

        The two must agree in the argument that an invariant counts. They can do so in different
        words only by `=`, or if that argument is also one that the invariant fixes.
        """
        terms = added[1:]
        has_equality = any(atom[0] == "=" for atom in self.needed)
        return has_equality or len(set(terms)) < len(terms) or not set(terms).isdisjoint(needed[1:])

    def _adds_several(self, same: Binding) -> bool:
        is_quantified = any(term.startswith(QUANTIFIED) for atom in self.added for term in atom)
        return is_quantified or len({ground(atom, same) for atom in self.added}) > 1

    def _read_condition(self, condition: Expression, names: Binding, is_positive: bool) -> None:
        match condition:
            case ["and" | "or", *parts]:
                for part in parts:
                    self._read_condition(part, names, is_positive)
            case ["not", part]:
                self._read_condition(part, names, not is_positive)
            case ["imply", premise, conclusion]:
                self._read_condition(premise, names, not is_positive)
                self._read_condition(conclusion, names, is_positive)
            case ["forall" | "exists", variables, part]:
                self._read_condition(part, names | self._renamed(variables), is_positive)
            case [_, *_] if is_positive:
                self.needed.add(ground(condition, names))

    def _read_effect(self, effect: Expression, names: Binding) -> None:
        match effect:
            case [] | ["increase", *_]:
                pass
            case ["and", *parts]:
                for part in parts:
                    self._read_effect(part, names)
            case ["forall", variables, part]:
                self._read_effect(part, names | self._renamed(variables))
            case ["when", condition, part]:
                self._read_condition(condition, names, is_positive=True)
                self._read_effect(part, names)
            case ["not", atom]:
                self.deleted.append(ground(atom, names))
            case _:
                self.added.append(ground(effect, names))

    def _renamed(self, variables: Expression) -> Binding:
        return {name: f"{QUANTIFIED}{next(self._numbers)}" for name, _ in typed(variables)}


class _Constants:
    """The objects' types, and the atoms that no action changes."""

    def __init__(self, domain: Expression, problem: Expression, changing: set[str]) -> None:
        self._objects = objects_by_type(domain, problem)
        declared = {head for section in sections(domain, ":predicates") for head, *_ in section}
        self._predicates = declared - changing
        self._facts = defaultdict(list)
        for section in sections(problem, ":init"):
            for fact in section:
                self._facts[fact[0]].append(tuple(fact))

    def allow(self, action: _Action, same: Binding) -> bool:
        """False only if the precondition never holds with these terms equated."""
        choices = defaultdict(list)  # for each term, sets of objects in all of which it must be
        for name, types in action.parameters:
            choices[same.get(name, name)].append(set().union(*(self._objects[t] for t in types)))
        for condition in conjuncts(action.precondition):
            match condition:
                case ["not", ["=", left, right]] if same.get(left, left) == same.get(right, right):
                    return False
                case [predicate, *_] if predicate in self._predicates:
                    atom = ground(condition, same)
                    facts = [fact for fact in self._facts[predicate] if _unifier([atom, fact])]
                    for place, term in enumerate(atom):
                        choices[term].append({fact[place] for fact in facts})
        return all(set.intersection(*sets) for sets in choices.values())


def _unifier(atoms: Sequence[Atom]) -> Binding | None:
    """What each term must stand for if these are all one atom. None if they cannot be."""
    if len({len(atom) for atom in atoms}) > 1:
        return None
    classes: list[set[str]] = []
    for terms in zip(*atoms, strict=True):
        touched = [group for group in classes if not group.isdisjoint(terms)]
        classes = [group for group in classes if group.isdisjoint(terms)]
        classes.append(set(terms).union(*touched))
    same: Binding = {}
    for group in classes:
        words = [term for term in group if not term.startswith("?")]  # objects, or the predicate
        if len(words) > 1:
            return None
        same |= dict.fromkeys(group, min(words or group))
    return same
