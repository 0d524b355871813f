"""Small random PDDL problems in typed ADL, and an interpreter of them that shares nothing else.

A formula is nested tuples, in the order in which PDDL writes it. Variables reuse a few names, so
that inner ones hide outer ones, and `?x1` looks like a renamed `?x`.
"""

from heapq import heappop, heappush
from itertools import count, product

OBJECTS = {"r": "red", "b1": "blue", "b2": "blue", "s": "socket"}
MEMBERS = {
    "red": ["r"],
    "blue": ["b1", "b2"],
    "lamp": ["r", "b1", "b2"],
    "socket": ["s"],
    "object": list(OBJECTS),
}
NAMES = ["?x", "?x1", "?x2", "?y"]
ARITIES = {"at": 1, "on": 1, "p": 0, "q": 0, "link": 2, "fed": 1}
FLUENTS = ["at", "on", "on", "p", "q"]
SPELLINGS = {"0": 0, "1": 1, "2.0": 2, "3e0": 3, "0.4e+01": 4}
# A lamp is fed if it is on, or linked to one that is fed.
FED = (
    "or",
    ("on", "?x"),
    ("exists", (("?y", "lamp"),), ("and", ("link", "?x", "?y"), ("fed", "?y"))),
)


class RandomProblem:
    def __init__(self, rng, costs=False, derived=False, alternatives=False):
        self.rng = rng
        self.derived = derived
        self.has_metric = costs and rng.random() < 0.8
        self.unit_cost = costs and rng.random() < 0.25
        self.tolls = {name: rng.randint(0, 3) for name in OBJECTS if rng.random() < 0.85}
        self.links = {("link", *pair) for pair in product(OBJECTS, OBJECTS) if rng.random() < 0.4}
        self.actions = {f"act{i}": self.action(costs) for i in range(rng.randint(2, 4))}
        others = [*(("on", name) for name in OBJECTS), ("p",), ("q",)]
        at = ("at", rng.choice(list(OBJECTS)))
        self.start = frozenset([at, *(fact for fact in others if rng.random() < 0.25)])
        self.lacks_a_cost = False
        """Whether a move that can be made has no cost, where costs count."""
        self.distances = self.search()
        target = list(self.distances)[-1] if rng.random() < 0.85 else frozenset(others[::2])
        self.goal = self.conjunction_for(target, others)
        if alternatives:
            self.goal = self.with_alternatives(self.goal, others)

    def conjunction_for(self, target, others):
        changed = sorted(target ^ self.start) or others
        facts = self.rng.sample(changed, min(len(changed), 4))
        return ("and", *(fact if fact in target else ("not", fact) for fact in facts))

    def with_alternatives(self, goal, others):
        """The goal or another, in each way that PDDL can say so. The start seldom meets it."""
        rng = self.rng
        other = self.conjunction_for(rng.choice(list(self.distances)), others)
        for _ in range(10):
            somewhere = ("and", ("at", "?x"), self.condition(["?x"], 1))
            exists = ("exists", (("?x", rng.choice(["lamp", "object"])),), somewhere)
            drawn = rng.choice(
                [
                    ("or", goal, other),
                    ("or", goal, self.condition([], 3)),
                    ("imply", ("not", goal), other),
                    ("not", ("and", ("not", goal), ("not", other), ("not", exists))),
                    ("and", exists, rng.choice(goal[1:])),
                ]
            )
            if not holds(drawn, self.with_all_facts(self.start), {}):
                break
        return drawn

    def variables(self, how_many):
        kinds = list(MEMBERS)
        return tuple((name, self.rng.choice(kinds)) for name in self.rng.sample(NAMES, how_many))

    def atom(self, scope, predicates):
        predicate = self.rng.choice(predicates)
        terms = [*scope, *scope, "r"]
        return (predicate, *(self.rng.choice(terms) for _ in range(ARITIES.get(predicate, 2))))

    def condition(self, scope, depth):
        rng = self.rng
        kind = rng.choice(["and", "or", "imply", "not", "exists", "exists", "forall"])
        if depth == 0 or rng.random() < 0.4:
            atom = self.atom(scope, [*FLUENTS, "link", "=", *["fed"] * 3 * self.derived])
            return atom if rng.random() < 0.65 else ("not", atom)
        if kind in ("exists", "forall"):
            variables = self.variables(1)
            name, _ = variables[0]
            return kind, variables, self.condition([*scope, name, name], depth - 1)
        return (kind, *(self.condition(scope, depth - 1) for _ in range(1 if kind == "not" else 2)))

    def effect(self, scope, depth):
        rng = self.rng
        if depth == 0 or rng.random() < 0.4:
            atom = self.atom(scope, FLUENTS)
            return atom if rng.random() < (0.15 if atom[0] == "at" else 0.65) else ("not", atom)
        if rng.random() < 0.5:
            return "when", self.condition(scope, 1), self.effect(scope, depth - 1)
        variables = self.variables(1)
        name, _ = variables[0]
        return "forall", variables, self.effect([*scope, name, name], depth - 1)

    def action(self, costs):
        """Most move `at` from one object to another, so that it is a mutex group, or nearly."""
        rng = self.rng
        parameters = self.variables(2)
        here, there = scope = [name for name, _ in parameters]
        pre = [self.condition(scope, 2) for _ in range(rng.randint(0, 2))]
        effects = [self.effect(scope, 2) for _ in range(rng.randint(1, 2))]
        step = ("and", ("not", ("at", here)), ("at", there))
        style = rng.random()
        if style < 0.35:
            pre.append(("at", here))
            effects.append(step)
        elif style < 0.55:
            effects.append(("when", ("and", ("at", here), self.condition(scope, 0)), step))
        elif style < 0.75:  # which deletes the right atom only if the type is wide enough
            pre.append(("at", here))
            sweep = ("forall", (("?z", rng.choice(list(MEMBERS))),), ("not", ("at", "?z")))
            effects += [sweep, ("at", there)]
        if rng.random() < 0.15:  # which may outweigh a deletion
            again = ("at", rng.choice(scope))
            effects.append(("when", again, again))
        amounts = [self.amount(scope, 1) for _ in range(rng.randint(0, 2) * costs)]
        return parameters, ("and", *pre), ("and", *effects), amounts

    def amount(self, scope, depth):
        if depth and self.rng.random() < 0.3:
            return self.rng.choice("+*"), self.amount(scope, 0), self.amount(scope, 0)
        return self.rng.choice([*SPELLINGS, *(("toll", name) for name in scope)])

    # The interpreter.

    def with_all_facts(self, state):
        facts = {*state, *self.links}
        for _ in range(len(OBJECTS) * self.derived):
            facts |= {("fed", x) for x in MEMBERS["lamp"] if holds(FED, facts, {"?x": x})}
        return facts

    def value(self, amount, binding):
        """Raises KeyError if a toll is missing."""
        if amount in SPELLINGS:
            return SPELLINGS[amount]
        if amount[0] == "toll":
            return self.tolls[binding[amount[1]]]
        first, second = (self.value(part, binding) for part in amount[1:])
        return first + second if amount[0] == "+" else first * second

    def moves(self, state):
        """Each move's name, the state after it, and its cost, or None if that is missing."""
        facts = self.with_all_facts(state)
        for name, (parameters, pre, effect, amounts) in self.actions.items():
            for binding in bindings(parameters, {}):
                if not holds(pre, facts, binding):
                    continue
                changes = list(changes_of(effect, facts, binding))
                deleted = {fact for is_added, fact in changes if not is_added}
                added = {fact for is_added, fact in changes if is_added}
                cost = 1
                if self.has_metric and not self.unit_cost:
                    try:
                        cost = sum(self.value(amount, binding) for amount in amounts)
                    except KeyError:
                        cost = None
                yield text((name, *binding.values())), (state - deleted) | added, cost

    def search(self):
        distances = {}
        order = count()
        queue = [(0, next(order), self.start)]
        while queue:
            distance, _, state = heappop(queue)
            if state in distances:
                continue
            distances[state] = distance
            for _, after, cost in self.moves(state):
                self.lacks_a_cost |= cost is None
                heappush(queue, (distance + (cost or 0), next(order), after))
        return distances

    def solved(self, state):
        return holds(self.goal, self.with_all_facts(state), {})

    def optimum(self):
        return min((d for state, d in self.distances.items() if self.solved(state)), default=None)

    # The files. `lamp` is declared only by being named as a parent.

    def write(self, folder):
        predicates = [(name, *["?a", "?b"][:arity]) for name, arity in ARITIES.items()]
        domain = [
            "(define (domain random) (:requirements :adl :action-costs)",
            "(:types red blue - lamp socket) (:constants r - red)",
            text((":predicates", *predicates)),
            "(:functions (total-cost) (toll ?a))",
        ]
        if self.derived:
            domain.append(f"(:derived (fed ?x - lamp) {text(FED)})")
        for name, (parameters, pre, effect, amounts) in self.actions.items():
            increases = [("increase", ("total-cost",), amount) for amount in amounts]
            domain.append(f"(:action {name} :parameters {declared(parameters)}")
            domain.append(f" :precondition {text(pre)} :effect {text((*effect, *increases))})")
        (folder / "domain.pddl").write_text("\n".join(domain) + ")")
        tolls = [("=", ("toll", name), str(toll)) for name, toll in self.tolls.items()]
        problem = [
            "(define (problem p) (:domain random) (:objects b1 b2 - blue s - socket)",
            text((":init", *sorted(self.start), *sorted(self.links), *tolls)),
            text((":goal", self.goal)),
            "(:metric minimize (total-cost))" * self.has_metric,
        ]
        (folder / "p.pddl").write_text("\n".join(problem) + ")")
        return folder / "p.pddl"


