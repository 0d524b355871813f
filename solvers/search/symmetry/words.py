"""A group's order in a sentence. It can have hundreds of digits."""

from decimal import Decimal

WRITTEN_OUT = 10**15


def symmetries(order: int) -> str:
    number = f"{order:,}" if order < WRITTEN_OUT else f"about {Decimal(order):.1e}"
    return f"{number} symmetries"
