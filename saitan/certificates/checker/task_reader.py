"""Read task.json. It refers to variables and values by name, and has no key that is ignored."""

from functools import cache
from typing import Any

from .archive import Tick
from .rejection import require
from .task import Action, Condition, ConditionalEffect, Task, Variable

# With these limits, sums of costs and of facts' numbers fit NumPy's integers.
MAX_COST = 100_000_000
MAX_FACTS = 100_000


def read_task(data: Any, tick: Tick) -> Task:
    keys = ("variables", "start", "goals", "forbidden", "at_rest", "actions")
    variables, start, goals, forbidden, at_rest, actions = _fields(data, *keys)
    names = _Names(tuple(map(_variable, _list(variables))), tick)
    start_values = names.facts(start)
    require(len(start_values) == len(names.variables), "the start must give each variable a value")
    require(_list(goals), "the Task must have a goal")
    return Task(
        names.variables,
        tuple(map(names.action, _list(actions))),
        tuple(start_values[v] for v in range(len(start_values))),
        tuple(map(names.condition, goals)),
        tuple(map(names.condition, _list(forbidden))),
        names.condition(at_rest),
    )


def _variable(data: Any) -> Variable:
    name, values = _fields(data, "name", "values")
    require(all(type(each) is str for each in (name, *_list(values))), "a name must be text")
    require(0 < len(values) == len(set(values)), f"{name} needs values, each named once")
    return Variable(name, tuple(values))


class _Names:
    """Turns names into numbers. An unknown name raises KeyError, which rejects the file."""

    def __init__(self, variables: tuple[Variable, ...], tick: Tick) -> None:
        self.variables = variables
        self.tick = tick
        self.conditions_read = 0
        self.numbers = {name: v for v, (name, _) in enumerate(variables)}
        self.values = [{name: x for x, name in enumerate(values)} for _, values in variables]
        require(len(self.numbers) == len(variables), "two variables have one name")
        require(sum(map(len, self.values)) <= MAX_FACTS, f"the Task has over {MAX_FACTS:,} facts")
        self.value_set = cache(self._value_set)  # many actions share each set

    def action(self, data: Any) -> Action:
        keys = ("name", "cost", "pre", "effects", "conditional")
        name, cost, pre, effects, conditional = _fields(data, *keys)
        require(type(name) is str, "a name must be text")
        is_a_cost = type(cost) is int and 0 <= cost <= MAX_COST
        require(is_a_cost, f"{name} must cost a whole number from 0 to {MAX_COST:,}")
        sure = self.facts(effects)
        others = tuple(map(self.conditional_effect, _list(conditional)))
        is_apart = all(effect.variable not in sure for effect in others)
        require(is_apart, f"{name} sets a variable both surely and conditionally")
        return Action(name, self.condition(pre), sure, cost, others)

    def conditional_effect(self, data: Any) -> ConditionalEffect:
        when, variable, value = _fields(data, "when", "variable", "value")
        v = self.numbers[variable]
        return ConditionalEffect(self.condition(when), v, self.values[v][value])

    def facts(self, data: Any) -> dict[int, int]:
        facts = {}
        for name, value in data.items():
            v = self.numbers[name]
            facts[v] = self.values[v][value]
        return facts

    def condition(self, data: Any) -> Condition:
        """For each variable, a list of the values allowed, or {"not": a list of the others}."""
        self.conditions_read += 1
        self.tick("conditions of the Task", self.conditions_read)
        condition = {}
        for name, values in data.items():
            is_negated = type(values) is dict
            (listed,) = _fields(values, "not") if is_negated else (values,)
            v = self.numbers[name]
            condition[v] = self.value_set(v, tuple(_list(listed)), is_negated)
        return condition

    def _value_set(self, v: int, listed: tuple[str, ...], is_negated: bool) -> frozenset[int]:
        values = frozenset(self.values[v][name] for name in listed)
        return frozenset(self.values[v].values()) - values if is_negated else values


def _fields(data: Any, *keys: str) -> list[Any]:
    require(len(data) == len(keys), f"an object in task.json must have just the keys {keys}")
    return [data[key] for key in keys]


def _list(data: Any) -> list[Any]:
    require(type(data) is list, "task.json has something else where a list belongs")
    return list(data)
