"""Build a PDDL puzzle from its keys, which hold the text of the domain and of the problem."""

import hashlib
import json

from saitan.models.errors import at
from saitan.models.families.pddl.encoding import PddlEncoding
from saitan.models.families.pddl.notation import PddlNotation
from saitan.models.families.pddl.rules import Facts, PddlRules
from saitan.models.families.pddl.sections import read_problem
from saitan.models.families.pddl.view import PddlView
from saitan.models.formats import fields
from saitan.models.puzzle import Keys, Puzzle


def build(keys: Keys) -> Puzzle[Facts]:
    fields.keys(keys, ("kind", "domain", "problem"), ("unit_cost",))
    with at("domain"):
        domain_text = fields.typed(keys["domain"], str)
    with at("problem"):
        problem_text = fields.typed(keys["problem"], str)
    with at("unit_cost"):
        unit_cost = fields.typed(keys.get("unit_cost", False), bool)
    problem = read_problem(domain_text, problem_text, unit_cost)
    encoding = PddlEncoding(problem, is_projection=True)
    # Only grounding shows which costs occur.
    rules = PddlRules(problem, encoding.costs, _digest(domain_text, problem_text))
    puzzle = Puzzle(keys, rules, encoding, PddlNotation(rules), PddlView(problem))
    puzzle.notes = problem.notes
    return puzzle


def _digest(*texts: str) -> str:
    """The files are too long to show in a report, so this identifies them."""
    words = [text.lower().split() for text in texts]
    return hashlib.sha256(json.dumps(words).encode()).hexdigest()[:32]
