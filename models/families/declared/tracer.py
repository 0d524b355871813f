"""Find all the cases of a function of a position, by running it on each.

The function is given a position that decides a variable only when the function asks about it, and
every possible answer is tried, depth first. A run has seen only what it asked, so it holds for all
the positions that answer those questions alike. That makes the cases exact, for any function that
depends on the position alone.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from math import prod
from statistics import median
from typing import Any, NamedTuple

from saitan.models.errors import InputError, listing, quoted
from saitan.models.families.declared.cases import Case, joined, members, outside
from saitan.models.families.declared.copies import Value
from saitan.models.families.declared.positions import Position, failure

MAX_RUNS = 300_000  # of one function
MAX_RUNS_IN_ALL = 1_000_000
FEW_RUNS = 2000  # after so many, the number of a function's cases is estimated
REPEATED = 200  # to test determinism, the first 200 cases are run twice, and then every 200th
TWO_WAYS = "it answered one case in two ways; it must depend on the position alone"


class _Question(NamedTuple):
    variable: str
    values: tuple[Value, ...] | None
    """None if the function read the variable."""
    before: Case
    options: list[tuple[Value, int]]
    """The answers that are still to be tried, each with its mask. The last is in use."""


class Tracer:
    def __init__(self, domains: Mapping[str, Mapping[Value, int]], start: Mapping[str, Value]):
        """`domains` has the number of each value of each variable."""
        self.domains = domains
        self.values = {name: list(values) for name, values in domains.items()}
        self.whole = {name: (1 << len(values)) - 1 for name, values in domains.items()}
        self._texts = {name: set(map(str, values)) for name, values in domains.items()}
        self.start = start
        self.runs = 0
        self._asked: dict[str, None] = {}
        self.forbidden: list[Case] = []
        """A function may raise an exception in these cases, unless they contain the start."""
        self._forbidding: defaultdict[tuple[str, int], list[Case]] = defaultdict(list)

    def skip_the_forbidden(self) -> None:
        """From now on, do not even run a function in a case that is plainly forbidden."""
        for case in self.forbidden:
            for name, mask in case.items():
                for x in members(mask):
                    self._forbidding[name, x].append(case)

    def cases(self, label: str, answer: Callable[[Any], Hashable]) -> dict[Any, list[Case]]:
        """The cases for each answer that the function gives, other than None and False."""
        found: defaultdict[Hashable, list[Case]] = defaultdict(list)
        probe = _Probe(self)
        self._asked = {}
        for run in range(1, MAX_RUNS + 1):
            self._run(label, answer, probe, found, is_repeated=run < REPEATED or not run % REPEATED)
            if not probe.next_case():
                break
            self.runs += 1
            is_hopeless = run == FEW_RUNS and self._is_far_too_large(answer)
            if is_hopeless or run == MAX_RUNS:
                raise self.too_much(label, f"{MAX_RUNS:,} cases")
            if self.runs > MAX_RUNS_IN_ALL:
                raise self.too_much(label, f"{MAX_RUNS_IN_ALL:,} cases for all the functions")
        widen = sum(map(len, found.values())) <= FEW_RUNS or list(found) == [True]
        return {given: joined(cases, self.whole, widen) for given, cases in found.items()}

    def _run(
        self,
        label: str,
        answer: Callable[[Any], Hashable],
        probe: "_Probe",
        found: defaultdict[Hashable, list[Case]],
        is_repeated: bool,
    ) -> None:
        try:
            given = answer(probe)
            if is_repeated and answer(Position(self.start, **self._values_in(probe.case))) != given:
                probe.is_consistent = False
        except MemoryError:
            raise
        except Exception as error:
            case = self._allowed_part(probe.case)
            if case is not None and probe.is_consistent:
                raise failure(label, self._position_in(case), error) from error
            given = None
        if not probe.is_consistent or probe.asked < len(probe.trail):
            raise failure(label, self._position_in(probe.case), InputError(TWO_WAYS))
        if given is not None and given is not False:
            found[given].append(probe.case)

    def _position_in(self, case: Case) -> dict[str, Value]:
        """A position of the case, for a message. The case's own variables come first."""
        own = self._values_in(case)
        return {**own, **self.start, **own}

    def _values_in(self, case: Case) -> dict[str, Value]:
        return {name: self.values[name][mask.bit_length() - 1] for name, mask in case.items()}

    def _contains_start(self, case: Case) -> bool:
        return all(mask >> self.domains[v][self.start[v]] & 1 for v, mask in case.items())

    def _allowed_part(self, case: Case) -> Case | None:
        if self._contains_start(case):
            return {name: 1 << self.domains[name][self.start[name]] for name in case}
        return outside(case, self.forbidden, self.whole)

    def options(
        self, case: Case, name: str, values: tuple[Value, ...] | None
    ) -> list[tuple[Value, int]]:
        """The possible answers to a question, each with the variable's values that give it."""
        now = case.get(name) or self.whole[name]
        self._asked[name] = None
        options: list[tuple[Value, int]]
        if values is None:
            options = [(self.values[name][x], 1 << x) for x in members(now)][::-1]
        else:
            yes = now & self.mask(name, values)
            if yes in (0, now):
                return [(yes == now, now)]
            options = [(False, now ^ yes), (True, yes)]
        if self._forbidding and len(options) > 1:
            return [o for o in options if not self._is_forbidden(case, name, o[1])] or options
        return options

    def mask(self, name: str, values: Iterable[Value]) -> int:
        mask = 0
        numbers = self.domains[name]
        for value in values:
            if not isinstance(value, Value) and isinstance(value, Iterable):
                raise InputError(f"s.has takes values one by one: write *{quoted(value)}")
            if value in numbers:
                mask |= 1 << numbers[value]
            elif isinstance(value, Value) and str(value) in self._texts[name]:
                raise InputError(f"{quoted(name)} has {quoted(value)} only in another type")
        return mask

    def _is_forbidden(self, case: Case, name: str, mask: int) -> bool:
        """Whether each of these values completes a forbidden case. This test is only sufficient."""
        for x in members(mask):
            narrowed = case | {name: 1 << x}
            for other in self._forbidding.get((name, x), ()):
                if not any(narrowed.get(v, self.whole[v]) & ~m for v, m in other.items()):
                    break
            else:
                return False
        return not self._contains_start(case | {name: mask})

    def _is_far_too_large(self, answer: Callable[[Any], Hashable]) -> bool:
        """Knuth's estimate: the product of the numbers of options along a random run.

        If there are n cases, that is over 10 n in at most one run in ten. So the median of 41 runs
        refuses a function that is within the limit less than once in a hundred million times.
        """
        rng = random.Random(0)
        estimates = []
        for _ in range(41):
            probe = _Probe(self, rng)
            with suppress(Exception):  # only the questions matter here
                answer(probe)
            estimates.append(prod(len(question.options) for question in probe.trail))
        return median(estimates) > 10 * MAX_RUNS

    def too_much(self, label: str, limit: str) -> InputError:
        """The error for the function that was run last."""
        names = listing(sorted(self._asked, key=lambda name: -len(self.values[name])), 16)
        return InputError(
            f"{label} reads too much: the variables {names} take it past the limit of {limit}. "
            "Ask with s.has(variable, *values) where the value itself is not needed, move a value "
            "unread with saitan.Copy, or split it into functions or alternatives that each read "
            "a few variables. Otherwise use saitan.from_rules, which has no such limit"
        )


