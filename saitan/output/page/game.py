"""The data from which the page's one player runs a puzzle: its Task, and how that is drawn."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from saitan.models.drawing.look import UNIT
from saitan.models.errors import InputError
from saitan.models.families import FAMILIES, resolve
from saitan.models.families.playing import Playing
from saitan.models.puzzle import Puzzle
from saitan.models.task import Condition, Task
from saitan.output.page.pictures import Pictures
from saitan.output.page.users_drawing import DrawnByFacts, GraphPlaying

MAX_ACTIONS = 60_000
MAX_VALUES = 2**16  # of a variable, since a script keeps a state as a string
MAX_BYTES = 5_000_000


class Game(NamedTuple):
    playing: Playing
    pictures: Pictures
    data: dict[str, Any]
    """task.js and player.js say what its keys mean."""


def game_of(puzzle: Puzzle[Any], positions: Sequence[Any]) -> Game | None:
    """The first of `_ways` whose data fits in a page. `positions` are those of the plan."""
    for way in _ways(puzzle, positions):
        with suppress(InputError):
            return _game(way())
    return None


def _ways(puzzle: Puzzle[Any], positions: Sequence[Any]) -> Iterator[Callable[[], Playing]]:
    if puzzle.view.is_users:
        yield lambda: GraphPlaying(puzzle)
    if puzzle.view.is_users and puzzle.has_task:
        yield lambda: DrawnByFacts(puzzle, positions)
    if puzzle.has_task:
        yield lambda: resolve(FAMILIES[puzzle.source["kind"]].playing)(puzzle.without_projection())


def _game(playing: Playing) -> Game:
    task = playing.task
    if len(task.actions) > MAX_ACTIONS or any(len(xs) > MAX_VALUES for _, xs in task.variables):
        raise InputError("the Task is too large for a page")
    tests = _Tests(task)
    actions = [
        [
            *playing.wording(action),
            playing.places(action),
            action.cost,
            tests.of(action.pre),
            [number for fact in action.effects.items() for number in fact],
            *([tests.of(when), v, x] for when, v, x in action.conditional),
        ]
        for action in task.actions
    ]
    pictures = Pictures()
    named = playing.named_pieces()
    data = {
        "start": task.start,
        "actions": actions,
        "goals": list(map(tests.of, task.goals)),
        "forbidden": list(map(tests.of, task.forbidden)),
        "atRest": tests.of(task.at_rest),
        "tests": tests.data(),
        "numbersTwins": playing.numbers_twins,
        "betweenMoves": playing.between_moves,
        "stacking": UNIT * playing.stacking,
        "backdrop": pictures.numbered(playing.backdrop()),
        "facts": [
            [v, {x: pictures.numbered(marks) for x, marks in own.items() if marks}]
            for v, own in playing.marks().items()
        ],
        "named": list(zip(pictures.numbered(named), named.values(), strict=True)),
        "dead": [],
        "known": [],
    }
    written = json.dumps([data, pictures.data], separators=(",", ":"))
    if len(written) + len(pictures.board()) > MAX_BYTES:
        raise InputError("the Task is too large for a page")
    return Game(playing, pictures, data)


class _Tests:
    """A condition is a list of tests, each of one variable. Each test is stored once."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.numbers: dict[tuple[int, frozenset[int]], int] = {}

    def of(self, condition: Condition) -> list[int]:
        return [self.numbers.setdefault(test, len(self.numbers)) for test in condition.items()]

    def data(self) -> list[tuple[int, bool, list[int]]]:
        """A variable, and the values that it must have or, if they are fewer, must not have."""
        tests = []
        for v, allowed in self.numbers:
            domain = self.task.domain(v)
            is_listed = len(allowed) == 1 or 2 * len(allowed) <= len(domain)
            tests.append((v, is_listed, sorted(allowed if is_listed else set(domain) - allowed)))
        return tests
