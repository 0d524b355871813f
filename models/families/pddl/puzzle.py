"""A PDDL problem as a Puzzle."""

import copy
import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from math import prod
from typing import Any

from saitan.models.errors import at, listing
from saitan.models.families.declared.writing import keys_of_task
from saitan.models.families.pddl.costs import cost_of
from saitan.models.families.pddl.encoding import Encoding
from saitan.models.families.pddl.notation import Steps
from saitan.models.families.pddl.problem import conjuncts, text_of, written
from saitan.models.families.pddl.rules import Facts, Rules
from saitan.models.families.pddl.sections import read_problem
from saitan.models.formats import fields
from saitan.models.puzzle import Keys, Puzzle
from saitan.models.task import WITHOUT_LOSING, State, Task, Unreachable


class Pddl(Puzzle[Facts]):
    """Its keys hold the text of the domain and of the problem."""

    task_is_a_projection = True
    advice_on_costs = "give --unit-cost"

    def __init__(self, data: Mapping[str, Any]) -> None:
        fields.keys(data, ("kind", "domain", "problem"), ("unit_cost",))
        with at("domain"):
            domain = fields.typed(data["domain"], str)
        with at("problem"):
            problem = fields.typed(data["problem"], str)
        with at("unit_cost"):
            unit_cost = fields.typed(data.get("unit_cost", False), bool)
        self.source = dict(data)
        self.problem = read_problem(domain, problem, unit_cost)
        self.notes = self.problem.notes
        self.plain = Rules(self.problem)
        self.start = self.plain.start
        # Only grounding shows which costs and which effects there are.
        self.encoding = Encoding(self.problem, is_projected=True)
        self.has_costs = bool(self.encoding.costs - {1})
        self.has_free_moves = 0 in self.encoding.costs
        self.has_conditional_effects = self.encoding.task.has_conditional_effects
        self.rules = self._in_words()
        self._costs: dict[str, int] = {}

    def _in_words(self) -> str:
        """The files are too long to show, so a digest lets two reports be told apart."""
        actions = listing(list(self.notation.schemas), 8) or "there are none"
        rules = (
            f"One move is an action of the PDDL domain ({actions}). "
            f"The puzzle's digest is {self._digest()}."
        )
        if not self.has_costs:
            return rules
        return f"Actions have costs, and the cheapest solution is best. {rules}"

    def _digest(self) -> str:
        texts = (self.source[key].lower().split() for key in ("domain", "problem"))
        return hashlib.sha256(json.dumps(list(texts)).encode()).hexdigest()[:32]

    def moves(self, position: Facts) -> Iterator[tuple[str, Facts]]:
        return iter(self.plain.moves(position))

    def solved(self, position: Facts) -> bool:
        return self.plain.holds(self.problem.goal, {}, position)

    def cost(self, move: str) -> int:
        if move not in self._costs:
            self._costs[move] = cost_of(*self.notation.action_named(move), self.problem.values)
        return self._costs[move]

    def compile(self) -> Task:
        return self.encoding.task

    def with_whole_positions(self) -> "Pddl":
        whole = copy.copy(self)
        with at(self.name):
            whole.encoding = Encoding(self.problem, is_projected=False)
        whole.task = whole.encoding.task
        whole.task_is_a_projection = False
        whole.has_conditional_effects = whole.task.has_conditional_effects
        return whole

    def encode(self, position: Facts) -> State:
        return self.encoding.encode(position)

    @cached_property
    def notation(self) -> Steps:
        return Steps(self.plain)

    def keys_from(self, position: Facts) -> Keys:
        return keys_of_task(self.task, self.encode(position))

    def diagram(self, position: Facts) -> str:
        return "\n".join(map(text_of, sorted(position))) or "no fact is true"

    def goal_diagram(self) -> str:
        return "\n".join(written(part, {}) for part in conjuncts(self.problem.goal))

    def describe_goal(self, variable: int) -> str:
        (wanted,) = self.task.goal[variable]
        return self.encoding.impossible or self.task.variables[variable].values[wanted]

    def describe_unreachable(self, facts: Unreachable) -> str:
        needs = f"the goal needs {self.describe_goal(facts.variable)}"
        if self.encoding.impossible:
            return f"{needs}, which no actions can bring about"
        return f"{needs}, which cannot come about {WITHOUT_LOSING}"

    def describe_frozen(self, variables: Sequence[int]) -> str:
        task = self.task
        atoms = listing([task.variables[v].values[task.start[v]] for v in variables], 12)
        return f"{len(variables)} of {len(task.variables)} variables ({atoms})"

    def estimate(self, live: Sequence[int]) -> int:
        return prod(len(self.task.domain(v)) for v in live)
