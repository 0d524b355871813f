"""Planning tasks, from SAS and PDDL files."""

import re
from collections.abc import Sequence
from pathlib import Path

from saitan.models.errors import InputError, listing
from saitan.models.families.declared.puzzle import Declared
from saitan.models.puzzle import Keys
from saitan.models.reading import pddl, pddl_invariants, pddl_refusals, sas, translator
from saitan.models.reading.pddl_syntax import Expression, parse, sections
from saitan.models.reading.text import MAX_TASK_FILE, read_text
from saitan.models.task import WITHOUT_LOSING, Unreachable

_PLACEHOLDER = "dummy(val"  # the translator's whole output, where it settles a task by itself
NOTHING_TO_DO: Keys = {"kind": "task", "variables": {}, "actions": [], "start": {}, "goal": {}}


class PlanningTask(Declared):
    """A puzzle whose values are atoms, and whose variables' names only a translator knows."""

    texts: pddl.Texts | None = None
    """The PDDL that it was translated from. The Task has only what matters to the goal."""
    unit_cost = False
    """Whether that PDDL's costs are to be ignored."""

    def describe_goal(self, variable: int) -> str:
        values = self.task.variables[variable].values
        wanted = [values[x] for x in self.task.goal[variable]]
        if not wanted:
            return "two things that are never true together"
        if wanted[0].startswith(_PLACEHOLDER):
            return "the goal as a whole, which the PDDL translator finds that nothing makes true"
        if "(" not in wanted[0]:  # not an atom, so it means nothing without its variable
            return super().describe_goal(variable)
        return _atom(wanted[0])

    def describe_unreachable(self, facts: Unreachable) -> str:
        values = self.task.variables[facts.variable].values
        if not facts.wanted:
            return "the goal asks for two things that are never true together"
        wanted = values[facts.wanted[0]]
        if wanted.startswith(_PLACEHOLDER):
            return "the PDDL translator finds that no actions can make the whole goal true"
        if "(" not in wanted:  # not an atom, so it means nothing without its variable
            return super().describe_unreachable(facts)
        return f"the goal needs {_atom(wanted)}, which cannot come about {WITHOUT_LOSING}"

    def describe_frozen(self, variables: Sequence[int]) -> str:
        if self.texts is None:
            return super().describe_frozen(variables)
        atoms = listing([_atom(str(self.start[v])) for v in variables], 12)
        return f"{len(variables)} of {len(self.start)} variables ({atoms})"


def _atom(value: str) -> str:
    return value.replace("NegatedAtom ", "not ")


def load_sas(path: Path, unit_cost: bool) -> PlanningTask:
    return PlanningTask(sas.read_sas(read_text(path, MAX_TASK_FILE), unit_cost))


def load_pddl(problem: Path, domain: Path | None, unit_cost: bool) -> PlanningTask:
    texts, used = pddl.read_texts(problem, domain)
    parsed_domain, parsed_problem = map(parse, texts)
    costs_count = not unit_cost and bool(sections(parsed_problem, ":metric"))
    fault = pddl_refusals.unreadable_cost(parsed_domain) if costs_count else None
    if fault:
        raise InputError(fault)
    puzzle = PlanningTask(_translated(texts, parsed_domain, parsed_problem, unit_cost))
    puzzle.texts = texts
    puzzle.unit_cost = unit_cost
    if domain is None and used.name != pddl.USUAL_DOMAIN:
        puzzle.notes = (f"its domain is taken from {used.name!r}",)
    if not unit_cost and pddl_refusals.has_costs_without_a_metric(parsed_domain, parsed_problem):
        puzzle.notes += ("the problem has no :metric, so the domain's costs do not count",)
    return puzzle


def _translated(
    texts: pddl.Texts, domain: Expression, problem: Expression, unit_cost: bool
) -> Keys:
    try:
        output = translator.translate(texts)  # which also checks the files' form
        if pddl_invariants.are_doubtful(domain, problem):
            output = translator.translate(texts, with_invariants=False)
    except translator.RefusedError as error:
        feature = pddl_refusals.untranslatable(domain, problem)
        raise InputError(feature or str(error)) from None
    try:
        return sas.read_sas(output, unit_cost)
    except sas.AxiomsError:
        if pddl_refusals.has_empty_goal(problem):  # the translator makes an axiom even of that
            return NOTHING_TO_DO
        raise InputError(pddl_refusals.cause_of_axioms(domain, problem)) from None
    except InputError as error:  # a line of the translator's output means nothing to the user
        raise InputError(re.sub(r"^line \d+: ", "", str(error))) from None
