"""What `prove` returns."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from saitan.models.puzzle import Puzzle

if TYPE_CHECKING:  # `saitan check` loads this file, and must load no engine
    from saitan.solvers.engine import Horizon

Status = Literal["optimal", "feasible", "unsolvable", "unknown"]
DECIDED = ("optimal", "unsolvable")
MAX_LISTED = 100_000


class Interrupted(KeyboardInterrupt):
    """Ctrl-C. `result` is what the call would have returned, with the bounds reached so far."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


@dataclass(frozen=True)
class EngineResult:
    """What one engine established alone."""

    status: Status = "unknown"
    lower_bound: int = 0
    length: int | None = None
    seconds: float = 0.0
    horizons: "tuple[Horizon, ...]" = ()
    note: str = ""
    stopped: str = ""
    """Why it ended early: a limit, an interrupt or a crash."""


@dataclass(frozen=True)
class Result:
    puzzle: str
    status: Status
    length: int | None
    lower_bound: int
    moves: tuple[str, ...] | None
    cross_checked: bool
    """Whether two engines each reached the verdict alone."""
    engines: Mapping[str, EngineResult]
    reason: str | None
    """Why there is no solution."""
    replayed: bool
    """Whether a plan was played through."""
    rules: str
    frozen: str | None
    """What the reduction showed can never move."""
    notes: tuple[str, ...]
    certificate: str | None
    """The file written."""
    _subject: Puzzle[Any] = field(repr=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        return as_json(self)

    def save(self, path: str | Path) -> None:
        """Draw the plan as `.html` or `.svg`, or write it as `.kif`, `.plan` or `.json`."""
        from saitan.output import saving as pictures

        pictures.save(self, path)

    def _repr_html_(self) -> str:
        from saitan.output import saving as pictures

        return pictures.notebook_html(self)


def status_of(lower_bound: int, length: int | None, unsolvable: bool) -> Status:
    if length is None:
        return "unsolvable" if unsolvable else "unknown"
    return "optimal" if lower_bound >= length else "feasible"


def as_json(result: Any) -> dict[str, Any]:
    """A result's public fields as plain data, under the version of the JSON format."""

    def plain(value: Any) -> Any:
        if is_dataclass(value):
            return {
                f.name: plain(getattr(value, f.name)) for f in fields(value) if f.name[0] != "_"
            }
        if isinstance(value, Mapping):
            return {key: plain(item) for key, item in value.items()}
        if isinstance(value, tuple | list):
            return list(map(plain, value))
        return round(value, 4) if isinstance(value, float) else value

    return {"format": 1, **plain(result)}


def json_text(result: Any) -> str:
    return json.dumps(result.to_json()) + "\n"
