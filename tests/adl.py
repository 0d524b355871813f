"""Small random PDDL problems with `when` and `forall`, and a plain interpreter of them.

A literal is (is_true, predicate, term), and an effect is (is_for_all, conditions, literals). The
term is an object, the parameter ?x or ?y, the quantified ?z, or None.
"""

from itertools import product

OBJECTS = ["a", "b", "c"]
UNARY = ["at", "mark", "lit"]
NULLARY = ["p", "q"]


class RandomProblem:
    def __init__(self, rng):
        self.rng = rng
        self.actions = {f"act{i}": self.action() for i in range(rng.randint(2, 4))}
        others = [*product(UNARY[1:], OBJECTS), *product(NULLARY, [None])]
        self.start = frozenset([("at", "a"), *(atom for atom in others if rng.random() < 0.3)])
        self.distances = self.search()
        target = list(self.distances)[-1] if rng.random() < 0.85 else frozenset(others[::2])
        changed = sorted(target ^ self.start, key=str) or others
        atoms = rng.sample(changed, min(len(changed), 4))
        self.goal = [(atom in target, *atom) for atom in atoms]

    def literal(self, terms, chance_true=0.6):
        predicate = self.rng.choice(UNARY + NULLARY)
        term = self.rng.choice(terms) if predicate in UNARY else None
        is_true = self.rng.random() < chance_true
        return is_true, predicate, term

    def action(self):
        """Most keep `at` true of one object at most, so that the translator makes it a variable."""
        rng = self.rng
        pre = [self.literal(["?x", "?y"]) for _ in range(rng.randint(0, 1))]
        effects = []
        step = [(False, "at", "?x"), (True, "at", "?y")]
        if rng.random() < 0.3:
            pre.append((True, "at", "?x"))
            effects.append((False, [], step))
        elif rng.random() < 0.5:
            effects.append((False, [(True, "at", "?x"), self.literal(["?y"])], step))
        for _ in range(rng.randint(1, 3)):
            is_for_all = rng.random() < 0.3
            terms = ["?z", "?z", "?x"] if is_for_all else ["?x", "?y", "a"]
            conditions = [self.literal(terms) for _ in range(rng.randint(0, 2))]
            is_true, predicate, term = self.literal(terms)
            is_true &= predicate != "at" or rng.random() < 0.1
            effects.append((is_for_all, conditions, [(is_true, predicate, term)]))
        if rng.random() < 0.25:  # which may outweigh a deletion
            again = (True, "at", rng.choice(["?x", "?y"]))
            effects.append((False, [again], [again]))
        return pre, effects

    def moves(self, state):
        for name, (pre, effects) in self.actions.items():
            for x, y in product(OBJECTS, OBJECTS):
                if not holds(pre, state, {"?x": x, "?y": y}):
                    continue
                changes = {True: set(), False: set()}
                for (_, conditions, literals), z in product(effects, OBJECTS):
                    binding = {"?x": x, "?y": y, "?z": z}
                    if holds(conditions, state, binding):
                        for is_true, predicate, term in literals:
                            changes[is_true].add((predicate, binding.get(term, term)))
                yield f"({name} {x} {y})", (state - changes[False]) | changes[True]

    def search(self):
        distances = {self.start: 0}
        queue = [self.start]
        for state in queue:
            for _, after in self.moves(state):
                if after not in distances:
                    distances[after] = distances[state] + 1
                    queue.append(after)
        return distances

    def solved(self, state):
        return holds(self.goal, state, {})

    def optimum(self):
        return min((d for state, d in self.distances.items() if self.solved(state)), default=None)

    def write(self, folder):
        predicates = [f"({name} ?o)" for name in UNARY] + [f"({name})" for name in NULLARY]
        domain = f"(define (domain random) (:requirements :adl) (:constants {' '.join(OBJECTS)})\n"
        domain += f"(:predicates {' '.join(predicates)})\n"
        for name, (pre, effects) in self.actions.items():
            domain += f"(:action {name} :parameters (?x ?y) :precondition {conjunction(pre)}\n"
            domain += f" :effect (and {' '.join(effect_text(*effect) for effect in effects)}))\n"
        (folder / "domain.pddl").write_text(domain + ")")
        start = " ".join(sorted(text(True, *atom) for atom in self.start))
        problem = f"(:domain random) (:init {start}) (:goal {conjunction(self.goal)})"
        (folder / "p.pddl").write_text(f"(define (problem p) {problem})")
        return folder / "p.pddl"


def holds(literals, state, binding):
    return all(
        ((predicate, binding.get(term, term)) in state) == is_true
        for is_true, predicate, term in literals
    )


def text(is_true, predicate, term):
    atom = f"({predicate} {term})" if term else f"({predicate})"
    return atom if is_true else f"(not {atom})"


def conjunction(literals):
    return f"(and {' '.join(text(*literal) for literal in literals)})"


def effect_text(is_for_all, conditions, literals):
    written = conjunction(literals)
    if conditions:
        written = f"(when {conjunction(conditions)} {written})"
    return f"(forall (?z) {written})" if is_for_all else written