def bindings(variables, outer):
    for objects in product(*(MEMBERS[kind] for _, kind in variables)):
        yield outer | {name: x for (name, _), x in zip(variables, objects, strict=True)}


def ground(atom, binding):
    return tuple(binding.get(word, word) for word in atom)


def holds(condition, facts, binding):
    kind, *parts = condition
    if kind in ("exists", "forall"):
        truths = (holds(parts[1], facts, inner) for inner in bindings(parts[0], binding))
        return any(truths) if kind == "exists" else all(truths)
    if kind not in ("and", "or", "imply", "not"):
        fact = ground(condition, binding)
        return fact[1] == fact[2] if kind == "=" else fact in facts
    truths = [holds(part, facts, binding) for part in parts]
    if kind in ("and", "or"):
        return all(truths) if kind == "and" else any(truths)
    return not truths[0] or (kind == "imply" and truths[1])


def changes_of(effect, facts, binding):
    kind, *parts = effect
    if kind == "and":
        for part in parts:
            yield from changes_of(part, facts, binding)
    elif kind == "forall":
        for inner in bindings(parts[0], binding):
            yield from changes_of(parts[1], facts, inner)
    elif kind == "when":
        if holds(parts[0], facts, binding):
            yield from changes_of(parts[1], facts, binding)
    else:
        yield kind != "not", ground(parts[0] if kind == "not" else effect, binding)


def declared(variables):
    return f"({' '.join(f'{name} - {kind}' for name, kind in variables)})"


def text(formula):
    if isinstance(formula, str):
        return formula
    if formula[0] in ("exists", "forall"):
        return f"({formula[0]} {declared(formula[1])} {text(formula[2])})"
    return f"({' '.join(map(text, formula))})"
