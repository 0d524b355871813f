"""How the page draws the facts and writes the actions of a PDDL problem."""

import re

from saitan.models.families.pddl.encoding import NONE_OF_THOSE
from saitan.models.families.playing import Glyph, Marks, Playing, Wording
from saitan.models.task import Action


class PddlPlaying(Playing):
    def marks(self) -> Marks:
        """A line for each fact that is true."""
        return {
            v: {
                x: [Glyph(_in_pddl(fact), 0, v)]
                for x, fact in enumerate(variable.values)
                if fact != NONE_OF_THOSE and not fact.startswith("not ")
            }
            for v, variable in enumerate(self.task.variables)
        }

    def wording(self, action: Action) -> Wording:
        return Wording(action.name)


def _in_pddl(fact: str) -> str:
    """`on(a, b)` becomes `(on a b)`."""
    return f"({' '.join(re.findall('[^(), ]+', fact))})"
