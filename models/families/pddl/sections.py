"""Read a domain and a problem, section by section. Every refusal names its line."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction

from saitan.models.errors import InputError, quoted, unknown
from saitan.models.families.pddl.declarations import TOTAL_COST, Declarations
from saitan.models.families.pddl.formulas import (
    FormulaReader,
    bracketed,
    number,
    refuse_unsupported,
)
from saitan.models.families.pddl.problem import (
    And,
    Atom,
    Derivation,
    Exists,
    Fact,
    ForAll,
    Formula,
    Imply,
    Not,
    Or,
    Problem,
    Schema,
    text_of,
)
from saitan.models.families.pddl.syntax import (
    DomainError,
    Group,
    Node,
    Word,
    as_group,
    as_name,
    error_at,
    expected,
    operands,
    parse,
)

# Requirements are not looked at: what counts is what the files use.
DOMAIN_SECTIONS = (
    *(":requirements", ":types", ":constants", ":predicates", ":functions"),
    *(":derived", ":action"),
)
PROBLEM_SECTIONS = (":domain", ":requirements", ":objects", ":init", ":goal", ":metric")
ACTION_KEYS = (":parameters", ":precondition", ":effect")

Sections = Mapping[str, Sequence[Group]]


@contextmanager
def _in_the_domain() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise DomainError(str(error)) from None


def read_problem(domain_text: str, problem_text: str, unit_cost: bool) -> Problem:
    """With `unit_cost`, or with no `:metric`, every action costs 1."""
    _, problem = _sections(problem_text, "problem", PROBLEM_SECTIONS)
    declared = Declarations()
    with _in_the_domain():
        domain_name, domain = _sections(domain_text, "domain", DOMAIN_SECTIONS)
    _check_domain_name(problem, domain_name)
    with _in_the_domain():
        _declare(domain, declared)
    for section in problem[":objects"]:
        declared.declare_objects(section)

    costs_count = not unit_cost and _has_metric(problem)
    with _in_the_domain():
        derived = frozenset(_derived_head(section).head for section in domain[":derived"])
        reader = FormulaReader(declared, derived, costs_count)
        derivations = _derivations(domain[":derived"], reader)
        schemas = list(_schemas(domain[":action"], reader))
    init, values = _init(problem[":init"], reader)

    notes = []
    if reader.has_met_a_cost and not unit_cost and not costs_count:
        notes.append("the problem has no :metric, so the domain's costs do not count")
    if costs_count and values.get((TOTAL_COST,)):
        notes.append(f"a plan's cost is what it adds to {TOTAL_COST}, which does not start at 0")
    return Problem(
        objects=dict.fromkeys(declared.objects),
        schemas=schemas,
        derivations=derivations,
        fluents=frozenset(reader.fluents),
        init=init + [("=", name, name) for name in declared.objects],
        values=values,
        goal=_goal(problem, reader),
        notes=tuple(notes),
    )


def _sections(text: str, part: str, known: Collection[str]) -> tuple[str, Sections]:
    """The definition's name, and its sections by keyword."""
    _, heading, *nodes = parse(text, part)
    sections: dict[str, list[Group]] = {keyword: [] for keyword in known}
    for node in nodes:
        section = as_group(node, f"a section of the {part}, in brackets")
        refuse_unsupported(section)
        if section.head not in known:
            raise error_at(section, unknown("section", str(section.head or section), known))
        sections[section.head].append(section)
    return str(heading[1]), sections


def _only(sections: Sections, keyword: str) -> Group | None:
    found = sections[keyword]
    if len(found) > 1:
        raise error_at(found[1], f"there is a second {keyword}")
    return found[0] if found else None


def _check_domain_name(problem: Sections, domain_name: str) -> None:
    section = _only(problem, ":domain")
    if section and operands(section, 1) != [domain_name]:
        named = f"the problem is for the domain {quoted(str(section[1]))}"
        raise error_at(section, f"{named}, and the domain given is {quoted(domain_name)}")


def _declare(domain: Sections, declared: Declarations) -> None:
    declared.declare_types(domain[":types"])
    for section in domain[":constants"]:
        declared.declare_objects(section)
    for section in domain[":predicates"]:
        declared.declare_predicates(section)
    for section in domain[":functions"]:
        declared.declare_functions(section)


def _has_metric(problem: Sections) -> bool:
    section = _only(problem, ":metric")
    if section is None:
        return False
    direction, measure = operands(section, 2)
    if direction != "minimize" or bracketed(measure) != [TOTAL_COST]:
        raise error_at(
            section,
            f"the only metric that is supported is minimize ({TOTAL_COST}); "
            "--unit-cost asks for the fewest actions instead",
        )
    return True


