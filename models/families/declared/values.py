"""Read the variables of a `task` file, and the values and sets of values that it gives them."""

from typing import Any

from saitan.models.errors import InputError, at, quoted
from saitan.models.families.declared.copies import Value
from saitan.models.formats import fields

Domain = dict[Value, int]
"""The number of each of a variable's values. Variables with the same values share one."""

_PLAIN = frozenset([str, int, bool])


def read_domains(table: object) -> dict[str, Domain]:
    domains = {}
    shared: dict[str, Domain] = {}
    for name, values in fields.typed(table, dict).items():
        fields.printable(name)
        with at(name):
            for value in fields.typed(values, list):
                if not isinstance(value, Value):
                    raise InputError(f"{quoted(value)} must be a string or a whole number")
                fields.printable(str(value))
            domain = {value: x for x, value in enumerate(values)}
            if not values or len(domain) < len(values):
                raise InputError("it needs one or more values, each named once")
        domains[name] = shared.setdefault(repr(values), domain)
    return domains


class ValueSets:
    """Equal sets are one object, so that a condition such as "all but 3" is stored only once."""

    def __init__(self, domains: dict[str, Domain]) -> None:
        self.domains = domains
        self._listed = {id(domain): list(domain) for domain in domains.values()}
        self._by_content: dict[tuple[int, bool, frozenset[Value]], frozenset[Value]] = {}

    def value(self, name: str, value: object) -> Value:
        """The declared value that equals this one: 0 for False, if the variable has 0."""
        domain = self.domains[name]
        if isinstance(value, Value) and value in domain:
            return self._listed[id(domain)][domain[value]]
        if isinstance(value, dict) and "copy" in value:
            raise InputError(f"{quoted(name)}: a copy may stand only in an action's own `then`")
        raise InputError(f"variable {quoted(name)} has no value {quoted(value)}")

    def read(self, name: str, given: Any) -> frozenset[Value]:
        """A value, a list of them, or `{ not = ... }` around either."""
        is_all_but = isinstance(given, dict) and list(given) == ["not"]
        if is_all_but:
            given = given["not"]
        values = given if isinstance(given, list) else [given]
        domain = self.domains[name]
        if not _PLAIN.issuperset(map(type, values)):
            values = [self.value(name, value) for value in values]
        key = id(domain), is_all_but, frozenset(values)
        if key not in self._by_content:
            listed = frozenset(self.value(name, value) for value in values)
            self._by_content[key] = frozenset(domain) - listed if is_all_but else listed
        return self._by_content[key]
