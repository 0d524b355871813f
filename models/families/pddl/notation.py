"""The steps of a plan as planners write them, with the reason why one is illegal."""

import re
from collections import defaultdict
from itertools import pairwise

from saitan.models.errors import InputError, MoveError, quoted, unknown
from saitan.models.families.pddl.problem import Binding, Schema, conjuncts, written
from saitan.models.families.pddl.rules import Facts, PddlRules
from saitan.models.parts.named_moves import NamedMoves

_WORD = re.compile(r"[^\s(),]+")
_TIME = re.compile(r"(?m)^[ \t]*([0-9]{1,9}(?:\.[0-9]{1,9})?):[ \t]*\(")
_STEP = re.compile(r"(?s)(?P<step>.*?)(?:(?<=\)) #(?P<number>[0-9]{1,9}))?")


class PddlNotation(NamedMoves[Facts]):
    """Any action of the domain is understood, whether or not the Task has it."""

    rules: PddlRules

    def __init__(self, rules: PddlRules) -> None:
        self.schemas: dict[str, list[Schema]] = defaultdict(list)
        for schema in rules.problem.schemas:
            self.schemas[schema.name].append(schema)
        plain = [schema for schema in rules.problem.schemas if not schema.parameters]
        super().__init__(rules, [schema.move_name({}) for schema in plain], complete=True)

    def split(self, text: str) -> list[str]:
        # A validator would sort the steps by their times, and a reader would not.
        for before, after in pairwise(_TIME.findall(text)):
            if float(after) < float(before):
                raise InputError(f"step {after} follows step {before}; put the steps in order")
        return super().split(text)

    def is_like_a_move(self, written: str) -> bool:
        first = _WORD.search(written.lower())
        return bool(first and first[0] in self.schemas)

    def read(self, position: Facts, written: str, previous: str | None) -> str:
        schema, binding = self.legal_meanings(position, written)[0]
        return schema.move_name(binding)

    def legal_meanings(self, position: Facts, written: str) -> list[tuple[Schema, Binding]]:
        """A planner gives two actions of one name no number, so a step may mean either."""
        meanings = self._meanings(written)
        faults = [self._fault(schema, binding, position) for schema, binding in meanings]
        if all(faults):
            raise MoveError(faults[0])
        return [meaning for meaning, fault in zip(meanings, faults, strict=True) if not fault]

    def _meanings(self, text: str) -> list[tuple[Schema, Binding]]:
        found = _STEP.fullmatch(text.lower())
        assert found
        name, *arguments = _WORD.findall(found["step"]) or [text]
        if name not in self.schemas:
            raise unknown("action", name, self.schemas)
        schemas = self.schemas[name]
        if found["number"]:
            schemas = [schema for schema in schemas if schema.number == int(found["number"])]
            if not schemas:
                raise InputError(f"the domain has no action {name} #{found['number']}")
        fitting = [schema for schema in schemas if len(schema.parameters) == len(arguments)]
        if not fitting:
            wanted = len(schemas[0].parameters)
            raise InputError(f"{name} takes {wanted} argument(s), not {len(arguments)}")
        for argument in arguments:
            if argument not in self.rules.problem.objects:
                raise InputError(f"the problem has no object {quoted(argument)}")
        return [(schema, schema.binding(arguments)) for schema in fitting]

    def _fault(self, schema: Schema, binding: Binding, position: Facts) -> str | None:
        for parameter in schema.parameters:
            if binding[parameter.name] not in parameter.objects:
                return f"{binding[parameter.name]} is not of the type {parameter.type}"
        for condition in conjuncts(schema.precondition):
            if not self.rules.holds(condition, binding, position):
                return f"it needs {written(condition, binding)}, which does not hold"
        return None
