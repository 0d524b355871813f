"""How a check fails."""


class Rejected(Exception):  # noqa: N818
    """The evidence does not prove the claim."""


class Refused(Exception):  # noqa: N818
    """The file was not judged: it is unreadable, past a limit, or not for this checker."""


def require(condition: object, otherwise: str) -> None:
    """Reject, for the reason `otherwise`, unless the condition holds."""
    if not condition:
        raise Rejected(otherwise)
