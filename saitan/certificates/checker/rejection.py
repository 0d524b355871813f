"""How a check fails."""


class Rejected(Exception):  # noqa: N818
    """The evidence does not prove the claim."""


def require(condition: object, otherwise: str) -> None:
    """Reject, for the reason `otherwise`, unless the condition holds."""
    if not condition:
        raise Rejected(otherwise)