class _Probe(Mapping[str, Value]):
    """The position given to the function. It replays the answers in `trail`, then adds more."""

    def __init__(self, tracer: Tracer, rng: random.Random | None = None) -> None:
        self.tracer = tracer
        self.rng = rng
        self.trail: list[_Question] = []
        self.asked = 0
        """How many questions this run has asked."""
        self.case: Case = {}
        """What the whole trail has decided."""
        self.is_consistent = True

    def next_case(self) -> bool:
        """Change the last answer that can be changed. False if every case has been run."""
        self.asked = 0
        while self.trail:
            name, _, before, options = self.trail[-1]
            options.pop()
            if options:
                self.case = before | {name: options[-1][1]}
                return True
            self.trail.pop()
        return False

    def has(self, variable: str, *values: Value) -> Any:
        """Whether the variable has one of these values."""
        return self._ask(variable, values)

    def __getitem__(self, variable: str) -> Value:
        return self._ask(variable, None)

    def _ask(self, variable: str, values: tuple[Value, ...] | None) -> Value:
        if variable not in self.tracer.whole:
            raise KeyError(variable)
        asked = self.asked
        if asked < len(self.trail):
            same_variable, same_values, _, options = self.trail[asked]
            if variable != same_variable or values != same_values:
                self.is_consistent = False
                raise InputError(TWO_WAYS)
        else:
            options = self.tracer.options(self.case, variable, values)
            if self.rng:
                self.rng.shuffle(options)
            self.trail.append(_Question(variable, values, self.case, options))
            if options[-1][1] != self.tracer.whole[variable]:
                self.case = self.case | {variable: options[-1][1]}
        self.asked = asked + 1
        return options[-1][0]

    # The rest lets a function treat this as the dict that the plain rules give it.

    def __iter__(self) -> Iterator[str]:
        return iter(self.tracer.whole)

    def __len__(self) -> int:
        return len(self.tracer.whole)

    def __contains__(self, variable: object) -> bool:
        return variable in self.tracer.whole

    def __setitem__(self, variable: str, value: object) -> None:
        raise InputError("it changes the position; return the changes, as a dict")

    def copy(self) -> dict[str, Value]:
        return dict(self)

    def __or__(self, changes: dict[str, Value]) -> dict[str, Value]:
        return dict(self) | changes

    def __repr__(self) -> str:
        return repr(dict(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return Position, (dict(self),)
