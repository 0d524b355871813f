"""Name what a PDDL file really uses, where the translator or its output would mislead."""

from saitan.models.reading.pddl_syntax import Expression, sections, within

_UNTRANSLATED = {
    ":durative-action": "durative actions",
    ":process": "processes",
    ":event": "events",
    ":constraints": "constraints",
    "preference": "preferences",
    "oneof": "effects of chance",
    "probabilistic": "effects of chance",
    **dict.fromkeys(["<", "<=", ">", ">=", "assign", "decrease", "scale-up"], "numeric fluents"),
}


def untranslatable(domain: Expression, problem: Expression) -> str | None:
    """A feature of these files that the translator lacks, if they have one."""
    predicates = {head for head, *_ in within(sections(domain, ":predicates"))}
    for head, *_ in within([domain, problem]):
        if head in _UNTRANSLATED and head not in predicates:
            return f"{_UNTRANSLATED[head]} are not supported (it uses `{head}`)"
    return None


def unreadable_cost(domain: Expression) -> str | None:
    """An action whose cost the translator would get wrong: of several, it keeps only the last."""
    for name, *parts in sections(domain, ":action"):
        if len([part for part in within(parts) if part[0] == "increase"]) > 1:
            return f"the action {name} has more than one `increase`; give it one, for their sum"
        for part in within(parts):
            if part[0] in ("when", "forall") and "increase" in _heads([part]):
                return f"the action {name} has an `increase` inside `{part[0]}`, which is refused"
    return None


def has_costs_without_a_metric(domain: Expression, problem: Expression) -> bool:
    return "increase" in _heads(sections(domain, ":action")) and not sections(problem, ":metric")


def has_empty_goal(problem: Expression) -> bool:
    goals = sections(problem, ":goal")
    return bool(goals) and all(map(_asks_nothing, goals[0]))


def _asks_nothing(condition: Expression) -> bool:
    return not condition or (condition[0] == "and" and all(map(_asks_nothing, condition[1:])))


def cause_of_axioms(domain: Expression, problem: Expression) -> str:
    """Why the translator's output has axioms."""
    if sections(domain, ":derived"):
        return "derived predicates (axioms) are not supported, and the domain uses `:derived`"
    goal = sections(problem, ":goal")
    for keyword in ("exists", "forall", "or", "imply"):
        if keyword in _heads(goal):
            return f"`{keyword}` in a goal is not supported: the translator makes axioms of it"
    if "and" in _heads([part for part in within(goal) if part[0] == "not"]):
        return "`not` around `and` in a goal is not supported: the translator makes axioms of it"
    for action in sections(domain, ":action"):
        for keyword in ("forall", "exists"):
            if keyword in _heads(_conditions(action)):
                return (
                    f"`{keyword}` in a condition of the action {action[0]} is not supported: "
                    "the translator makes axioms of it"
                )
    return "the translator makes axioms of it, and those are not supported"


def _conditions(action: Expression) -> list[Expression]:
    """An action's precondition, and the conditions of its effects."""
    conditions = [part[1] for part in within(action) if part[0] == "when"]
    if ":precondition" in action:
        conditions.append(action[action.index(":precondition") + 1])
    return conditions


def _heads(expressions: list[Expression]) -> set[str]:
    return {part[0] for part in within(expressions)}
