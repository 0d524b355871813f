"""What the checker tells the race."""

from typing import NamedTuple


class Opinion(NamedTuple):
    """If the checker rejects the evidence, that is an InternalError."""

    doing: str = ""
    is_accepted: bool = False
    failure: str = ""
    """Why the checker could not judge."""
