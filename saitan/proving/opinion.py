"""What the checker tells the race."""

from typing import NamedTuple


class Opinion(NamedTuple):
    """The checker's progress or outcome. A rejection is no Opinion: it raises InternalError."""

    doing: str = ""
    is_accepted: bool = False
    failure: str = ""
    """Why the checker could not judge."""
