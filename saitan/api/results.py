"""What `prove` returns, and how any call hands back its result on Ctrl-C."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from saitan.output.data import as_json
from saitan.running.verdict import Verdict


class Interrupted(KeyboardInterrupt):
    """Ctrl-C. `result` is what the call would have returned, with the bounds reached so far."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


@dataclass(frozen=True)
class Result(Verdict):
    """The answer, who proved it, and the plan. Its fields are the keys of `prove --json`."""

    def to_json(self) -> dict[str, Any]:
        return as_json(self)

    def save(self, path: str | Path) -> None:
        """Draw the plan as `.html` or `.svg`, or write it as `.kif`, `.plan` or `.json`."""
        from saitan.output import saving  # the drawing code is loaded only when it is used

        saving.save(self, path)

    def _repr_html_(self) -> str:
        from saitan.output import saving

        return saving.notebook_html(self)
