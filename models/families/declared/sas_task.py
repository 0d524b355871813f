"""A planning task from a SAS file."""

from pathlib import Path

from saitan.models.families.declared.puzzle import Declared
from saitan.models.formats import sas_reader
from saitan.models.formats.text import MAX_TASK_FILE, WESTERN, read_text
from saitan.models.task import WITHOUT_LOSING, Unreachable

_PLACEHOLDER = "dummy(val"  # a translator's whole output, where it settles a task by itself


class SasTask(Declared):
    """A puzzle whose values are atoms, and whose variables' names only a translator knows."""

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


def _atom(value: str) -> str:
    return value.replace("NegatedAtom ", "not ")


def load_sas(path: Path, unit_cost: bool) -> SasTask:
    return SasTask(sas_reader.read_sas(read_text(path, MAX_TASK_FILE, WESTERN), unit_cost))
