"""Choose a player for a written solution, and play it up to its first illegal move."""

from collections import Counter
from typing import Any, NamedTuple

from saitan.models.errors import InputError, MoveError, quoted
from saitan.models.families.declared.sas import SasEncoding
from saitan.models.families.pddl.notation import PddlNotation
from saitan.models.formats.move_lists import COMMENT, moves_in_json
from saitan.models.parts.named_moves import folded, undecorated
from saitan.models.puzzle import Puzzle
from saitan.models.replay.players import (
    NotationPlayer,
    OperatorPlayer,
    PddlPlayer,
    Player,
    StepPlayer,
)

LONGEST_SHOWN = 60  # characters of a move, in a reason


class Judgement(NamedTuple):
    length: int
    """A path counts as one move. But if a move is illegal, each written step counts as one."""
    first_illegal: int | None
    """Counted from 1."""
    reason: str | None
    """Why the moves do not solve the puzzle. None if they do."""
    position: str
    """A diagram of the position after the last legal move."""
    cost: int | None
    """None if a move is illegal."""


def judge_text(puzzle: Puzzle[Any], text: str) -> Judgement:
    """Judge a move list, a planner's plan or a saved result. What is not understood is refused."""
    if not puzzle.notation.is_name(text.strip()):
        saved = moves_in_json(text)
        if saved is not None:
            return judge_list(puzzle, saved)
    judgement = _judge(puzzle, text.split("\n"), puzzle.notation.split(text))
    if judgement.length == 0 and judgement.reason and text.strip():
        content = COMMENT.sub("", text).strip()
        if not content:
            raise InputError(f"every line of {quoted(text.strip())} is a comment")
        raise InputError(f"no move can be read in {quoted(content)}")
    return judgement


def judge_list(puzzle: Puzzle[Any], moves: list[str]) -> Judgement:
    """Judge a list of moves. Each is normalised, but none is split or dropped."""
    tidied = puzzle.notation.split("\n".join(moves))
    return _judge(puzzle, moves, tidied if len(tidied) == len(moves) else moves)


def _judge(puzzle: Puzzle[Any], lines: list[str], moves: list[str]) -> Judgement:
    """`lines` are as they were written, and `moves` as the family's notation cuts them."""
    if isinstance(puzzle.notation, PddlNotation):
        return _play(PddlPlayer(puzzle, puzzle.notation), moves)
    steps = _planner_steps(puzzle, lines)
    if steps:
        player = StepPlayer(puzzle) if puzzle.moves_in_steps else OperatorPlayer(puzzle)
        return _play(player, steps)
    if _has_a_shared_name(puzzle, moves):
        return _play(OperatorPlayer(puzzle), moves)
    return _play(NotationPlayer(puzzle), moves)


def _planner_steps(puzzle: Puzzle[Any], lines: list[str]) -> list[str] | None:
    """The steps, if each line is a comment or the name of a Task's action in brackets."""
    steps = []
    for line in map(str.strip, lines):
        if puzzle.notation.is_name(line):
            step = line
        elif not line or COMMENT.match(line):
            continue
        else:
            step = undecorated(line)
        if not (step.startswith("(") and step.endswith(")")):
            return None
        steps.append(step)
    if not steps:
        return None
    try:
        operators = {folded(action.name) for action in puzzle.task.actions}
    except InputError:  # too large to compile, so no planner has seen it
        return None
    return steps if all(folded(step) in operators for step in steps) else None


def _has_a_shared_name(puzzle: Puzzle[Any], moves: list[str]) -> bool:
    """Whether the moves name SAS operators, and one of those names belongs to two operators."""
    if not (puzzle.has_task and isinstance(puzzle.encoding, SasEncoding)):
        return False
    counts = Counter(action.name for action in puzzle.task.actions)
    operators = set(map(folded, counts))
    twins = {folded(name) for name, count in counts.items() if count > 1}
    written = set(map(folded, moves))
    return written <= operators and not written.isdisjoint(twins)


def _play(player: Player, moves: list[str]) -> Judgement:
    for number, move in enumerate(moves, 1):
        try:
            player.play(move, is_last=number == len(moves))
        except InputError as error:
            raise InputError(f"move {number}: {error}") from None
        except MoveError as error:
            start = move[:LONGEST_SHOWN]
            shown = start if start.isprintable() else repr(start)
            reason = f"move {number}, {shown}: {error}"
            return Judgement(len(moves), number, reason, player.diagram(), None)
    length = len(moves) - player.joined
    if player.solved():
        return Judgement(length, None, None, player.diagram(), player.cost)
    reason = "its moves are legal, but do not reach the goal" if moves else "it has no moves"
    return Judgement(length, None, reason, player.diagram(), player.cost)