def _schemas(sections: Sequence[Group], reader: FormulaReader) -> Iterator[Schema]:
    names: Counter[str] = Counter()
    for section in sections:
        if len(section) < 2:
            raise expected("an action with a name", section)
        name = as_name(section[1], "the action's name")
        names[name] += 1
        given = _by_keyword(section[2:])
        try:
            listed = as_group(given[":parameters"], "parameters in brackets")
            parameters, scope = reader.declared.parameters(listed, {})
            precondition = reader.condition(given[":precondition"], scope)
            effect, cost = reader.effect_and_cost(given[":effect"], scope)
        except InputError as error:
            line, _, cause = str(error).partition(": ")
            raise InputError(f"{line}, in the action {name}: {cause}") from None
        yield Schema(name, names[name], parameters, precondition, effect, cost, section.line)


def _by_keyword(nodes: Sequence[Node]) -> Mapping[str, Node]:
    """The parts of an action. One that is left out is empty."""
    given: dict[str, Node] = {}
    rest = iter(nodes)
    for keyword in rest:
        if not isinstance(keyword, Word) or not keyword.startswith(":"):
            raise expected(f"one of {', '.join(ACTION_KEYS)} (is an `and` missing?)", keyword)
        if keyword not in ACTION_KEYS:
            raise error_at(keyword, unknown("keyword", str(keyword), ACTION_KEYS))
        if keyword in given:
            raise error_at(keyword, f"the action has a second {keyword}")
        value = next(rest, None)
        if value is None:
            raise error_at(keyword, f"nothing follows {keyword}")
        given[keyword] = value
    return defaultdict(Group, given)


def _derived_head(section: Group) -> Group:
    head, _ = operands(section, 2)
    if not isinstance(head, Group) or head.head in ("", "="):
        raise expected("the derived predicate, such as (above ?x ?y)", head)
    return head


def _derivations(sections: Sequence[Group], reader: FormulaReader) -> dict[str, list[Derivation]]:
    derivations = defaultdict(list)
    for section in sections:
        head = _derived_head(section)
        parameters, scope = reader.declared.parameters(head[1:], {})
        without_types = bracketed(head[0])
        without_types += [word for word in head if isinstance(word, Word) and word in scope]
        reader.declared.atom(without_types, scope)
        condition = reader.condition(section[2], scope)
        derivations[str(head.head)].append(Derivation(parameters, condition))
    for section in sections:
        name = _derived_head(section).head
        if _depends_on_its_negation(name, derivations):
            raise error_at(section, f"{name} is derived from its own negation")
    return dict(derivations)


def _depends_on_its_negation(name: str, derivations: Mapping[str, Sequence[Derivation]]) -> bool:
    pending = [(name, False)]  # a predicate, and whether the way to it passes a negation
    seen = set(pending)
    while pending:
        predicate, is_negated = pending.pop()
        for derivation in derivations.get(predicate, ()):
            for used, is_positive in _predicates_in(derivation.condition, True):
                step = (used, is_negated or not is_positive)
                if step not in seen:
                    seen.add(step)
                    pending.append(step)
    return (name, True) in seen


def _predicates_in(condition: Formula, is_positive: bool) -> Iterator[tuple[str, bool]]:
    match condition:
        case Atom(words):
            yield words[0], is_positive
        case Not(part):
            yield from _predicates_in(part, not is_positive)
        case And(parts) | Or(parts):
            for part in parts:
                yield from _predicates_in(part, is_positive)
        case Imply(premise, conclusion):
            yield from _predicates_in(Or((Not(premise), conclusion)), is_positive)
        case ForAll(_, body) | Exists(_, body):
            yield from _predicates_in(body, is_positive)


def _init(
    sections: Sequence[Group], reader: FormulaReader
) -> tuple[list[Fact], dict[Fact, Fraction]]:
    """The facts that are true at the start, and the values of the functions."""
    truths: dict[Fact, bool] = {}
    values: dict[Fact, Fraction] = {}
    for node in (node for section in sections for node in section[1:]):
        group = as_group(node, "a fact in brackets")
        if group.head == "=":
            term, value = operands(group, 2)
            function = reader.declared.function_term(bracketed(term), {}).words
            if values.setdefault(function, number(value)) != number(value):
                raise error_at(group, f"{text_of(function)} is given two values")
            continue
        is_true = group.head != "not"
        atom = group if is_true else as_group(operands(group, 1)[0], "a fact in brackets")
        fact = reader.basic_atom(atom, {}, ":init").words
        if truths.setdefault(fact, is_true) != is_true:
            raise error_at(group, f"{text_of(fact)} is given as true and as false")
    return [fact for fact, is_true in truths.items() if is_true], values


def _goal(problem: Sections, reader: FormulaReader) -> Formula:
    section = _only(problem, ":goal")
    if section is None:
        raise InputError("the problem has no :goal")
    if len(section) != 2:
        raise error_at(section, ":goal takes one condition; join several with `and`")
    return reader.condition(section[1], {})
