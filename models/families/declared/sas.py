"""A planning task from a SAS file."""

from pathlib import Path

from saitan.models.families.declared.actions import Values
from saitan.models.families.declared.encoding import DeclaredEncoding
from saitan.models.families.declared.puzzle import build
from saitan.models.formats.sas_reader import read_sas
from saitan.models.formats.text import MAX_TASK_FILE, WESTERN, read_text
from saitan.models.puzzle import Puzzle
from saitan.models.task import WITHOUT_LOSING, Unreachable


class SasEncoding(DeclaredEncoding):
    """Describes the goal by its atoms, since a name such as `var3` tells the reader nothing."""

    def describe_goal(self, variable: int) -> str:
        values = self.task.variables[variable].values
        wanted = [values[x] for x in self.task.goal[variable]]
        if not wanted:
            return "two things that are never true together"
        if "(" not in wanted[0]:  # not an atom, so it means nothing without its variable
            return super().describe_goal(variable)
        return wanted[0].replace("NegatedAtom ", "not ")

    def describe_unreachable(self, facts: Unreachable) -> str:
        wanted = self.describe_goal(facts.variable)
        if not facts.wanted:
            return f"the goal asks for {wanted}"
        return f"the goal needs {wanted}, which cannot come about {WITHOUT_LOSING}"


def load_sas(path: Path, unit_cost: bool) -> Puzzle[Values]:
    return build(read_sas(read_text(path, MAX_TASK_FILE, WESTERN), unit_cost), SasEncoding)
