"""A Task as the text that `statement.lean` reads, and any text as a string literal of Lean."""

import re
from collections.abc import Iterator

from saitan.models.task import Action, Condition, Task

# Referees search a proof for these words, so a name must not show one.
_SUSPECT = re.compile(r"s(?=orry)|a(?=xiom)|i(?=mplemented_by)|u(?=nsafe)")


def label(name: str) -> str:
    """The name with `%`, backticks and unprintable characters encoded as in a URL.

    Different names give different labels. A label has no line break, and no control character that
    could change how an editor shows the file.
    """
    return "".join(c if c.isprintable() and c not in "%`" else _percent_encoded(c) for c in name)


def _percent_encoded(character: str) -> str:
    return "".join(f"%{byte:02X}" for byte in character.encode("utf-8", "surrogatepass"))


def literal(text: str) -> str:
    """A string literal, for a text of printable characters and line breaks."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + _SUSPECT.sub(lambda letter: f"\\x{ord(letter[0]):02x}", escaped) + '"'


class TaskText:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.names = [_word(variable.name) for variable in task.variables]
        self.values = [list(map(_word, variable.values)) for variable in task.variables]

    def lines(self) -> Iterator[str]:
        for name, values, first in zip(self.names, self.values, self.task.start, strict=True):
            yield f"variable {name} is {' or '.join(values)}, starts {values[first]}"
        for goal in self.task.goals:
            yield f"goal {self._condition(goal)}"
        for condition in self.task.forbidden:
            yield f"forbid {self._condition(condition)}"
        yield from map(self._action, self.task.actions)

    def _condition(self, condition: Condition) -> str:
        tests = (
            f"{self.names[v]} = {' or '.join(self.values[v][x] for x in sorted(allowed))}"
            for v, allowed in condition.items()
        )
        return " and ".join(tests) or "nothing"

    def _action(self, action: Action) -> str:
        parts = [
            f"action {_word(action.name)} costs {action.cost} needs {self._condition(action.pre)}"
        ]
        parts += [self._effect(v, x) for v, x in action.effects.items()]
        for when, v, x in action.conditional:
            parts.append(f"{self._effect(v, x)} if {self._condition(when)}")
        return " ; ".join(parts)

    def _effect(self, v: int, x: int) -> str:
        return f"{self.names[v]} := {self.values[v][x]}"


def _word(name: str) -> str:
    return f"`{label(name)}`"
